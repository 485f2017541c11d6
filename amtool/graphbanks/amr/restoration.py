"""From the value of an AM tree back to an AMR, which is connected and valid whatever the tree.

This undoes `alignment`: edges go back to their nodes and directions, names are spelled out,
mentions are merged, and constants become properties. It needs no model, since the tokens'
replacements hold whatever the tree does not.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from amtool.decomposition.reachability import components
from amtool.graphbanks.amr.draft import DATE, EMPTY, INVERSE, inverted, is_constant
from amtool.graphbanks.amr.mentions import antecedents
from amtool.graphbanks.amr.names import NAME, PART, PART_ROLE, Name, bearer, spelled
from amtool.graphbanks.amr.roots import with_edges_in_place
from amtool.graphbanks.amr.values import date_parts
from amtool.graphs.graph import AlignedGraph, Edge, Graph, Node, Token, make

EMPTY_GRAPH = Graph((Node(EMPTY),), (), (0,))
_Properties = defaultdict[int, list[tuple[str, str]]]  # by node


def restore(graph: AlignedGraph, tokens: Sequence[Token]) -> Graph:
    """Turn the value of a tree into an AMR, given the tokens with their replacements."""
    graph = with_edges_in_place(graph)
    labels = [node.label for node in graph.nodes]
    edges = [inverted(edge) if edge.label.endswith(INVERSE) else edge for edge in graph.edges]
    properties: _Properties = defaultdict(list)
    merged = antecedents(graph, tokens)

    for node, positions in name_tokens(graph).items():
        last = tokens[graph.nodes[node].token]
        name = Name.parse(last.replacement) or Name(spelled(tokens, positions))
        owner = bearer(node, edges)
        if owner in merged:
            merged[node] = merged[owner]
            continue
        labels[node] = "name"
        properties[node] = [(f"op{n}", word) for n, word in enumerate(name.words, 1)]
        if name.wiki is not None and owner is not None:
            properties[owner].append(("wiki", name.wiki))
    for source, target, role in edges:
        if role == PART_ROLE and labels[target] == PART:
            merged[target] = source
    labels = ["thing" if label == PART else label for label in labels]  # any part that is left
    root, edges = _merge(graph.root, edges, merged)
    edges = _fold_constants(root, labels, _connected(root, edges), properties)

    order = sorted({root, *[edge[0] for edge in edges], *[edge[1] for edge in edges]})
    index = {node: position for position, node in enumerate(order)}
    own = {node: tuple(dict.fromkeys(pairs)) for node, pairs in properties.items()}
    return Graph(
        tuple([make(Node, (labels[node], (), own.get(node, ()), None)) for node in order]),
        tuple([make(Edge, (index[a], index[b], role)) for a, b, role in edges]),
        (index[root],),
    )


def name_tokens(graph: AlignedGraph) -> dict[int, list[int]]:
    """Map each NAME node to the tokens of its name: first its own, then those of its parts."""
    found = {n: [node.token] for n, node in enumerate(graph.nodes) if node.label == NAME}
    if not found:
        return found
    name_at = {graph.nodes[node].token: node for node in found}
    heads = {target: source for source, target, role in graph.edges if role == PART_ROLE}
    for part, head in heads.items():
        head = _last(head, heads)  # a parser may chain the words
        if graph.nodes[head].token in name_at:
            found[name_at[graph.nodes[head].token]].append(graph.nodes[part].token)
    return found


def _last(node: int, successors: Mapping[int, int]) -> int:
    """Follow `successors` from a node to their end. On a cycle, take a step for each of them."""
    for _ in successors:
        if node not in successors:
            break
        node = successors[node]
    return node


def _merge(root: int, edges: list[Edge], merged: dict[int, int]) -> tuple[int, list[Edge]]:
    """Replace each node that `merged` maps to another, and return the new root and edges."""
    final = {node: _last(node, merged) for node in merged}
    moved = []
    for edge in edges:
        source, target, role = edge
        if source in final or target in final:
            edge = Edge(final.get(source, source), final.get(target, target), role)
            if edge.source == edge.target and source != target:
                continue
        moved.append(edge)
    return final.get(root, root), moved


def _connected(root: int, edges: list[Edge]) -> list[Edge]:
    """Keep the edges of the root's component. An open source may have held it together."""
    kept = next(part for part in components([edge[:2] for edge in edges], [root]) if root in part)
    return [edge for edge in edges if edge.source in kept]


def _fold_constants(
    root: int, labels: list[str], edges: Sequence[Edge], properties: _Properties
) -> list[Edge]:
    """Move the constants into `properties`, and return the edges that remain.

    What a parser hangs from a constant moves to its parent. A constant with no parent, such as the
    answer *42*, becomes the value of a node.
    """
    constants = {node for node, label in enumerate(labels) if is_constant(label)}
    parents: dict[int, int] = {}
    for source, target, _ in edges:
        if target in constants and target != root and source not in constants:
            parents.setdefault(target, source)
    for node in constants.difference(parents):
        properties[node].append(("value", labels[node][1:-1]))
        labels[node] = "thing"
    remaining = []
    for edge in edges:
        source, target, role = edge
        if source in parents and source != target:
            source = parents[source]
            edge = Edge(source, target, role)
        if target in parents:
            value = labels[target][1:-1]
            whole_date = date_parts(value) if role == DATE else []
            properties[source] += whole_date or [(role, value)]
            if source != parents[target] and source not in parents:
                remaining.append(Edge(parents[target], source, "mod"))
        else:
            remaining.append(edge)
    return list(dict.fromkeys(remaining))
