"""A lower and an upper bound on Smatch's optimum, by Lagrangian relaxation.

Share each link's one triple between its two ends, and count an end's share whether or not the other
end is chosen. A cell's weight is then its facts plus the largest share in each of its groups. Cells
no longer depend on each other, so the best mapping is an assignment problem, and its weight is an
upper bound however the shares were cut. What a mapping truly matches is a lower bound. A
subgradient step moves the shares away from the ends that were counted alone, and the round repeats.

Take gold `a -r-> b` against system `a -r-> c, b`, where the letters are labels. Mapping a to a and
b to b weighs two labels and half a link, whose other end (b, c) is not chosen. So the optimum is
at most 2.5, and being whole it is 2, which this mapping reaches.

A round costs two assignments, O(nodes³), and a few passes over the links, O(edges²). Most parses
are proven in one or two rounds.
"""

import numpy as np
import scipy

from amtool.scoring.smatch.problem import Bounds, Floats, Indices, Mask, Problem

# Keeps rounding errors from pulling a whole upper bound down by one.
SLACK = 1e-6
# The step is halved after this many rounds without a better upper bound.
PATIENCE = 5
# What a cell gains, in a guess, for each link whose other end a recent mapping has chosen.
SUPPORT_WEIGHT = 0.2


def relax(problem: Problem, hint: Mask, rounds: int) -> Bounds:
    """Narrow the bounds until they meet, for at most `rounds` rounds.

    `hint` marks likely cells, and need not be one-to-one. It serves as the first guess.
    """
    shares = np.full(problem.ends.shape, 0.5)
    guess, best = hint, np.zeros_like(hint)
    lower, upper, step, stalled = 0, np.inf, 1.0, 0
    for _ in range(rounds):
        group_shares = np.zeros(len(problem.group_cells))
        np.maximum.at(group_shares, problem.groups.ravel(), shares.ravel())
        cell_shares = np.bincount(problem.group_cells, group_shares, problem.facts.size)
        weights = problem.facts.ravel() + cell_shares
        chosen = _assign(problem, weights)
        bound = weights[chosen].sum()

        # Nodes with one label often tie in weight, so `chosen` may cross them. The guess lets
        # their neighbours decide.
        support = _support(problem, chosen) + _support(problem, guess)
        guess = _assign(problem, weights + SUPPORT_WEIGHT * support)

        stalled = 0 if bound < upper - SLACK else stalled + 1
        if stalled == PATIENCE:
            step, stalled = step / 2, 0
        for mapping in (guess, chosen):
            matched = problem.matched(mapping)
            if matched > lower:
                lower, best = matched, mapping
        upper = min(upper, bound)
        if upper + SLACK < lower + 1:
            break

        counted = chosen[problem.ends] & (shares == group_shares[problem.groups])
        subgradient = _subgradient(problem, counted)
        if not subgradient.any():
            break
        shares[0] -= step * (bound - lower) / np.square(subgradient).sum() * subgradient
        shares[1] = 1 - shares[0]
    return Bounds(lower, int(upper + SLACK), best)


def _assign(problem: Problem, weights: Floats) -> Mask:
    """Find the mapping with the greatest total weight. `weights` is (cells,)."""
    chosen = np.zeros(problem.facts.shape, dtype=bool)
    table = weights.reshape(chosen.shape)
    rows, columns = scipy.optimize.linear_sum_assignment(table, maximize=True)
    chosen[rows, columns] = True
    return chosen.ravel()


def _support(problem: Problem, chosen: Mask) -> Indices:
    """Count, for each cell, its links whose other end is chosen."""
    return np.bincount(problem.ends[::-1][chosen[problem.ends]], minlength=len(chosen))


def _subgradient(problem: Problem, counted: Mask) -> Floats:
    """Compute how the bound grows with each link's share at its source, as an array (links,).

    `counted` (2, links) marks the ends whose shares are in the bound. Ends that tie within a group
    count equally.
    """
    ties = np.bincount(problem.groups[counted], minlength=len(problem.group_cells))
    at_source, at_target = counted / np.maximum(ties, 1)[problem.groups]
    return np.asarray(at_source - at_target)
