"""The input of the older EDM scorer: a line for each graph, with ` ; ` after each triple.

Nodes are known by their anchors alone, so the graph cannot be read back.
"""

from amtool.formats import eds_graphs
from amtool.formats.escapes import escape, quote
from amtool.formats.format import Format
from amtool.graphs.bilexical import hull
from amtool.graphs.graph import Sentence
from amtool.graphs.reserved import CARG


def encode(sentence: Sentence) -> str:
    graph = eds_graphs.graph_of(sentence, "edm")
    spans = {
        index: "{}:{}".format(*hull(node)) for index, node in enumerate(graph.nodes) if node.anchors
    }
    triples = []
    for index, span in spans.items():
        node = graph.nodes[index]
        triples.append(f"{span} NAME {escape(node.label or '').removesuffix('_rel')}_rel")
        triples += (f"{span} CARG {quote(value)}" for key, value in node.properties if key == CARG)
    for source, target, role in graph.edges:
        if source in spans and target in spans:
            triples.append(f"{spans[source]} {role.upper()} {spans[target]}")
    triples += (f"-1:-1 /H {spans[top]}" for top in graph.tops if top in spans)
    return "".join(f"{triple} ; " for triple in triples) + "\n"


FORMAT = Format("edm", (".edm",), holds_graphs=True, needs="graph", encode=encode)
