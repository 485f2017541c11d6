"""Which children fill which sources of one head.

Each child makes offers: what it would cost to fill a source, over and above what the child
costs as a modifier or ignored. A filling takes at most one offer per child and per source.
Both children here would rather fill source 0b01, and the second can better afford not to:

>>> s, o = Slot(0b01, label=0, request=0), Slot(0b10, label=1, request=0)
>>> offers = [[Offer(-9, 0, s), Offer(-2, 0, o)], [Offer(-8, 1, s), Offer(-7, 1, o)]]
>>> scan(offers)[0b11][0], assign(offers, 0b11, 0, 0.0)[0]
(-16.0, -16.0)

For c children and m sources, `scan` finds the best filling of every set of sources in
O(c·m·2^m), and `assign` the best that meets one goal in O((c + m)·m²).
"""

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from amtool.decoding.table import Slot


class Offer(NamedTuple):
    cost: float
    child: int
    slot: Slot


Filling = tuple[float, tuple[Offer, ...]]


def scan(offers: Sequence[Sequence[Offer]]) -> dict[int, Filling]:
    """Pass over the children once, with the set of filled sources as the only state."""
    best: dict[int, Filling] = {0: (0.0, ())}
    for of_child in offers:
        for filled, (cost, taken) in list(best.items()):
            for offer in of_child:
                after, total = filled | offer.slot.bit, cost + offer.cost
                if after != filled and (after not in best or total < best[after][0]):
                    best[after] = total, (*taken, offer)
    return best


def assign(
    offers: Sequence[Sequence[Offer]], required: int, optional: int, open_penalty: float
) -> Filling | None:
    """Fill all the `required` sources, and those of the `optional` ones where it pays.

    The penalty for an optional source left open guides the choice, but is not in its cost.
    """
    # SciPy is slow to import, and most sentences never come here.
    from scipy.optimize import linear_sum_assignment

    if required.bit_count() > len(offers):
        return None
    rows = {bit: row for row, bit in enumerate(_bits(required | optional))}
    cells = {
        (rows[offer.slot.bit], column): offer
        for column, of_child in enumerate(offers)
        for offer in of_child
        if offer.slot.bit in rows
    }
    costs = np.full((len(rows), len(offers) + len(rows)), inf)
    for cell, offer in cells.items():
        costs[cell] = offer.cost
    for bit in _bits(optional):
        costs[rows[bit], len(offers) :] = open_penalty
    try:
        chosen = zip(*linear_sum_assignment(costs), strict=True)
    except ValueError:  # the required sources cannot all be filled
        return None
    taken = tuple(cells[cell] for cell in chosen if cell in cells)
    return sum((offer.cost for offer in taken), 0.0), taken


def subsets(mask: int, *, at_most: int) -> list[int]:
    found = [0]
    for bit in _bits(mask):
        found += [subset | bit for subset in found if subset.bit_count() < at_most]
    return found


def _bits(mask: int) -> Iterator[int]:
    return (1 << place for place in range(mask.bit_length()) if mask >> place & 1)
