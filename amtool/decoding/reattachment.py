"""Other heads for a tree whose types clash.

The heads are chosen before the types, so a close call between two heads can leave a verb without
its object, and cost a whole subtree. Where the typing had to give up some score, a move that gives
up less of the arcs' score may do better. Here token 0 is at odds with its head, and loses only 1 by
moving from token 1 to token 2:

>>> arcs = np.array([[-9, -np.inf, -1, -2], [-9, -9, -np.inf, 0], [0, -9, -9, -np.inf]])
>>> list(moves(arcs, np.array([1, 2, -1]), np.array([True, False, False]), slack=5, root=2))
[(0, 2)]
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from amtool.algebra import NO_HEAD
from amtool.decoding.heads import Scores


def moves(
    arcs: Scores, heads: NDArray[np.intp], troubled: NDArray[np.bool_], *, slack: float, root: int
) -> Iterator[tuple[int, int]]:
    """Each (token, new head) that costs less than `slack` and keeps a tree, the cheapest first.

    A move takes a `troubled` token away, or a child away from one, or gives one a child.
    """
    tokens, attached = np.arange(len(heads)), heads != NO_HEAD
    losses = arcs[tokens, heads + 1, None] - arcs[:, 1:]
    relevant = (troubled | (troubled[heads] & attached))[:, None] | troubled
    possible = relevant & (losses < slack) & (attached | (tokens == root))
    possible[tokens[attached], heads[attached]] = possible[root] = False
    pairs = np.argwhere(possible)
    for token, head in pairs[losses[possible].argsort(kind="stable")].tolist():
        above = head
        while above not in (token, NO_HEAD):
            above = heads[above]
        if above == NO_HEAD:
            yield token, head
