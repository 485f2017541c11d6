"""Tables as plain values, which the terminal and the HTML report each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

DASH = "–"  # stands for a fraction of nothing
_LONGEST_QUOTE = 4  # words


class Cell(NamedTuple):
    """`value` is what a number sorts by. `share` is how full a bar behind it should be."""

    text: str
    value: float | None = None
    share: float | None = None


class Column(NamedTuple):
    """`group` is a heading that neighbouring columns share, such as the name of a system."""

    title: str
    group: str = ""
    numeric: bool = True


@dataclass(frozen=True, slots=True)
class Table:
    """`note` says how to read it. A terminal shows only the first `brief` rows, if that is set."""

    title: str
    note: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    brief: int | None = None


def column_groups(columns: Sequence[Column]) -> list[tuple[str, list[Column]]]:
    """Split the columns into runs that share a group, each with the group's name."""
    return [(group, list(run)) for group, run in groupby(columns, lambda column: column.group)]


def heading(title: str) -> Column:
    """Make a column of text, as opposed to figures."""
    return Column(title, numeric=False)


def count(number: int) -> Cell:
    """Make a cell of a whole number, with commas between its thousands."""
    return Cell(f"{number:,}", number)


def percent(fraction: float | None, *, bar: bool = False) -> Cell:
    """Make a cell of a fraction in percent, with a bar behind it if `bar`. None is a dash."""
    if fraction is None:
        return Cell(DASH)
    return Cell(f"{100 * fraction:.2f}", fraction, fraction if bar else None)


def number(value: float | None, form: str) -> Cell:
    """Make a cell of a number in the format `form`, such as ".2f". None is a dash."""
    return Cell(DASH) if value is None else Cell(format(value, form), value)


def abridged(words: Sequence[str]) -> str:
    """Join the words of a node or, if they are many, only the first and the last."""
    return " ".join(words if len(words) <= _LONGEST_QUOTE else (words[0], "…", words[-1]))


def legible(text: str) -> str:
    """Spell out the characters that would upset a terminal or could not be encoded."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
