"""How large a graph may be, and how long the search for its tree may go on.

A trial divides a graph and looks for its shape, which takes time with the square of its size. So a
large graph gets fewer trials, and keeps fewer of its re-entrancies rather than hold up its corpus.
Work is counted and never timed, so a tree is the same on every machine.
"""

from amtool.errors import AlgebraError
from amtool.util.limits import MAX_TOKENS

MAX_NODES, MAX_EDGES = 1_000, 3_000
# A search's trials, times the square of the edges. No graph of the EDS or AMR corpora reaches it.
MAX_WORK = 2_000_000


def check_size(nodes: int, edges: int, tokens: int) -> None:
    """Raise an AlgebraError if a graph or its sentence is too large to decompose."""
    sizes = (nodes, MAX_NODES, "nodes"), (edges, MAX_EDGES, "edges"), (tokens, MAX_TOKENS, "tokens")
    for size, limit, what in sizes:
        if size > limit:
            raise AlgebraError(f"it has {size:,} {what}, and the limit for a tree is {limit:,}")


def trials(edges: int) -> int:
    """Return how many trials a search may spend on a graph with this many edges: at least one."""
    return max(MAX_WORK // max(edges, 1) ** 2, 1)
