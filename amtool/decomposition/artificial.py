"""The artificial root: one more node, after the last token, that makes any graph connected.

It has an edge `art-snt1`, `art-snt2`, ... to each top, and an edge `art-part1`, ... to the head of
each component that has no top. The two labels keep tops apart from other heads.
"""

from collections.abc import Collection, Sequence

from amtool.decomposition.reachability import components, reachable
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge
from amtool.graphs.reserved import ART_ROOT

TOP, PART = "art-snt", "art-part"


def artificial_edges(
    size: int, edges: Sequence[Edge], tops: Sequence[int], words: Collection[int]
) -> list[Edge]:
    """Make the edges from node `size`, the artificial root, into a graph of `size` nodes.

    The head of a component with no top is the node that reaches most of it. If the component has
    any of the nodes in `words`, the head is one of those.
    """
    pairs = [edge[:2] for edge in edges]

    def preference(node: int) -> tuple[bool, int]:
        return node in words, len(reachable([node], pairs))

    topless = [part for part in components(pairs, range(size)) if part.isdisjoint(tops)]
    heads = [max(sorted(part), key=preference) for part in topless]
    to_tops = [Edge(size, top, f"{TOP}{n}") for n, top in enumerate(dict.fromkeys(tops), 1)]
    to_heads = [Edge(size, head, f"{PART}{n}") for n, head in enumerate(heads, 1)]
    return to_tops + to_heads


def artificial_node(tokens: int) -> AlignedNode:
    """Make the artificial root of a sentence that has this many tokens."""
    return AlignedNode(ART_ROOT, tokens)


def without_artificial_root(
    graph: AlignedGraph, tokens: int
) -> tuple[list[int], list[Edge], list[int]]:
    """Take the artificial root out of the graph of a sentence that has this many tokens.

    Returns:
        The other nodes, the edges between them, and the tops in order, all numbered as in `graph`.
        If there is no artificial root, the graph's root is the only top.
    """
    real = [node for node, aligned in enumerate(graph.nodes) if aligned.token < tokens]
    if len(real) == len(graph.nodes):
        return real, list(graph.edges), [graph.root]
    kept = set(real)
    edges, to_tops = [], []
    for edge in graph.edges:
        if edge.source not in kept:
            if edge.label.startswith(TOP):
                to_tops.append(edge)
        elif edge.target in kept:
            edges.append(edge)
    to_tops.sort(key=lambda edge: (len(edge.label), edge.label))  # art-snt2 before art-snt10
    return real, edges, [edge.target for edge in to_tops if edge.target in kept]
