"""Search for an alignment of an EDS that decomposes.

Under the default placement, a token's constant may need a second root, or the graph may have no
tree. A greedy local search repairs that: each round tries other tokens for the constructions at
fault, and keeps the one move that lowers the cost most. The order is fixed, so that like phrases
get like supertags.

For example, a construction whose token has to take over one edge costs 3. If it can move to a
neighbour's token where the rule table's choice of owner holds, that costs 2, and the move is kept.

A trial takes time quadratic in the size of the graph, and at most MAX_TRIALS moves are tried.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from amtool.decomposition.blobs import divide
from amtool.decomposition.budget import trials
from amtool.decomposition.repair import shape_of, tokens_on_cycles
from amtool.decomposition.rules import Rules
from amtool.graphbanks.eds.placement import Placement
from amtool.graphs.graph import AlignedGraph, Graph, Token

# What the search minimises. A move is cheaper than an edge taken over, which makes a rare supertag.
MOVE_COST = 2  # for each construction that is not on its default token
REASSIGNMENT_COST = 3  # for each edge or group of nodes that another token had to take over
NO_TREE_COST = 7  # if no tree fits the constants
LOST_EDGE_COST = 20  # for each edge that no constant can hold
MAX_TRIALS = 120


def align(graph: Graph, tokens: Sequence[Token], rules: Rules) -> AlignedGraph:
    """Give each node of an EDS a token, and add an artificial root and a leaf for each `carg`."""
    placement = Placement(graph, tokens)
    best = _try_moves(placement, {}, rules)
    left = min(MAX_TRIALS, trials(len(placement.edges)))
    while left:
        options = placement.alternatives(best.graph, best.problem_tokens)
        unmoved = ({node: token} for node, token in options if node not in best.moves)
        moves = list(islice(unmoved, left))
        left -= len(moves)
        candidates = (_try_moves(placement, best.moves | move, rules) for move in moves)
        winner = min([best, *candidates], key=lambda trial: trial.cost)
        if winner is best:
            break
        best = winner
    return best.graph


class _Trial(NamedTuple):
    moves: dict[int, int]  # the token of each construction that has been moved
    graph: AlignedGraph
    cost: int
    problem_tokens: set[int]  # the tokens where a move could lower the cost


def _try_moves(placement: Placement, moves: dict[int, int], rules: Rules) -> _Trial:
    graph = placement.aligned(moves)
    blobs = divide(graph, rules)
    cost = (
        MOVE_COST * len(moves)
        + REASSIGNMENT_COST * blobs.reassignments
        + LOST_EDGE_COST * len(blobs.lost)
    )
    if shape_of(blobs):
        return _Trial(moves, graph, cost, blobs.reassigned_tokens)
    return _Trial(
        moves, graph, cost + NO_TREE_COST, blobs.reassigned_tokens | tokens_on_cycles(graph)
    )
