"""A semantic graph as users see it, and its conversions."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from amtool.formats.penman import encoding
from amtool.graphbanks import node_tokens
from amtool.graphs import graph as inner
from amtool.graphs.declarations import declared

if TYPE_CHECKING:
    import networkx
    import penman


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A concept. `anchors` are slices of the sentence's text, and `tokens` index its tokens.

    `properties` are pairs: its constants, such as `("carg", "Ada")`, and in EDS its tense, number
    and the like, such as `("NUM", "sg")`. A name may repeat.
    """

    label: str | None
    properties: tuple[tuple[str, str], ...]
    anchors: tuple[tuple[int, int], ...]
    tokens: tuple[int, ...]


class Edge(NamedTuple):
    """`source` and `target` index the graph's nodes."""

    source: int
    target: int
    label: str


class Graph:
    """The graph of a sentence. `str` gives it in PENMAN notation, and a notebook draws it."""

    def __init__(
        self, sentence: inner.Sentence, tokens: Sequence[tuple[int, ...]] | None = None, /
    ) -> None:
        """Graphs come from `Sentence.graph`; this constructor is private."""
        assert sentence.graph is not None
        self._source, self._graph, self._tokens = sentence, sentence.graph, tokens

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        tokens = self._tokens
        if tokens is None:
            spans = node_tokens.token_spans(self._source)
            tokens = [
                node_tokens.overlapping(own, spans) for own in node_tokens.node_spans(self._source)
            ]
        return tuple(
            Node(
                label=node.label,
                properties=node.properties,
                anchors=tuple((start, end) for start, end in node.anchors),
                tokens=own,
            )
            for node, own in zip(self._graph.nodes, tokens, strict=True)
        )

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        return tuple(map(Edge._make, self._graph.edges))

    @property
    def tops(self) -> tuple[int, ...]:
        """The indices of the top nodes. Most graphs have one."""
        return self._graph.tops

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Nodes are their indices, with a `Node`'s fields and `top`. Edges have a `label`."""
        import networkx

        converted = networkx.MultiDiGraph()
        for index, node in enumerate(self.nodes):
            fields = {name: getattr(node, name) for name in node.__slots__}
            converted.add_node(index, **fields, top=index in self.tops)
        converted.add_edges_from((a, b, {"label": label}) for a, b, label in self.edges)
        return converted

    def to_penman(self) -> "penman.Graph":
        """The graph as the `penman` library holds it, with `id` and `snt` as its metadata."""
        import penman
        from penman.models.amr import model as amr_model

        sentence = self._source
        model = amr_model if declared(sentence.graphbank).kind == "unanchored" else None
        converted = penman.decode(str(self), model=model)
        fields: Mapping[str, str | None] = {"id": sentence.id, "snt": sentence.text}
        converted.metadata = {key: " ".join(text.split()) for key, text in fields.items() if text}
        return converted

    def to_svg(self) -> str:
        """A picture that needs no other file."""
        from amtool.display.pictures import graph_picture
        from amtool.display.svg import to_svg

        return to_svg([graph_picture(self._source)])

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        graph, bank = self._graph, self._source.graphbank
        if declared(bank).kind != "unanchored":
            graph, bank = _fit_for_penman(graph, self._source.text or ""), None
        lines = encoding.encode(inner.Sentence(graph=graph, graphbank=bank)).strip().split("\n")
        return "\n".join(line for line in lines if not line.startswith("#"))

    def __repr__(self) -> str:
        return f"<Graph nodes={len(self._graph.nodes)} edges={len(self._graph.edges)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Graph) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def _key(self) -> tuple[object, ...]:
        """Variables carry no meaning, so they are left out."""
        nodes = tuple(node._replace(name=None) for node in self._graph.nodes)
        return nodes, self._graph.edges, self._graph.tops


def _fit_for_penman(graph: inner.Graph, text: str) -> inner.Graph:
    """PENMAN is made for AMR. Other graphs may have a node with no label, or any edge label."""
    nodes = (
        node._replace(label=node.label or " ".join(text[a:b] for a, b in node.anchors) or "_")
        for node in graph.nodes
    )
    edges = (edge._replace(label=_role(edge.label)) for edge in graph.edges)
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges))


def _role(label: str) -> str:
    """
    >>> [_role(label) for label in ("ARG1", "nmod:poss", "out-of", "instance")]
    ['ARG1', 'nmod_poss', 'out_of', 'instance_']
    """
    role = re.sub(r"[^\w+*'.-]|-(?=of$)", "_", label)
    return role + "_" * (not role or role.lower() in encoding.RESERVED_ROLES)
