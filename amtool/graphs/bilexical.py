"""Graphs whose nodes are words, as MRP has them: a node's label is its lemma.

The formats, the graphbanks and the scorer of Semantic Dependency Parsing share these conventions.
"""

from bisect import bisect_right
from collections.abc import Sequence

from amtool.graphs.graph import Edge, Graph, Node, Span, Token

# A node's properties. Only a predicate that has no outgoing edge needs PRED to say what it is.
POS, FRAME, PRED = "pos", "frame", "pred"


def word_node(position: int, token: Token, sense: str | None, pred: str | None = None) -> Node:
    """Make the node of the token at `position`, labelled with its lemma.

    Args:
        sense: The word's frame or sense, if it has one.
        pred: "+" for a predicate that has no outgoing edge.
    """
    properties = {POS: token.pos, FRAME: sense, PRED: pred}
    return Node(
        label=token.lemma,
        anchors=(token.span,) if token.span else (),
        properties=tuple((name, value) for name, value in properties.items() if value),
        name=str(position),
    )


def token_of(node: Node, tokens: Sequence[Token]) -> int | None:
    """Return the index of the last token that starts no later than the node's anchors, if any."""
    if not node.anchors:
        return None
    start = hull(node).start
    at = bisect_right(tokens, start, key=lambda token: token.span.start if token.span else 0)
    return at - 1 if at else None


def places_of(nodes: Sequence[Node], tokens: Sequence[Token]) -> list[int] | None:
    """Return the token of each node, or None unless each node has one to itself."""
    found = [token_of(node, tokens) for node in nodes]
    places = [place for place in found if place is not None]
    return places if len(set(places)) == len(nodes) else None


def adds_to_tokens(graph: Graph, tokens: Sequence[Token]) -> bool:
    """Tell whether some node has a lemma or a tag that its token does not have."""
    for node in graph.nodes:
        at = token_of(node, tokens)
        if at is not None:
            lemma, pos = tokens[at].lemma, tokens[at].pos
            if node.label not in (None, lemma) or dict(node.properties).get(POS, pos) != pos:
                return True
    return False


def misfits(graph: Graph, tokens: Sequence[Token]) -> list[Node]:
    """List the nodes that are anchored to more or less than one token."""
    spans = {token.span for token in tokens}
    return [node for node in graph.nodes if node.anchors and hull(node) not in spans]


def on_tokens(graph: Graph, tokens: Sequence[Token]) -> Graph:
    """Fit a graph to tokens that were made without it, so that each node has one to itself.

    A node over several tokens takes the first. Nodes for the parts of one token, such as *well*
    and *fed*, become the last of them, which takes over their edges to other words. A graph that
    fits is returned as it is, and so is one that no tokens could fit.
    """
    places = [token_of(node, tokens) for node in graph.nodes]
    if None in places or not misfits(graph, tokens):
        return graph
    if len(set(map(hull, graph.nodes))) < len(graph.nodes):
        return graph
    in_order = sorted(graph.nodes, key=hull)
    last = {token_of(node, tokens) or 0: node for node in in_order}
    nodes = (node._replace(anchors=(tokens[at].span or hull(node),)) for at, node in last.items())
    index = {place: at for at, place in enumerate(last)}
    new = [index[place or 0] for place in places]
    edges = {
        (new[source], new[target]): label
        for source, target, label in graph.edges
        if source == target or new[source] != new[target]
    }
    return Graph(
        tuple(nodes),
        tuple(Edge(*ends, label) for ends, label in edges.items()),
        tuple(dict.fromkeys(new[top] for top in graph.tops)),
    )


def hull(node: Node) -> Span:
    """Return the smallest span that covers a node's anchors, of which it must have some."""
    return Span(min(start for start, _ in node.anchors), max(end for _, end in node.anchors))
