"""Which metrics each graphbank has, and their counts over a corpus."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from amtool.errors import AmtoolError
from amtool.graph import Graph, Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.edm import edm
from amtool.scoring.smatch import EXACT, QUICK, Budget, smatch
from amtool.scoring.triples import CARG

Pairs = Sequence[tuple[Sentence, Sentence]]


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that change a score. A metric heeds those that concern it."""

    budget: Budget = EXACT


@dataclass(frozen=True, slots=True)
class Evaluation:
    """For each metric, by its key in the JSON, the counts of every sentence in order."""

    sentences: int
    counts: Mapping[str, Sequence[Counts]]

    @property
    def totals(self) -> dict[str, Counts]:
        return {metric: sum(counts, Counts()) for metric, counts in self.counts.items()}

    def as_json(self) -> dict[str, object]:
        scores = {metric: _scores(total) for metric, total in self.totals.items()}
        return {"sentences": self.sentences, **scores}


def _eds_smatch(pairs: Pairs, options: Options) -> list[Counts]:
    return [smatch(*pair, properties=CARG, budget=options.budget) for pair in _graphs(pairs)]


def _edm(pairs: Pairs, options: Options) -> list[Counts]:
    return [edm(*pair) for pair in _graphs(pairs)]


Metric = Callable[[Pairs, Options], list[Counts]]

# A graphbank's first metric is its main one.
METRICS: Mapping[str, Mapping[str, Metric]] = {
    "eds": {"smatch": _eds_smatch, "edm": _edm},
}


def evaluate(
    gold: Sequence[Sentence],
    system: Sequence[Sentence],
    graphbank: str,
    *,
    options: Options | None = None,
) -> Evaluation:
    """Apply all the graphbank's metrics to sentences that are already paired.

    A sentence without a graph counts as one with an empty graph.
    """
    pairs = list(zip(gold, system, strict=True))
    metrics = _metrics(graphbank).items()
    return Evaluation(
        len(pairs), {key: count(pairs, options or Options()) for key, count in metrics}
    )


def main_score(gold: Sequence[Sentence], system: Sequence[Sentence], graphbank: str) -> float:
    """The F of the graphbank's main metric, as a fraction of 1, for choosing between models.

    It stays quick on very bad parses, where it may fall a little short of the exact score.
    """
    count, *_ = _metrics(graphbank).values()
    counts = count(list(zip(gold, system, strict=True)), Options(budget=QUICK))
    return sum(counts, Counts()).f1 or 0.0


def _metrics(graphbank: str) -> Mapping[str, Metric]:
    if graphbank not in METRICS:
        raise AmtoolError(
            f"there are no metrics for the graphbank {graphbank!r}",
            remedy=f"choose from {', '.join(METRICS)}",
        )
    return METRICS[graphbank]


def _graphs(pairs: Pairs) -> list[tuple[Graph, Graph]]:
    return [(gold.graph or Graph(), system.graph or Graph()) for gold, system in pairs]


def _scores(total: Counts) -> dict[str, float | None] | None:
    if total.f1 is None:
        return None
    scores = {"precision": total.precision, "recall": total.recall, "f1": total.f1}
    return {**scores, "upper_bound": total.upper_bound} if total.unproven else scores
