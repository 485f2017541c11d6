"""From the value of an AM tree back to an EDS."""

from collections.abc import Sequence
from dataclasses import replace

from amtool.decomposition.artificial import without_artificial_root
from amtool.decomposition.reach import reachable
from amtool.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Span, Token
from amtool.graphbanks.eds.layout import CARG

LINK = "lnk"  # only in trees of the original parser


def restore(graph: AlignedGraph, tokens: Sequence[Token]) -> Graph:
    """Take off the artificial root, fold constants into their nodes, and anchor the nodes."""
    graph = _with_linked_spans(graph)
    real, edges, tops = without_artificial_root(graph, len(tokens))
    leaves = {edge.target for edge in edges if edge.label in (CARG, LINK)}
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
    kept = (Edge(index[a], index[b], label) for a, b, label in edges if a in index and b in index)
    return Graph(tuple(nodes), tuple(kept), tuple(index[top] for top in tops if top in index))


def _with_linked_spans(graph: AlignedGraph) -> AlignedGraph:
    """The original keeps no spans. A node that it marks COMPLEX covers all that it reaches."""
    nodes = list(graph.nodes)
    for source, target, label in graph.edges:
        if label == LINK and nodes[target].label == "COMPLEX":
            below = reachable([source], (edge[:2] for edge in graph.edges))
            covered = [nodes[node].token for node in below]
            nodes[source] = nodes[source]._replace(span=Span(min(covered), max(covered) + 1))
    return replace(graph, nodes=tuple(nodes))


def _anchors(node: AlignedNode, tokens: Sequence[Token]) -> tuple[Span, ...]:
    start, end = node.span or (node.token, node.token + 1)
    spans = [token.span for token in tokens[start:end] if token.span]
    return (Span(spans[0].start, spans[-1].end),) if spans else ()
