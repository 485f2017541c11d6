"""A corpus's scores: the counts of every sentence under every metric, and what they add up to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from amtool.graphs.declarations import bank_name, declared
from amtool.graphs.graph import Sentence
from amtool.scoring.counts import Counts
from amtool.scoring.labels import count_labels
from amtool.scoring.metric import Metric, Options, SharedPairs
from amtool.scoring.pairing import is_blank, pair
from amtool.scoring.registry import breakdown_of, chosen_metrics, metrics_of
from amtool.scoring.resampling import Interval, interval, p_value
from amtool.scoring.smatch import QUICK

_LABEL_KEYS = ("gold", "system", "correct", "precision", "recall", "f1")


@dataclass(frozen=True, slots=True)
class Evaluation:
    """The scores of one system on one corpus.

    Attributes:
        sentences: The number of gold sentences.
        missing: How many of them were scored as empty, because the system's was absent or
            malformed.
        metrics: The graphbank's metrics, the main one first.
        counts: Under each metric's key, the counts of every sentence, in the gold order.
        details: The same for the parts of metrics, and for the breakdown if that was asked for.
        ids: The id of each gold sentence, and that of the system's.
        absent: The positions of the sentences that are `missing`.
        notes: What a reader must know to make sense of the scores.
        by_label: The total for each edge label, if that was asked for.
        breakdown: The total of each fine-grained score, if that was asked for.
        intervals: Under each metric's key, its 95% interval. `with_intervals` fills it.
    """

    sentences: int
    missing: int
    metrics: Sequence[Metric]
    counts: Mapping[str, Sequence[Counts]]
    details: Mapping[Metric, Sequence[Counts]] = field(default_factory=dict)
    ids: Sequence[tuple[str | None, str | None]] = ()
    absent: frozenset[int] = frozenset()
    notes: Sequence[str] = ()
    by_label: Mapping[str, Counts] | None = None
    breakdown: Mapping[Metric, Counts] | None = None
    intervals: Mapping[str, Interval | None] = field(default_factory=dict)

    @property
    def totals(self) -> dict[str, Counts]:
        """The counts over the whole corpus, under each metric's key."""
        return {key: sum(counts, Counts()) for key, counts in self.counts.items()}

    @property
    def shown_metrics(self) -> list[Metric]:
        """The metrics for a table: all but the optional ones that have nothing to count."""
        totals = self.totals
        return [metric for metric in self.metrics if totals[metric.key].gold or not metric.optional]

    def parts_of(self, metric: Metric) -> dict[Metric, Counts]:
        """Total the counts of each part of one of the metrics, such as MRP's kinds of tuple."""
        return {part: sum(self.details[part], Counts()) for part in metric.parts}

    def with_intervals(self, seed: int = 0) -> "Evaluation":
        """Return a copy that has a bootstrap interval for each metric."""
        intervals = {key: interval(counts, seed=seed) for key, counts in self.counts.items()}
        return replace(self, intervals=intervals)

    def to_dict(self) -> dict[str, object]:
        """Return the scores as `evaluate --json` writes them.

        An accuracy is a bare number, so its interval goes under the top-level key `ci`.
        """
        totals = self.totals
        found: dict[str, object] = {"sentences": self.sentences, "missing": self.missing}
        for metric in self.metrics:
            ci = self.intervals.get(metric.key)
            found[metric.key] = _scores(metric, totals[metric.key], ci, self.parts_of(metric))
        accuracies = [metric.key for metric in self.metrics if metric.accuracy]
        if self.intervals and accuracies:
            found["ci"] = {key: self.intervals[key] for key in accuracies}
        if self.breakdown is not None:
            found["breakdown"] = {m.key: _scores(m, total) for m, total in self.breakdown.items()}
        if self.by_label is not None:
            found["by_label"] = {
                label: {key: getattr(total, key) for key in _LABEL_KEYS}
                for label, total in self.by_label.items()
            }
        if self.notes:
            found["notes"] = list(self.notes)
        return found

    def pairs_to_list(self) -> list[dict[str, object]]:
        """Return each pair's scores, in the gold order, as `evaluate --per-pair` writes them."""
        rows = []
        for at, (gold_id, system_id) in enumerate(self.ids):
            row: dict[str, object] = {"id": gold_id, "system_id": system_id}
            row["missing"] = at in self.absent
            for metric in self.metrics:
                parts = {part: self.details[part][at] for part in metric.parts}
                row[metric.key] = _scores(metric, self.counts[metric.key][at], parts=parts)
            if self.breakdown is not None:
                row["breakdown"] = {m.key: _scores(m, self.details[m][at]) for m in self.breakdown}
            rows.append(row)
        return rows


