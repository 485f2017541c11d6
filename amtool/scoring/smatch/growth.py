"""A good mapping in linear time and memory, for the pairs that the search leaves open.

A node's colour at depth d stands for all that lies within d edges of it. Nodes are paired by the
deepest colour that they share, and each pair then pairs its neighbours along like edges. That finds
most copies of a graph, and much of a near copy. It proves nothing: the upper bound only counts the
facts and the edge labels that both graphs have.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from amtool.scoring.counts import overlap
from amtool.scoring.isomorphism import Neighbours, numbered, refined_once, side_by_side
from amtool.scoring.triples import Triples

DEPTH = 12

Levels = Sequence[Mapping[int, Hashable]]  # the nodes' colours at each depth, the deepest first


def grow(gold: Triples, system: Triples) -> dict[int, int]:
    """The system node of each gold node that gets one."""
    colours, neighbours = side_by_side(gold, system)
    levels = [numbered(colours.items())]
    while len(levels) <= DEPTH and (finer := refined_once(levels[0], neighbours)) != levels[0]:
        levels.insert(0, finer)
    # A rare colour is the surest start.
    census = Counter(levels[0].values())
    ours = sorted(range(gold.nodes), key=lambda node: census[levels[0][node]])
    partners: dict[int, int] = {}
    for seed in _paired(ours, range(gold.nodes, len(neighbours)), levels, partners):
        queue = [seed]
        for node in queue:
            theirs = _by_edge(partners[node], neighbours)
            for edge, near in _by_edge(node, neighbours).items():
                anything = dict.fromkeys(near + theirs[edge])
                queue += _paired(near, theirs[edge], [*levels, anything], partners)
    return {node: partners[node] - gold.nodes for node in range(gold.nodes) if node in partners}


def matched(gold: Triples, system: Triples, mapping: Mapping[int, int]) -> int:
    facts = {(mapping.get(node), fact) for node, fact in gold.facts}
    edges = {(mapping.get(a), mapping.get(b), label) for a, b, label in gold.edges}
    return len(facts.intersection(system.facts)) + len(edges.intersection(system.edges))


def ceiling(gold: Triples, system: Triples) -> int:
    """The triples that would match if each had its nodes to itself."""
    kinds = (
        [*(fact for _, fact in side.facts), *(edge.label for edge in side.edges)]
        for side in (gold, system)
    )
    return overlap(*kinds).correct


def _paired(
    ours: Sequence[int], theirs: Sequence[int], levels: Levels, partners: dict[int, int]
) -> Iterator[int]:
    """Enter pairs in `partners`, both ways, and yield our nodes. The caller may enter others."""
    for colours in levels:
        waiting = _grouped((colours[n], n) for n in reversed(theirs) if n not in partners)
        for node in ours:
            alike = waiting[colours[node]]
            while alike and node not in partners:
                if (other := alike.pop()) not in partners:
                    partners[node], partners[other] = other, node
                    yield node


def _by_edge(node: int, neighbours: Neighbours) -> dict[Hashable, list[int]]:
    return _grouped(((label, leaves), other) for label, leaves, other in neighbours[node])


def _grouped(nodes: Iterable[tuple[Hashable, int]]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for key, node in nodes:
        groups[key].append(node)
    return groups
