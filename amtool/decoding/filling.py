"""Which children fill which sources of one head.

Each child has options, of which it takes one: to fill some source, or none. A source is filled at
most once. Here 0b01 is the cheapest for both children, and the second loses less without it:

>>> options = [[(0, 0b01, "a"), (7, 0b10, "b")], [(0, 0b01, "c"), (1, 0b10, "d"), (5, 0, "e")]]
>>> scan(options)[0b11], assign(options, 0b11, 0, 0.0)
((1.0, ('a', 'd')), (3, (1.0, ('a', 'd'))))

For c children and m sources, `scan` finds the best filling of every set of sources in
O(c·m·2^m), and `assign` the best that meets one goal in O((c + m)³).
"""

from collections.abc import Iterable, Iterator, Sequence
from math import inf, prod
from typing import TypeVar

import numpy as np

from amtool.decoding.type_table import Goal, TypeTable

# A goal with more sources than this has too many sets of them to scan.
WIDE = 7
# Unless the children's options have no more combinations than this.
FEW = 128

T = TypeVar("T")
Option = tuple[float, int, T]  # a cost, a source's bit or 0, and a value to return if chosen
Filling = tuple[float, tuple[T, ...]]  # the total cost, and the value of each child's option


def fillings(
    options: Sequence[Sequence[Option[T]]],
    table: TypeTable,
    lexical: int,
    goal: Goal,
    open_penalty: float,
) -> Iterable[tuple[int, Filling[T]]]:
    """Find ways to attach a head's children, among them the best that meets the goal.

    A wide goal is solved by `assign`, which cannot make one source wait for another. So each subset
    of the requested sources, of which even wide types have few, is tried separately.

    Args:
        options: For each child, the ways in which it can attach.
        lexical: The head's lexical type.
        open_penalty: What the caller will add for each source that stays open.

    Returns:
        Pairs of the filled sources and their filling. Some may miss the goal, or not be an apply
        set, so the caller must check them.
    """
    if len(options) <= 1 or goal.allowed.bit_count() <= WIDE or prod(map(len, options)) <= FEW:
        return scan(options).items()
    requested, found = table.requested(lexical), []
    for chosen in _subsets(goal.allowed & ~goal.required & requested, at_most=len(options)):
        required = goal.required | chosen
        required |= table.requesters(lexical, required)
        found.append(assign(options, required, goal.allowed & ~requested & ~required, open_penalty))
    return filter(None, found)


def scan(options: Sequence[Sequence[Option[T]]]) -> dict[int, Filling[T]]:
    """Map each set of sources that the children can fill to its cheapest filling.

    This is one pass over the children, with the set of filled sources as the only state.
    """
    best: dict[int, Filling[T]] = {0: (0.0, ())}
    for of_child in options:
        before, best = best, {}
        for filled, (cost, taken) in before.items():
            for extra, bit, option in of_child:
                after, total = filled | bit, cost + extra
                if not filled & bit and (after not in best or total < best[after][0]):
                    best[after] = total, (*taken, option)
    return best


def assign(
    options: Sequence[Sequence[Option[T]]], required: int, optional: int, open_penalty: float
) -> tuple[int, Filling[T]] | None:
    """Fill all `required` sources, and `optional` ones where it pays, by linear assignment.

    The penalty for an optional source left open guides the choice, but is not in its cost.

    Returns:
        The filled sources and their filling, or None if there is none.
    """
    # SciPy is slow to import, and most sentences never come here.
    from scipy.optimize import linear_sum_assignment

    columns = {bit: column for column, bit in enumerate(_bits(required | optional))}
    children, sources = len(options), len(columns)
    # Each child has a column for filling nothing. Spare rows take the columns that no child does.
    costs = np.full((children + sources, sources + children), inf)
    cells: dict[tuple[int, int], Option[T]] = {}
    for row, of_child in enumerate(options):
        for option in of_child:
            cost, bit, _ = option
            if bit in columns or not bit:
                cell = row, columns.get(bit, sources + row)
                cells[cell], costs[cell] = option, cost
    costs[children:, sources:] = 0.0
    costs[children:, [columns[bit] for bit in _bits(optional)]] = open_penalty
    try:
        chosen = zip(*linear_sum_assignment(costs), strict=True)
    except ValueError:  # a required source or a child is left over
        return None
    extras, bits, taken = zip(*(cells[cell] for cell in chosen if cell in cells), strict=True)
    return sum(bits), (sum(extras, 0.0), taken)


def _subsets(mask: int, *, at_most: int) -> list[int]:
    found = [0]
    for bit in _bits(mask):
        found += [subset | bit for subset in found if subset.bit_count() < at_most]
    return found


def _bits(mask: int) -> Iterator[int]:
    return (1 << place for place in range(mask.bit_length()) if mask >> place & 1)
