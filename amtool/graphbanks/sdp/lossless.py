"""Tell whether a bilexical graph's AM tree has all its edges, mostly without finding that tree.

Only an edge on an undirected cycle can be lost. Nearly all cycles are triangles in which a word
shares an argument with another of its arguments: in *cats want to eat*, both *want* and *eat* have
a slot for *cats*. The algebra builds such a triangle from whichever corner is nearest the root. So
a graph that has no other cycles needs no search.
"""

from amtool.decomposition.repair import plan
from amtool.decomposition.rules import Rules
from amtool.graphs.graph import AlignedGraph


def is_lossless(graph: AlignedGraph, rules: Rules) -> bool:
    """Tell whether decomposing keeps every edge of a graph that has at most one node a token."""
    if has_only_triangles(graph, rules):
        return True
    return len(plan(graph, rules).blobs.graph.edges) == len(graph.edges)


def has_only_triangles(graph: AlignedGraph, rules: Rules) -> bool:
    """Tell whether each undirected cycle is a triangle, of which one corner owns two edges.

    A connected graph has one independent cycle for each edge beyond those of a spanning tree. If it
    has as many triangles, and no two share an edge, then there are no other cycles.
    """
    cycles = len(graph.edges) - len(graph.nodes) + 1
    if not cycles:
        return True
    slots: list[set[int]] = [set() for _ in graph.nodes]
    for source, target, label in graph.edges:
        if rules.role(label, graph.nodes[source].label, graph.nodes[target].label).origin_owns:
            slots[source].add(target)
        else:
            slots[target].add(source)
    sides = [
        frozenset(side)
        for head, own in enumerate(slots)
        if len(own) > 1
        for argument in own
        for shared in own & slots[argument]
        for side in ((head, argument), (head, shared), (argument, shared))
    ]
    return len(sides) == len(set(sides)) == 3 * cycles
