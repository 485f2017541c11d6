"""Lay a directed graph out in layers, after Sugiyama.

Nodes take the even layers, so that edges point down and are short. An edge is a chain of stops,
one in each layer that it passes, and the middle stop holds its label. A stop takes up room as a
node does, which is why no label can cover a node or another label.

There are four steps: turn round the edges that close cycles, choose layers by a linear program,
order each layer by barycentres, and place its items by isotonic regression.

The edges a→b, b→c and a→c put a, b and c in layers 0, 2 and 4. The first two have one stop each.
The third has three, and its label is in layer 1. Counting crossings is quadratic in the width of a
layer, so a large graph gets fewer attempts at an order.
"""

import random
from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from statistics import fmean
from typing import NamedTuple

import networkx as nx
import numpy as np
from scipy.optimize import isotonic_regression, linprog
from scipy.sparse import coo_array

_GAP = 10.0  # between neighbours in a layer
_ORDERING_BUDGET = 2400  # the items times the attempts at ordering them
_SWEEPS = 40


class Layout(NamedTuple):
    """Where the items of a graph lie. The items are its nodes, and after them the stops.

    Attributes:
        layers: Each item's layer, from the top.
        centres: Each item's horizontal centre.
        chains: Each edge's items from the top down, with a node at each end.
        labels: The stop that holds each edge's label.
    """

    layers: tuple[int, ...]
    centres: tuple[float, ...]
    chains: tuple[tuple[int, ...], ...]
    labels: tuple[int, ...]


