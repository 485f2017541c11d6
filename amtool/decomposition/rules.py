"""Rule tables: which end of an edge owns it, and what the slot at the other end is called.

A table is TOML. The first `[[edges]]` row that matches an edge applies:

    [[edges]]
    label = "ARG*"      # shell-style patterns, or lists of them; case is ignored
    origin = "*_c"      # optional: the label of the node that the edge leaves; likewise `target`
    owner = "origin"    # or "target"
    source = "op{n}"    # {n} is the number that ends the edge label

`[subjects]` weighs the edge labels as fillers of the source `s`. `constants` lists the labels of
edges that lead to a constant, such as a name, which is not to be the root of a supertag.
"""

import fnmatch
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

ARTIFICIAL_EDGE = re.compile(r"art-(snt|part)\d+")


class Role(NamedTuple):
    """What a table says of one edge."""

    origin_owns: bool
    source: str


class _Row(NamedTuple):
    label: re.Pattern[str]
    origin: re.Pattern[str]
    target: re.Pattern[str]
    role: Role


@dataclass(frozen=True)
class Rules:
    """A rule table, as read from TOML."""

    table: Mapping[str, Any]

    @staticmethod
    def of(table: Mapping[str, Any]) -> "Rules":
        return Rules(table)

    def role(self, label: str, origin: str, target: str) -> Role:
        """The role of an edge, given its label and those of its two ends."""
        if label not in self._by_label:
            self._by_label[label] = self._rows_for(label)
        for row in self._by_label[label]:
            if row.origin.match(origin) and row.target.match(target):
                return row.role
        return Role(origin_owns=True, source="mod")

    def subject_weight(self, label: str) -> float:
        return float(self.table.get("subjects", {}).get(label, 1))

    @cached_property
    def constants(self) -> frozenset[str]:
        return frozenset(self.table.get("constants", ()))

    @cached_property
    def _by_label(self) -> dict[str, list[_Row]]:
        return {}

    def _rows_for(self, label: str) -> list[_Row]:
        rows = self.table["edges"]
        if ARTIFICIAL_EDGE.fullmatch(label):
            rows = [{"owner": "origin", "source": label}]
        number = label[len(label.rstrip("0123456789")) :]
        found = (
            _Row(
                _pattern(row.get("label", "*")),
                _pattern(row.get("origin", "*")),
                _pattern(row.get("target", "*")),
                Role(row["owner"] == "origin", row["source"].replace("{n}", number)),
            )
            for row in rows
        )
        return [row for row in found if row.label.match(label)]


def read_rules(path: Path) -> Rules:
    return Rules.of(tomllib.loads(path.read_text("utf-8-sig")))


def _pattern(globs: str | list[str]) -> re.Pattern[str]:
    choices = [globs] if isinstance(globs, str) else globs
    return re.compile("|".join(map(fnmatch.translate, choices)), re.IGNORECASE)
