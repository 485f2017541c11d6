"""Reachability over lists of edges, for graphs so small that building a networkx one costs more."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

Pair = tuple[int, int]


def reachable(starts: Iterable[int], edges: Iterable[Pair]) -> set[int]:
    """Return `starts` and all the nodes that a directed path leads to from them."""
    successors: dict[int, list[int]] = defaultdict(list)
    for source, target in edges:
        successors[source].append(target)
    queue = list(starts)
    found = set(queue)
    for node in queue:
        for successor in successors[node]:
            if successor not in found:
                found.add(successor)
                queue.append(successor)
    return found


def components(edges: Iterable[Pair], nodes: Iterable[int] = ()) -> list[set[int]]:
    """Return the weakly connected components of `nodes` and the edges' ends, by lowest node."""
    part = {node: {node} for node in nodes}
    for source, target in edges:
        one, other = part.setdefault(source, {source}), part.setdefault(target, {target})
        if one is not other:
            if len(one) < len(other):
                one, other = other, one
            one |= other
            for node in other:
                part[node] = one
    return sorted({id(members): members for members in part.values()}.values(), key=min)


def distances(start: int, edges: Sequence[Pair]) -> dict[int, int]:
    """Return the length of the shortest undirected path to each node that is joined to `start`."""
    found, queue = {start: 0}, [start]
    for node in queue:
        for ends in edges:
            if node in ends:
                for other in ends:
                    if other not in found:
                        found[other] = found[node] + 1
                        queue.append(other)
    return found


class Partition:
    """Disjoint sets of nodes, which start with the ends of each of the `edges` joined."""

    def __init__(self, edges: Iterable[Pair] = ()) -> None:
        self._parents: dict[int, int] = {}
        for edge in edges:
            self.join(*edge)

    def join(self, one: int, other: int) -> bool:
        """Put two nodes in one set, and return whether they were apart."""
        one, other = self._root(one), self._root(other)
        if one != other:
            self._parents[one] = other
        return one != other

    def _root(self, node: int) -> int:
        parents = self._parents
        while node in parents:
            parents[node] = parents.get(parents[node], parents[node])  # halves the path
            node = parents[node]
        return node
