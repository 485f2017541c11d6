"""Derived DM: an EDS reduced to edges between words, by the table in derivation.toml.

In *oil prices rose*, the node `compound` becomes an edge from *oil* to *prices*, the quantifiers
vanish, and the ARG1 of `_rise_v_1` becomes an edge from *rose* to *prices*.
"""

import re
import tomllib
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any, NamedTuple

from amtool.graphbanks.eds.placement import is_word, token_spans
from amtool.graphs.bilexical import word_node
from amtool.graphs.graph import Edge, Graph, Token

_TABLE = tomllib.loads(files(__package__).joinpath("derivation.toml").read_text("utf-8"))
_LEFT, _RIGHT = ("L-HNDL", "L-INDEX", "ARG1"), ("R-HNDL", "R-INDEX", "ARG2")
NUMBERS = frozenset({"card", "fraction"})  # as predicates of EDS and as frames of DM
_PART_OF_A_NUMBER = re.compile(r"\w|^[-+]$")


def reduce_to_words(eds: Graph, tokens: Sequence[Token]) -> Graph:
    """Make the DM graph of an EDS, over `tokens` whose spans index the same text as its anchors."""
    return _Reduction(eds, tokens).graph()


class _Predicate(NamedTuple):
    """What the table says of one predicate. `word` is its rank among those for words."""

    name: str
    word: int | None
    conjunction: bool
    stands_for: str | None
    construction: Sequence[str] | None
    relabelled: dict[str, str]

    @property
    def sense(self) -> str:
        """`v_1` for `_rise_v_1`. An abstract predicate is its own sense."""
        fields = re.search(r"(?<=.)_([a-z](?:_[^_]+)?)$", self.name)
        return fields[1] if fields and self.name.startswith("_") else self.name


@cache
def _predicate(label: str | None) -> _Predicate:
    name = (label or "").lower().removesuffix("_rel")

    def lookup(section: str) -> Any:
        return next((v for key, v in _TABLE[section].items() if fnmatchcase(name, key)), None)

    return _Predicate(
        name,
        next((rank for rank, key in enumerate(_TABLE["words"]) if fnmatchcase(name, key)), None),
        any(fnmatchcase(name, key) for key in _TABLE["conjunctions"]),
        lookup("stand_for"),
        lookup("constructions"),
        lookup("relabelled") or {},
    )


class _Reduction:
    """The conversion of one graph. `words` has the tokens of each node that stands for any."""

    def __init__(self, eds: Graph, tokens: Sequence[Token]) -> None:
        self.eds, self.tokens = eds, tokens
        self.predicates = [_predicate(node.label) for node in eds.nodes]
        self.arguments: list[dict[str, int]] = [{} for _ in eds.nodes]
        for source, target, label in eds.edges:
            self.arguments[source][label.upper()] = target
        self.words: dict[int, list[int]] = {}
        for node, span in enumerate(token_spans(eds, tokens)):
            words = self._words_of(node, range(*span)) if span else []
            if words:
                self.words[node] = words

    def graph(self) -> Graph:
        edges = {
            (source, target): label
            for source, target, label in self._edges()
            if source is not None and target is not None and source != target
        }
        tops = {token for token in map(self._token, self.eds.tops) if token is not None}
        used = sorted(tops.union(*edges))
        index = {token: position for position, token in enumerate(used)}
        senses = self._senses()
        return Graph(
            tuple(word_node(at, self.tokens[at], senses[at]) for at in used),
            tuple(sorted(Edge(index[a], index[b], label) for (a, b), label in edges.items())),
            tuple(index[top] for top in sorted(tops)),
        )

    def _words_of(self, node: int, covered: range) -> list[int]:
        """The tokens that a node stands for, its head last. Most nodes have one, or none."""
        predicate = self.predicates[node]
        if predicate.word is None or self._conjuncts(node):
            return []
        words = [token for token in covered if is_word(self.tokens[token])] or list(covered)
        if "+" in predicate.name or self._is_mixed_fraction(node):
            return words
        if predicate.name in NUMBERS and len(covered) > 1:
            return self._words_of_number(covered) or words[:1]
        spelling = dict(self.eds.nodes[node].properties).get("carg") or predicate.name.lstrip("_")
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

    def _is_mixed_fraction(self, node: int) -> bool:
        """*8 1/2* is one node in recent grammars. DM has the sum that the older ones had."""
        constant = dict(self.eds.nodes[node].properties).get("carg", "")
        return self.predicates[node].name == "fraction" and " " in constant

    def _conjuncts(self, node: int) -> tuple[int, int] | None:
        """The left and right conjunct of a node, or None unless it is a conjunction with both."""
        if self.predicates[node].conjunction:
            own = self.arguments[node]
            left = [own[role] for role in _LEFT if role in own]
            right = [own[role] for role in _RIGHT if role in own]
            if left and right:
                return left[0], right[0]
        return None

    def _token(self, node: int | None) -> int | None:
        """The token that takes a node's incoming edges."""
        for _ in self.predicates:  # a bound, in case stand-ins form a cycle
            if node is None or node in self.words:
                break
            predicate = self.predicates[node]
            if conjuncts := self._conjuncts(node):
                node = conjuncts[0]
            else:
                role = predicate.stands_for or ("ARG2" if predicate.construction else "")
                node = self.arguments[node].get(role)
        if node is None or node not in self.words:
            return None
        return self.words[node][0 if self._is_mixed_fraction(node) else -1]

    def _edges(self) -> Iterator[tuple[int | None, int | None, str]]:
        """DM's edges as (token, token, label). An end is None where a node has no token."""
        for node, (predicate, own) in enumerate(zip(self.predicates, self.arguments, strict=True)):
            if conjuncts := self._conjuncts(node):
                label = predicate.name if predicate.name.startswith("_") else "conj"
                yield self._token(conjuncts[0]), self._token(conjuncts[1]), label
            elif predicate.construction:
                label, origin, target = predicate.construction
                yield self._token(own.get(origin)), self._token(own.get(target)), label
                if "ARG3" in own and "ARG1" in own:  # a sum or a product, and what it counts
                    yield self._token(own["ARG3"]), self._token(own["ARG1"]), "ARG1"
            elif words := self.words.get(node):
                is_sum = self._is_mixed_fraction(node)
                for earlier, later in pairwise(words):
                    yield (earlier, later, "plus") if is_sum else (later, earlier, "mwe")
                for role, argument in sorted(own.items(), reverse=True):
                    if role in _LEFT:
                        role = "ARG1"
                    elif role in _RIGHT:
                        role = "ARG2"
                    label = predicate.relabelled.get(role, role).replace("=", predicate.name)
                    yield words[-1], self._token(argument), label

    def _senses(self) -> dict[int, str]:
        """A token takes the sense of its most word-like node, and of two such, the later one."""
        ranked = sorted(self.words, key=lambda node: -(self.predicates[node].word or 0))
        senses = {t: self.predicates[node].sense for node in ranked for t in self.words[node]}
        sums = (words for node, words in self.words.items() if self._is_mixed_fraction(node))
        return senses | {whole: "card" for words in sums for whole in words[:-1]}
