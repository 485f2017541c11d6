"""The best mapping as an integer program, for the pairs that the relaxation leaves open.

There is a 0/1 variable for each cell and a fractional one for each link. Each row and each column
of cells sums to at most 1, and the links of each group to at most the cell that they end in. That
last is far tighter than holding each link below its ends one by one, so the solver seldom has
to branch. The worst case is exponential; the budget counts search nodes, not seconds, so that a
score is the same on every machine.
"""

import numpy as np
import scipy  # Its submodules are slow to import, and load on first use.

from amtool.scoring.smatch.problem import Bounds, Indices, Problem
from amtool.scoring.smatch.relaxation import SLACK


def solve(problem: Problem, known: Bounds, search_nodes: int) -> Bounds:
    """Narrow the `known` bounds by branch and bound, visiting at most `search_nodes` nodes."""
    cells = np.union1d(np.flatnonzero(problem.facts), problem.ends)
    result = scipy.optimize.milp(
        -np.concatenate([problem.facts.ravel()[cells], np.ones(problem.links)]),
        integrality=np.arange(len(cells) + problem.links) < len(cells),
        bounds=scipy.optimize.Bounds(0, 1),
        constraints=_constraints(problem, cells),
        options={"node_limit": search_nodes, "mip_rel_gap": 0},
    )
    if result.x is None:
        return known
    chosen = np.zeros(problem.facts.size, dtype=bool)
    chosen[cells] = result.x[: len(cells)] > 0.5
    upper = min(known.upper, SLACK - result.mip_dual_bound)
    best = max(known.best, chosen, key=problem.matched)
    return Bounds(problem.matched(best), int(upper), best)


def _constraints(problem: Problem, cells: Indices) -> "scipy.optimize.LinearConstraint":
    """Build one constraint for each row, column and group, over the `cells` and then the links."""
    height, width = problem.facts.shape
    rows_and_columns = np.stack([cells // width, height + cells % width])
    group_cells = np.searchsorted(cells, problem.group_cells)
    matrix = scipy.sparse.block_array(
        [
            [_membership(rows_and_columns, height + width), None],
            [
                -_membership(group_cells[None], len(cells)).T,
                _membership(problem.groups, len(group_cells)),
            ],
        ]
    )
    return scipy.optimize.LinearConstraint(matrix, ub=np.arange(matrix.shape[0]) < height + width)


def _membership(groups: Indices, count: int) -> "scipy.sparse.coo_array":
    """Build a (count, members) matrix with a 1 in row r of column i if `groups[:, i]` holds r."""
    members = np.indices(groups.shape)[1]
    entries = np.ones(groups.size), (groups.ravel(), members.ravel())
    return scipy.sparse.coo_array(entries, shape=(count, groups.shape[1]))
