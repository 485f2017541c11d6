"""Derived DM: an EDS reduced to edges between words, by the table in derivation.toml.

In *oil prices rose*, the node `compound` becomes an edge from *oil* to *prices*, the quantifiers
vanish, and the ARG1 of `_rise_v_1` becomes an edge from *rose* to *prices*.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from fnmatch import translate
from functools import lru_cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from amtool.graphbanks.eds.placement import is_word, token_spans
from amtool.graphs.bilexical import word_node
from amtool.graphs.graph import Edge, Graph, Token, make

_TABLE = tomllib.loads(files(__package__).joinpath("derivation.toml").read_text("utf-8"))
# Each section's patterns as one, whose group `row0`, `row1`, ... tells the first that matches.
_PATTERNS = {
    section: re.compile("|".join(f"(?P<row{n}>{translate(key)})" for n, key in enumerate(rows)))
    for section, rows in _TABLE.items()
}
_LEFT, _RIGHT = ("L-HNDL", "L-INDEX", "ARG1"), ("R-HNDL", "R-INDEX", "ARG2")
_PLAIN_ROLES = dict.fromkeys(_LEFT, "ARG1") | dict.fromkeys(_RIGHT, "ARG2")
NUMBERS = frozenset({"card", "fraction"})  # as predicates of EDS and as frames of DM
_PART_OF_A_NUMBER = re.compile(r"\w|^[-+]$")
_SENSE = re.compile(r"(?<=.)_([a-z](?:_[^_]+)?)$")


class Dependencies(NamedTuple):
    """A DM graph. Each of its `words` is a token's position and its sense, in order."""

    words: list[tuple[int, str]]
    edges: list[Edge]
    tops: list[int]


def dependencies_of(eds: Graph, tokens: Sequence[Token]) -> Dependencies:
    """Reduce an EDS to DM, over `tokens` whose spans index the same text as its anchors."""
    return _Reduction(eds, tokens).dependencies()


def reduce_to_words(eds: Graph, tokens: Sequence[Token]) -> Graph:
    """Make the graph of `dependencies_of`, whose nodes have the lemmas of their tokens."""
    words, edges, tops = dependencies_of(eds, tokens)
    nodes = (word_node(at, tokens[at], sense) for at, sense in words)
    return Graph(tuple(nodes), tuple(edges), tuple(tops))


class _Predicate(NamedTuple):
    """What the table says of one predicate.

    Attributes:
        sense: `v_1` for `_rise_v_1`. An abstract predicate is its own sense.
        word: Its rank among the predicates for words, if it is one.
        stands_for: The role of the argument that takes its incoming edges, if it has no word.
    """

    name: str
    sense: str
    word: int | None
    conjunction: bool
    stands_for: str
    construction: Sequence[str] | None
    relabelled: dict[str, str]


@lru_cache(maxsize=1 << 15)
def _predicate(label: str | None) -> _Predicate:
    name = (label or "").lower().removesuffix("_rel")

    def row(section: str) -> int | None:
        match = _PATTERNS[section].match(name)
        return int(match.lastgroup.removeprefix("row")) if match and match.lastgroup else None

    def lookup(section: str) -> Any:
        found = row(section)
        return None if found is None else list(_TABLE[section].values())[found]

    fields, construction = _SENSE.search(name), lookup("constructions")
    return _Predicate(
        name,
        fields[1] if fields and name.startswith("_") else name,
        row("words"),
        row("conjunctions") is not None,
        lookup("stand_for") or ("ARG2" if construction else ""),
        construction,
        lookup("relabelled") or {},
    )


