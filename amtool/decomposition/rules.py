"""Rule tables: which end of an edge owns it, and what the slot at the other end is called.

A table is TOML, and docs/reference/graphbanks.md describes it. The first row that matches an edge
applies:

>>> rules = Rules.of({"edges": [{"label": "ARG*", "owner": "origin", "source": "op{n}"}]})
>>> rules.role("ARG2", origin="and", target="cat")
Role(origin_owns=True, source='op2', raising=False)
"""

import math
import random
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from amtool.algebra.types import ROOT_SOURCE
from amtool.errors import AmtoolError, Location
from amtool.util.files import input_name
from amtool.util.toml_tables import PATTERN, Check, compile_pattern, is_list_of, line_of, read_table

ARTIFICIAL_EDGE = re.compile(r"art-(snt|part)\d+")
MARK = "@"  # starts what a graphbank's rewrite has added to an edge label, which rules do not see
_CACHED_LABELS = 1 << 12  # some banks make edge labels from words


class Role(NamedTuple):
    """What a rule table says of one edge.

    Attributes:
        origin_owns: Whether the edge belongs to the blob that it starts in.
        source: The name of the slot at the end that does not own it.
        raising: Whether it may lead from a raising verb to its complement.
    """

    origin_owns: bool
    source: str
    raising: bool = False


class _Row(NamedTuple):
    label: re.Pattern[str]
    origin: re.Pattern[str]
    target: re.Pattern[str]
    role: Role


@dataclass(frozen=True)
class Rules:
    """A rule table. Build one with `Rules.of` or `read_rules`, which check it.

    Attributes:
        table: Its contents, as TOML gives them.
        file: The name of the file that it was read from, if any.
        lines: The lines of that file.
    """

    table: Mapping[str, Any]
    file: str | None = field(default=None, compare=False)
    lines: Sequence[str] = field(default=(), compare=False, repr=False)

    @staticmethod
    def of(table: Mapping[str, Any]) -> "Rules":
        """Check a table as TOML gives it, and wrap it. Raises RuleError if it is malformed."""
        check_table(table)
        return Rules(table)

    def shuffled(self, seed: int) -> "Rules":
        """Make the paper's ablation: each edge label gets an owner and a source at random."""
        return replace(self, table={**self.table, "random_seed": seed})

    def line(self, key: str, entry: str | None = None, *, row: int | None = None) -> int | None:
        """Find the line of a key, of an `entry` of the table `key`, or of a key in a `row`."""
        if self.file is None:
            return None
        line = line_of(key, self.lines, row)
        return line if entry is None else line - 1 + line_of(entry, self.lines[line - 1 :])

    def error(
        self,
        problem: str,
        remedy: str | None,
        key: str,
        entry: str | None = None,
        *,
        row: int | None = None,
    ) -> AmtoolError:
        """Make the error for a fault of the table, at the place that `line` finds."""
        where = None if self.file is None else Location(self.file, self.line(key, entry, row=row))
        return AmtoolError(problem, where, remedy)

    def role(self, label: str, origin: str, target: str) -> Role:
        """Look up an edge by its label and those of its two ends.

        An edge that no row matches belongs to its origin, with the source `mod`.
        """
        rows = self._by_label.get(label)
        if rows is None:
            rows = self._rows_for(label.partition(MARK)[0])
            if len(self._by_label) < _CACHED_LABELS:
                self._by_label[label] = rows
        for row in rows:
            if row.origin.match(origin) and row.target.match(target):
                return row.role
        return Role(origin_owns=True, source="mod")

    def subject_weight(self, label: str) -> float:
        """Return how strongly an edge with this label is preferred as the subject: by default 1."""
        return float(self.table.get("subjects", {}).get(label.partition(MARK)[0], 1))

    @cached_property
    def constants(self) -> frozenset[str]:
        """The labels of edges that lead to a constant value, the last choice for a blob's root."""
        return frozenset(self.table.get("constants", ()))

    @cached_property
    def _by_label(self) -> dict[str, list[_Row]]:
        return {}

    def _rows_for(self, label: str) -> list[_Row]:
        rows = self.table["edges"]
        if ARTIFICIAL_EDGE.fullmatch(label):
            rows = [{"owner": "origin", "source": label}]
        elif "random_seed" in self.table:
            rng = random.Random(f"{self.table['random_seed']} {label}")
            sources = sorted({row["source"].replace("{n}", "") for row in rows}) or ["mod"]
            rows = [{"owner": rng.choice(["origin", "target"]), "source": rng.choice(sources)}]
        number = label[len(label.rstrip("0123456789")) :]
        found = (
            _Row(
                compile_pattern(row.get("label", "*")),
                compile_pattern(row.get("origin", "*")),
                compile_pattern(row.get("target", "*")),
                Role(
                    row["owner"] == "origin",
                    row["source"].replace("{n}", number),
                    row.get("raising", False),
                ),
            )
            for row in rows
        )
        return [row for row in found if row.label.match(label)]


