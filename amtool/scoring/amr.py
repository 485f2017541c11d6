"""AMR's fine-grained scores, after Damonte, Cohen and Satta (2017).

Each is a view of a graph: either another graph, for Smatch to compare, or a multiset of labels.
"""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from typing import TypeVar

from amtool.graphs.graph import Edge, Graph, Node
from amtool.scoring.counts import overlap
from amtool.scoring.labels import canonical_edges
from amtool.scoring.metric import Count, Metric, scored_graphs
from amtool.scoring.smatch import smatch
from amtool.scoring.triples import normalised_edge

Item = TypeVar("Item", bound=Hashable)
_ANY_ROLE = "label"
_SENSE = re.compile(r"-\d\d+$")
_CORE_ROLE = re.compile(r"arg\d+", re.IGNORECASE)


def unlabeled(graph: Graph) -> Graph:
    """Give all edges and constants the same role, after turning `mod` edges into `domain` ones.

    Those that only their roles told apart, as in *she washed herself*, are numbered to stay apart.
    """

    def relabelled(node: Node) -> Node:
        pairs = {(role.lower(), value.lower()) for role, value in node.properties}
        values = _numbered(value for _, value in pairs)
        return node._replace(properties=tuple((role, value) for value, role in values))

    ends = _numbered((edge.source, edge.target) for edge in set(map(normalised_edge, graph.edges)))
    edges = tuple(Edge(source, target, role) for (source, target), role in ends)
    return replace(_with_nodes(graph, relabelled), edges=edges)


def _numbered(items: Iterable[Item]) -> list[tuple[Item, str]]:
    """Give each item the role `label0`, its first repeat `label1`, and so on."""
    counts = Counter(items).items()
    return [(item, f"{_ANY_ROLE}{repeat}") for item, count in counts for repeat in range(count)]


def without_senses(graph: Graph) -> Graph:
    """Give every concept that has a sense the sense 01, so that `sing-02` matches `sing-01`."""
    return _with_nodes(graph, lambda node: node._replace(label=_SENSE.sub("-01", node.label or "")))


def reentrancies(graph: Graph) -> Graph:
    """Keep the edges into nodes that have several, with the concepts at their ends."""
    edges = canonical_edges(graph)
    parents = Counter(edge.target for edge in edges)
    shared = (edge for edge in edges if parents[edge.target] > 1)
    return _subgraph(_with_nodes(graph, lambda node: node._replace(properties=())), shared)


def semantic_roles(graph: Graph) -> Graph:
    """Keep the :ARG edges, with the concepts or constants at their ends."""
    core = (edge for edge in graph.edges if _CORE_ROLE.fullmatch(edge.label))
    filtered = _with_nodes(graph, lambda node: _filter_properties(node, _CORE_ROLE.fullmatch))
    return _subgraph(filtered, core)


def concepts(graph: Graph) -> list[str]:
    """List the node labels, in lower case."""
    return _concepts(graph, range(len(graph.nodes)))


def names(graph: Graph) -> list[str]:
    """List the types of the named entities: the concept of each node that has a :name."""
    return _concepts(graph, _nodes_with_role(graph, "name"))


def negations(graph: Graph) -> list[str]:
    """List the concept of each node that has a :polarity."""
    return _concepts(graph, _nodes_with_role(graph, "polarity"))


def wiki(graph: Graph) -> list[str]:
    """List the values of :wiki, in lower case."""
    properties = (pair for node in graph.nodes for pair in dict.fromkeys(node.properties))
    return [value.lower() for role, value in properties if role.lower() == "wiki"]


def _concepts(graph: Graph, nodes: Iterable[int]) -> list[str]:
    return [(graph.nodes[node].label or "").lower() for node in nodes]


def _nodes_with_role(graph: Graph, wanted: str) -> set[int]:
    roles = [(edge.source, edge.label) for edge in graph.edges]
    roles += [(at, role) for at, node in enumerate(graph.nodes) for role, _ in node.properties]
    return {node for node, role in roles if role.lower() == wanted}


def _with_nodes(graph: Graph, change: Callable[[Node], Node]) -> Graph:
    return replace(graph, nodes=tuple(map(change, graph.nodes)))


def _filter_properties(node: Node, wanted: Callable[[str], object]) -> Node:
    return node._replace(properties=tuple(pair for pair in node.properties if wanted(pair[0])))


def _subgraph(graph: Graph, edges: Iterable[Edge]) -> Graph:
    """Keep these edges, and the nodes that they touch or that have constants. Drop the top."""
    edges = list(edges)
    used = {end for edge in edges for end in (edge.source, edge.target)}
    used.update(at for at, node in enumerate(graph.nodes) if node.properties)
    index = {node: position for position, node in enumerate(sorted(used))}
    return Graph(
        tuple(graph.nodes[node] for node in index),
        tuple(Edge(index[source], index[target], label) for source, target, label in edges),
    )


def _smatch_of(view: Callable[[Graph], Graph]) -> Count:
    return lambda pairs, options: [
        smatch(*map(view, pair), budget=options.budget) for pair in scored_graphs(pairs, options)
    ]


def _overlap_of(view: Callable[[Graph], list[str]]) -> Count:
    return lambda pairs, options: [
        overlap(*map(view, pair)) for pair in scored_graphs(pairs, options)
    ]


BREAKDOWN = (
    Metric("unlabeled", "Unlabelled", _smatch_of(unlabeled)),
    Metric("no_wsd", "No word senses", _smatch_of(without_senses)),
    Metric("concepts", "Concepts", _overlap_of(concepts)),
    Metric("names", "Names", _overlap_of(names)),
    Metric("negation", "Negation", _overlap_of(negations)),
    Metric("wiki", "Wiki", _overlap_of(wiki)),
    Metric("reentrancies", "Re-entrancies", _smatch_of(reentrancies)),
    Metric("srl", "Semantic roles", _smatch_of(semantic_roles)),
)