class Significance(NamedTuple):
    """The p-value of the difference between two systems in a metric."""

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
    """Pair the system's sentences with the gold ones, and apply all the graphbank's metrics.

    A sentence with no graph counts as one with an empty graph.

    Args:
        graphbank: A graphbank, or a corpus of one, such as "amr-2017".
        allow_missing: Score a sentence that the system lacks as empty, instead of raising.
        by_label: Also count the main metric's edges for each label.
        breakdown: Also compute AMR's fine-grained scores.

    Raises:
        AmtoolError: The corpora do not hold the same sentences, or the graphbank does not have
            the metrics that were asked for.
    """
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
    mrp: bool = False,
) -> Evaluation:
    """Score as `evaluate` does, where `answers[i]` is known to belong with `gold[i]`.

    `mrp` adds the MRP metric. A verbatim bank has it anyway where both sides have anchors, which
    Smatch does not count.
    """
    if declared(bank_name(graphbank)).verbatim and not options.different_sentences:
        mrp = mrp or (_has_anchors(gold) and _has_anchors(answers))
    metrics = chosen_metrics(
        graphbank, with_mrp=mrp, different_sentences=options.different_sentences
    )
    fine = breakdown_of(graphbank) if breakdown else ()
    pairs = SharedPairs(zip(gold, answers, strict=True))
    counts = {metric.key: metric.count(pairs, options) for metric in metrics}
    parts = [part for metric in metrics for part in metric.parts]
    details = {metric: metric.count(pairs, options) for metric in (*parts, *fine)}
    notes = (note for metric in metrics if metric.notes for note in metric.notes(pairs, options))
    absent = frozenset(at for at, answer in enumerate(answers) if is_blank(answer))
    edges = metrics[0].edges
    return Evaluation(
        sentences=len(gold),
        missing=len(absent),
        metrics=metrics,
        counts=counts,
        details=details,
        ids=[(ours.id, None if is_blank(theirs) else theirs.id) for ours, theirs in pairs],
        absent=absent,
        notes=list(dict.fromkeys(notes)),
        by_label=count_labels(edges(pairs, options)) if by_label and edges else None,
        breakdown={metric: sum(details[metric], Counts()) for metric in fine} or None,
    )


def _has_anchors(sentences: Sequence[Sentence]) -> bool:
    return any(node.anchors for each in sentences if each.graph for node in each.graph.nodes)


def main_score(gold: Sequence[Sentence], system: Sequence[Sentence], graphbank: str) -> float:
    """Compute the F1 of the graphbank's main metric, from 0 to 1, for choosing between models.

    `system[i]` must be the parse of `gold[i]`. Smatch gets a small budget, so on very bad parses
    the result may fall a little short of the exact score. AMR's `:wiki` is left out, since no
    model learns it.
    """
    pairs = list(zip(gold, system, strict=True))
    counts = metrics_of(graphbank)[0].count(pairs, Options(budget=QUICK, wiki=False))
    return sum(counts, Counts()).f1 or 0.0


def compare(first: Evaluation, second: Evaluation, seed: int = 0) -> Significance:
    """Test whether two systems, scored on the same gold corpus, differ in the main metric."""
    main = first.metrics[0]
    return Significance(main, p_value(first.counts[main.key], second.counts[main.key], seed=seed))


def _scores(
    metric: Metric,
    total: Counts,
    ci: Interval | None = None,
    parts: Mapping[Metric, Counts] | None = None,
) -> object:
    """Return one metric's JSON: an accuracy, None if there are no items, or else a table."""
    if metric.accuracy or total.f1 is None:
        return total.recall
    scores: dict[str, object] = {
        "precision": total.precision,
        "recall": total.recall,
        "f1": total.f1,
    }
    if ci:
        scores["ci"] = ci
    if total.unproven:
        scores["upper_bound"] = total.upper_bound
    return scores | {part.key: _scores(part, counts) for part, counts in (parts or {}).items()}
