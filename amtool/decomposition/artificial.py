"""The artificial root: one more node, after the last token, that makes any graph connected.

It has an edge `art-snt1`, `art-snt2`, ... to each top, and an edge `art-part1`, ... to the head of
each component that has no top. The two labels keep tops apart from other heads.
"""

from collections.abc import Collection, Sequence

from amtool.decomposition.reachability import components, reachable
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge

LABEL = "ART-ROOT"
TOP, PART = "art-snt", "art-part"


def artificial_edges(
    size: int, edges: Sequence[Edge], tops: Sequence[int], words: Collection[int]
) -> list[Edge]:
    """The edges from node `size`, the artificial root, into a graph of `size` nodes.

    A component's head is the node that reaches most of it; one of `words`, if it has any.
    """
    pairs = [edge[:2] for edge in edges]
    heads = [
        max(sorted(part), key=lambda node: (node in words, len(reachable([node], pairs))))
        for part in components(pairs, range(size))
        if part.isdisjoint(tops)
    ]
    return [
        Edge(size, node, f"{label}{number}")
        for label, nodes in ((TOP, dict.fromkeys(tops)), (PART, heads))
        for number, node in enumerate(nodes, 1)
    ]


def artificial_node(tokens: int) -> AlignedNode:
    return AlignedNode(LABEL, tokens)


def without_artificial_root(
    graph: AlignedGraph, tokens: int
) -> tuple[list[int], list[Edge], list[int]]:
    """The real nodes, the edges between them, and the tops."""
    real = [node for node, aligned in enumerate(graph.nodes) if aligned.token < tokens]
    if len(real) == len(graph.nodes):
        return real, list(graph.edges), [graph.root]
    kept = set(real)
    edges, marks = [], []
    for edge in graph.edges:
        if edge.source not in kept:
            if edge.label.startswith(TOP):
                marks.append(edge)
        elif edge.target in kept:
            edges.append(edge)
    marks.sort(key=lambda edge: (len(edge.label), edge.label))
    return real, edges, [edge.target for edge in marks if edge.target in kept]
