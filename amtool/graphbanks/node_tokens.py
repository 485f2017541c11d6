"""Which tokens a graph's nodes belong to: by their anchors, or by the AM tree that built them."""

from dataclasses import replace

from amtool.algebra import ROOT, Tree
from amtool.decomposition.reachability import reachable
from amtool.graphbanks.pipeline import evaluate_tree, graphbank_of
from amtool.graphs.declarations import declared
from amtool.graphs.graph import AlignedGraph, Graph, Sentence, Span, overlapping


def token_spans(sentence: Sentence) -> list[Span]:
    """Return the range of characters of each token."""
    return [token.span for token in sentence.anchored().tokens or () if token.span]


def node_spans(sentence: Sentence) -> list[tuple[Span, ...]]:
    """Return each node's anchors or, in a graph that has none, the spans of `supertag_tokens`."""
    anchors = [node.anchors for node in (sentence.graph or Graph()).nodes]
    if any(anchors) or declared(sentence.graphbank).kind != "unanchored":
        return anchors
    spans = token_spans(sentence)
    return [tuple(spans[token] for token in tokens) for tokens in supertag_tokens(sentence)]


def supertag_tokens(sentence: Sentence) -> list[tuple[int, ...]]:
    """Find, for each node, the token whose supertag introduced it. An AMR name has all its tokens.

    No node has any unless the graph is the very one that the sentence's tree evaluates to.
    """
    graph, value = sentence.graph or Graph(), _value(sentence)
    if value is None:
        return [()] * len(graph.nodes)
    return graphbank_of(sentence).word_tokens(graph, value, sentence.tokens or ())


def with_alignments(sentence: Sentence) -> Sentence:
    """Add the `alignments` of a graph that has no anchors, if its tree tells them."""
    value = _value(sentence) if declared(sentence.graphbank).kind == "unanchored" else None
    if value is None or sentence.graph is None:
        return sentence
    found = graphbank_of(sentence).alignments(sentence.graph, value, sentence.tokens or ())
    return replace(sentence, alignments=found)


def node_entries(
    sentence: Sentence, read: Sentence, value: AlignedGraph | None = None
) -> list[int]:
    """Find, for each node of a parsed graph, the one entry of a tree that it owes most to.

    `read` has that tree and its tokens. It is the same sentence, unless the graph is of a derived
    bank. `value` is the evaluated tree, if at hand. A node that cannot be traced gets the root.
    """
    bank, tree = declared(sentence.graphbank), read.tree or ()
    graph = sentence.graph or Graph()
    nodes = graph.nodes
    if bank.is_treebank:
        return list(range(len(nodes)))
    value = None if bank.nodes_are_words else value or _value(sentence)
    traced = graphbank_of(sentence).node_tokens(graph, value) if value else [()] * len(nodes)
    if all(traced):
        return list(map(max, traced))
    spans, entries = token_spans(read), []
    root = next(at for at, entry in enumerate(tree) if entry.label == ROOT)
    for node, own in zip(nodes, traced, strict=True):
        covered = own or overlapping(node.anchors, spans) or (root,)
        # The head of the words is the one that hangs from outside them.
        heads = (at for at in covered if tree[at].supertag and tree[at].head not in covered)
        entries.append(next(heads, covered[-1]))
    return entries


def phrase_tokens(tree: Tree, head: int) -> range:
    """Find the shortest stretch of a tree that holds the entry `head` and all that lie below it."""
    below = reachable([head], ((entry.head, at) for at, entry in enumerate(tree)))
    return range(min(below), max(below) + 1)


def _value(sentence: Sentence) -> AlignedGraph | None:
    """The value of the sentence's tree, if its graph is the one that is restored from that."""
    if not sentence.tree:
        return None
    restored, value = sentence.built or evaluate_tree(sentence)
    return value if restored is sentence.graph or restored == sentence.graph else None
