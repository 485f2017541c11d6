"""The search for the best node mapping, laid out in arrays.

A *cell* is a gold node with a system node, numbered row by row, and a mapping is a choice of
cells with at most one in each row and column. A cell matches the facts that its two nodes share.
A *link* is a gold edge with a system edge of the same label. It has two *ends*, the cell of the
sources and the cell of the targets, and matches one triple when both are chosen.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amtool.scoring.triples import Triples

Indices = NDArray[np.intp]
Floats = NDArray[np.float64]
# A mapping: for each cell, whether it is chosen.
Mask = NDArray[np.bool_]


class Bounds(NamedTuple):
    """Bounds on the optimum. The mapping `best` matches `lower` triples, and none beats `upper`."""

    lower: int
    upper: int
    best: Mask


@dataclass(frozen=True, slots=True)
class Problem:
    """The cells and links of one pair of graphs.

    Attributes:
        facts: (gold nodes, system nodes). The number of facts that each cell matches.
        ends: (2, links). Each link's source cell and target cell.
        groups: (2, links). The group of each end. The ends of a group lie in one cell and need
            the same edge, so a mapping matches at most one of their links.
        group_cells: (groups,). The cell of each group.
    """

    facts: Floats
    ends: Indices
    groups: Indices
    group_cells: Indices

    @property
    def links(self) -> int:
        return int(self.ends.shape[1])

    def matched(self, chosen: Mask) -> int:
        """Count the triples that a mapping matches."""
        links = np.count_nonzero(chosen[self.ends[0]] & chosen[self.ends[1]])
        return int(self.facts.ravel()[chosen].sum() + links)


def build_problem(gold: Triples, system: Triples) -> Problem:
    """Lay out the cells, links and groups of two graphs, in time and memory O(triples²)."""
    facts = np.zeros((gold.nodes, system.nodes))
    ours, theirs = equal_pairs([f for _, f in gold.facts], [f for _, f in system.facts])
    rows = _indices(node for node, _ in gold.facts)[ours]
    columns = _indices(node for node, _ in system.facts)[theirs]
    np.add.at(facts, (rows, columns), 1)

    ours, theirs = equal_pairs([e.label for e in gold.edges], [e.label for e in system.edges])
    rows, gold_degrees = (array[:, ours] for array in _endpoints(gold))
    columns, system_degrees = (array[:, theirs] for array in _endpoints(system))
    ends = rows * system.nodes + columns
    # Two ARG1 edges into one node and one into the other match only once: the edges on the
    # side that has fewer are what the ends compete for.
    scarce = np.where(gold_degrees <= system_degrees, ours, len(gold.edges) + theirs)
    edges = len(gold.edges) + len(system.edges)
    keys, groups = np.unique(ends * edges + scarce, return_inverse=True)
    return Problem(facts, ends, groups.reshape(ends.shape), keys // edges)


def equal_pairs(first: Sequence[Hashable], second: Sequence[Hashable]) -> tuple[Indices, ...]:
    """Find all i and j with `first[i] == second[j]`, and return them as two arrays."""
    codes = {item: code for code, item in enumerate(first)}
    ours = _indices(codes[item] for item in first)
    theirs = _indices(codes.get(item, -1) for item in second)
    return np.nonzero(ours[:, None] == theirs)


def _endpoints(graph: Triples) -> tuple[Indices, Indices]:
    """Return each edge's source and target, and their degrees, as two arrays (2, edges).

    The degrees count the edges with its label that leave the source, and that enter the target.
    """
    leaving = Counter((edge.source, edge.label) for edge in graph.edges)
    entering = Counter((edge.target, edge.label) for edge in graph.edges)
    rows = [(s, t, leaving[s, label], entering[t, label]) for s, t, label in graph.edges]
    table = np.array(rows, dtype=np.intp).reshape(-1, 4).T
    return table[:2], table[2:]


def _indices(values: Iterable[int]) -> Indices:
    return np.fromiter(values, dtype=np.intp)
