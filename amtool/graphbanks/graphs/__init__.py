"""Any labelled graphs over text, in any language."""

import re
from collections.abc import Sequence
from dataclasses import replace

from amtool.decomposition.artificial import (
    artificial_edges,
    artificial_node,
    without_artificial_root,
)
from amtool.decomposition.budget import check_size
from amtool.graphbanks.bank import Graphbank
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Sentence, Span, Token

VALUE = "@value"  # ends the label of an edge that stands for a property


class Graphs(Graphbank):
    """The graphbank of any labelled graphs. `Graphbank` describes its methods."""

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return [Token(word[0], Span(*word.span())) for word in re.finditer(r"\w+|\S", text)]

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        size = len(sentence.tokens or ())
        check_size(len(graph.nodes), len(graph.edges), size)
        nodes = [AlignedNode(n.label or "", min(at, size - 1)) for at, n in enumerate(graph.nodes)]
        edges = list(graph.edges)
        for at, node in enumerate(graph.nodes):
            for name, value in node.properties:
                edges.append(Edge(at, len(nodes), name + VALUE))
                nodes.append(AlignedNode(value, nodes[at].token))
        edges += artificial_edges(len(nodes), edges, graph.tops, range(len(graph.nodes)))
        aligned = AlignedGraph((*nodes, artificial_node(size)), tuple(edges), len(nodes))
        return replace(sentence, aligned=aligned)

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        if graph is None:
            return Graph()
        real, edges, tops = without_artificial_root(graph, len(sentence.tokens or ()))
        values = [edge for edge in edges if edge.label.endswith(VALUE)]
        leaves = {edge.target for edge in values}
        index = {node: at for at, node in enumerate(n for n in real if n not in leaves)}
        nodes = []
        for node in index:
            own = (edge for edge in values if edge.source == node)
            found = ((e.label.removesuffix(VALUE), graph.nodes[e.target].label) for e in own)
            nodes.append(Node(graph.nodes[node].label or None, (), tuple(found)))
        kept = (Edge(index[a], index[b], role) for a, b, role in edges if {a, b} <= index.keys())
        return Graph(tuple(nodes), tuple(kept), tuple(index[t] for t in tops if t in index))
