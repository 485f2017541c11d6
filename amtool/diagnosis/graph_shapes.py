"""The constructions that show in the shape of a graph, whatever its labels.

In *Owls want to hoot*, both verbs have an edge into *Owls*, and one has an edge into the other:
that triangle is control. A noun with a determiner and an adjective has two parents as well in DM
and EDS, but a tree could express that. So a re-entrancy must also lie on an undirected cycle.

>>> want, hoot, owls, the = range(4)
>>> sorted(control({(want, hoot), (want, owls), (hoot, owls), (the, owls)}))
[(0, 2), (1, 2)]
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from itertools import permutations

import networkx

Link = tuple[int, int]  # a head and its dependent


def control(links: Set[Link]) -> set[Link]:
    """Find the edges into a node from two heads, one of which is a dependent of the other."""
    found: set[Link] = set()
    for shared, heads in _heads(links).items():
        for upper, lower in permutations(heads, 2):
            if (upper, lower) in links:
                found.update([(upper, shared), (lower, shared)])
    return found


def reentrancies(links: Set[Link]) -> set[Link]:
    """Find the edges on undirected cycles that share their dependent, except those of control."""
    graph = networkx.Graph(list(links))
    if networkx.number_connected_components(graph) == len(graph) - graph.size():
        return set()  # a forest, which most graphs are
    graph.remove_edges_from(list(networkx.bridges(graph)))
    heads = _heads(link for link in links if graph.has_edge(*link))
    shared = {(head, node) for node, own in heads.items() if len(own) > 1 for head in own}
    return shared - control(links)


def crossing(links: Set[Link]) -> set[Link]:
    """Find the edges that cross another, in O(edges²). Nodes must be numbered in word order."""
    spans = [(min(link), max(link), link) for link in links]
    found: set[Link] = set()
    for start, end, one in spans:
        for other_start, other_end, other in spans:
            if start < other_start < end < other_end:
                found.update([one, other])
    return found


def _heads(links: Iterable[Link]) -> Mapping[int, list[int]]:
    heads = defaultdict(list)
    for head, dependent in links:
        if head != dependent:
            heads[dependent].append(head)
    return heads
