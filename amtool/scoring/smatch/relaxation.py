"""Both bounds at once, by Lagrangian relaxation.

Share each link's one triple between its two ends, and let an end earn its share whether or not
the other is chosen. Cells no longer depend on each other, so the best mapping is an assignment
problem, and its worth is an upper bound however the shares were cut. What a mapping truly matches
is a lower bound. Move the shares away from the ends that earned alone, and repeat.

Take gold `a -r-> b` against system `a -r-> c, b`, where the letters are labels. Mapping a to a and
b to b is worth two labels and half a link, whose other end (b, c) is not chosen. So the optimum is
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
# How strongly a guess is drawn to the links that earlier mappings have half made.
PULL = 0.2


def relax(problem: Problem, hint: Mask, rounds: int) -> Bounds:
    """Narrow the bounds until they meet, or for `rounds` rounds. `hint` marks likely cells."""
    shares = np.full(problem.ends.shape, 0.5)
    guess, best = hint, np.zeros_like(hint)
    lower, upper, step, stalled = 0, np.inf, 1.0, 0
    for _ in range(rounds):
        prizes = np.zeros(len(problem.owners))
        np.maximum.at(prizes, problem.rivals.ravel(), shares.ravel())
        worth = problem.facts.ravel() + np.bincount(problem.owners, prizes, problem.facts.size)
        chosen = _assign(problem, worth)
        bound = worth[chosen].sum()

        # Look-alike nodes tie in worth, so `chosen` may cross them. Their neighbours decide.
        support = _support(problem, chosen) + _support(problem, guess)
        guess = _assign(problem, worth + PULL * support)

        stalled = 0 if bound < upper - SLACK else stalled + 1
        if stalled == PATIENCE:
            step, stalled = step / 2, 0
        for mapping in (guess, chosen):
            if (matched := problem.matched(mapping)) > lower:
                lower, best = matched, mapping
        upper = min(upper, bound)
        if upper + SLACK < lower + 1:
            break

        slope = _slope(problem, chosen[problem.ends] & (shares == prizes[problem.rivals]))
        if not slope.any():
            break
        shares[0] -= step * (bound - lower) / np.square(slope).sum() * slope
        shares[1] = 1 - shares[0]
    return Bounds(lower, int(upper + SLACK), best)


def _assign(problem: Problem, worth: Floats) -> Mask:
    """The mapping that is worth most, given the worth of each cell."""
    chosen = np.zeros(problem.facts.shape, dtype=bool)
    chosen[scipy.optimize.linear_sum_assignment(worth.reshape(chosen.shape), maximize=True)] = True
    return chosen.ravel()


def _support(problem: Problem, chosen: Mask) -> Indices:
    """For each cell, the number of its links whose other end is chosen."""
    return np.bincount(problem.ends[::-1][chosen[problem.ends]], minlength=len(chosen))


def _slope(problem: Problem, earning: Mask) -> Floats:
    """How the bound grows with each link's share at its source. Rivals that tie count equally."""
    ties = np.bincount(problem.rivals[earning], minlength=len(problem.owners))
    at_source, at_target = earning / np.maximum(ties, 1)[problem.rivals]
    return np.asarray(at_source - at_target)
