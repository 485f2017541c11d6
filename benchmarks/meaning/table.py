"""Measurements, and the Markdown that shows them."""

from collections.abc import Sequence
from typing import NamedTuple


class Row(NamedTuple):
    """`total` things were checked, and `failures` describes each one that was wrong.

    A share's `floor` is the least percentage that must be right. A row that `counts_faults` shows
    their number instead, and its floor is the most that there may be.
    """

    measure: str
    total: int
    failures: Sequence[str]
    floor: float | None = None
    counts_faults: bool = False

    def cells(self) -> list[str]:
        """Return the measure, count, result, floor and verdict."""
        if not self.total:
            return Gap(self.measure, "nothing to count").cells()
        faults = len(self.failures)
        share = 100 * (self.total - faults) / self.total
        result = f"{faults:,}" if self.counts_faults else f"{share:.2f}%"
        if self.floor is None:
            return [self.measure, f"{self.total:,}", result, "", ""]
        floor = f"{self.floor:g}" if self.counts_faults else f"{self.floor:g}%"
        holds = faults <= self.floor if self.counts_faults else share >= self.floor
        return [self.measure, f"{self.total:,}", result, floor, "pass" if holds else "miss"]


class Gap(NamedTuple):
    """A row that could not be measured."""

    measure: str
    reason: str

    def cells(self) -> list[str]:
        """Return the measure, and the reason in the place of a verdict."""
        return [self.measure, "", "", "", f"not measured: {self.reason}"]


def total(measure: str, rows: Sequence[Row], floor: float) -> Row:
    """Return one row, named `measure`, that adds up `rows` and is held to `floor`."""
    failures = [failure for row in rows for failure in row.failures]
    return Row(measure, sum(row.total for row in rows), failures, floor)


def markdown(results: Sequence[Row | Gap], failures: int = 0) -> str:
    """Return the table of `results`, and then up to `failures` failures of each row."""
    lines = ["| Measure | Count | Result | Floor | Verdict |", "|---|---|---|---|---|"]
    lines += [f"| {' | '.join(result.cells())} |" for result in results]
    shown: set[str] = set()
    for row in results:
        # A total repeats the failures of the rows above it.
        if failures and isinstance(row, Row) and not shown.issuperset(row.failures):
            step = max(1, len(row.failures) // failures)
            lines += ["", f"### {row.measure}", "", "```", *row.failures[::step][:failures], "```"]
            shown.update(row.failures)
    return "\n".join(lines)
