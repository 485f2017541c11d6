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
    """The edges into a node from two heads, one of which is a dependent of the other."""
    return {
        (head, shared)
        for shared, heads in _heads(links).items()
        for pair in permutations(heads, 2)
        if pair in links
        for head in pair
    }


def reentrancies(links: Set[Link]) -> set[Link]:
    """The edges, other than those of control, by which cycles enter a node from two sides."""
    graph = networkx.Graph(list(links))
    if networkx.number_connected_components(graph) == len(graph) - graph.size():
        return set()  # a forest, which most graphs are
    graph.remove_edges_from(list(networkx.bridges(graph)))
    heads = _heads(link for link in links if graph.has_edge(*link))
    shared = {(head, node) for node, own in heads.items() if len(own) > 1 for head in own}
    return shared - control(links)


def crossing(links: Set[Link]) -> set[Link]:
    """The edges that cross another, where nodes are numbered in the order of their words."""
    spans = [(min(link), max(link), link) for link in links]
    return {
        link
        for start, end, one in spans
        for inside, outside, other in spans
        if start < inside < end < outside
        for link in (one, other)
    }


def _heads(links: Iterable[Link]) -> Mapping[int, list[int]]:
    heads = defaultdict(list)
    for head, dependent in links:
        if head != dependent:
            heads[dependent].append(head)
    return heads
