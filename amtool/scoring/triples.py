"""A graph as the set of triples that Smatch counts.

`(p / page :mod 4)` has three: its label, its constant and the mark of its top.
"""

from collections.abc import Container
from dataclasses import dataclass

from amtool.graphs.graph import Edge, Graph
from amtool.graphs.reserved import CARG

# The kind of a fact, its role and its value, such as ("property", "carg", "Ada").
Fact = tuple[str, str, str]
# The one property that is part of an EDS graph's meaning, as opposed to TENSE or NUM.
ONLY_CARG = frozenset({CARG})


@dataclass(frozen=True, slots=True)
class Triples:
    """The triples of a graph. Its length is their number.

    Neither `facts` nor `edges` has repeats, and both are sorted, so that a search never depends on
    hash order.

    Attributes:
        nodes: The number of nodes.
        facts: The triples about one node, each with that node: labels, properties, tops and loops.
        edges: The triples that join two different nodes.
    """

    nodes: int
    facts: tuple[tuple[int, Fact], ...]
    edges: tuple[Edge, ...]

    def __len__(self) -> int:
        return len(self.facts) + len(self.edges)


def triples(graph: Graph, properties: Container[str] | None) -> Triples:
    """List the triples of `graph`, with the `properties` named in lower case, or all if None."""
    facts = {(top, ("top", "", "")) for top in graph.tops}
    for index, node in enumerate(graph.nodes):
        if node.label is not None:
            facts.add((index, ("label", "", node.label)))
        for role, value in node.properties:
            if properties is None or role.lower() in properties:
                facts.add((index, ("property", role.lower(), value)))
    facts.update((e.source, ("loop", e.label, "")) for e in graph.edges if e.source == e.target)
    edges = {edge for edge in graph.edges if edge.source != edge.target}
    return Triples(len(graph.nodes), tuple(sorted(facts)), tuple(sorted(edges)))


def normalised(plain: Triples, verbatim: bool = False) -> Triples:
    """Fold case and, unless `verbatim`, write `mod` between nodes as the inverse of `domain`."""
    facts = {
        (node, (kind, role.lower(), value.lower())) for node, (kind, role, value) in plain.facts
    }
    edges = {normalised_edge(edge, verbatim) for edge in plain.edges}
    return Triples(plain.nodes, tuple(sorted(facts)), tuple(sorted(edges)))


def normalised_edge(edge: Edge, verbatim: bool = False) -> Edge:
    """Spell an edge as Smatch compares it: see `normalised`."""
    source, target, label = edge.source, edge.target, edge.label.lower()
    if label == "mod" and not verbatim:
        return Edge(target, source, "domain")
    return Edge(source, target, label)
