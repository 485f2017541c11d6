"""Exact Smatch: the most triples that two graphs share under a one-to-one mapping of nodes.

A relaxation bounds that number from both sides, and the bounds nearly always meet. An integer
program settles the rest, within a `Budget`. Nothing is random and nothing is timed.
Where the bounds stay apart, a mapping grown from the graphs' likest nodes may raise the lower one.

>>> from amtool.graphs.graph import Node
>>> def page(number):
...     return Graph((Node("page", properties=(("mod", number),)),), tops=(0,))
>>> smatch(page("4"), page("9"))
Counts(gold=3, system=3, correct=2, unproven=0)
"""

from collections.abc import Container
from dataclasses import dataclass
from functools import partial

import numpy as np

from amtool.graphs.graph import Graph
from amtool.scoring.counts import Counts
from amtool.scoring.smatch.growth import ceiling, grow, matched
from amtool.scoring.smatch.problem import Mask, equal_pairs, lay_out
from amtool.scoring.smatch.program import solve
from amtool.scoring.smatch.relaxation import relax
from amtool.scoring.triples import normalised, triples

# A pair's size is that of its tables: each triple with each, and each node with each. Past MAX_SIZE
# they would fill the memory, so the mapping is only grown. MAX_WORK bounds size times rounds.
MAX_SIZE, MAX_WORK = 10_000_000, 60_000_000


@dataclass(frozen=True, slots=True)
class Budget:
    """The work that one pair may take: `rounds` of relaxation, then `search_nodes` of branching.

    Even the first search node is dear for large, unlike graphs. So the integer program is tried
    only where the number of links, times the gap between the bounds, is within `difficulty`.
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
    Anchors only guide the search.
    """
    return search(gold, system, properties, budget)[0]


def best_mapping(
    gold: Graph, system: Graph, *, properties: Container[str] | None = None, budget: Budget = EXACT
) -> dict[int, int]:
    """The system node of each gold node that has one, in the mapping that `smatch` counts."""
    return search(gold, system, properties, budget)[1]


def search(
    gold: Graph, system: Graph, properties: Container[str] | None, budget: Budget
) -> tuple[Counts, dict[int, int]]:
    """What `smatch` returns and what `best_mapping` does, for the price of one."""
    expected, found = (normalised(triples(graph, properties)) for graph in (gold, system))
    lower, upper, mapping = 0, None, {}
    if (size := len(expected) * len(found) + expected.nodes * found.nodes) <= MAX_SIZE:
        problem = lay_out(expected, found)
        rounds = min(budget.rounds, MAX_WORK // max(size, 1))
        bounds = relax(problem, _same_anchors(gold, system), rounds)
        if 0 < (bounds.upper - bounds.lower) * problem.links <= budget.difficulty:
            bounds = solve(problem, bounds, budget.search_nodes)
        lower, upper, best = bounds
        mapping = dict(divmod(cell, found.nodes) for cell in np.flatnonzero(best).tolist())
    if lower != upper:
        upper = ceiling(expected, found) if upper is None else upper
        mapping = max(mapping, grow(expected, found), key=partial(matched, expected, found))
        lower = matched(expected, found, mapping)
    return Counts(len(expected), len(found), lower, upper - lower), mapping


def _same_anchors(gold: Graph, system: Graph) -> Mask:
    same = np.zeros((len(gold.nodes), len(system.nodes)), dtype=bool)
    same[equal_pairs([n.anchors for n in gold.nodes], [n.anchors for n in system.nodes])] = True
    same[[not node.anchors for node in gold.nodes]] = False
    return same.ravel()
