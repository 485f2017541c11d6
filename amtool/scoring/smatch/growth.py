"""A greedy mapping in linear time and memory, for the pairs that the search leaves open.

A node's colour at depth d stands for all that lies within d edges of it. Nodes are paired by the
deepest colour that they share, and each pair then pairs its neighbours along edges with the same
label and direction. That finds most copies of a graph, and much of a near copy.

Take the chain `a -r-> a -r-> a` and a copy of it. At depth 0 all nodes have one colour. At depth 1
the first, the middle and the last differ. Pairing any of them with its copy leads to the others.

This proves nothing: the upper bound only counts the facts and edge labels that both graphs have.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence

from amtool.scoring.counts import overlap
from amtool.scoring.isomorphism import Neighbours, disjoint_union, number_colours, refine_once
from amtool.scoring.triples import Triples

DEPTH = 12

Levels = Sequence[Mapping[int, Hashable]]  # the nodes' colours at each depth, the deepest first


def grow(gold: Triples, system: Triples) -> dict[int, int]:
    """Build a partial mapping from gold nodes to the system's, greedily."""
    colours, neighbours = disjoint_union(gold, system)
    levels = [number_colours(colours.items())]
    for _ in range(DEPTH):
        finer = refine_once(levels[0], neighbours)
        if finer == levels[0]:
            break
        levels.insert(0, finer)
    # A rare colour is the surest start.
    class_sizes = Counter(levels[0].values())
    ours = sorted(range(gold.nodes), key=lambda node: class_sizes[levels[0][node]])
    partners: dict[int, int] = {}
    for seed in _pair_by_colour(ours, range(gold.nodes, len(neighbours)), levels, partners):
        queue = [seed]
        for node in queue:
            theirs = _by_edge(partners[node], neighbours)
            for edge, near in _by_edge(node, neighbours).items():
                # Neighbours that share no colour are still paired, since their edges will match.
                one_colour = dict.fromkeys(near + theirs[edge])
                queue += _pair_by_colour(near, theirs[edge], [*levels, one_colour], partners)
    return {node: partners[node] - gold.nodes for node in range(gold.nodes) if node in partners}


def count_matched(gold: Triples, system: Triples, mapping: Mapping[int, int]) -> int:
    """Count the triples that match under a mapping from gold nodes to the system's."""
    facts = {(mapping.get(node), fact) for node, fact in gold.facts}
    edges = {(mapping.get(a), mapping.get(b), label) for a, b, label in gold.edges}
    return len(facts.intersection(system.facts)) + len(edges.intersection(system.edges))


def label_bound(gold: Triples, system: Triples) -> int:
    """Compute an upper bound on the matched triples, by comparing them without their nodes."""

    def without_nodes(side: Triples) -> list[Hashable]:
        return [*(fact for _, fact in side.facts), *(edge.label for edge in side.edges)]

    return overlap(without_nodes(gold), without_nodes(system)).correct


def _pair_by_colour(
    ours: Sequence[int], theirs: Sequence[int], levels: Levels, partners: dict[int, int]
) -> Iterator[int]:
    """Pair free nodes of one colour, level by level, and yield our node of each new pair.

    Pairs go into `partners` in both directions. The caller may add others between two yields.
    """
    for colours in levels:
        waiting = _grouped((colours[n], n) for n in reversed(theirs) if n not in partners)
        for node in ours:
            candidates = waiting[colours[node]]
            while candidates and node not in partners:
                other = candidates.pop()
                if other not in partners:
                    partners[node], partners[other] = other, node
                    yield node


def _by_edge(node: int, neighbours: Neighbours) -> dict[Hashable, list[int]]:
    return _grouped(((label, leaves), other) for label, leaves, other in neighbours[node])


def _grouped(nodes: Iterable[tuple[Hashable, int]]) -> dict[Hashable, list[int]]:
    groups = defaultdict(list)
    for key, node in nodes:
        groups[key].append(node)
    return groups
