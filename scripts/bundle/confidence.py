"""How well a confidence tells right from wrong, and how near it is to the true share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.stats import rankdata

from amtool.graphs.graph import Sentence
from amtool.scoring.verdicts import verdicts

BINS = 10


class Quality(NamedTuple):
    """`auroc` is the chance that a right part is rated above a wrong one.

    `error` is the mean gap between confidence and accuracy, in bins of equal size.

    >>> print(Quality.of([(0.9, True)] * 9 + [(0.1, False)]))
    1.00 / 0.100
    """

    auroc: float
    error: float

    @staticmethod
    def of(rated: Sequence[tuple[float, bool]]) -> "Quality":
        chances, right = (np.array(column) for column in zip(*rated, strict=True))
        good, bad = right.sum(), (~right).sum()
        auroc = (rankdata(chances)[right].sum() - good * (good + 1) / 2) / (good * bad)
        bins = np.array_split(np.argsort(chances, kind="stable"), BINS)
        return Quality(auroc, sum(abs(chances[b].mean() - right[b].mean()) for b in bins) / BINS)

    def __str__(self) -> str:
        return f"{self.auroc:.2f} / {self.error:.3f}"


def quality(gold: Sequence[Sentence], parsed: Sequence[Sentence]) -> list[Quality]:
    """Judge the confidence of the parses' edges, of their nodes and of the whole graphs."""
    edges: list[tuple[float, bool]] = []
    nodes: list[tuple[float, bool]] = []
    graphs: list[tuple[float, bool]] = []
    for expected, found in zip(gold, parsed, strict=True):
        assert found.graph and found.graph.confidence
        chances, right = found.graph.confidence, verdicts(expected, found)
        edges += zip(chances.edges, right.edges, strict=True)
        nodes += zip(chances.nodes, right.nodes, strict=True)
        graphs.append((chances.graph, right.graph))
    return list(map(Quality.of, (edges, nodes, graphs)))
