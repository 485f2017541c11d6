"""Counts for each edge label, from edges whose ends mean the same in both graphs."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import replace

from amtool.graphs.graph import Edge, Graph
from amtool.scoring.counts import Counts
from amtool.scoring.triples import normalised_edge

Labelled = Set[tuple[Hashable, Hashable, str]]  # edges: their two ends, and their label


def count_labels(pairs: Iterable[tuple[Labelled, Labelled]]) -> dict[str, Counts]:
    """Add up the counts of each label over pairs of gold and system edge sets.

    The labels are ordered by their frequency in the gold corpus, the commonest first.
    """
    gold, system, correct = Counter[str](), Counter[str](), Counter[str]()
    for expected, found in pairs:
        for counter, edges in ((gold, expected), (system, found), (correct, expected & found)):
            counter.update(label for _, _, label in edges)
    labels = sorted(gold | system, key=lambda label: (-gold[label], -system[label], label))
    return {label: Counts(gold[label], system[label], correct[label]) for label in labels}


def mapped_edges(
    gold: Graph, system: Graph, mapping: Mapping[int, int]
) -> tuple[Labelled, Labelled]:
    """Return the gold and the system's edges, both in terms of the system's node numbers.

    `mapping` takes gold nodes to the system's. A gold node outside it gets a negative number, so
    that its edges match nothing.
    """
    return (
        {
            (mapping.get(a, ~a), mapping.get(b, ~b), canonical_label(label))
            for a, b, label in gold.edges
        },
        {(a, b, canonical_label(label)) for a, b, label in as_in_gold(gold, system, mapping).edges},
    )


def as_in_gold(gold: Graph, system: Graph, mapping: Mapping[int, int]) -> Graph:
    """Return the system's graph, with each edge that Smatch matches spelled as gold spells it.

    So `tall :domain boy` is no mistake where gold has `boy :mod tall`.
    """
    mapped = (Edge(mapping.get(a, ~a), mapping.get(b, ~b), label) for a, b, label in gold.edges)
    spelling = {normalised_edge(edge): edge for edge in mapped}
    edges = (spelling.get(normalised_edge(edge), edge) for edge in system.edges)
    return replace(system, edges=tuple(edges))


def canonical_label(label: str) -> str:
    """Fold case as Smatch does, but to the usual spelling: ARG1, BV, L-HNDL, polarity."""
    upper = label.upper()
    return upper if re.fullmatch(r"ARG\d*|BV|[LR]-(HNDL|INDEX)", upper) else label.lower()
