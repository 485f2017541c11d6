"""A semantic graph as users see it, and its conversions."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from amtool.errors import AmtoolError
from amtool.formats.penman import encoding
from amtool.formats.penman.quoting import QUOTING
from amtool.graphbanks import node_tokens
from amtool.graphs import graph as inner
from amtool.graphs.declarations import declared
from amtool.graphs.negation import negated_nodes

if TYPE_CHECKING:
    import networkx
    import penman

_NODE_FIELDS = ("label", "properties", "anchors", "tokens")


@dataclass(frozen=True, slots=True, kw_only=True)
class Node:
    """A concept. `anchors` are slices of the sentence's text, and `tokens` index its tokens.

    `properties` are pairs: its constants, such as `("carg", "Ada")`, and in EDS its tense, number
    and the like, such as `("NUM", "sg")`. A name may repeat. `index` is its place in the graph's
    nodes, and `confidence` the chance that it is right, if the parser was asked for that.
    """

    label: str | None
    properties: tuple[tuple[str, str], ...]
    anchors: tuple[tuple[int, int], ...]
    tokens: tuple[int, ...]
    index: int = field(repr=False, compare=False)
    confidence: float | None = field(repr=False, compare=False)


class _Triple(NamedTuple):
    source: int
    target: int
    label: str


class Edge(_Triple):
    """It unpacks into `source` and `target`, which index the graph's nodes, and `label`.

    `confidence` is the chance that it is right, if the parser was asked for that.
    """

    confidence: float | None = None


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
        tokens, confidence = self._tokens, self._graph.confidence
        if tokens is None:
            spans = node_tokens.token_spans(self._source)
            tokens = [inner.overlapping(own, spans) for own in node_tokens.node_spans(self._source)]
        return tuple(
            Node(
                label=node.label,
                properties=node.properties,
                anchors=tuple((start, end) for start, end in node.anchors),
                tokens=own,
                index=index,
                confidence=confidence and confidence.nodes[index],
            )
            for index, (node, own) in enumerate(zip(self._graph.nodes, tokens, strict=True))
        )

    @cached_property
    def edges(self) -> tuple[Edge, ...]:
        edges = tuple(map(Edge._make, self._graph.edges))
        if confidence := self._graph.confidence:
            for edge, chance in zip(edges, confidence.edges, strict=True):
                edge.confidence = chance
        return edges

    @property
    def tops(self) -> tuple[int, ...]:
        """The indices of the top nodes. Most graphs have one."""
        return self._graph.tops

    @property
    def confidence(self) -> float | None:
        """The chance that the whole graph is right, if the parser was asked for that."""
        return self._graph.confidence and self._graph.confidence.graph

    def find(self, pattern: str) -> list[Node]:
        """List the nodes whose label fits a pattern, in which `*` is any text: `_buy_v_*`."""
        return [node for node in self.nodes if fnmatchcase(node.label or "", pattern)]

    def words(self, node: Node | int) -> str:
        """The text that a node stands for. It is empty if that is not known, as in gold AMR."""
        return self._aligned.words(_index(node))

    def phrase(self, node: Node | int) -> str:
        """A node's words with all that depend on them: *two red bikes* for *bikes*.

        That takes the AM tree, so a graph that was read from a file gives only the `words`.
        """
        sentence = self._source
        if not sentence.tree or not sentence.tokens:
            return self.words(node)
        head = self._entries[_index(node)]
        own = (
            at for at in node_tokens.phrase_tokens(sentence.tree, head) if at < len(sentence.tokens)
        )
        return sentence.quoted(inner.spans_of_tokens(sentence.tokens, own))

    def arguments(self, node: Node | int) -> dict[str, list[Node]]:
        """The nodes that a node's edges lead to, by role. Most roles have one."""
        at = _index(node)
        return self._by_role((role, target) for source, target, role in self.edges if source == at)

    def predicates(self, node: Node | int) -> dict[str, list[Node]]:
        """The nodes whose edges lead to a node, by role. In EDS, its modifiers are among them."""
        at = _index(node)
        return self._by_role((role, source) for source, target, role in self.edges if target == at)

    def is_negated(self, node: Node | int) -> bool:
        """Whether *not*, *never*, *no* or the like applies to a node, even through *can*."""
        return _index(node) in self._negated

    def _by_role(self, ends: Iterable[tuple[str, int]]) -> dict[str, list[Node]]:
        found: dict[str, list[Node]] = {}
        for role, end in ends:
            found.setdefault(role, []).append(self.nodes[end])
        return found

    @cached_property
    def _aligned(self) -> inner.Sentence:
        return node_tokens.with_alignments(self._source)

    @cached_property
    def _entries(self) -> list[int]:
        return node_tokens.node_entries(self._source, self._source)

    @cached_property
    def _negated(self) -> frozenset[int]:
        bank = declared(self._source.graphbank)
        if not bank.negators:
            problem = f"amtool does not know what negates in {bank.name or 'this graphbank'}"
            raise AmtoolError(problem, remedy="look at the node's predicates and arguments")
        return negated_nodes(self._graph, bank)

    def to_networkx(self) -> "networkx.MultiDiGraph":
        """Nodes are their indices, with a `Node`'s fields and `top`. Edges have a `label`.

        Both have a `confidence` only if the graph has.
        """
        import networkx

        converted = networkx.MultiDiGraph()
        for index, node in enumerate(self.nodes):
            fields = {name: getattr(node, name) for name in _NODE_FIELDS}
            converted.add_node(index, **fields, top=index in self.tops, **_rating(node))
        converted.add_edges_from(
            (*edge[:2], {"label": edge.label, **_rating(edge)}) for edge in self.edges
        )
        return converted

    def to_penman(self) -> "penman.Graph":
        """The graph as the `penman` library holds it, with `id` and `snt` as its metadata."""
        import penman
        from penman.models.amr import model as amr_model

        sentence = self._source
        model = amr_model if declared(sentence.graphbank).follows_amr else None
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
        spelling = {QUOTING: self._source.metadata.get(QUOTING, "")}
        text = encoding.encode(inner.Sentence(graph=graph, graphbank=bank, metadata=spelling))
        lines = text.strip().split("\n")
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


def _index(node: Node | int) -> int:
    return node.index if isinstance(node, Node) else node


def _rating(part: Node | Edge) -> dict[str, float]:
    return {} if part.confidence is None else {"confidence": part.confidence}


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
