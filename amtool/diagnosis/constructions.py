"""Constructions: classes of edges that rows of a TOML table describe.

The built-in ones are in `constructions.toml`, and a user's file has the same form.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from amtool.diagnosis.arcs import Arc, Parse, Shape
from amtool.errors import AmtoolError, Location
from amtool.graphs.declarations import BANKS
from amtool.util.files import input_name
from amtool.util.toml_tables import PATTERN, Check, compile_pattern, is_list_of, line_of, read_table

_ROWS = "constructions"


@dataclass(frozen=True, slots=True)
class Row:
    """One row of the table: conditions that an edge must all meet. None is no condition.

    `origin` and `target` are patterns for the labels of the edge's head and dependent. Lengths are
    in words. `graphbanks` limits the row to those graphbanks.
    """

    name: str
    graphbanks: Sequence[str] | None = None
    label: re.Pattern[str] | None = None
    origin: re.Pattern[str] | None = None
    target: re.Pattern[str] | None = None
    shape: Shape | None = None
    min_length: int | None = None
    max_length: int | None = None

    def matches(self, arc: Arc, parse: Parse) -> bool:
        """Tell whether an edge of `parse` meets all the conditions."""
        return (
            (self.label is None or bool(self.label.match(arc.label)))
            and (self.shape is None or arc in parse.shapes.get(self.shape, ()))
            and _node_matches(self.origin, arc.head, parse)
            and _node_matches(self.target, arc.dependent, parse)
            and self._is_of_length(arc, parse)
        )

    def _is_of_length(self, arc: Arc, parse: Parse) -> bool:
        if self.min_length is None and self.max_length is None:
            return True
        length = parse.length(arc)
        if length is None:
            return False
        longest = length if self.max_length is None else self.max_length
        return (self.min_length or 0) <= length <= longest


@dataclass(frozen=True, slots=True)
class Construction:
    """The edges that match any of some rows. One that a user defined is `custom`."""

    name: str
    rows: Sequence[Row]
    custom: bool = False

    def matches(self, arc: Arc, parse: Parse) -> bool:
        """Tell whether an edge of `parse` matches any of the rows."""
        return any(row.matches(arc, parse) for row in self.rows)


def constructions_of(graphbank: str, custom: Sequence[Row] = ()) -> list[Construction]:
    """Group the rows that apply to a graphbank into constructions, by name.

    The built-in ones come first. `custom` rows replace a built-in construction of their name.
    """
    with as_file(files("amtool.diagnosis").joinpath("constructions.toml")) as path:
        builtin = read_rows(path)
    found = {}
    for rows, is_custom in ((builtin, False), (custom, True)):
        rows = [row for row in rows if row.graphbanks is None or graphbank in row.graphbanks]
        for name in dict.fromkeys(row.name for row in rows):
            found[name] = Construction(name, [row for row in rows if row.name == name], is_custom)
    return list(found.values())


def read_rows(path: str | Path) -> list[Row]:
    """Read a TOML file of constructions.

    Raises:
        AmtoolError: The file or one of its rows is faulty. The error names the line.
    """
    name, (table, lines) = input_name(path), read_table(path)
    rows = table.get(_ROWS)
    if list(table) != [_ROWS] or not is_list_of(dict, rows):
        problem = f"the file must hold [[{_ROWS}]] rows and nothing else"
        raise AmtoolError(problem, Location(name, 1), f"start each row with [[{_ROWS}]]")
    for number, row in enumerate(table[_ROWS]):
        for key, problem, remedy in _faults(row):
            raise AmtoolError(problem, Location(name, line_of(key, lines, number)), remedy)
    return [Row(**{key: _value(key, row[key]) for key in row}) for row in table[_ROWS]]


def _node_matches(pattern: re.Pattern[str] | None, node: int | None, parse: Parse) -> bool:
    if pattern is None or node is None:
        return pattern is None
    return bool(pattern.match(parse.nodes[node].concept or ""))


_LENGTH: Check = ("a number of words, 0 or more", lambda value: type(value) is int and value >= 0)
_CONDITIONS: Mapping[str, Check] = {
    "label": PATTERN,
    "origin": PATTERN,
    "target": PATTERN,
    "shape": (f"one of {', '.join(Shape)}", lambda value: value in list(Shape)),
    "min_length": _LENGTH,
    "max_length": _LENGTH,
}
_KEYS: Mapping[str, Check] = {
    "name": ("a name in quotes", lambda value: isinstance(value, str) and value.strip()),
    "graphbanks": (
        f"a list of some of {', '.join(BANKS)}",
        lambda value: is_list_of(str, value) and set(value) <= set(BANKS),
    ),
    **_CONDITIONS,
}


def _faults(row: Mapping[str, Any]) -> Iterator[tuple[str, str, str]]:
    """Yield the key, the problem and the remedy of each fault in a row."""
    for key, value in row.items():
        if key not in _KEYS:
            yield key, f"there is no key {key!r}", f"use {', '.join(_KEYS)}"
            continue
        description, is_valid = _KEYS[key]
        if not is_valid(value):
            yield key, f"{key} is wrong", f"give {description}"
    if "name" not in row:
        yield "name", "the construction has no name", 'add name = "..."'
    if row.keys().isdisjoint(_CONDITIONS):
        yield "name", "the row has no condition", f"add one of {', '.join(_CONDITIONS)}"


def _value(key: str, written: Any) -> Any:
    """Convert a value from the file to what its field of `Row` holds."""
    if _KEYS[key] is PATTERN:
        return compile_pattern(written)
    return Shape(written) if key == "shape" else written
