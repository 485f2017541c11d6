"""From the value of an AM tree back to a graph of the corpus's kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from amtool.decomposition.artificial import TOP
from amtool.graphbanks.graphs.mentions import merged
from amtool.graphbanks.graphs.notes import (
    AGAIN,
    ANCHORED,
    GLUE,
    NEXT_TOP,
    NO_TOP,
    PART,
    VALUE,
    is_feature,
    original,
)
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Place, Span, Token
from amtool.graphs.reserved import ART_ROOT


def restore(graph: AlignedGraph, tokens: Sequence[Token]) -> tuple[Graph, dict[Place, list[int]]]:
    """Take off the artificial root, join parts and mentions, and make values properties again.

    Args:
        graph: An evaluated tree, perhaps a parser's.
        tokens: They give the anchors. With none, no node is anchored.

    Returns:
        The graph, and the tokens of each of its nodes and of their values.
    """
    aligned, parts = graph.nodes, _parts(graph)
    whole = {part: node for node, own in parts.items() for part in own}
    copies = merged(graph, but={*whole, *parts})
    whole |= copies
    artificial = graph.root if aligned[graph.root].label == ART_ROOT else None
    edges = [
        Edge(whole.get(source, source), whole.get(target, target), label)
        for source, target, label in graph.edges
        if label not in (PART, GLUE, NEXT_TOP)
    ]
    # A parser may fill the slot for a value with a node that has more to it.
    degrees = Counter(end for edge in edges for end in edge[:2])
    values: dict[int, list[Edge]] = defaultdict(list)
    for edge in edges:
        if edge.label.endswith(VALUE) and degrees[edge.target] == 1 and edge.source != artificial:
            values[edge.source].append(edge)
    gone = {artificial, *whole, *(edge.target for own in values.values() for edge in own)}
    index = {node: at for at, node in enumerate(n for n in range(len(aligned)) if n not in gone)}

    def pieces(node: int) -> list[AlignedNode]:
        return [aligned[piece] for piece in (*parts.get(node, ()), node)]

    def label_of(node: int) -> str:
        return "".join(piece.label for piece in pieces(node))

    nodes, places = [], dict[Place, list[int]]()
    for node, at in index.items():
        places[at, None] = [piece.token for piece in pieces(node)]
        places[at, None] += (aligned[copy].token for copy in copies if copies[copy] == node)
        leaves = {(original(name), label_of(leaf)): leaf for _, leaf, name in values.get(node, ())}
        for number, leaf in enumerate(leaves.values()):
            places[at, number] = [piece.token for piece in pieces(leaf)]
        properties = list(leaves)
        own = aligned[node].properties
        properties += ((original(name), value) for name, value in own if is_feature(name))
        anchors = _anchors(aligned[node], tokens) if (ANCHORED, "") in own else ()
        nodes.append(Node(label_of(node) or None, anchors, tuple(properties)))
    kept = _plain(Edge(index[a], index[b], r) for a, b, r in edges if a in index and b in index)
    tops = dict.fromkeys(whole.get(top, top) for top in _tops(graph))
    return Graph(tuple(nodes), tuple(kept), tuple(index[t] for t in tops if t in index)), places


def _plain(edges: Iterable[Edge]) -> Iterator[Edge]:
    """Take the notes off edges, and drop those that a parser's pointers or mentions repeat."""
    seen = set()
    for edge in edges:
        plain = edge._replace(label=original(edge.label))
        if edge.label.endswith(AGAIN):
            yield plain
        elif plain not in seen:
            seen.add(plain)
            yield plain


def _tops(graph: AlignedGraph) -> list[int]:
    root = graph.nodes[graph.root]
    if root.label != ART_ROOT:
        first = [] if (NO_TOP, "") in root.properties else [graph.root]
        return first + [edge.target for edge in graph.edges if edge.label == NEXT_TOP]
    edges = [e for e in graph.edges if e.source == graph.root and e.label.startswith(TOP)]
    return [edge.target for edge in sorted(edges, key=lambda edge: (len(edge.label), edge.label))]


def _parts(graph: AlignedGraph) -> dict[int, list[int]]:
    """For each node whose label is spelled by several tokens, the other nodes of it, in order."""
    heads = {edge.target: edge.source for edge in graph.edges if edge.label == PART}
    if not heads:
        return {}
    lexical = {node.token: at for at, node in enumerate(graph.nodes) if node.lexical}
    parts: dict[int, list[int]] = defaultdict(list)
    for part in sorted(heads, key=lambda node: graph.nodes[node].token):
        head, seen = part, set()
        while head in heads and head not in seen:  # a parser may hang one part from another
            seen.add(head)
            head = lexical.get(graph.nodes[heads[head]].token, heads[head])
        if head not in heads:
            parts[head].append(part)
    return parts


def _anchors(node: AlignedNode, tokens: Sequence[Token]) -> tuple[Span, ...]:
    start, end = node.span or (node.token, node.token + 1)
    spans = [token.span for token in tokens[start:end] if token.span]
    return (Span(spans[0].start, spans[-1].end),) if spans else ()
