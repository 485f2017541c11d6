"""Counts for each edge label, from edges whose ends mean the same in both graphs."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set

from amtool.graphs.graph import Edge, Graph
from amtool.scoring.counts import Counts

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
    gold: Graph, system: Graph, mapping: Mapping[int, int], verbatim: bool = False
) -> tuple[Labelled, Labelled]:
    """Return the gold and the system's edges, both in terms of the system's node numbers.

    `mapping` takes gold nodes to the system's. A gold node outside it gets a negative number, so
    that its edges match nothing.
    """
    expected, found = (canonical_edges(graph, verbatim) for graph in (gold, system))
    return {(mapping.get(a, ~a), mapping.get(b, ~b), label) for a, b, label in expected}, set(found)


def canonical_edges(graph: Graph, verbatim: bool = False) -> list[Edge]:
    """List a graph's edges with one spelling for all that Smatch takes for one, and no repeats.

    `tall :domain boy` becomes `boy :mod tall`, which is by far the commoner. If `verbatim`, every
    label stays as it is.
    """
    if verbatim:
        return list(dict.fromkeys(graph.edges))
    edges = ((a, b, _canonical_label(label)) for a, b, label in graph.edges)
    turned = (Edge(b, a, "mod") if role == "domain" else Edge(a, b, role) for a, b, role in edges)
    return list(dict.fromkeys(turned))


def _canonical_label(label: str) -> str:
    """Fold case as Smatch does, but to the usual spelling: ARG1, BV, L-HNDL, polarity."""
    upper = label.upper()
    return upper if re.fullmatch(r"ARG\d*|BV|[LR]-(HNDL|INDEX)", upper) else label.lower()
