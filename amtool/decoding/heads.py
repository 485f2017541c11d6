"""The best unlabelled tree, by the algorithm of Chu, Liu and Edmonds.

Every token takes its best head. Where that makes a cycle, the cycle becomes one node, which
takes the head from outside that costs it least. Here tokens 0 and 1 are each other's best head.
The cycle is broken at token 1, which loses 1 by going headless where token 0 would lose 8:

>>> arcs = np.array([[-9.0, -np.inf, -1.0], [-2.0, -1.0, -np.inf]])
>>> best_heads(arcs, np.array([False, False])).tolist()
[1, -1]

Contracting a cycle merges its rows and leaves the columns alone, so a search costs O(n²).
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from amtool.algebra import NO_HEAD

Scores = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]


def best_trees(
    arcs: Scores,
    lengths: Indices,
    roots: Indices | None = None,
    empty: Flags | None = None,
) -> Indices:
    """Find the heads of a batch, as `best_heads` would for each sentence.

    Where the argmax heads already make a tree, that is the best. Only the others are searched.

    Args:
        arcs: Scores (N, 1 + T), padded with -inf.
        lengths: The number of rows of each sentence (B,).
        roots: The position of each sentence's root (B,), or None to let the scores decide.
        empty: Whether each row has ⊥ as its best supertag (N,). By default all do.

    Returns:
        Each row's head (N,), as a position in its sentence, or NO_HEAD.
    """
    rows, starts = np.arange(len(arcs)), lengths.cumsum() - lengths
    sentence = np.repeat(np.arange(len(lengths)), lengths)
    empty = np.ones(len(arcs), dtype=bool) if empty is None else empty
    allowed = arcs.copy()
    allowed[~empty, 0] = -np.inf
    heads: Indices = allowed.argmax(axis=1) - 1
    needs_search = ~np.isfinite(allowed[rows, heads + 1])
    if roots is not None:
        heads[starts + roots], needs_search[starts + roots] = NO_HEAD, False
    headless = heads == NO_HEAD
    top = np.where(headless, rows, starts[sentence] + heads)
    for _ in range(arcs.shape[1].bit_length()):  # each step goes twice as far up
        top = top[top]
    if roots is None:
        needs_search |= ~headless[top] | (top != top[starts][sentence])
    else:
        needs_search |= ~headless & (top != (starts + roots)[sentence])
    for at in set(sentence[needs_search].tolist()):
        own = slice(starts[at], starts[at] + lengths[at])
        root = None if roots is None else roots[at]
        heads[own] = best_heads(arcs[own, : lengths[at] + 1], empty[own], root=root)
    return heads


def best_heads(arcs: Scores, empty: Flags, *, root: int | None = None) -> Indices:
    """Find the best unlabelled tree of one sentence.

    Args:
        arcs: Scores (n, n + 1), with a row for each dependent, column 0 for no head and column h +
            1 for head h. An arc of -inf is used only where no tree can do without it.
        empty: Whether each token has ⊥ as its best supertag (n,). Only read if there is a `root`.
        root: A token that must be headless. Any `empty` leaf may then be headless too. One that
            would have children is denied column 0, and the search is repeated. With no `root`,
            exactly one token is headless.

    Returns:
        Each token's head (n,), or NO_HEAD.
    """
    if not len(arcs):
        return np.empty(0, dtype=np.intp)
    scores = _finite(arcs)
    heads = _plain_tree(scores) if root is None else _rooted_tree(scores, empty, root)
    return np.array(heads, dtype=np.intp)


def best_forest(arcs: Scores) -> Indices:
    """Find the best heads (n,) for `arcs` (n, n + 1), if any number of tokens may be headless."""
    return np.array(_arborescence(_finite(arcs)), dtype=np.intp)


def _finite(arcs: Scores) -> Scores:
    """A copy in which a forbidden arc costs more than all the others could make up for."""
    scores = arcs.astype(np.float64)
    allowed = np.isfinite(scores)
    largest = np.abs(scores[allowed]).max(initial=1.0)
    scores[~allowed] = -2 * len(scores) * largest
    np.fill_diagonal(scores[:, 1:], -np.inf)
    return scores


def _plain_tree(scores: Scores) -> list[int]:
    heads = _arborescence(scores)
    return heads if heads.count(NO_HEAD) == 1 else _arborescence(scores, one_top=True)


def _rooted_tree(scores: Scores, empty: Flags, root: int) -> list[int]:
    scores[~empty, 0] = scores[root] = -np.inf
    scores[root, 0] = 0.0
    while True:
        heads = _arborescence(scores)
        detached = [head for head in set(heads) - {NO_HEAD, root} if heads[head] == NO_HEAD]
        if not detached:
            return heads
        scores[detached, 0] = -np.inf


def _arborescence(scores: Scores, *, one_top: bool = False) -> list[int]:
    """Follow the best heads from each token, and contract each cycle as it closes.

    With `one_top`, column 0 is held back until a single node is left to take it.
    """
    size, first = len(scores), int(one_top)
    # Nodes are the tokens and then the cycles. A head is always a token.
    heads: list[int] = (scores[:, first:].argmax(axis=1) + (first - 1)).tolist()
    rows = list(scores)
    members = [[token] for token in range(size)]
    outermost = [*range(size), NO_HEAD]
    entry_nodes: list[Indices] = []  # for each cycle and outside head, where the cycle is broken

    def contract(cycle: list[int]) -> int:
        gains = np.array([rows[node] - rows[node][heads[node] + 1] for node in cycle])
        inside = [token for node in cycle for token in members[node]]
        row = gains.max(axis=0)
        row[1:][inside] = -np.inf
        for token in inside:
            outermost[token] = len(heads)
        heads.append(int(row[first:].argmax()) + first - 1 if len(inside) < size else NO_HEAD)
        rows.append(row)
        members.append(inside)
        entry_nodes.append(np.array(cycle)[gains.argmax(axis=0)])
        return len(heads) - 1

    settled = {NO_HEAD}
    for token in range(size):
        path: list[int] = []
        node = outermost[token]
        while node not in settled:
            if node in path:
                start = path.index(node)
                node = contract(path[start:])
                del path[start:]
            path.append(node)
            node = outermost[heads[node]]
        settled.update(path)

    # Expand the cycles, the outermost first: the entry node takes over its cycle's head.
    for entry_node in reversed(entry_nodes):
        head = heads.pop()
        heads[entry_node[head + 1]] = head
    return heads
