"""The DEPS column of CoNLL-U as a bilexical graph: node i is word i, and a root is a top.

A word's basic head and relation are the property `basic` of its node. An empty node is no word, so
it stays out of the graph, with the edges at it. A word that hangs from nothing else has its basic
relation instead, such as `orphan`. The rows of empty nodes, and any cell that the edges do not
spell, are properties too, so that the sentence is written again as it was read.
"""

import re
from collections.abc import Iterator, Mapping, Sequence

from amtool.algebra import NO_HEAD
from amtool.errors import AmtoolError
from amtool.formats.columns import NONE, cell
from amtool.formats.conll.rows import BASIC, EMPTY_NODES, ENHANCED, Row
from amtool.formats.conll.universal import ROOT
from amtool.formats.records import Record
from amtool.graphs.dependencies import Attachment
from amtool.graphs.graph import Edge, Graph, Node, Token
from amtool.util.files import Line

_DEPENDENCY = re.compile(r"([0-9]{1,9})(\.[0-9]{1,9})?:([^\s|]+)")


def word_graph(
    tokens: Sequence[Token], edges: Sequence[Edge], tree: Sequence[Attachment] | None
) -> Graph:
    """Make the graph of some enhanced `edges`, of which those from NO_HEAD mark the tops.

    `tree` is the basic tree, if there is one.
    """
    nodes = []
    for at, token in enumerate(tokens):
        basic = ((BASIC, f"{tree[at].head + 1}:{tree[at].label}"),) if tree else ()
        nodes.append(Node(token.form, (token.span,) if token.span else (), basic))
    ordered = sorted(set(edges), key=lambda edge: (edge.target, edge))
    tops = dict.fromkeys(edge.target for edge in ordered if edge.source == NO_HEAD)
    return Graph(tuple(nodes), tuple(e for e in ordered if e.source != NO_HEAD), tuple(tops))


def graph_of_rows(
    record: Record,
    rows: Sequence[tuple[Row, Line]],
    tokens: Sequence[Token],
    tree: Sequence[Attachment] | None,
    empty_nodes: Mapping[int, Sequence[Row]],
) -> Graph:
    """Read the graph of a sentence's words. `empty_nodes` has the rows that follow each word."""
    edges = []
    for at, (row, line) in enumerate(rows):
        own = [Edge(head, at, label) for head, label in _heads(record, row, line, len(rows))]
        edges += own or ([Edge(tree[at].head, at, tree[at].label)] if tree else [])
    graph = word_graph(tokens, edges, tree)
    nodes = list(graph.nodes)
    for at, ((row, _), spelled) in enumerate(zip(rows, deps_cells(graph), strict=True)):
        kept = [] if row.deps == spelled else [(ENHANCED, row.deps)]
        if at in empty_nodes:
            kept.append((EMPTY_NODES, "\n".join(map(str, empty_nodes[at]))))
        if kept:
            nodes[at] = nodes[at]._replace(properties=(*nodes[at].properties, *kept))
    return Graph(tuple(nodes), graph.edges, graph.tops)


def _heads(record: Record, row: Row, line: Line, words: int) -> Iterator[Attachment]:
    """A word's enhanced heads, less those that are empty nodes."""
    for item in () if row.deps == NONE else row.deps.split("|"):
        parts = _DEPENDENCY.fullmatch(item)
        if not parts or int(parts[1]) > words:
            problem = (
                f"DEPS has {item[:30]!r}, which is not HEAD:RELATION with a head up to {words}"
            )
            raise record.error(problem, line, "write cells such as 2:nsubj|4:nsubj:xsubj")
        if not parts[2]:
            yield Attachment(int(parts[1]) - 1, parts[3])


def deps_cells(graph: Graph) -> list[str]:
    """Spell the DEPS cell of each word, from the graph's edges and tops."""
    heads: list[set[tuple[int, str]]] = [set() for _ in graph.nodes]
    for top in graph.tops:
        heads[top].add((0, ROOT))
    for source, target, label in graph.edges:
        heads[target].add((source + 1, re.sub(r"[\s|]", "_", cell(label))))
    return ["|".join(f"{head}:{label}" for head, label in sorted(own)) or NONE for own in heads]


def basic_tree(graph: Graph) -> list[Attachment]:
    """Read the basic tree from the nodes' properties. It is empty unless every word has a head."""
    tree = []
    for node in graph.nodes:
        value = dict(node.properties).get(BASIC)
        if value is None:
            return []
        head, _, label = value.partition(":")
        if not (re.fullmatch("[0-9]{1,9}", head) and int(head) <= len(graph.nodes) and label):
            problem = f"the property {BASIC} of {node.label} is {value[:30]!r}, not HEAD:RELATION"
            raise AmtoolError(problem, remedy="mend it, or remove it")
        tree.append(Attachment(int(head) - 1, label))
    return tree


def tokens_of(graph: Graph) -> tuple[Token, ...] | None:
    """Recover the words from a graph that comes without them, if its nodes are words in order."""
    spans = [node.anchors[0] for node in graph.nodes if node.label and len(node.anchors) == 1]
    if not spans or len(spans) < len(graph.nodes) or spans != sorted(spans):
        return None
    return tuple(Token(node.label or "", node.anchors[0]) for node in graph.nodes)


def count_empty_nodes(graph: Graph) -> int:
    """Count the empty nodes that the graph's file had."""
    kept = (value for node in graph.nodes for key, value in node.properties if key == EMPTY_NODES)
    return sum(value.count("\n") + 1 for value in kept)