def read_rules(path: str | Path) -> Rules:
    """Read a rule table from a TOML file. A fault is an AmtoolError that names its line."""
    table, lines = read_table(path)
    if table.keys() & LEARNED.keys():  # the rows can be learned too
        table.setdefault("edges", [])
    rules = Rules(table, input_name(path), lines)
    try:
        check_table(table)
    except RuleError as error:
        raise rules.error(
            error.problem, error.remedy, error.key, error.entry, row=error.row
        ) from None
    return rules


class RuleError(AmtoolError):
    """A fault at `key`: in row `row` of the edges, from 0, or else at the top of the table.

    If the value of `key` is itself a table, the fault may be at its key `entry`.
    """

    key: str = ""
    entry: str | None = None
    row: int | None = None


def _is_source(value: Any) -> bool:
    name = isinstance(value, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(\{n\})?", value)
    return bool(name) and value.removesuffix("{n}") != ROOT_SOURCE


def _are_weights(value: Any) -> bool:
    return isinstance(value, dict) and all(
        type(weight) in (int, float) and 0 < weight < math.inf for weight in value.values()
    )


def _are_strings(value: Any) -> bool:
    return value == [] or is_list_of(str, value)


def _is_table(value: Any) -> bool:
    return isinstance(value, dict)


# The keys that only a bank has which learns its table, and the values in those that are tables.
LEARNED: dict[str, Check] = {
    "english": ("true or false", lambda value: isinstance(value, bool)),
    "artificial_root": ("true or false", lambda value: isinstance(value, bool)),
    "features": ("a list of properties", _are_strings),
    "naming": ("a list of properties", _are_strings),
    "references": ("a list of edge labels", _are_strings),
    "silent": ("a list of words", _are_strings),
    "scopes": ("a table of edge labels", _is_table),
    "pieces": ("a table of concepts", _is_table),
    "words": ("a table of concepts", _is_table),
}
_END: Check = ('"origin" or "target"', lambda value: value in ("origin", "target"))
_ENTRIES: dict[str, Check] = {
    "scopes": _END,
    "pieces": ("a list of places", _are_strings),
    "words": ("words with numbers above 0, such as { he = 0.9 }", _are_weights),
}
_TABLE: dict[str, Check] = {
    "edges": ("a list of [[edges]] rows", lambda value: is_list_of(dict, value)),
    "subjects": ("a table of numbers above 0", _are_weights),
    "constants": ("a list of edge labels", lambda value: is_list_of(str, value)),
    "random_seed": ("a whole number", lambda value: type(value) is int),
}
_ROW: dict[str, Check] = {
    "label": PATTERN,
    "origin": PATTERN,
    "target": PATTERN,
    "owner": _END,
    "source": ("a name of letters and digits other than root, perhaps ending in {n}", _is_source),
    "raising": ("true or false", lambda value: isinstance(value, bool)),
}


def check_table(table: Mapping[str, Any]) -> None:
    """Raise a RuleError at the first key that is unknown, missing or has a wrong value."""
    checks = _TABLE | LEARNED if table.keys() & LEARNED.keys() else _TABLE
    if checks is not _TABLE and table.get("edges") == []:
        checks["edges"] = ("no rows", lambda _: True)
    _check(table, checks, required=["edges"], row=None)
    for key, (wanted, holds) in _ENTRIES.items():
        for entry, value in table.get(key, {}).items():
            if not holds(value):
                error = RuleError(f"{entry} is wrong in [{key}]", remedy=f"give {wanted}")
                error.key, error.entry = key, entry
                raise error
    for number, row in enumerate(table["edges"]):
        _check(row, _ROW, required=["owner", "source"], row=number)


def _check(
    values: Mapping[str, Any], checks: Mapping[str, Check], required: list[str], row: int | None
) -> None:
    for key in [*values, *required]:
        if key not in checks:
            error = RuleError(f"there is no key {key!r} here", remedy=f"use {', '.join(checks)}")
        elif key not in values:
            error = RuleError(f"{key} is missing", remedy=f"give {checks[key][0]}")
        elif not checks[key][1](values[key]):
            error = RuleError(f"{key} is wrong", remedy=f"give {checks[key][0]}")
        else:
            continue
        error.key, error.row = key, row
        raise error
