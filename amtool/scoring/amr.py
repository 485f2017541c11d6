"""What is particular to scoring AMR."""

from dataclasses import replace

from amtool.graph import Graph


def without_wiki(graph: Graph) -> Graph:
    nodes = (
        node._replace(properties=tuple(p for p in node.properties if p[0].lower() != "wiki"))
        for node in graph.nodes
    )
    return replace(graph, nodes=tuple(nodes))
