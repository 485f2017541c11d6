"""What the parses of a cross-validation score: over the whole corpus, and fold by fold."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import NamedTuple

from amtool.diagnosis.crossval import Fold, Parses
from amtool.diagnosis.relations import hard_relations, relations
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence
from amtool.graphs.labels.components import reduced
from amtool.scoring import Counts, Evaluation, Options, evaluate


class Spread(NamedTuple):
    """One metric over the folds. `sd` is the sample standard deviation."""

    mean: float
    sd: float
    min: float
    max: float


@dataclass(frozen=True, slots=True)
class Outcome:
    """The scores of a cross-validation at one granularity of labels.

    Attributes:
        components: How many components of each label were kept. None is the labels as given.
        pooled: The scores over the whole corpus.
        first_fold: The scores of the first fold, which show what one test set would have said.
        no_punct: The pooled scores without punctuation. Only dependency trees have them.
        untagged: The pooled scores without the corpus's tags. None if it has none.
    """

    components: int | None
    folds: Sequence[Fold]
    pooled: Evaluation
    first_fold: Evaluation
    no_punct: Evaluation | None
    untagged: Evaluation | None

    @property
    def labels(self) -> int:
        """The number of different labels in the gold corpus."""
        return sum(bool(counts.gold) for counts in (self.pooled.by_label or {}).values())

    def by_fold(self, metric: str) -> list[float | None]:
        """Compute each fold's F1 in the metric with this key. A fold with no items gets None."""
        counts = self.pooled.counts[metric]
        return [sum((counts[at] for at in fold.test), Counts()).f1 for fold in self.folds]

    def spread(self, metric: str) -> Spread | None:
        """Summarise `by_fold`, or return None if fewer than two folds have a score."""
        scores = [score for score in self.by_fold(metric) if score is not None]
        if len(scores) < 2:
            return None
        return Spread(fmean(scores), stdev(scores), min(scores), max(scores))

    def by_relation(self, evaluation: Evaluation) -> dict[str, Counts]:
        """Return the counts by label of `pooled` or `first_fold`.

        With `components` they are added up by function, so that the granularities can be compared.
        An edge is still correct only with its whole label.
        """
        found = defaultdict[str, Counts](Counts)
        for label, counts in (evaluation.by_label or {}).items():
            found[reduced(label, 1) if self.components else label] += counts
        return dict(found)

    def to_dict(self) -> dict[str, object]:
        spreads = {key: self.spread(key) for key in self.pooled.counts}
        return {
            "components": self.components,
            "labels": self.labels,
            "pooled": self.pooled.to_dict(),
            "no_punct": self.no_punct and self.no_punct.to_dict(),
            "untagged": self.untagged and self.untagged.to_dict(),
            "by_fold": {key: self.by_fold(key) for key in self.pooled.counts},
            "spread": {key: spread and spread._asdict() for key, spread in spreads.items()},
        }


def score(
    gold: Sequence[Sentence],
    parses: Parses,
    graphbank: str,
    folds: Sequence[Fold],
    components: int | None,
) -> Outcome:
    """Score a cross-validation, from the out-of-fold parses of the `gold` sentences."""
    parsed, untagged = parses
    first = [gold[at] for at in folds[0].test], [parsed[at] for at in folds[0].test]
    no_punct = None
    if declared(graphbank).is_treebank:
        bare = evaluate(gold, parsed, graphbank, options=Options(punctuation=False))
        no_punct = bare.with_intervals()
    return Outcome(
        components,
        folds,
        pooled=evaluate(gold, parsed, graphbank, by_label=True).with_intervals(),
        first_fold=evaluate(*first, graphbank, by_label=True),
        no_punct=no_punct,
        untagged=evaluate(gold, untagged, graphbank).with_intervals() if untagged else None,
    )


def hard_labels(outcomes: Sequence[Outcome]) -> list[str]:
    """List the relations that are hard on average over the granularities, hardest first."""
    found = relations([outcome.by_relation(outcome.pooled) for outcome in outcomes])
    return [relation.label for relation in hard_relations(found)]


def summary(outcomes: Mapping[str, Outcome], graphbank: str, seed: int) -> dict[str, object]:
    """Build the JSON of a cross-validation from its outcomes, under the names of their folders."""
    first = next(iter(outcomes.values()))
    return {
        "graphbank": graphbank,
        "sentences": first.pooled.sentences,
        "folds": len(first.folds),
        "seed": seed,
        "settings": {name: outcome.to_dict() for name, outcome in outcomes.items()},
        "hard_relations": hard_labels(list(outcomes.values())),
    }
