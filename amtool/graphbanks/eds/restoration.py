"""From the value of an AM tree back to an EDS: the inverse of `alignment.align`."""

from collections.abc import Sequence

from amtool.decomposition.artificial import without_artificial_root
from amtool.decomposition.reachability import reachable
from amtool.graphbanks.eds.values import EXPANDED, expand
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Span, Token, make
from amtool.graphs.reserved import CARG

LINK = "lnk"  # only in trees of the original parser


def restore(graph: AlignedGraph, tokens: Sequence[Token], text: str) -> Graph:
    """Take off the artificial root, make each `carg` leaf a property, and anchor the nodes.

    A value that was one token, such as *twenty-five*, also gets the nodes of its parts back.
    """
    real, edges, tops = without_artificial_root(graph, len(tokens))
    aligned = graph.nodes
    leaves, constants, linked = set(), {}, False
    for source, target, label in edges:
        if label == CARG:
            leaves.add(target)
            constants[source] = ((CARG, aligned[target].label),)
        elif label == LINK:
            leaves.add(target)
            linked = True
    if linked:
        aligned = _with_linked_spans(graph)
    nodes: list[Node] = []
    index = {}
    for node in real:
        if node not in leaves:
            label, token, _, span, properties = aligned[node]
            anchor = _anchor(tokens[span[0] : span[1]]) if span else tokens[token].span
            anchors = (anchor,) if anchor else ()
            index[node] = len(nodes)
            if node in constants:
                properties = constants[node] + properties
            nodes.append(make(Node, (label or None, anchors, properties, None)))
    kept = [
        make(Edge, (index[source], index[target], label))
        for source, target, label in edges
        if source in index and target in index
    ]
    for node in sorted(constants.keys() & index.keys()):
        if aligned[node].label in EXPANDED:
            token_span = tokens[aligned[node].token].span
            if token_span:
                expand(nodes, kept, index[node], text, token_span)
    return Graph(tuple(nodes), tuple(kept), tuple(index[top] for top in tops if top in index))


def _with_linked_spans(graph: AlignedGraph) -> tuple[AlignedNode, ...]:
    """The original keeps no spans. A node that it marks COMPLEX covers all that it reaches."""
    nodes = list(graph.nodes)
    for source, target, label in graph.edges:
        if label == LINK and nodes[target].label == "COMPLEX":
            below = reachable([source], (edge[:2] for edge in graph.edges))
            covered = [nodes[node].token for node in below]
            nodes[source] = nodes[source]._replace(span=Span(min(covered), max(covered) + 1))
    return tuple(nodes)


def _anchor(tokens: Sequence[Token]) -> Span | None:
    """From the start of the first token to the end of the last."""
    first, last = (tokens[0].span, tokens[-1].span) if tokens else (None, None)
    return make(Span, (first.start, last.end)) if first and last else None
