"""Measurements, and the Markdown that shows them."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple


class Floor(NamedTuple):
    """The least that a ratio of rates may be, or the most that a ratio of costs may be."""

    ratio: float
    is_least: bool = False

    def holds(self, ratio: float) -> bool:
        return ratio >= self.ratio if self.is_least else ratio <= self.ratio

    def __str__(self) -> str:
        return f"{'≥' if self.is_least else '≤'} {self.ratio:g}×"


class Row(NamedTuple):
    """`ours` and `baseline` have a value for each repeat. The ratio is taken within a repeat."""

    measure: str
    unit: str
    ours: Sequence[float]
    baseline: Sequence[float]
    floor: Floor | None

    def cells(self) -> list[str]:
        ratios = [a / b for a, b in zip(self.ours, self.baseline, strict=True)]
        result = "" if not self.floor else "pass" if self.floor.holds(median(ratios)) else "miss"
        values = (spread(side, f" {self.unit}") for side in (self.ours, self.baseline))
        return [self.measure, *values, spread(ratios, "×"), str(self.floor or ""), result]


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


STAGES = ("tokenise", "features", "network", "tree", "types", "labels", "evaluate", "write")


def markdown(results: Sequence[Row | Gap | Profile]) -> str:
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
