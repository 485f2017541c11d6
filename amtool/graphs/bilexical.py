"""Graphs whose nodes are words, as MRP has them: a node's label is its lemma.

The formats, the graphbanks and the scorer of Semantic Dependency Parsing share these conventions.
"""

from bisect import bisect_right
from collections.abc import Sequence

from amtool.graphs.graph import Node, Span, Token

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


def hull(node: Node) -> Span:
    """Return the smallest span that covers a node's anchors, of which it must have some."""
    return Span(min(start for start, _ in node.anchors), max(end for _, end in node.anchors))
