"""Which tokens a graph's nodes belong to: by their anchors, or by the AM tree that built them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from amtool.graphbanks.pipeline import evaluate_tree, graphbank_of
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Graph, Sentence, Span


def overlapping(anchors: Iterable[Span], tokens: Sequence[Span]) -> tuple[int, ...]:
    """Find the positions of the `tokens`, given in order, that overlap one of the anchors.

    >>> overlapping([Span(2, 7)], [Span(0, 3), Span(4, 7), Span(7, 8)])
    (0, 1)
    """
    found: set[int] = set()
    for start, end in anchors:
        first = bisect_right(tokens, start, key=lambda token: token.end)
        found.update(range(first, bisect_left(tokens, end, key=lambda token: token.start)))
    return tuple(sorted(found))


def token_spans(sentence: Sentence) -> list[Span]:
    """Return the range of characters of each token."""
    return [token.span for token in sentence.anchored().tokens or () if token.span]


def node_spans(sentence: Sentence) -> list[tuple[Span, ...]]:
    """Return each node's anchors or, in a bank that has none, the spans of `supertag_tokens`."""
    if declared(sentence.graphbank).kind != "unanchored":
        return [node.anchors for node in (sentence.graph or Graph()).nodes]
    spans = token_spans(sentence)
    return [tuple(spans[token] for token in tokens) for tokens in supertag_tokens(sentence)]


def supertag_tokens(sentence: Sentence) -> list[tuple[int, ...]]:
    """Find, for each node, the token whose supertag introduced it. An AMR name has all its tokens.

    No node has any unless the graph is the very one that the sentence's tree evaluates to.
    """
    graph, tokens = sentence.graph or Graph(), sentence.tokens or ()
    if not sentence.tree:
        return [()] * len(graph.nodes)
    restored, value = sentence.built or evaluate_tree(sentence)
    if value is None or restored != graph:
        return [()] * len(graph.nodes)
    found = graphbank_of(sentence).node_tokens(graph, value)
    return [tuple(sorted(at for at in own if at < len(tokens))) for own in found]
