"""The bilexical graphbanks of Semantic Dependency Parsing, whose nodes are words.

A node's lexical label is `~~` and its sense, as in the original parser. MRP keeps lemmas and tags
on the nodes, where a parser must not see them. So where a node differs from its token, the label
is `LEMMA~~SENSE~~TAG`, and the parser predicts all three. A predicate with no edges adds `~~+`.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Self

from amtool.algebra import Entry
from amtool.bilexical import FRAME, POS, PRED, places_of, token_of, word_node
from amtool.decomposition.artificial import (
    artificial_edges,
    artificial_node,
    without_artificial_root,
)
from amtool.decomposition.budget import check_size
from amtool.errors import AlgebraError
from amtool.formats import is_original
from amtool.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Sentence, Token
from amtool.graphbanks.bank import Graphbank, builtin_rules
from amtool.graphbanks.sdp.coordination import distribute, gather
from amtool.graphbanks.sdp.lemmas import is_own_lemma
from amtool.graphbanks.sdp.tokens import Style

SEPARATOR, NO_SENSE = "~~", "_"
_PARTS = re.compile(r"(?<!\\)~~")


@dataclass(frozen=True)
class Bilexical(Graphbank):
    style: Style = field(default_factory=Style)

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return self.style.tokenize(text, graph)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        tokens = sentence.tokens or ()
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        places = places_of(graph.nodes, tokens)
        if places is None:
            raise AlgebraError("its nodes are not anchored to one word each")
        nodes = [
            AlignedNode(_lexical_label(node, tokens[place]), place, lexical=True)
            for node, place in zip(graph.nodes, places, strict=True)
        ]
        edges, tops = self.rewrite(list(dict.fromkeys(graph.edges)), graph.tops)
        tops = sorted(tops, key=lambda top: nodes[top].token)
        edges += artificial_edges(len(nodes), edges, tops, words=())
        aligned = AlignedGraph((*nodes, artificial_node(len(tokens))), tuple(edges), len(nodes))
        return replace(sentence, aligned=aligned)

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        if graph is None:
            return Graph()
        tokens = sentence.tokens or ()
        real, edges, heads = without_artificial_root(graph, len(tokens))
        edges, tops = self.undo_rewrite(edges, heads)
        if is_original(sentence) and len(heads) > 1:  # it marks the head of any component alike
            tops = [top for top in tops if any(edge.source == top for edge in edges)]
        # A parser may link two words twice, where a bilexical graph has room for one edge.
        single = {edge[:2]: edge for edge in sorted(edges)}
        # Nodes come in the order of their tokens, so the real ones keep their numbers.
        nodes = (_node(graph.nodes[node], tokens) for node in real)
        return Graph(tuple(nodes), tuple(single.values()), tuple(sorted(tops)))

    def complete(self, sentence: Sentence) -> Sentence:
        tree, tokens = sentence.tree or (), sentence.tokens or ()
        words = map(_with_lemma, tree, tokens)
        return replace(sentence, tree=(*words, *tree[len(tokens) :]))

    def rewrite(self, edges: list[Edge], tops: Sequence[int]) -> tuple[list[Edge], Sequence[int]]:
        return edges, tops

    def undo_rewrite(
        self, edges: list[Edge], tops: Sequence[int]
    ) -> tuple[list[Edge], Sequence[int]]:
        return edges, tops

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        return _by_token(gold, tokens) == _by_token(restored, tokens)

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        return replace(self, style=Style.of(sentences))

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"style": self.style._asdict()}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return replace(super().with_dict(data), style=Style(**data["style"]))


class Psd(Bilexical):
    def rewrite(self, edges: list[Edge], tops: Sequence[int]) -> tuple[list[Edge], Sequence[int]]:
        return gather(edges, tops, lambda label: self.rules.role(label, "", "").origin_owns)

    def undo_rewrite(
        self, edges: list[Edge], tops: Sequence[int]
    ) -> tuple[list[Edge], Sequence[int]]:
        return distribute(edges, tops)


def _with_lemma(entry: Entry, token: Token) -> Entry:
    """Overrule the lemma that the table gave an untagged word, if its sense belies that."""
    label, word = entry.lexical_label or "", token.form.lower()
    is_guess = token.pos is None and token.lemma != word and label.startswith(SEPARATOR)
    if is_guess and "~" not in word and is_own_lemma(word, _parts(label)[1]):
        return entry._replace(lexical_label=f"$LOWER${label}")
    return entry


def _lexical_label(node: Node, token: Token) -> str:
    properties = dict(node.properties)
    lemma = node.label if node.label != token.lemma else None
    pos = properties.get(POS) if properties.get(POS) != token.pos else None
    parts = [lemma, properties.get(FRAME) or NO_SENSE, pos, properties.get(PRED)]
    while not parts[-1]:
        parts.pop()
    return SEPARATOR.join((part or "").replace("~", "\\~") for part in parts)


def _node(node: AlignedNode, tokens: Sequence[Token]) -> Node:
    lemma, sense, pos, pred = _parts(node.label)
    token = tokens[node.token]
    if lemma or pos:
        token = token._replace(lemma=lemma or token.lemma, pos=pos or token.pos)
    return word_node(node.token, token, sense if sense != NO_SENSE else None, pred)


@lru_cache(maxsize=1 << 14)
def _parts(label: str) -> tuple[str, ...]:
    return (*(part.replace("\\~", "~") for part in _PARTS.split(label)), "", "", "")[:4]


def _by_token(graph: Graph, tokens: Sequence[Token]) -> tuple[object, ...]:
    place = [token_of(node, tokens) for node in graph.nodes]
    return (
        {
            (at, dict(node.properties).get(FRAME))
            for at, node in zip(place, graph.nodes, strict=True)
        },
        {(place[source], place[target], label) for source, target, label in graph.edges},
        {place[top] for top in graph.tops},
    )


DM = Bilexical("dm", "sdp", builtin_rules("sdp/dm.toml"))
PAS = Bilexical("pas", "sdp", builtin_rules("sdp/pas.toml"))
PSD = Psd("psd", "sdp", builtin_rules("sdp/psd.toml"))
# Any other bank of this kind, with the table that its user brings.
SDP = Bilexical("sdp", "sdp", builtin_rules("sdp/plain.toml"))
