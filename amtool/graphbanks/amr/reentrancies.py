"""Keep the re-entrant edges that the algebra can express, and drop the rest.

The graph is rebuilt from a spanning tree of its shortest edges, and each other edge is put back if
the graph still has an AM tree. In *cats want to sleep*, the second edge into `cat` comes back,
since control has a type. An edge that closes a directed cycle, as in `a :ARG0 b :ARG0 c :ARG0 a`,
does not.

Each trial divides the graph among its tokens again. There are at most two passes over the dropped
edges, and `budget.trials` bounds the trials in each.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from amtool.decomposition.blobs import divide
from amtool.decomposition.budget import trials
from amtool.decomposition.reachability import Partition
from amtool.decomposition.repair import shape_of
from amtool.decomposition.rules import Rules
from amtool.graphs.graph import AlignedGraph, Edge


def expressible(graph: AlignedGraph, rules: Rules) -> AlignedGraph:
    """Return the graph without the re-entrant edges that keep it from having an AM tree.

    If even its spanning tree has none, the graph is returned as it is.
    """
    dropped = _beyond_spanning_tree(graph)
    if not dropped:
        return graph
    best = _cost(_without(graph, dropped), rules)
    if best is None:
        return graph
    for _ in range(2):  # an edge may fit only once a later one is back
        waiting = len(dropped)
        for edge in dropped[: trials(len(graph.edges))]:
            rest = [other for other in dropped if other != edge]
            cost = _cost(_without(graph, rest), rules)
            if cost is not None and cost <= best:
                best, dropped = cost, rest
        if len(dropped) == waiting:
            break
    return _without(graph, dropped)


def _beyond_spanning_tree(graph: AlignedGraph) -> list[Edge]:
    """Find the edges between tokens that Kruskal's algorithm leaves out of a spanning tree.

    It takes the edges within a token first, then those that are a node's only way in, and then the
    others, the shortest first.
    """
    token = [node.token for node in graph.nodes]
    incoming = Counter(edge.target for edge in graph.edges)

    def priority(edge: Edge) -> tuple[bool, bool, int]:
        length = abs(token[edge.source] - token[edge.target])
        is_shared = incoming[edge.target] > 1 or edge.target == graph.root
        return length > 0, is_shared, length

    joined = Partition()
    extra = []
    for edge in sorted(graph.edges, key=priority):
        links_tokens = token[edge.source] != token[edge.target]
        if not joined.join(edge.source, edge.target) and links_tokens:
            extra.append(edge)
    return extra


def _without(graph: AlignedGraph, dropped: Collection[Edge]) -> AlignedGraph:
    gone = set(dropped)
    return replace(graph, edges=tuple(edge for edge in graph.edges if edge not in gone))


def _cost(graph: AlignedGraph, rules: Rules) -> int | None:
    """Count the edges that the supertags must take over or lose. None means there is no tree."""
    blobs = divide(graph, rules)
    return blobs.reassignments + len(blobs.lost) if shape_of(blobs) else None
