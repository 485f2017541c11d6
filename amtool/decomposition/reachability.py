"""Reachability over lists of edges, for graphs so small that building a networkx one costs more."""

from collections import defaultdict
from collections.abc import Iterable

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
