"""Exact Smatch: the most triples that two graphs share under a one-to-one mapping of nodes.

A Lagrangian relaxation gives a lower and an upper bound on that number, and the two nearly always
meet. An integer program settles the rest, within a `Budget`. Where the bounds stay apart, a greedy
mapping, grown from the most similar nodes, may raise the lower one. Nothing is random or timed.

>>> from amtool.graphs.graph import Node
>>> def page(number):
...     return Graph((Node("page", properties=(("mod", number),)),), tops=(0,))
>>> smatch(page("4"), page("9"))
Counts(gold=3, system=3, correct=2, unproven=0)
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import partial

import numpy as np

from amtool.graphs.graph import Graph
from amtool.scoring.counts import Counts
from amtool.scoring.smatch.growth import count_matched, grow, label_bound
from amtool.scoring.smatch.problem import Mask, build_problem, equal_pairs
from amtool.scoring.smatch.program import solve
from amtool.scoring.smatch.relaxation import relax
from amtool.scoring.triples import Triples, normalised, triples

# A pair's size is that of its tables: each triple with each, and each node with each. Past MAX_SIZE
# they would fill the memory, so the mapping is only grown. MAX_WORK bounds size times rounds.
MAX_SIZE, MAX_WORK = 10_000_000, 60_000_000


@dataclass(frozen=True, slots=True)
class Budget:
    """The work that one pair of graphs may take.

    Attributes:
        rounds: The most rounds of the relaxation.
        search_nodes: The most nodes of the integer program's branch and bound.
        difficulty: The integer program is tried only if the number of links (pairs of edges with
            one label), times the gap between the bounds, is at most this. Even its first search
            node is slow for large, dissimilar graphs.
    """

    rounds: int = 300
    search_nodes: int = 100
    difficulty: int = 10_000


EXACT = Budget()
# For choosing an epoch: all but exact on fair parses, and never slow on bad ones.
QUICK = Budget(rounds=25, difficulty=0)


def smatch(
    gold: Graph, system: Graph, *, properties: Container[str] | None = None, budget: Budget = EXACT
) -> Counts:
    """Count the triples of each graph, and those that the best mapping matches.

    `properties` names, in lower case, the node properties that count; None counts all.
    Anchors only guide the search. If the `budget` runs out, `correct` is a lower bound, and
    `unproven` its distance from the upper bound.
    """
    return search(gold, system, properties, budget)[0]


def best_mapping(
    gold: Graph,
    system: Graph,
    *,
    properties: Container[str] | None = None,
    budget: Budget = EXACT,
    verbatim: bool = False,
) -> dict[int, int]:
    """Find the mapping that `smatch` counts, from gold nodes to the system's. It may be partial."""
    return search(gold, system, properties, budget, verbatim)[1]


def search(
    gold: Graph,
    system: Graph,
    properties: Container[str] | None,
    budget: Budget,
    verbatim: bool = False,
) -> tuple[Counts, dict[int, int]]:
    """Return both the counts of `smatch` and the mapping of `best_mapping`, from one search.

    If `verbatim`, `mod` and `domain` are roles like any other.
    """
    expected, found = (normalised(triples(graph, properties), verbatim) for graph in (gold, system))
    return match(expected, found, budget, lambda: _same_anchors(gold, system))


def match(
    expected: Triples, found: Triples, budget: Budget, hint: Callable[[], Mask] | None = None
) -> tuple[Counts, dict[int, int]]:
    """Find the mapping that matches the most of any two sets of triples, and count them under it.

    `hint` gives the likely cells, to start from. It is not called for a pair too large to search.
    """
    lower, upper, mapping = 0, None, {}
    size = len(expected) * len(found) + expected.nodes * found.nodes
    if size <= MAX_SIZE:
        problem = build_problem(expected, found)
        rounds = min(budget.rounds, MAX_WORK // max(size, 1))
        bounds = relax(problem, hint() if hint else np.zeros(problem.facts.size, bool), rounds)
        if 0 < (bounds.upper - bounds.lower) * problem.links <= budget.difficulty:
            bounds = solve(problem, bounds, budget.search_nodes)
        lower, upper, best = bounds
        mapping = dict(divmod(cell, found.nodes) for cell in np.flatnonzero(best).tolist())
    if lower != upper:
        upper = label_bound(expected, found) if upper is None else upper
        mapping = max(mapping, grow(expected, found), key=partial(count_matched, expected, found))
        lower = count_matched(expected, found, mapping)
    return Counts(len(expected), len(found), lower, upper - lower), mapping


def _same_anchors(gold: Graph, system: Graph) -> Mask:
    """Mark the cells whose two nodes have the same anchors, if they have any."""
    same = np.zeros((len(gold.nodes), len(system.nodes)), dtype=bool)
    same[equal_pairs([n.anchors for n in gold.nodes], [n.anchors for n in system.nodes])] = True
    same[[not node.anchors for node in gold.nodes]] = False
    return same.ravel()
