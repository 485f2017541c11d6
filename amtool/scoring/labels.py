"""Counts for each edge label, from edges whose ends mean the same in both graphs."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set

from amtool.graphs.graph import Graph
from amtool.scoring.counts import Counts

Labelled = Set[tuple[Hashable, Hashable, str]]  # edges: their two ends, and their label


def count_labels(pairs: Iterable[tuple[Labelled, Labelled]]) -> dict[str, Counts]:
    """The counts over all pairs of gold and system edges. Common gold labels come first."""
    gold, system, correct = Counter[str](), Counter[str](), Counter[str]()
    for expected, found in pairs:
        for counter, edges in ((gold, expected), (system, found), (correct, expected & found)):
            counter.update(label for _, _, label in edges)
    labels = sorted(gold | system, key=lambda label: (-gold[label], -system[label], label))
    return {label: Counts(gold[label], system[label], correct[label]) for label in labels}


def mapped_edges(
    gold: Graph, system: Graph, mapping: Mapping[int, int]
) -> tuple[Labelled, Labelled]:
    """The edges of both graphs, where a gold node stands for its partner in `mapping`."""
    return (
        {(mapping.get(a, ~a), mapping.get(b, ~b), spelled(label)) for a, b, label in gold.edges},
        {(a, b, spelled(label)) for a, b, label in system.edges},
    )


def spelled(label: str) -> str:
    """Fold case as Smatch does, but to the usual spelling: ARG1, BV, L-HNDL, polarity."""
    upper = label.upper()
    return upper if re.fullmatch(r"ARG\d*|BV|[LR]-(HNDL|INDEX)", upper) else label.lower()
