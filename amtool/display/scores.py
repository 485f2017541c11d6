"""Scores as a table, in percent."""

import math
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table

from amtool.display.tables import legible
from amtool.errors import plural
from amtool.scoring import Counts, Evaluation, Significance
from amtool.scoring.metric import Metric
from amtool.scoring.resampling import Interval

_FIGURES = ("Precision", "Recall", "F1", "Gold", "System", "Correct")
# Wider than any table, so that a narrow terminal or a pipe never cuts a figure short.
_WIDTH = 10_000
_NOTE_WIDTH = 96


def show_scores(
    systems: Sequence[tuple[str, Evaluation]],
    significance: Significance | None,
    stream: TextIO,
    *,
    per_pair: bool = False,
) -> None:
    """Write a table for each named system, and then the p-value of `significance`, if given.

    `per_pair` adds a table with a row for each pair of graphs.
    """
    console = wide_console(stream)
    for position, (name, evaluation) in enumerate(systems):
        if position:
            console.print()
        console.print(_heading(name, evaluation), style="bold")
        console.print(_metrics(evaluation))
        for note in evaluation.notes:
            console.print(textwrap.fill(legible(note), _NOTE_WIDTH), style="dim")
        for note in _unproven(evaluation):
            console.print(note)
        if evaluation.by_label is not None:
            rows = (_row(label, total) for label, total in evaluation.by_label.items())
            console.print("", table(("Label", *_FIGURES), rows), sep="\n")
        if per_pair:
            console.print("", _pairs(evaluation), sep="\n")
    if significance:
        title, p = significance.metric.title, significance.p
        console.print(f"\nDifference in {title}: p = {p:.4f} (paired randomisation test)")


def _heading(name: str, evaluation: Evaluation) -> str:
    empty = f", {evaluation.missing:,} scored as empty" if evaluation.missing else ""
    return f"{legible(name)}: {plural(evaluation.sentences, 'sentence')}{empty}"


def _metrics(evaluation: Evaluation) -> Table:
    # A part may have the key of a metric, as MRP's properties have, but it has no interval.
    intervals = {metric: evaluation.intervals.get(metric.key) for metric in evaluation.metrics}
    rows = (
        [*_row(metric.title, total, metric.accuracy, metric.is_mean), span(intervals.get(metric))]
        for metric, total in _totals(evaluation)
    )
    return table(("Metric", *_FIGURES, "95% interval"), rows)


def _totals(evaluation: Evaluation) -> list[tuple[Metric, Counts]]:
    rows, totals = [], evaluation.totals
    for metric in evaluation.shown_metrics:
        parts = evaluation.parts_of(metric).items()
        rows.append((metric, totals[metric.key]))
        rows += [(part, total) for part, total in parts if total.gold or total.system]
    return [*rows, *(evaluation.breakdown or {}).items()]


def _pairs(evaluation: Evaluation) -> Table:
    """A row has the gold sentence's id, or else its number, and each metric's F1."""
    columns = {metric: evaluation.counts[metric.key] for metric in evaluation.shown_metrics}
    columns |= {metric: evaluation.details[metric] for metric in evaluation.breakdown or ()}
    rows = []
    for at, (id, _) in enumerate(evaluation.ids):
        name = (id or str(at + 1)) + (" (missing)" if at in evaluation.absent else "")
        rows.append([name, *(percent(counts[at].f1) for counts in columns.values())])
    titles = (metric.title if metric.accuracy else f"{metric.title} F1" for metric in columns)
    return table(("Pair", *titles), rows)


def wide_console(stream: TextIO) -> Console:
    """Make a console that reads no markup, and is too wide to wrap any table."""
    return Console(file=stream, width=_WIDTH, markup=False, emoji=False, highlight=False)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> Table:
    """Lay out a column of names, and then columns of figures aligned to the right."""
    columns = (Column(figure, justify="right") for figure in headings[1:])
    laid_out = Table(headings[0], *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name, *figures in rows:
        laid_out.add_row(legible(name), *figures)
    return laid_out


def _row(title: str, total: Counts, accuracy: bool = False, is_mean: bool = False) -> list[str]:
    """An accuracy is a single figure, which stands in the column of F1."""
    sides = ("", "") if accuracy else (percent(total.precision), percent(total.recall))
    counts = (
        "" if is_mean else f"{count:,}" for count in (total.gold, total.system, total.correct)
    )
    return [title, *sides, percent(total.f1), *counts]


def _unproven(evaluation: Evaluation) -> Iterator[str]:
    for metric, total in _totals(evaluation):
        if total.unproven:
            # Rounded up, so that it is still a bound.
            bound = math.ceil(10_000 * (total.upper_bound or 0)) / 10_000
            cut_short = sum(bool(each.unproven) for each in evaluation.counts.get(metric.key, ()))
            which = plural(cut_short, "sentence") if cut_short else "some sentences"
            yield (
                f"{metric.title} F1 may be as high as {percent(bound)}: the search ended "
                f"without a proof for {which}."
            )


def percent(fraction: float | None) -> str:
    """Format a fraction in percent with two decimals, or None as a dash."""
    return "-" if fraction is None else f"{100 * fraction:.2f}"


def span(ends: Interval | None) -> str:
    """Format a range of fractions as `81.20–84.05`, or None as a dash."""
    return "-" if ends is None else "–".join(map(percent, ends))
