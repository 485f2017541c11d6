"""Which tokens a graph's nodes belong to: by their anchors, or by the AM tree that built them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from amtool.graph import Graph, Sentence, Span
from amtool.graphbanks.amr import AMR
from amtool.graphbanks.amr.names import NAME
from amtool.graphbanks.amr.restoration import name_tokens
from amtool.pipeline import graphbank_of, postprocess


def with_graph(sentence: Sentence) -> Sentence:
    """The sentence with the graph of its tree, if it has a tree and no graph yet."""
    needed = sentence.graph is None and sentence.tree is not None
    return postprocess(sentence) if needed else sentence


def overlapping(anchors: Iterable[Span], tokens: Sequence[Span]) -> tuple[int, ...]:
    """The tokens, given in order, that share a character with one of the anchors.

    >>> overlapping([Span(2, 7)], [Span(0, 3), Span(4, 7), Span(7, 8)])
    (0, 1)
    """
    found: set[int] = set()
    for start, end in anchors:
        first = bisect_right(tokens, start, key=lambda token: token.end)
        found.update(range(first, bisect_left(tokens, end, key=lambda token: token.start)))
    return tuple(sorted(found))


def token_spans(sentence: Sentence) -> list[Span]:
    return [token.span for token in sentence.anchored().tokens or () if token.span]


def node_spans(sentence: Sentence) -> list[tuple[Span, ...]]:
    """The characters of each node. AMR has no anchors, so there the tree tells, if it can."""
    if sentence.graphbank != AMR.name:
        return [node.anchors for node in (sentence.graph or Graph()).nodes]
    spans = token_spans(sentence)
    return [tuple(spans[token] for token in tokens) for tokens in builders(sentence)]


def builders(sentence: Sentence) -> list[tuple[int, ...]]:
    """For each node, the token whose supertag brought it; or all the tokens, for AMR's names.

    There are none unless the graph is the very one that the sentence's tree builds. Restoring a
    graph drops some nodes of the tree's value and keeps the others in order, so their labels match.
    """
    nodes, tokens = (sentence.graph or Graph()).nodes, sentence.tokens or ()
    found: list[tuple[int, ...]] = [()] * len(nodes)
    if not sentence.tree or postprocess(sentence).graph != sentence.graph:
        return found
    if (value := graphbank_of(sentence).assemble(sentence.tree, tokens)) is None:
        return found
    names = name_tokens(value)
    before = ["name" if node.label == NAME else node.label for node in value.nodes]
    matcher = SequenceMatcher(None, before, [node.label for node in nodes], autojunk=False)
    for old, new, size in matcher.get_matching_blocks():
        for step in range(size):
            places = names.get(old + step, [value.nodes[old + step].token])
            found[new + step] = tuple(sorted(at for at in places if at < len(tokens)))
    return found
