"""A whole diagnosis: every measurement of some systems against one gold corpus."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from amtool.diagnosis import slices
from amtool.diagnosis.arcs import Item, Scheme
from amtool.diagnosis.constructions import Construction, Row, constructions_of
from amtool.diagnosis.difficulty import Run, Setting, difficulty
from amtool.diagnosis.examples import Example, Marked, examples
from amtool.diagnosis.mistakes import Confusion, concept_mistakes, mistakes
from amtool.diagnosis.relations import MIN_COUNT, Relation, hard_relations, relations, usual_limit
from amtool.diagnosis.skew import Skew, skew
from amtool.diagnosis.slices import Slice
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.scoring.evaluation import Evaluation, evaluate_answers
from amtool.scoring.labels import count_labels
from amtool.scoring.pairing import pair
from amtool.util.progress import SILENT, Progress

K = TypeVar("K", bound=Hashable)
EXAMPLES = 3
# A frequent relation can cost more than all the hard ones together, so a few get examples too.
_COSTLIEST = 3


class Corpus(NamedTuple):
    name: str
    sentences: Sequence[Sentence]


@dataclass(frozen=True, slots=True)
class Choices:
    """What is to count as hard, and what the report is to show.

    `focus` names the relations to give examples of, in place of the hard and the costliest ones.
    """

    min_count: int = MIN_COUNT
    hard_below: float | None = None
    examples: int = EXAMPLES
    focus: Sequence[str] = ()
    constructions: Sequence[Row] = ()


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """Every tuple of counts has an entry for each of the `systems`, in their order.

    `confusions` and `concepts` have the commonest first. Where nodes are words, `concepts` is None.
    """

    gold: str
    graphbank: str
    systems: Sequence[str]
    evaluations: Sequence[Evaluation]
    relations: Sequence[Relation]
    hard: Sequence[Relation]
    hard_below: float
    min_count: int
    confusions: Mapping[Confusion, tuple[int, ...]]
    concepts: Mapping[tuple[str | None, str | None], tuple[int, ...]] | None
    examples: Mapping[str, Sequence[Example]]
    constructions: Sequence[tuple[Slice, Sequence[Example]]]
    edge_lengths: Sequence[Slice]
    sentence_lengths: Sequence[Slice]
    skew: Skew | None
    difficulty: Sequence[Setting]


def diagnose(
    gold: Corpus,
    systems: Sequence[Corpus],
    scheme: Scheme,
    choices: Choices,
    *,
    allow_missing: bool = False,
    reference: Corpus | None = None,
    crossval: Sequence[Run] = (),
    progress: Progress = SILENT,
) -> Diagnosis:
    answers = [pair(gold.sentences, s.sentences, allow_missing=allow_missing) for s in systems]
    evaluations = [
        evaluate_answers(gold.sentences, each, scheme.graphbank, scheme.options).with_intervals()
        for each in answers
    ]
    items = scheme.items(gold.sentences, answers)
    numbers = range(len(systems))
    found = relations(
        [count_labels((set(i.gold.arcs), set(i.systems[n].arcs)) for i in items) for n in numbers]
    )
    if not any(relation.gold for relation in found):
        raise AmtoolError("it has no edges to score", Location(gold.name), "give a gold corpus")
    limit = usual_limit(found) if choices.hard_below is None else choices.hard_below
    hard = hard_relations(found, min_count=choices.min_count, below=limit)
    marked = [
        Marked(item, [list(mistakes(item.gold, s, trees=scheme.trees)) for s in item.systems])
        for item in items
    ]
    confusions = _ranked([m.confusion for s in marked for m in s.mistakes[n]] for n in numbers)
    focus = _known(choices.focus, found, gold) or _worst(hard, confusions)
    constructions = constructions_of(scheme.graphbank, choices.constructions)
    return Diagnosis(
        gold=gold.name,
        graphbank=scheme.graphbank,
        systems=[system.name for system in systems],
        evaluations=evaluations,
        relations=found,
        hard=hard,
        hard_below=limit,
        min_count=choices.min_count,
        confusions=confusions,
        concepts=_concepts(items) if scheme.abstract else None,
        examples={label: _examples_of(label, marked, choices.examples) for label in focus},
        constructions=_constructions(constructions, marked, choices.examples),
        edge_lengths=slices.by_edge_length(items),
        sentence_lengths=slices.by_sentence_length(items),
        skew=_skew(gold, reference, found, scheme) if reference else None,
        difficulty=[difficulty(hard, found, run, scheme, progress) for run in crossval],
    )


def _ranked(systems: Iterable[Iterable[K]]) -> dict[K, tuple[int, ...]]:
    """How often each system has each thing, with the commonest things first."""
    counts = [Counter(things) for things in systems]
    total = sum(counts, Counter[K]())
    return {key: tuple(count[key] for count in counts) for key, _ in total.most_common()}


def _known(labels: Sequence[str], found: Sequence[Relation], gold: Corpus) -> Sequence[str]:
    known = [relation.label for relation in found]
    for label in labels:
        if label not in known:
            remedy = f"name one such as {', '.join(known[:3])}"
            raise AmtoolError(f"there is no relation {label!r}", Location(gold.name), remedy)
    return labels


def _worst(hard: Sequence[Relation], confusions: Mapping[Confusion, Sequence[int]]) -> list[str]:
    cost = Counter[str]()
    for confusion, counts in confusions.items():
        cost[confusion.label] += sum(counts)
    return [*(each.label for each in hard), *(label for label, _ in cost.most_common(_COSTLIEST))]


def _examples_of(label: str, marked: Sequence[Marked], limit: int) -> list[Example]:
    return examples(marked, lambda arc, parse: arc.label == label, limit)


def _concepts(items: Sequence[Item]) -> dict[tuple[str | None, str | None], tuple[int, ...]]:
    return _ranked(
        [mistake for item in items for mistake in concept_mistakes(item.gold, item.systems[n])]
        for n in range(len(items[0].systems))
    )


def _constructions(
    constructions: Sequence[Construction], marked: Sequence[Marked], limit: int
) -> list[tuple[Slice, list[Example]]]:
    """A user's construction is listed even if it never occurs, since that is news to the user."""
    items = [each.item for each in marked]
    return [
        (scores, examples(marked, construction.matches, limit))
        for construction in constructions
        if not (scores := slices.by_construction(items, construction)).is_empty
        or construction.custom
    ]


def _skew(gold: Corpus, reference: Corpus, found: Sequence[Relation], scheme: Scheme) -> Skew:
    ours, theirs = ([scheme.labels(s) for s in corpus.sentences] for corpus in (gold, reference))
    if set().union(*ours).isdisjoint(set().union(*theirs)):
        problem = f"it has no relation in common with {gold.name}"
        raise AmtoolError(problem, Location(reference.name), "give a corpus with the same labels")
    return skew(ours, theirs, reference.name, found, trees=scheme.trees)
