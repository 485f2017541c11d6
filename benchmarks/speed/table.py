"""Measurements, and the Markdown that shows them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple


class Unavailable(Exception):
    """Why a row cannot be measured here."""


Run = dict[str, Any]  # what one process measured, such as its `seconds` and its `peak` in bytes
Runs = Sequence[Run] | Unavailable  # of one system, in each repeat


class Quantity(NamedTuple):
    """What a row shows `of` each run."""

    unit: str
    of: Callable[[Run], float]


TIME = Quantity("s", lambda run: run["seconds"])
MEMORY = Quantity("MB", lambda run: run["peak"] / 1e6)


class Floor(NamedTuple):
    """The most, or else the least, that a row's ratio may be.

    With `is_absolute`, it bounds amtool's own value, and the baseline is only for comparison.
    """

    bound: float
    is_least: bool = False
    is_absolute: bool = False

    def holds(self, value: float) -> bool:
        return value >= self.bound if self.is_least else value <= self.bound

    def cell(self, unit: str) -> str:
        suffix = f" {unit}" if self.is_absolute else "×"
        return f"{'≥' if self.is_least else '≤'} {self.bound:,g}{suffix}"


class Row(NamedTuple):
    """`ours` and `baseline` have a value for each repeat. The ratio is taken within a repeat."""

    measure: str
    unit: str
    ours: Sequence[float]
    baseline: Sequence[float]
    floor: Floor | None

    def cells(self) -> list[str]:
        ratios = [a / b for a, b in zip(self.ours, self.baseline, strict=True)]
        values = (spread(side, f" {self.unit}") for side in (self.ours, self.baseline))
        cells = [self.measure, *values, spread(ratios, "×")]
        if not self.floor:
            return [*cells, "", ""]
        holds = self.floor.holds(median(self.ours if self.floor.is_absolute else ratios))
        return [*cells, self.floor.cell(self.unit), "pass" if holds else "miss"]


class Gap(NamedTuple):
    """A row that could not be measured."""

    measure: str
    reason: str

    def cells(self) -> list[str]:
        return [self.measure, "", "", "", "", f"not measured: {self.reason}"]


class Profile(NamedTuple):
    """The microseconds a token of each stage, in each repeat."""

    name: str
    repeats: Sequence[Mapping[str, float]]


Results = Iterator[Row | Gap | Profile]
STAGES = ("tokenise", "features", "network", "tree", "types", "labels", "evaluate", "write")


def compare(
    measure: str, quantity: Quantity, ours: Runs, baseline: Runs, floor: Floor | None = None
) -> Row | Gap:
    """Make the row that sets two systems' runs side by side, or a gap if either has none."""
    if isinstance(ours, Unavailable):
        return Gap(measure, str(ours))
    if isinstance(baseline, Unavailable):
        return Gap(measure, str(baseline))
    own, other = ([quantity.of(run) for run in side] for side in (ours, baseline))
    return Row(measure, quantity.unit, own, other, floor)


def markdown(results: Sequence[Row | Gap | Profile]) -> str:
    """Lay out the table of rows and, if there is a profile, the table of stages."""
    rows = [result.cells() for result in results if not isinstance(result, Profile)]
    tables = [_table(["Measure", "amtool", "Baseline", "Ratio", "Floor", "Result"], rows)]
    if profiles := [result for result in results if isinstance(result, Profile)]:
        found = {name for profile in profiles for times in profile.repeats for name in times}
        names = [*(name for name in STAGES if name in found), *sorted(found.difference(STAGES))]
        lines = (
            [name, *(spread([times.get(name, 0) for times in p.repeats]) for p in profiles)]
            for name in names
        )
        tables.append(_table(["Stage, µs a token", *(p.name for p in profiles)], lines))
    return "\n\n".join(tables)


def spread(values: Sequence[float], unit: str = "") -> str:
    """The median, and the range if there is one."""
    extremes = f" ({_number(min(values))}–{_number(max(values))})" if len(values) > 1 else ""
    return _number(median(values)) + unit + extremes


def _number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(cell.replace('|', '¦') for cell in row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|---" * len(header) + "|", *lines[1:]])
