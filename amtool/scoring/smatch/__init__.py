"""Exact Smatch: the most triples that two graphs share under a one-to-one mapping of nodes.

A relaxation bounds that number from both sides, and the bounds nearly always meet. An integer
program settles the rest, within a `Budget`. Nothing is random and nothing is timed.

>>> from amtool.graph import Node
>>> def page(number):
...     return Graph((Node("page", properties=(("mod", number),)),), tops=(0,))
>>> smatch(page("4"), page("9"))
Counts(gold=3, system=3, correct=2, unproven=0)
"""

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from amtool.graph import Graph
from amtool.scoring.counts import Counts
from amtool.scoring.smatch.problem import Bounds, Mask, equal_pairs, lay_out
from amtool.scoring.smatch.program import solve
from amtool.scoring.smatch.relaxation import relax
from amtool.scoring.triples import Triples, normalised, triples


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
    expected, found = (normalised(triples(graph, properties)) for graph in (gold, system))
    lower, upper, _ = _search(expected, found, _same_anchors(gold, system), budget)
    return Counts(len(expected), len(found), lower, upper - lower)


def best_mapping(
    gold: Graph, system: Graph, *, properties: Container[str] | None = None, budget: Budget = EXACT
) -> dict[int, int]:
    """The system node of each gold node that has one, in the mapping that `smatch` counts."""
    expected, found = (normalised(triples(graph, properties)) for graph in (gold, system))
    best = _search(expected, found, _same_anchors(gold, system), budget).best
    return dict(divmod(int(cell), found.nodes) for cell in np.flatnonzero(best))


def _search(gold: Triples, system: Triples, hint: Mask, budget: Budget) -> Bounds:
    problem = lay_out(gold, system)
    bounds = relax(problem, hint, budget.rounds)
    if 0 < (bounds.upper - bounds.lower) * problem.links <= budget.difficulty:
        return solve(problem, bounds, budget.search_nodes)
    return bounds


def _same_anchors(gold: Graph, system: Graph) -> Mask:
    same = np.zeros((len(gold.nodes), len(system.nodes)), dtype=bool)
    same[equal_pairs([n.anchors for n in gold.nodes], [n.anchors for n in system.nodes])] = True
    same[[not node.anchors for node in gold.nodes]] = False
    return same.ravel()
