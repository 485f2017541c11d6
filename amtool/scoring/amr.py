"""AMR's fine-grained scores, after Damonte, Cohen and Satta (2017).

Each is a view of a graph: either another graph, for Smatch to compare, or a set of labels.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Set
from dataclasses import replace

from amtool.graphs.graph import Edge, Graph, Node
from amtool.scoring.counts import overlap
from amtool.scoring.metric import Count, Metric, scored_graphs
from amtool.scoring.smatch import smatch
from amtool.scoring.triples import normalised, triples

_ANY_ROLE = "label"
_SENSE = re.compile(r"-\d\d+$")
_CORE_ROLE = re.compile(r"arg\d+", re.IGNORECASE)


def unlabeled(graph: Graph) -> Graph:
    """Give all edges and constants the same role, after turning `mod` edges into `domain` ones."""

    def relabelled(node: Node) -> Node:
        return node._replace(properties=tuple((_ANY_ROLE, value) for _, value in node.properties))

    edges = (edge._replace(label=_ANY_ROLE) for edge in normalised(triples(graph, None)).edges)
    loops = (Edge(a, b, _ANY_ROLE) for a, b, _ in graph.edges if a == b)
    return replace(_with_nodes(graph, relabelled), edges=(*edges, *loops))


def without_senses(graph: Graph) -> Graph:
    """Give every concept that has a sense the sense 01, so that `sing-02` matches `sing-01`."""
    return _with_nodes(graph, lambda node: node._replace(label=_SENSE.sub("-01", node.label or "")))


def reentrancies(graph: Graph) -> Graph:
    """Keep the edges into nodes that have several, with the concepts at their ends."""
    edges = dict.fromkeys(graph.edges)
    parents = Counter(edge.target for edge in edges)
    shared = (edge for edge in edges if parents[edge.target] > 1)
    return _subgraph(_with_nodes(graph, lambda node: node._replace(properties=())), shared)


def semantic_roles(graph: Graph) -> Graph:
    """Keep the :ARG edges, with the concepts or constants at their ends."""
    core = (edge for edge in graph.edges if _CORE_ROLE.fullmatch(edge.label))
    filtered = _with_nodes(graph, lambda node: _filter_properties(node, _CORE_ROLE.fullmatch))
    return _subgraph(filtered, core)


def concepts(graph: Graph) -> set[str]:
    """Collect the node labels, in lower case."""
    return _concepts(graph, range(len(graph.nodes)))


def names(graph: Graph) -> set[str]:
    """Collect the types of the named entities: the concepts that have a :name."""
    return _concepts(graph, _nodes_with_role(graph, "name"))


def negations(graph: Graph) -> set[str]:
    """Collect the concepts that have a :polarity."""
    return _concepts(graph, _nodes_with_role(graph, "polarity"))


def wiki(graph: Graph) -> set[str]:
    """Collect the values of :wiki, in lower case."""
    properties = (pair for node in graph.nodes for pair in node.properties)
    return {value.lower() for role, value in properties if role.lower() == "wiki"}


def _concepts(graph: Graph, nodes: Iterable[int]) -> set[str]:
    return {(graph.nodes[node].label or "").lower() for node in nodes}


def _nodes_with_role(graph: Graph, wanted: str) -> list[int]:
    roles = [(edge.source, edge.label) for edge in graph.edges]
    roles += [(at, role) for at, node in enumerate(graph.nodes) for role, _ in node.properties]
    return [node for node, role in roles if role.lower() == wanted]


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


def _overlap_of(view: Callable[[Graph], Set[str]]) -> Count:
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
