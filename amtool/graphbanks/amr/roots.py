"""Give every token's subgraph a single root, in a way that restoring can undo.

*Vice president* has a `person` that its verb points at, and a `president` that *vice* modifies,
both on one token. The algebra reaches only one of them. So the edge from *vice* moves to the root,
and its label notes where it belongs: `mod@from.LEX` starts at that token's lexical node, and
`time@from.have-org-role-91` at its node of that name. *President* keeps its usual supertag, and a
parser that misses the note loses one edge.
"""

from collections.abc import Sequence
from dataclasses import replace

from amtool.decomposition.rules import MARK, Rules
from amtool.graphbanks.amr.names import PART_ROLE
from amtool.graphs.graph import AlignedGraph, Edge

LEXICAL = "LEX"
FROM, TO = "from", "to"


def with_single_roots(graph: AlignedGraph, depths: Sequence[int], rules: Rules) -> AlignedGraph:
    """Move the edges by which other tokens point at a token to its root, and note the move.

    A token's root is the graph's root if it has that, and otherwise the highest of its nodes that
    other tokens point at. `depths` has each node's depth.
    """
    nodes = graph.nodes
    pointed_at: dict[Edge, int] = {}
    for edge in graph.edges:
        origin, target = nodes[edge.source], nodes[edge.target]
        if origin.token != target.token:
            origin_owns = rules.role(edge.label, origin.label, target.label).origin_owns
            pointed_at[edge] = edge.target if origin_owns else edge.source
    roots = {nodes[graph.root].token: graph.root}
    for node in sorted(pointed_at.values(), key=depths.__getitem__):
        roots.setdefault(nodes[node].token, node)

    def moved(edge: Edge) -> Edge:
        end = pointed_at.get(edge)
        if end is None:
            return edge
        root = roots[nodes[end].token]
        if root == end:
            return edge
        side = TO if end == edge.target else FROM
        name = LEXICAL if nodes[end].lexical else nodes[end].label
        note = f"{MARK}{side}.{name}"
        label = edge.label if edge.label == PART_ROLE else edge.label + note
        return Edge(edge.source, root, label) if side == TO else Edge(root, edge.target, label)

    return replace(graph, edges=tuple(map(moved, graph.edges)))


def with_edges_in_place(graph: AlignedGraph) -> AlignedGraph:
    """Undo `with_single_roots`. An edge stays at the root if its note names no node there."""
    marked = [at for at, edge in enumerate(graph.edges) if MARK in edge.label]
    if not marked:
        return graph
    named = {
        (node.token, LEXICAL if node.lexical else node.label): at
        for at, node in reversed(list(enumerate(graph.nodes)))
    }
    edges = list(graph.edges)
    for at in marked:
        source, target, label = edges[at]
        label, _, note = label.partition(MARK)
        side, _, name = note.partition(".")
        if side == FROM:
            source = named.get((graph.nodes[source].token, name), source)
        elif side == TO:
            target = named.get((graph.nodes[target].token, name), target)
        edges[at] = Edge(source, target, label)
    return replace(graph, edges=tuple(edges))
