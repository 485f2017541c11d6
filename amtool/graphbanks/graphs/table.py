"""The rule table of the bank: all that it learned from its corpus, as a linguist may edit it.

To the rows of any rule table it adds the keys of `rules.LEARNED`. docs/reference/graphbanks.md
describes them, and so do the comments that `table_text` writes.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from amtool.decomposition.rules import Rules
from amtool.graphbanks.graphs.notes import role_of
from amtool.graphs.graph import Edge
from amtool.util.toml_tables import compile_pattern

# The places that a piece can join, beside the other end of one of its edges.
SENTENCE, GAP = "sentence", "gap"
OUT, IN = "-> ", "<- "  # before the role of an edge that leaves the piece, or enters it


@dataclass(frozen=True)
class Table:
    """Quick access to the keys of a rule table. One that is absent counts as empty."""

    rules: Rules

    def with_keys(self, **values: Any) -> "Table":
        """Return the table with these keys set."""
        return Table(Rules({**self.rules.table, **values}))

    def __contains__(self, key: str) -> bool:
        return key in self.rules.table

    @property
    def english(self) -> bool:
        return bool(self.rules.table.get("english", True))

    @property
    def artificial_root(self) -> bool:
        return bool(self.rules.table.get("artificial_root", True))

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset(self.rules.table.get("features", ()))

    @cached_property
    def naming(self) -> frozenset[str]:
        return frozenset(self.rules.table.get("naming", ()))

    @cached_property
    def references(self) -> frozenset[str]:
        return frozenset(self.rules.table.get("references", ()))

    @cached_property
    def silent(self) -> frozenset[str]:
        return frozenset(map(str.lower, self.rules.table.get("silent", ())))

    @cached_property
    def scopes(self) -> Mapping[str, str]:
        return dict(self.rules.table.get("scopes", {}))

    @cached_property
    def words(self) -> Mapping[str, Mapping[str, float]]:
        listed = self.rules.table.get("words", {})
        return {key: {word.lower(): n for word, n in own.items()} for key, own in listed.items()}

    @cached_property
    def pieces(self) -> Mapping[str, Sequence[str]]:
        return dict(self.rules.table.get("pieces", {}))

    def is_feature(self, name: str, value: str) -> bool:
        """Tell whether a property is predicted apart from the supertag, and is no node."""
        return name in self.features or f"{name}={value}" in self.features

    def scope_and_member(self, edge: Edge) -> tuple[int, int] | None:
        """Return the two ends of an edge whose role is in `scopes`, or None for any other."""
        end = self.scopes.get(edge.label if edge.label in self.scopes else role_of(edge.label))
        if end is None:
            return None
        return (edge.source, edge.target) if end == "origin" else (edge.target, edge.source)


def check(rules: Rules) -> None:
    """Raise AmtoolError, with the file and the line, if a table contradicts itself."""
    table = Table(rules)
    _check_rows(rules)
    for role, end in table.scopes.items():
        if role in table.references:
            problem = f"{role} is among both the scopes and the references"
            raise rules.error(problem, "take it out of one of them", "scopes", role)
        for number, row in enumerate(rules.table["edges"]):
            if row.get("label") == role and row["owner"] != end:
                problem = f"the {row['owner']} owns {role} here, but [scopes] names its {end}"
                raise rules.error(problem, "give the same end in both", "owner", row=number)
    for name in sorted(table.naming & table.features):
        problem = f"{name} is among both the features, which have no word, and the naming ones"
        raise rules.error(problem, "take it out of one of them", "naming")
    for concept, places in table.pieces.items():
        for place in places:
            if place not in (SENTENCE, GAP) and not place.startswith((OUT, IN)):
                remedy = f'give "{OUT}ROLE", "{IN}ROLE", "{GAP}" or "{SENTENCE}"'
                raise rules.error(f"{place!r} is no place for a piece", remedy, "pieces", concept)
            if place[len(OUT) :] in table.references:
                problem = f"{concept} joins along {place[len(OUT) :]}, which is a reference"
                raise rules.error(problem, "take it out of one of them", "pieces", concept)


def _check_rows(rules: Rules) -> None:
    """Refuse a row that says otherwise than an earlier one, which takes all of its edges."""
    earlier: list[tuple[int, Mapping[str, Any]]] = []
    for number, row in enumerate(rules.table["edges"]):
        for at, other in earlier:
            differs = (row["owner"], row["source"]) != (other["owner"], other["source"])
            if differs and all(_covers(other, row, key) for key in ("label", "origin", "target")):
                line = rules.line("owner", row=at)
                where = f"row {at + 1}" if line is None else f"the row at line {line}"
                problem = f"this row contradicts {where}, which comes first and takes its edges"
                raise rules.error(problem, "delete one of them, or swap them", "owner", row=number)
        earlier.append((number, row))


def _covers(earlier: Mapping[str, Any], later: Mapping[str, Any], key: str) -> bool:
    """Whether all that the later row's patterns match is surely matched by the earlier row's."""
    theirs, ours = (_listed(row.get(key, "*")) for row in (earlier, later))
    if "*" in theirs or set(map(str.lower, ours)) <= set(map(str.lower, theirs)):
        return True
    has_wildcards = [any(sign in "".join(side) for sign in "*?[") for side in (theirs, ours)]
    return has_wildcards == [True, False] and all(map(compile_pattern(theirs).match, ours))


def _listed(patterns: str | list[str]) -> list[str]:
    return [patterns] if isinstance(patterns, str) else patterns