class _Reduction:
    """The conversion of one graph.

    Attributes:
        conjuncts: The left and right conjunct of each conjunction that has both.
        sums: The mixed fractions. *8 1/2* is one node in recent grammars, and DM has the sum that
            the older ones had.
        words: The tokens of each node that stands for any, its head last.
    """

    def __init__(self, eds: Graph, tokens: Sequence[Token]) -> None:
        self.eds, self.tokens = eds, tokens
        self.predicates = [_predicate(node.label) for node in eds.nodes]
        self.arguments: list[dict[str, int]] = [{} for _ in eds.nodes]
        for source, target, label in eds.edges:
            self.arguments[source][label.upper()] = target
        self.conjuncts: dict[int, tuple[int, int]] = {}
        self.sums: set[int] = set()
        self.words: dict[int, list[int]] = {}
        for node, span in enumerate(token_spans(eds, tokens)):
            predicate = self.predicates[node]
            if predicate.conjunction and (conjuncts := self._conjuncts(node)):
                self.conjuncts[node] = conjuncts
            elif span and predicate.word is not None:
                if predicate.name == "fraction" and " " in self._constant(node):
                    self.sums.add(node)
                start, end = span
                is_alone = end == start + 1
                self.words[node] = [start] if is_alone else self._words_of(node, range(start, end))

    def dependencies(self) -> Dependencies:
        labels = {
            (source, target): label
            for source, target, label in self._edges()
            if source is not None and target is not None and source != target
        }
        tops = {token for token in map(self._token, self.eds.tops) if token is not None}
        used = sorted(tops.union(*labels))
        index = {token: position for position, token in enumerate(used)}
        senses = self._senses()
        return Dependencies(
            [(at, senses[at]) for at in used],
            sorted([make(Edge, (index[a], index[b], label)) for (a, b), label in labels.items()]),
            [index[top] for top in sorted(tops)],
        )

    def _words_of(self, node: int, covered: range) -> list[int]:
        """Of the several tokens that a node covers, those that it stands for."""
        predicate = self.predicates[node]
        words = [token for token in covered if is_word(self.tokens[token])] or list(covered)
        if "+" in predicate.name or node in self.sums:
            return words
        if predicate.name in NUMBERS:
            return self._words_of_number(covered) or words[:1]
        spelling = self._constant(node) or predicate.name.lstrip("_")
        alike = (t for t in words if self.tokens[t].form[0].lower() == spelling[:1].lower())
        return [next(alike, words[0])]

    def _words_of_number(self, covered: range) -> list[int]:
        """All of *minus eight* and *a half*. Of *-$80*, all but the currency, which is a noun."""
        return [
            at
            for at in covered
            if _PART_OF_A_NUMBER.search(self.tokens[at].form)
            and (at == covered[0] or is_word(self.tokens[at]))
        ]

    def _constant(self, node: int) -> str:
        return dict(self.eds.nodes[node].properties).get("carg", "")

    def _conjuncts(self, conjunction: int) -> tuple[int, int] | None:
        own = self.arguments[conjunction]
        left = [own[role] for role in _LEFT if role in own]
        right = [own[role] for role in _RIGHT if role in own]
        return (left[0], right[0]) if left and right else None

    def _token(self, node: int | None) -> int | None:
        """The token that takes a node's incoming edges."""
        for _ in self.predicates:  # a bound, in case stand-ins form a cycle
            if node is None:
                break
            if node in self.words:
                return self.words[node][0 if node in self.sums else -1]
            if node in self.conjuncts:
                node = self.conjuncts[node][0]
            else:
                node = self.arguments[node].get(self.predicates[node].stands_for)
        return None

    def _edges(self) -> Iterator[tuple[int | None, int | None, str]]:
        """DM's edges as (token, token, label). An end is None where a node has no token."""
        for node, predicate in enumerate(self.predicates):
            own = self.arguments[node]
            if node in self.conjuncts:
                left, right = self.conjuncts[node]
                label = predicate.name if predicate.name.startswith("_") else "conj"
                yield self._token(left), self._token(right), label
            elif predicate.construction:
                label, origin, target = predicate.construction
                yield self._token(own.get(origin)), self._token(own.get(target)), label
                if "ARG3" in own and "ARG1" in own:  # a sum or a product, and what it counts
                    yield self._token(own["ARG3"]), self._token(own["ARG1"]), "ARG1"
            elif node in self.words:
                words = self.words[node]
                for earlier, later in pairwise(words) if len(words) > 1 else ():
                    yield (earlier, later, "plus") if node in self.sums else (later, earlier, "mwe")
                for role in sorted(own, reverse=True) if len(own) > 1 else own:
                    label = _PLAIN_ROLES.get(role, role)
                    label = predicate.relabelled.get(label, label).replace("=", predicate.name)
                    yield words[-1], self._token(own[role]), label

    def _senses(self) -> dict[int, str]:
        """A token takes the sense of its most word-like node, and of two such, the later one."""
        ranked = sorted(self.words, key=lambda node: -(self.predicates[node].word or 0))
        senses = {t: self.predicates[node].sense for node in ranked for t in self.words[node]}
        return senses | {whole: "card" for node in self.sums for whole in self.words[node][:-1]}
