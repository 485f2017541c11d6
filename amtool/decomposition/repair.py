"""Find a shape for any graph, changing as little as it takes.

Only edges on a cycle of tokens can stand in the way. First one such edge changes its owner, which
loses nothing. If that is not enough, the graph is rebuilt from a spanning tree, which always has a
shape: each other edge is put back, with either owner, if a shape remains.

If three tokens point at each other in a circle, a → b → c → a, none can be built before the others.
Once *a* owns the edge from *c*, it has slots for both, and *c* is a leaf.

Each change that is tried costs one division into blobs and one search for a shape. `budget` bounds
their number.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from amtool.decomposition.blobs import Blobs, divide
from amtool.decomposition.budget import trials
from amtool.decomposition.reachability import Partition
from amtool.decomposition.rules import ARTIFICIAL_EDGE, Rules
from amtool.decomposition.shape import Shape, find_shape
from amtool.graphs.graph import AlignedGraph, Edge

MAX_SINGLE_CHANGES = 60


class Plan(NamedTuple):
    """A graph's blobs, and the tree in which they combine."""

    blobs: Blobs
    shape: Shape


def plan(graph: AlignedGraph, rules: Rules) -> Plan:
    """Find the blobs and the shape of `graph`, less any edges that the algebra cannot express."""
    found = _try(graph, rules)
    if found:
        return found
    cyclic = _edges_on_cycles(graph)
    for edge in cyclic[: min(MAX_SINGLE_CHANGES, trials(len(graph.edges)))]:
        found = _try(graph, rules, flipped={edge})
        if found and not found.blobs.lost:
            return found
    return _rebuild(graph, rules, cyclic)


def shape_of(blobs: Blobs) -> Shape | None:
    """Find a shape for blobs as they are, or return None if they have none."""
    return find_shape(blobs.slots(), blobs.graph.nodes[blobs.graph.root].token, blobs.raised())


def tokens_on_cycles(graph: AlignedGraph) -> set[int]:
    """Return the tokens at the ends of the edges that lie on an undirected cycle of tokens."""
    return {graph.nodes[end].token for edge in _edges_on_cycles(graph) for end in edge[:2]}


def _try(
    graph: AlignedGraph,
    rules: Rules,
    *,
    flipped: Collection[Edge] = (),
    dropped: Collection[Edge] = (),
) -> Plan | None:
    if dropped:
        graph = replace(graph, edges=tuple(edge for edge in graph.edges if edge not in dropped))
    blobs = divide(graph, rules, flipped)
    shape = shape_of(blobs)
    return Plan(blobs, shape) if shape else None


def _edges_on_cycles(graph: AlignedGraph) -> list[Edge]:
    """The edges on a cycle of tokens, the longest first: those are the hardest to parse anyway."""
    import networkx as nx  # late, so that parsing starts without it

    token = [node.token for node in graph.nodes]
    crossing = [edge for edge in graph.edges if token[edge.source] != token[edge.target]]
    tokens = nx.MultiGraph((token[edge.source], token[edge.target]) for edge in crossing)
    bridges = {frozenset(bridge) for bridge in nx.bridges(tokens)}
    cyclic = [
        edge
        for edge in crossing
        if {token[edge.source], token[edge.target]} not in bridges
        and not ARTIFICIAL_EDGE.fullmatch(edge.label)
    ]
    return sorted(cyclic, key=lambda edge: -abs(token[edge.source] - token[edge.target]))


def _rebuild(graph: AlignedGraph, rules: Rules, cyclic: Sequence[Edge]) -> Plan:
    """Keep a spanning tree of the shortest `cyclic` edges, and put back the others that fit."""
    token = [node.token for node in graph.nodes]
    joined = Partition((token[a], token[b]) for a, b, _ in set(graph.edges).difference(cyclic))
    dropped: dict[Edge, None] = {}
    for edge in reversed(cyclic):
        if not joined.join(token[edge.source], token[edge.target]):
            dropped[edge] = None

    flipped: set[Edge] = set()
    best = _try(graph, rules, dropped=dropped)
    assert best is not None, "a spanning tree has a shape"
    for flip in (False, True, False):  # an edge may fit only once a later one is back
        for edge in list(dropped)[: trials(len(graph.edges))]:
            flips = flipped | {edge} if flip else flipped
            found = _try(graph, rules, flipped=flips, dropped=dropped.keys() - {edge})
            if found and len(found.blobs.lost) <= len(best.blobs.lost):
                best, flipped = found, flips
                del dropped[edge]
    return best
