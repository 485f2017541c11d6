"""Edges that are in no supertag, kept as a property of one end that names the other.

The parser predicts each node's properties, so a pointer costs no supertag and no type. Its name has
the role and the direction. Its value names the other end in one of two ways:

    @<member=          as for the nearest node above that has such an edge
    @<member=box#2     the second node labelled `box`, in the order of the tokens

In *Ada does not sing well*, the verb hangs from the negated box, *well* points to it with an empty
value, and *Ada* points to `box#1`.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from amtool.algebra import Properties
from amtool.graphbanks.graphs.notes import INCOMING, OUTGOING
from amtool.graphs.graph import AlignedGraph, Edge

INHERITED = ""


class Pointer(NamedTuple):
    """An edge as its end `node` sees it. `name` is OUTGOING or INCOMING, and then its label."""

    node: int
    name: str
    other: int

    @staticmethod
    def of(edge: Edge, node: int) -> "Pointer":
        if node == edge.source:
            return Pointer(node, OUTGOING + edge.label, edge.target)
        return Pointer(node, INCOMING + edge.label, edge.source)

    def edge(self) -> Edge:
        label = self.name[len(OUTGOING) :]
        if self.name.startswith(OUTGOING):
            return Edge(self.node, self.other, label)
        return Edge(self.other, self.node, label)


def as_properties(graph: AlignedGraph, pointers: Sequence[Pointer]) -> dict[int, Properties]:
    """Spell pointers among the nodes of an evaluated tree, as properties of their nodes."""
    by_node: dict[int, list[Pointer]] = defaultdict(list)
    for pointer in sorted(pointers):
        by_node[pointer.node].append(pointer)
    addresses = {
        node: f"{label}#{number}"
        for label, nodes in _by_label(graph).items()
        for number, node in enumerate(nodes, 1)
    }
    found = {}
    for node, own, above in _top_down(graph):
        properties = []
        for _, name, other in by_node.get(node, ()):
            is_inherited = name not in own and above.get(name) == other != node
            properties.append((name, INHERITED if is_inherited else addresses[other]))
            own.setdefault(name, other)
        found[node] = tuple(properties)
    return found


def with_pointers_as_edges(graph: AlignedGraph) -> AlignedGraph:
    """Turn the pointers of an evaluated tree into edges. One that names no node is dropped."""
    prefixes = (OUTGOING, INCOMING)
    if not any(name.startswith(prefixes) for node in graph.nodes for name, _ in node.properties):
        return graph
    labelled, nodes, edges = _by_label(graph), list(graph.nodes), list(graph.edges)
    for node, own, above in _top_down(graph):
        properties = nodes[node].properties
        for name, value in properties:
            if not name.startswith(prefixes):
                continue
            if value == INHERITED:
                other = None if name in own or above.get(name) == node else above.get(name)
            else:
                other = _addressed(value, labelled)
            if other is not None:
                edges.append(Pointer(node, name, other).edge())
                own.setdefault(name, other)
        others = tuple(pair for pair in properties if not pair[0].startswith(prefixes))
        nodes[node] = nodes[node]._replace(properties=others)
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges))


def _addressed(address: str, labelled: Mapping[str, Sequence[int]]) -> int | None:
    """A parser may count past the last node with a label, and then means that one."""
    label, _, number = address.rpartition("#")
    nodes = labelled.get(label)
    if not nodes or not number.isdecimal() or len(number) > 9:
        return None
    return nodes[min(int(number), len(nodes)) - 1]


def _by_label(graph: AlignedGraph) -> dict[str, list[int]]:
    """The nodes with each label, by their tokens. Those of the root's token come first."""
    first = graph.nodes[graph.root].token
    order = sorted((n.token != first, n.token, at) for at, n in enumerate(graph.nodes))
    labelled: dict[str, list[int]] = defaultdict(list)
    for _, _, node in order:
        labelled[graph.nodes[node].label].append(node)
    return labelled


def _top_down(graph: AlignedGraph) -> Iterator[tuple[int, dict[str, int], Mapping[str, int]]]:
    """Walk the graph breadth first, from its root.

    Yields:
        Each node; the other end of each of its edges, by a pointer's name; and the same for the
        nodes above it, where the nearest counts. What the caller adds to the second is inherited.
    """
    ends: list[dict[str, int]] = [{} for _ in graph.nodes]
    around: list[list[int]] = [[] for _ in graph.nodes]
    for source, target, label in graph.edges:
        ends[source].setdefault(OUTGOING + label, target)
        ends[target].setdefault(INCOMING + label, source)
        around[source].append(target)
        around[target].append(source)
    above: dict[int, Mapping[str, int]] = {graph.root: {}}
    queue = [graph.root]
    for node in queue:
        yield node, ends[node], above[node]
        inherited = {**above[node], **ends[node]}
        for other in around[node]:
            if other not in above:
                above[other] = inherited
                queue.append(other)
