"""Which nodes of a graph are negated, by the patterns that its graphbank declares.

A pattern is an edge or a constant, as three words: source, role and target. `x` stands for the
node in question, and the other two words may hold the wildcard `*`. So `neg ARG1 x` is EDS's *not*,
and `x polarity -` AMR's.
"""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase

from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Graph

_NODE = "x"


def negated_nodes(graph: Graph, bank: Declaration) -> frozenset[int]:
    """Find the nodes that a negator applies to, directly or through one that passes it on."""
    negated = {node for node, _ in _matches(graph, bank.negators)}
    passing = list(_matches(graph, bank.pass_negation))
    while further := {node for node, other in passing if other in negated} - negated:
        negated |= further
    return frozenset(negated)


def _matches(graph: Graph, patterns: Sequence[str]) -> Iterator[tuple[int, int | None]]:
    """Yield each node that fits the `x` of a pattern, with the node at its other end, if any."""
    labels = [(node.label or "").lower() for node in graph.nodes]
    triples: list[tuple[int, str, int | None, str]] = [
        (source, role, target, labels[target]) for source, target, role in graph.edges
    ]
    for at, node in enumerate(graph.nodes):
        triples += [(at, role, None, value.lower()) for role, value in node.properties]
    for first, wanted, last in (pattern.lower().split() for pattern in patterns):
        for source, role, target, label in triples:
            if not fnmatchcase(role.lower(), wanted):
                continue
            if first == _NODE and fnmatchcase(label, last):
                yield source, target
            elif last == _NODE and target is not None and fnmatchcase(labels[source], first):
                yield target, source
