"""From the value of an AM tree back to an EDS."""

from collections.abc import Sequence

from amtool.decomposition.artificial import without_artificial_root
from amtool.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Span, Token
from amtool.graphbanks.eds.layout import CARG


def restore(graph: AlignedGraph, tokens: Sequence[Token]) -> Graph:
    """Take off the artificial root, fold constants into their nodes, and anchor the nodes."""
    real, edges, tops = without_artificial_root(graph, len(tokens))
    leaves = {edge.target for edge in edges if edge.label == CARG}
    constants = {e.source: graph.nodes[e.target].label for e in edges if e.label == CARG}
    index = {node: position for position, node in enumerate(n for n in real if n not in leaves)}
    nodes = (
        Node(
            graph.nodes[node].label or None,
            _anchors(graph.nodes[node], tokens),
            ((CARG, constants[node]),) if node in constants else (),
        )
        for node in index
    )
    return Graph(
        tuple(nodes),
        tuple(
            Edge(index[a], index[b], label) for a, b, label in edges if a in index and b in index
        ),
        tuple(index[top] for top in tops if top in index),
    )


def _anchors(node: AlignedNode, tokens: Sequence[Token]) -> tuple[Span, ...]:
    start, end = node.span or (node.token, node.token + 1)
    first, last = tokens[start].span, tokens[end - 1].span
    return (Span(first.start, last.end),) if first and last else ()
