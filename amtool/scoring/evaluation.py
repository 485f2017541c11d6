"""A corpus's scores: the counts of every sentence under every metric, and what they add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from amtool.graphs.graph import Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.labels import count_labels
from amtool.scoring.metric import Metric, Options, SharedPairs
from amtool.scoring.metrics import breakdown_of, metrics_of
from amtool.scoring.pairing import is_blank, pair
from amtool.scoring.resampling import Interval, interval, p_value
from amtool.scoring.smatch import QUICK

_LABEL_KEYS = ("gold", "system", "correct", "precision", "recall", "f1")


@dataclass(frozen=True, slots=True)
class Evaluation:
    """`counts` has, under each metric's key, the counts of every gold sentence in order.

    `missing` is how many of the `sentences` were scored as empty, for want of an answer.
    `by_label` and `breakdown` hold totals, where they were asked for. `intervals` is filled
    by `with_intervals`.
    """

    sentences: int
    missing: int
    metrics: Sequence[Metric]
    counts: Mapping[str, Sequence[Counts]]
    by_label: Mapping[str, Counts] | None = None
    breakdown: Mapping[Metric, Counts] | None = None
    intervals: Mapping[str, Interval | None] = field(default_factory=dict)

    @property
    def totals(self) -> dict[str, Counts]:
        return {key: sum(counts, Counts()) for key, counts in self.counts.items()}

    @property
    def shown_metrics(self) -> list[Metric]:
        """The metrics for a table: all but the optional ones that have nothing to count."""
        totals = self.totals
        return [metric for metric in self.metrics if totals[metric.key].gold or not metric.optional]

    def with_intervals(self, seed: int = 0) -> "Evaluation":
        intervals = {key: interval(counts, seed=seed) for key, counts in self.counts.items()}
        return replace(self, intervals=intervals)

    def to_dict(self) -> dict[str, object]:
        """A metric that is one number has no room for its interval, which goes under `ci`."""
        totals = self.totals
        found: dict[str, object] = {"sentences": self.sentences, "missing": self.missing}
        for metric in self.metrics:
            found[metric.key] = _scores(metric, totals[metric.key], self.intervals.get(metric.key))
        if self.intervals and (numbers := [m.key for m in self.metrics if m.accuracy]):
            found["ci"] = {key: self.intervals[key] for key in numbers}
        if self.breakdown is not None:
            found["breakdown"] = {m.key: _scores(m, total) for m, total in self.breakdown.items()}
        if self.by_label is not None:
            found["by_label"] = {
                label: {key: getattr(total, key) for key in _LABEL_KEYS}
                for label, total in self.by_label.items()
            }
        return found


class Significance(NamedTuple):
    """How likely two equally good systems are to differ so much in a metric."""

    metric: Metric
    p: float

    def to_dict(self) -> dict[str, object]:
        return {"metric": self.metric.key, "p": self.p}


def evaluate(
    gold: Sequence[Sentence],
    system: Sequence[Sentence],
    graphbank: str,
    *,
    allow_missing: bool = False,
    options: Options | None = None,
    by_label: bool = False,
    breakdown: bool = False,
) -> Evaluation:
    """Pair the sentences and apply all the graphbank's metrics. No graph counts as an empty one."""
    answers = pair(gold, system, allow_missing=allow_missing)
    return evaluate_answers(
        gold, answers, graphbank, options or Options(), by_label=by_label, breakdown=breakdown
    )


def evaluate_answers(
    gold: Sequence[Sentence],
    answers: Sequence[Sentence],
    graphbank: str,
    options: Options,
    *,
    by_label: bool = False,
    breakdown: bool = False,
) -> Evaluation:
    """As `evaluate`, for sentences that are paired already."""
    metrics = metrics_of(graphbank)
    details = breakdown_of(graphbank) if breakdown else ()
    pairs = SharedPairs(zip(gold, answers, strict=True))
    counts = {metric.key: metric.count(pairs, options) for metric in metrics}
    edges = metrics[0].edges
    return Evaluation(
        sentences=len(gold),
        missing=sum(map(is_blank, answers)),
        metrics=metrics,
        counts=counts,
        by_label=count_labels(edges(pairs, options)) if by_label and edges else None,
        breakdown={m: sum(m.count(pairs, options), Counts()) for m in details} or None,
    )


def main_score(gold: Sequence[Sentence], system: Sequence[Sentence], graphbank: str) -> float:
    """The F of the graphbank's main metric, as a fraction of 1, for choosing between models.

    The sentences are paired already. It stays quick on very bad parses, where it may fall a little
    short of the exact score. AMR's `:wiki` is left out, since no model learns it.
    """
    pairs = list(zip(gold, system, strict=True))
    counts = metrics_of(graphbank)[0].count(pairs, Options(budget=QUICK, wiki=False))
    return sum(counts, Counts()).f1 or 0.0


def compare(first: Evaluation, second: Evaluation, seed: int = 0) -> Significance:
    """Test the gap in the main metric between two systems that were scored on the same gold."""
    main = first.metrics[0]
    return Significance(main, p_value(first.counts[main.key], second.counts[main.key], seed=seed))


def _scores(metric: Metric, total: Counts, ci: Interval | None = None) -> object:
    if metric.accuracy or total.f1 is None:
        return total.recall
    scores: dict[str, object] = {
        "precision": total.precision,
        "recall": total.recall,
        "f1": total.f1,
    }
    if ci:
        scores["ci"] = ci
    return {**scores, "upper_bound": total.upper_bound} if total.unproven else scores
