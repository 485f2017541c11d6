"""Edits of a parsed sentence's graph, in terms of its tokens.

An edit that changes who depends on whom is hard to make on a tree, whose types must stay right. On
the graph it is easy, and decomposing the result gives a well-typed tree again.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

from amtool.decomposition.rules import MARK, Rules
from amtool.graphbanks.amr.draft import is_constant
from amtool.graphbanks.amr.names import NAME, PART
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge


class Parent(NamedTuple):
    """The origin of an incoming edge: the edge's role, and that node's id, label and token."""

    role: str
    node: int
    label: str
    token: int


class Editor:
    """A mutable aligned graph, which every edit leaves connected.

    A token's first node is the root of its supertag.

    Attributes:
        nodes: The nodes by id. A node keeps its id when others are removed.
        edges: The edges between those ids.
        root: The id of the graph's root.
        is_changed: Whether any edit has been made.
    """

    def __init__(self, graph: AlignedGraph, rules: Rules) -> None:
        self.nodes = dict(enumerate(graph.nodes))
        self.edges, self.root, self.rules = list(graph.edges), graph.root, rules
        self.is_changed = False
        self._unchanged = graph
        self._nodes_of: dict[int, list[int]] = {}
        for node, aligned in self.nodes.items():
            self._nodes_of.setdefault(aligned.token, []).append(node)
        self._next_id = len(self.nodes)

    def graph(self) -> AlignedGraph:
        """Return the graph as it is now, if edited with nodes renumbered and no edge twice."""
        if not self.is_changed:
            return self._unchanged
        index = {node: at for at, node in enumerate(self.nodes)}
        edges = dict.fromkeys(Edge(index[a], index[b], role) for a, b, role in self.edges)
        return AlignedGraph(tuple(self.nodes.values()), tuple(edges), index[self.root])

    def top(self, token: int) -> int | None:
        """Return the root of a token's supertag, or None if the token has no nodes."""
        return next(iter(self._nodes_of.get(token, ())), None)

    def labels(self, token: int) -> list[str]:
        """List the labels of a token's nodes, the top's first."""
        return [self.nodes[node].label for node in self._nodes_of.get(token, ())]

    def tokens_with(self, label: str) -> set[int]:
        """Return the tokens that have a node with this label."""
        return {node.token for node in self.nodes.values() if node.label == label}

    def find(self, token: int, label: str) -> int | None:
        """Return a token's first node with this label, or None."""
        return next(
            (n for n in self._nodes_of.get(token, ()) if self.nodes[n].label == label), None
        )

    def parents(self, node: int | None) -> list[Parent]:
        """List a node's parents, one for each incoming edge. For None the list is empty.

        A constant that is the root has none, because it cannot become their property.
        """
        if node == self.root and is_constant(self.nodes[self.root].label):
            return []
        found = []
        for source, target, role in self.edges:
            if target == node:
                origin = self.nodes[source]
                found.append(Parent(role.partition(MARK)[0], source, origin.label, origin.token))
        return found

    def is_concept(self, token: int) -> bool:
        """Tell whether a token's top can have roles, which a constant or a name's word cannot."""
        labels = self.labels(token)
        return bool(labels) and not is_constant(labels[0]) and labels[0] not in (NAME, PART)

    def nearest(self, token: int, besides: Container[int] = ()) -> int:
        """Find the node that a token's phrase most likely belongs to.

        That is the next concept after the token, or else the last one before it, or else the root.
        Concepts whose node is in `besides` are passed over.
        """
        others = sorted(self._nodes_of, key=lambda at: (at < token, abs(at - token)))
        concepts = (self._nodes_of[at][0] for at in others if at != token and self.is_concept(at))
        return next((node for node in concepts if node not in besides), self.root)

    def add(self, parent: int, role: str, label: str, token: int, *, lexical: bool = True) -> int:
        """Hang a new node from `parent`, and return it."""
        node, self._next_id = self._next_id, self._next_id + 1
        self.nodes[node] = AlignedNode(label, token, lexical)
        self._nodes_of.setdefault(token, []).append(node)
        self.edges.append(Edge(parent, node, role))
        self.is_changed = True
        return node

    def add_above(self, child: int, role: str, label: str, token: int) -> int:
        """Add a parent to `child`, and return it. It becomes the root if `child` was that."""
        node = self.add(child, role, label, token)
        self.edges[-1] = Edge(node, child, role)
        if self.root == child:
            self.root = node
        return node

    def replace(self, token: int, label: str, role: str, *, lexical: bool = True) -> int:
        """Give a token one node, in the place of all that it has. Return that node.

        If the token had none, the new one hangs from the nearest concept by `role`.
        """
        if token not in self._nodes_of:
            return self.add(self.nearest(token), role, label, token, lexical=lexical)
        top, *others = self._nodes_of[token]
        self._merge(top, others)
        self._nodes_of[token], self.nodes[top] = [top], AlignedNode(label, token, lexical)
        return top

    def absorb(self, node: int, token: int) -> None:
        """Take away a token's nodes, and let another token's `node` stand in their place."""
        if token not in self._nodes_of:
            return
        import networkx as nx  # late, since few sentences need it and it is slow to load

        top, *others = self._nodes_of.pop(token)
        self._merge(top, others)
        path = nx.shortest_path(nx.Graph([edge[:2] for edge in self.edges]), top, node)
        if len(path) > 2:
            # The two were attached apart, and one attachment is enough. An argument's stays.
            ends = [*self._between(top, path[1]), *self._between(node, path[-2])]
            self.edges.remove(min(ends, key=lambda edge: not self._modifies(edge, (top, node))))
        self._merge(node, [top])

    def rename_role(self, node: int, old: frozenset[str], new: str) -> None:
        """Where an edge into a node has one of the `old` roles, give it the `new` one."""
        for at, (source, target, role) in enumerate(self.edges):
            if target == node and role.partition(MARK)[0] in old and role != new:
                self.edges[at], self.is_changed = Edge(source, target, new), True

    def _between(self, one: int, other: int) -> Iterator[Edge]:
        return (edge for edge in self.edges if {edge.source, edge.target} == {one, other})

    def _modifies(self, edge: Edge, modifiers: tuple[int, ...]) -> bool:
        """Tell whether an edge attaches one of these nodes as a modifier."""
        labels = self.nodes[edge.source].label, self.nodes[edge.target].label
        return edge.target in modifiers and not self.rules.role(edge.label, *labels).origin_owns

    def _merge(self, kept: int, others: list[int]) -> None:
        """Merge the `others` into `kept`, and drop the edges between them.

        An edge loses its note on which of the merged nodes it belongs to (see `roots`).
        """
        group, edges = {kept, *others}, []
        for source, target, role in self.edges:
            if source in group and target not in group:
                edges.append(Edge(kept, target, role.partition(f"{MARK}from")[0]))
            elif target in group and source not in group:
                edges.append(Edge(source, kept, role.partition(f"{MARK}to")[0]))
            elif source not in group:
                edges.append(Edge(source, target, role))
        for node in others:
            del self.nodes[node]
        self.edges = edges
        if self.root in group:
            self.root = kept
        self.is_changed = True
