"""A whole diagnosis: every measurement of some systems against one gold corpus."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from amtool.diagnosis import slices
from amtool.diagnosis.arcs import Item, Scheme
from amtool.diagnosis.constructions import Construction, Row, constructions_of
from amtool.diagnosis.difficulty import Run, Setting, difficulty
from amtool.diagnosis.examples import Example, ItemMistakes, examples
from amtool.diagnosis.mistakes import Confusion, concept_mistakes, mistakes
from amtool.diagnosis.relations import (
    MIN_COUNT,
    Relation,
    default_threshold,
    hard_relations,
    relations,
)
from amtool.diagnosis.significance import Difference, differences
from amtool.diagnosis.skew import Skew, skew
from amtool.diagnosis.slices import Slice
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.evaluation import Evaluation, evaluate_answers
from amtool.scoring.labels import count_labels
from amtool.util.progress import NO_PROGRESS, Progress

K = TypeVar("K", bound=Hashable)
EXAMPLES = 3
# A frequent relation can cost more than all the hard ones together, so a few get examples too.
_COSTLIEST = 3


class Corpus(NamedTuple):
    """Sentences, and what the report and its errors call them."""

    name: str
    sentences: Sequence[Sentence]


@dataclass(frozen=True, slots=True)
class Choices:
    """What is to count as hard, and what the report is to show.

    Attributes:
        min_count: The fewest gold edges of a hard relation.
        hard_below: The mean F1, from 0 to 1, below which a relation is hard. None derives it from
            the systems' overall F1.
        examples: The most examples for each relation and each construction.
        focus: The relations to give examples of, in place of the hard and the costliest ones.
        constructions: The user's own constructions.
    """

    min_count: int = MIN_COUNT
    hard_below: float | None = None
    examples: int = EXAMPLES
    focus: Sequence[str] = ()
    constructions: Sequence[Row] = ()


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """The results of `diagnose`. Each tuple of counts has an entry for each system, in order.

    Attributes:
        gold: The name of the gold corpus.
        systems: The names of the systems.
        differences: The test of each two systems against each other.
        hard: The hard relations, hardest first, by the criteria `hard_below` and `min_count`.
        confusions: How often each class of mistakes was made, the commonest first.
        concepts: The same for each gold concept with a wrong one. None where nodes are words.
        examples: Examples of mistakes, under the labels of the relations in focus.
        constructions: Each construction's scores, and examples of mistakes in it.
        skew: The comparison with a reference corpus, if one was given.
        difficulty: The scores of the hard relations in each run of a cross-validation.
    """

    gold: str
    graphbank: str
    systems: Sequence[str]
    evaluations: Sequence[Evaluation]
    differences: Sequence[Difference]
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
    seed: int = 0,
    reference: Corpus | None = None,
    crossval: Sequence[Run] = (),
    progress: Progress = NO_PROGRESS,
) -> Diagnosis:
    """Score each system against the gold corpus, and analyse its mistakes.

    Args:
        systems: Each has its answer to every gold sentence, in the gold order.
        seed: Seeds the intervals and the tests between systems.
        reference: A corpus, such as the training set, to compare the frequencies of relations with.
        crossval: Cross-validations of the whole treebank, to score the hard relations in.

    Raises:
        AmtoolError: The gold corpus has no edges, a relation in `choices.focus` does not occur,
            or `reference` shares no relation with gold.
    """
    answers = [system.sentences for system in systems]
    evaluations = [
        evaluate_answers(gold.sentences, each, scheme.graphbank, scheme.options).with_intervals(
            seed
        )
        for each in answers
    ]
    items = scheme.items(gold.sentences, answers)
    numbers = range(len(systems))
    found = relations([_counts_by_label(items, number) for number in numbers])
    if not any(relation.gold for relation in found):
        raise AmtoolError("it has no edges to score", Location(gold.name), "give a gold corpus")
    threshold = default_threshold(found) if choices.hard_below is None else choices.hard_below
    hard = hard_relations(found, min_count=choices.min_count, below=threshold)
    checked = [_with_mistakes(item, scheme) for item in items]
    confusions = _ranked(_confusions(checked, number) for number in numbers)
    focus = _check_labels(choices.focus, found, gold) or _hard_and_costliest(hard, confusions)
    constructions = constructions_of(scheme.graphbank, choices.constructions)
    return Diagnosis(
        gold=gold.name,
        graphbank=scheme.graphbank,
        systems=[system.name for system in systems],
        evaluations=evaluations,
        differences=differences(evaluations, seed),
        relations=found,
        hard=hard,
        hard_below=threshold,
        min_count=choices.min_count,
        confusions=confusions,
        concepts=_concepts(items) if scheme.abstract else None,
        examples={label: _examples_of(label, checked, choices.examples) for label in focus},
        constructions=_constructions(constructions, checked, choices.examples),
        edge_lengths=slices.by_edge_length(items),
        sentence_lengths=slices.by_sentence_length(items),
        skew=_skew(gold, reference, found, scheme) if reference else None,
        difficulty=[difficulty(hard, found, run, scheme, progress) for run in crossval],
    )


def _counts_by_label(items: Sequence[Item], system: int) -> dict[str, Counts]:
    return count_labels((set(item.gold.arcs), set(item.systems[system].arcs)) for item in items)


def _with_mistakes(item: Item, scheme: Scheme) -> ItemMistakes:
    found = [list(mistakes(item.gold, parse, trees=scheme.trees)) for parse in item.systems]
    return ItemMistakes(item, found)


def _confusions(checked: Sequence[ItemMistakes], system: int) -> list[Confusion]:
    return [mistake.confusion for each in checked for mistake in each.mistakes[system]]


def _ranked(systems: Iterable[Iterable[K]]) -> dict[K, tuple[int, ...]]:
    """Count how often each system has each value, with the commonest values first."""
    counts = [Counter(values) for values in systems]
    total = sum(counts, Counter[K]())
    return {key: tuple(count[key] for count in counts) for key, _ in total.most_common()}


def _check_labels(labels: Sequence[str], found: Sequence[Relation], gold: Corpus) -> Sequence[str]:
    known = [relation.label for relation in found]
    for label in labels:
        if label not in known:
            remedy = f"name one such as {', '.join(known[:3])}"
            raise AmtoolError(f"there is no relation {label!r}", Location(gold.name), remedy)
    return labels


def _hard_and_costliest(
    hard: Sequence[Relation], confusions: Mapping[Confusion, Sequence[int]]
) -> list[str]:
    cost = Counter[str]()
    for confusion, counts in confusions.items():
        cost[confusion.label] += sum(counts)
    return [*(each.label for each in hard), *(label for label, _ in cost.most_common(_COSTLIEST))]


def _examples_of(label: str, checked: Sequence[ItemMistakes], limit: int) -> list[Example]:
    return examples(checked, lambda arc, parse: arc.label == label, limit)


def _concepts(items: Sequence[Item]) -> dict[tuple[str | None, str | None], tuple[int, ...]]:
    return _ranked(
        [mistake for item in items for mistake in concept_mistakes(item.gold, item.systems[n])]
        for n in range(len(items[0].systems))
    )


def _constructions(
    constructions: Sequence[Construction], checked: Sequence[ItemMistakes], limit: int
) -> list[tuple[Slice, list[Example]]]:
    """Score each construction that occurs, and choose its examples."""
    items = [each.item for each in checked]
    found = []
    for construction in constructions:
        scores = slices.by_construction(items, construction)
        # A user's own is listed even if it never occurs, since that is news to the user.
        if construction.custom or not scores.is_empty:
            found.append((scores, examples(checked, construction.matches, limit)))
    return found


def _skew(gold: Corpus, reference: Corpus, found: Sequence[Relation], scheme: Scheme) -> Skew:
    ours = [scheme.labels(sentence) for sentence in gold.sentences]
    theirs = [scheme.labels(sentence) for sentence in reference.sentences]
    if set().union(*ours).isdisjoint(set().union(*theirs)):
        problem = f"it has no relation in common with {gold.name}"
        raise AmtoolError(problem, Location(reference.name), "give a corpus with the same labels")
    return skew(ours, theirs, reference.name, found, trees=scheme.trees)
