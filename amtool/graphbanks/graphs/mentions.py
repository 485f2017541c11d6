"""Give a node that several words express a copy on each, and merge the copies again.

In *I fed my cat*, one node is the agent and the owner. With a copy on *my*, both words have their
usual supertags and there is no re-entrancy. The copies have a note, and restoring merges all nodes
with the label of one that has it.
"""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from amtool.decomposition.budget import trials
from amtool.decomposition.reachability import distances
from amtool.graphbanks.graphs.notes import IMPLIED, MENTION
from amtool.graphs.graph import AlignedGraph, Edge


def split(graph: AlignedGraph, mentions: Mapping[int, Sequence[int]]) -> AlignedGraph:
    """Copy nodes to the further tokens that mention them, where that takes over a re-entrancy.

    A copy takes the edge whose origin is nearest in the sentence, and then those whose origin
    is nearer to it in the graph. Only a node that is alone on its token, and the only one with
    its label, is copied.
    """
    if not mentions or trials(len(graph.edges)) < len(graph.edges):
        return graph
    nodes, edges = list(graph.nodes), list(graph.edges)
    labels, taken = Counter(n.label for n in nodes), Counter(n.token for n in nodes)
    for node, tokens in mentions.items():
        if labels[nodes[node].label] > 1 or taken[nodes[node].token] > 1:
            continue
        for token in tokens:
            ends = _origins(edges, node, graph.root)
            spare = [at for at in ends if node in _reach(edges, at, ends[at])]
            if token in taken or not spare or len(ends) < 2:
                continue
            offsets = {at: nodes[ends[at]].token - token for at in spare}
            first = min(spare, key=lambda at: (abs(offsets[at]), offsets[at] < 0))
            copy, taken[token] = len(nodes), 1
            nodes[node] = nodes[node]._replace(properties=_noted(nodes[node].properties))
            nodes.append(nodes[node]._replace(token=token, properties=_noted(())))
            edges[first] = edges[first]._replace(target=copy)
            for at in spare:
                reach = _reach(edges, at, ends[at])
                if at != first and reach.get(copy, len(nodes)) < reach.get(node, 0):
                    edges[at] = edges[at]._replace(target=copy)
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges))


def merged(graph: AlignedGraph, *, but: Container[int]) -> dict[int, int]:
    """Map each copy in an evaluated tree to the node that it joins, `but` for some nodes."""
    labels = {node.label for node in graph.nodes if (MENTION, "") in node.properties}
    copies: dict[str, list[int]] = {label: [] for label in labels}
    for at, node in enumerate(graph.nodes):
        if node.label in labels and node.lexical and at not in but:
            copies[node.label].append(at)
    # Only the original has features, so the node with most properties stays.
    for own in copies.values():
        own.sort(key=lambda at: -len(graph.nodes[at].properties))
    return {copy: own[0] for own in copies.values() for copy in own[1:]}


def _noted(properties: Sequence[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    return tuple(dict.fromkeys([*properties, (MENTION, "")]))


def _origins(edges: Sequence[Edge], node: int, root: int) -> dict[int, int]:
    """The origin of each edge into a node that could move, by the edge's index."""
    return {
        at: source
        for at, (source, target, label) in enumerate(edges)
        if target == node and source not in (node, root) and not label.endswith(IMPLIED)
    }


def _reach(edges: Sequence[Edge], without: int, start: int) -> dict[int, int]:
    kept = (e for at, e in enumerate(edges) if at != without and not e.label.endswith(IMPLIED))
    return distances(start, [edge[:2] for edge in kept])
