"""Scores as a table, in percent."""

import math
from collections.abc import Iterator, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Column, Table

from amtool.scoring import Evaluation, Significance

_FIGURES = ("Precision", "Recall", "F1", "Gold", "System", "Correct")
# Wider than any table, so that a narrow terminal or a pipe never cuts a figure short.
_WIDTH = 10_000


def show_scores(
    systems: Sequence[tuple[str, Evaluation]], significance: Significance | None, stream: TextIO
) -> None:
    """Write a table under the name of each system, and the test that compares two."""
    console = Console(file=stream, width=_WIDTH, markup=False, emoji=False, highlight=False)
    for position, (name, evaluation) in enumerate(systems):
        if position:
            console.print()
        console.print(_heading(name, evaluation), style="bold")
        console.print(_table(evaluation))
        for note in _unproven(evaluation):
            console.print(note)
    if significance:
        title, p = significance.metric.title, significance.p
        console.print(f"\nDifference in {title}: p = {p:.4f} (paired randomisation test)")


def _heading(name: str, evaluation: Evaluation) -> str:
    legible = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in name)
    empty = f", {evaluation.missing:,} scored as empty" if evaluation.missing else ""
    return f"{legible}: {_sentences(evaluation.sentences)}{empty}"


def _table(evaluation: Evaluation) -> Table:
    columns = (Column(heading, justify="right") for heading in _FIGURES)
    table = Table("Metric", *columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for metric in evaluation.metrics:
        total = evaluation.totals[metric.key]
        table.add_row(
            metric.title,
            *map(_percent, (total.precision, total.recall, total.f1)),
            *(f"{count:,}" for count in (total.gold, total.system, total.correct)),
        )
    return table


def _unproven(evaluation: Evaluation) -> Iterator[str]:
    for metric in evaluation.metrics:
        if cut_short := sum(bool(counts.unproven) for counts in evaluation.counts[metric.key]):
            # Rounded up, so that it is still a bound.
            bound = math.ceil(10_000 * (evaluation.totals[metric.key].upper_bound or 0)) / 10_000
            yield (
                f"{metric.title} F1 may be as high as {_percent(bound)}: "
                f"the search ended without a proof for {_sentences(cut_short)}."
            )


def _percent(fraction: float | None) -> str:
    return "-" if fraction is None else f"{100 * fraction:.2f}"


def _sentences(count: int) -> str:
    return "1 sentence" if count == 1 else f"{count:,} sentences"