@lru_cache(maxsize=1 << 10)  # supertags repeat
def lay_out(widths: tuple[float, ...], edges: tuple[tuple[int, int, float], ...]) -> Layout:
    """Assign layers and horizontal positions to the nodes and edges of a graph.

    Args:
        widths: The width of each node.
        edges: Each edge's source, its target, which must be another node, and its label's width.
    """
    downward = _acyclic(len(widths), [(source, target) for source, target, _width in edges])
    layers, sizes = [2 * rank for rank in _ranks(len(widths), downward)], list(widths)
    chains, labels = [], []
    for (upper, lower), (_, _, width) in zip(downward, edges, strict=True):
        passed = range(layers[upper] + 1, layers[lower])
        stops = range(len(layers), len(layers) + len(passed))
        chains.append((upper, *stops, lower))
        labels.append(stops[len(stops) // 4 * 2])  # in an odd layer, where there are no nodes
        layers += passed
        sizes += [width if stop == labels[-1] else 0.0 for stop in stops]
    above: list[list[int]] = [[] for _ in layers]
    below: list[list[int]] = [[] for _ in layers]
    for chain in chains:
        for upper, lower in pairwise(chain):
            above[lower].append(upper)
            below[upper].append(lower)
    rows = _ordered(layers, above, below)
    pairs = (pair for row in rows[::2] for pair in combinations(row, 2) if max(pair) < len(widths))
    if sum(1 if a > b else -1 for a, b in pairs) > 0:  # its mirror image is nearer the words' order
        rows = [row[::-1] for row in rows]
    neighbours = [up + down for up, down in zip(above, below, strict=True)]
    centres = _centres(rows, sizes, neighbours, len(widths))
    return Layout(tuple(layers), tuple(centres), tuple(chains), tuple(labels))


def _acyclic(size: int, edges: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """Turn round the edges that close a cycle."""
    graph = nx.DiGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(edges)
    finished = {node: time for time, node in enumerate(nx.dfs_postorder_nodes(graph))}
    return [(a, b) if finished[a] > finished[b] else (b, a) for a, b in edges]


def _ranks(size: int, edges: Sequence[tuple[int, int]]) -> list[int]:
    """Rank the nodes so that edges point down and are as short as can be.

    This linear program always has a whole-numbered optimum.
    """
    if not edges:
        return [0] * size
    rows = np.repeat(np.arange(len(edges)), 2)
    rises = coo_array((np.tile([1, -1], len(edges)), (rows, np.ravel(edges))), (len(edges), size))
    costs = 0.1 / size - rises.sum(axis=0)  # of equally good layouts, the one that is highest up
    best = linprog(costs, rises, [-1] * len(edges), method="highs-ds")
    return [round(rank) for rank in best.x]


def _ordered(
    layers: Sequence[int], above: Sequence[Sequence[int]], below: Sequence[Sequence[int]]
) -> list[list[int]]:
    """Order each layer from left to right, keeping the attempt with the fewest crossings.

    `above` and `below` have each item's neighbours in the next layer up and down.
    """
    rows: list[list[int]] = [[] for _ in range(max(layers, default=-1) + 1)]
    for item, layer in enumerate(layers):
        rows[layer].append(item)
    neighbours = [[*up, *down] for up, down in zip(above, below, strict=True)]
    best, fewest, shuffler = rows, float("inf"), random.Random(0)
    starts, place = list(range(len(layers))), [0.0] * len(layers)
    for _ in range(max(1, min(30, _ORDERING_BUDGET // (len(layers) or 1)))):
        walk = _depth_first(starts, neighbours)
        for row in rows:
            _sort(row, place, {item: walk[item] for item in row})
        for sweep in range(6):
            fixed, order = (above, rows) if sweep % 2 else (below, rows[::-1])
            for row in order:
                keys = {i: fmean([place[j] for j in fixed[i]]) for i in row if fixed[i]}
                _sort(row, place, keys)
            _swap_neighbours(rows, above, below, place)
            count = _crossings(rows, below, place)
            if count < fewest:
                best, fewest = [list(row) for row in rows], count
            if not fewest:
                return best
        for items in (starts, *neighbours):
            shuffler.shuffle(items)
    return best


def _depth_first(starts: Sequence[int], neighbours: Sequence[Sequence[int]]) -> dict[int, int]:
    """Number the items by a walk, which keeps each branch of the graph together."""
    numbers: dict[int, int] = {}
    stack = list(reversed(starts))
    while stack:
        item = stack.pop()
        if item not in numbers:
            numbers[item] = len(numbers)
            stack += reversed(neighbours[item])
    return numbers


def _sort(row: list[int], place: list[float], keys: dict[int, float]) -> None:
    """Sort a row in place by `keys`, and update `place`. An item with no key stays where it is."""
    moved = iter(sorted(keys, key=keys.__getitem__))
    row[:] = [next(moved) if item in keys else item for item in row]
    for at, item in enumerate(row):
        place[item] = at


def _swap_neighbours(
    rows: Sequence[list[int]],
    above: Sequence[Sequence[int]],
    below: Sequence[Sequence[int]],
    place: list[float],
) -> None:
    """Swap adjacent items whose edges cross, wherever that adds no crossings."""
    for row in (*rows, *rows[::-1]):
        for at in range(len(row) - 1):
            left, right = row[at : at + 2]
            gains = [
                (place[a] > place[b]) - (place[a] < place[b])
                for side in (above, below)
                for a in side[left]
                for b in side[right]
            ]
            if sum(gains) >= 0 and any(gains):  # a tie moves a crossing to where it may be undone
                row[at], row[at + 1] = right, left
                place[left], place[right] = at + 1, at


def _crossings(
    rows: Sequence[Sequence[int]], below: Sequence[Sequence[int]], place: Sequence[float]
) -> int:
    """Count the crossings: pairs of edges whose lower ends are in the opposite order."""
    count = 0
    for row in rows:
        lower_ends: list[float] = []
        for item in row:
            lower_ends += sorted(place[other] for other in below[item])
        count += sum(a > b for a, b in combinations(lower_ends, 2))
    return count


def _centres(
    rows: Sequence[Sequence[int]],
    sizes: Sequence[float],
    neighbours: Sequence[Sequence[int]],
    nodes: int,
) -> list[float]:
    """Pull each item towards those that it is joined to, as far as its neighbours leave room.

    That is isotonic regression. Later sweeps favour the short pulls, which straightens edges.
    """
    centres, offsets = [0.0] * len(sizes), []
    for row in rows:
        steps = [(sizes[a] + sizes[b]) / 2 + _GAP for a, b in pairwise(row)]
        offsets.append(np.cumsum([0.0, *steps]))
        for item, offset in zip(row, offsets[-1], strict=True):
            centres[item] = offset - offsets[-1][-1] / 2
    for sweep in range(_SWEEPS):
        top_down = list(zip(rows, offsets, strict=True))
        for row, offset in top_down if sweep % 2 else reversed(top_down):
            targets, weights = [], []
            for item in row:
                total, pulled = 1e-6, 1e-6 * centres[item]
                for other in neighbours[item]:
                    weight = 4.0 if min(item, other) >= nodes else 1.0
                    if sweep >= _SWEEPS // 2:
                        weight /= max(_SWEEPS + 5 - sweep, abs(centres[other] - centres[item]))
                    total, pulled = total + weight, pulled + weight * centres[other]
                targets.append(pulled / total)
                weights.append(total)
            placed = isotonic_regression(targets - offset, weights=weights).x + offset
            for item, centre in zip(row, placed.tolist(), strict=True):
                centres[item] = centre
    left = min((centre - size / 2 for centre, size in zip(centres, sizes, strict=True)), default=0)
    return [centre - left for centre in centres]
