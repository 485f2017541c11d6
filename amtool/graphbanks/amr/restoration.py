"""From the value of an AM tree back to an AMR, which is connected and valid whatever the tree.

This undoes `alignment`: edges go back to their nodes and directions, names are spelled out,
mentions are merged, and constants become properties. It needs no model, since the tokens'
replacements hold whatever the tree does not.
"""

from collections.abc import Sequence

from amtool.decomposition.reachability import components
from amtool.graphbanks.amr.draft import DATE, EMPTY, INVERSE, inverted, is_constant
from amtool.graphbanks.amr.mentions import antecedents
from amtool.graphbanks.amr.names import NAME, PART, PART_ROLE, Name, bearer, spelled
from amtool.graphbanks.amr.roots import with_edges_in_place
from amtool.graphbanks.amr.values import date_parts
from amtool.graphs.graph import AlignedGraph, Edge, Graph, Node, Token

EMPTY_GRAPH = Graph((Node(EMPTY),), (), (0,))


def restore(graph: AlignedGraph, tokens: Sequence[Token]) -> Graph:
    """Turn the value of a tree into an AMR, given the tokens with their replacements."""
    graph = with_edges_in_place(graph)
    labels = {node: aligned.label for node, aligned in enumerate(graph.nodes)}
    edges = [inverted(edge) if edge.label.endswith(INVERSE) else edge for edge in graph.edges]
    properties: dict[int, list[tuple[str, str]]] = {node: [] for node in labels}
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
    root, edges = _merge(graph.root, edges, merged)

    kept = next(part for part in components((e[:2] for e in edges), [root]) if root in part)
    edges = _fold_constants(root, labels, [e for e in edges if e.source in kept], properties)
    order = sorted({root, *(end for edge in edges for end in edge[:2])})
    index = {node: position for position, node in enumerate(order)}
    return Graph(
        tuple(Node(labels[node], (), tuple(dict.fromkeys(properties[node]))) for node in order),
        tuple(Edge(index[source], index[target], role) for source, target, role in edges),
        (index[root],),
    )


def name_tokens(graph: AlignedGraph) -> dict[int, list[int]]:
    """Map each NAME node to the tokens of its name: first its own, then those of its parts."""
    found = {n: [node.token] for n, node in enumerate(graph.nodes) if node.label == NAME}
    name_at = {graph.nodes[node].token: node for node in found}
    heads = {target: source for source, target, role in graph.edges if role == PART_ROLE}
    for part, head in heads.items():
        for _ in heads:  # a parser may chain the words
            head = heads.get(head, head)
        if graph.nodes[head].token in name_at:
            found[name_at[graph.nodes[head].token]].append(graph.nodes[part].token)
    return found


def _merge(root: int, edges: Sequence[Edge], merged: dict[int, int]) -> tuple[int, list[Edge]]:
    """Replace each node that `merged` maps to another, and return the new root and edges."""

    def find(node: int) -> int:
        for _ in merged:
            if node not in merged:
                break
            node = merged[node]
        return node

    moved = (
        Edge(find(source), find(target), role)
        for source, target, role in edges
        if source == target or find(source) != find(target)
    )
    return find(root), list(dict.fromkeys(moved))


def _fold_constants(
    root: int,
    labels: dict[int, str],
    edges: Sequence[Edge],
    properties: dict[int, list[tuple[str, str]]],
) -> list[Edge]:
    """Move the constants into `properties`, and return the edges that remain.

    What a parser hangs from a constant moves to its parent. A constant with no parent, such as the
    answer *42*, becomes the value of a node.
    """
    parents: dict[int, int] = {}
    for source, target, _ in edges:
        if is_constant(labels[target]) and target != root and not is_constant(labels[source]):
            parents.setdefault(target, source)
    for node, label in labels.items():
        if node not in parents and (is_constant(label) or label == PART):
            if is_constant(label):
                properties[node].append(("value", label[1:-1]))
            labels[node] = "thing"
    remaining = []
    for source, target, role in edges:
        source = parents.get(source, source) if source != target else source
        if target in parents:
            value = labels[target][1:-1]
            whole_date = date_parts(value) if role == DATE else []
            properties[source] += whole_date or [(role, value)]
            if source != parents[target] and source not in parents:
                remaining.append(Edge(parents[target], source, "mod"))
        else:
            remaining.append(Edge(source, target, role))
    return list(dict.fromkeys(remaining))
