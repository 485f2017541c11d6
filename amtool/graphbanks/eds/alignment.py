"""Search for an alignment of an EDS that decomposes.

The default placement can strain a token: it would need a second root, or no tree has its shape. A
local search relieves that. It moves one construction at a time, in a fixed order, so that like
phrases get like supertags.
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
MOVE, STRAIN, NO_SHAPE, LOSS = 2, 3, 7, 20
MAX_TRIALS = 120


def align(graph: Graph, tokens: Sequence[Token], rules: Rules) -> AlignedGraph:
    """The graph with constants as leaves and an artificial root, each node on a token."""
    placement = Placement(graph, tokens)
    best = _judge(placement, {}, rules)
    left = min(MAX_TRIALS, trials(len(placement.edges)))
    while left:
        options = placement.alternatives(best.graph, best.troubled)
        moves = list(islice(({n: token} for n, token in options if n not in best.moves), left))
        left -= len(moves)
        rivals = (_judge(placement, best.moves | move, rules) for move in moves)
        winner = min([best, *rivals], key=lambda trial: trial.cost)
        if winner is best:
            break
        best = winner
    return best.graph


class _Trial(NamedTuple):
    moves: dict[int, int]
    graph: AlignedGraph
    cost: int
    troubled: set[int]  # the tokens where a move could lower the cost


def _judge(placement: Placement, moves: dict[int, int], rules: Rules) -> _Trial:
    graph = placement.aligned(moves)
    blobs = divide(graph, rules)
    cost = MOVE * len(moves) + STRAIN * blobs.strain + LOSS * len(blobs.lost)
    if shape_of(blobs):
        return _Trial(moves, graph, cost, blobs.strained)
    return _Trial(moves, graph, cost + NO_SHAPE, blobs.strained | tokens_on_cycles(graph))
