"""From the bank's aligned graphs to AM trees and back, with the notes that `division` needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from amtool.algebra import Properties, Tree
from amtool.decomposition import trees
from amtool.decomposition.artificial import TOP
from amtool.decomposition.blobs import Claim
from amtool.graphbanks.graphs import pointers
from amtool.graphbanks.graphs.division import divide, is_wordless, with_edges_in_place
from amtool.graphbanks.graphs.notes import GLUE, NEXT_TOP, NO_TOP
from amtool.graphbanks.graphs.pointers import INHERITED, Pointer
from amtool.graphbanks.graphs.table import Table
from amtool.graphs.graph import AlignedGraph, Edge, Token
from amtool.graphs.reserved import ART_ROOT


def decompose(graph: AlignedGraph, tokens: Sequence[Token], table: Table) -> Tree:
    """Find a tree that `assemble` turns back into the whole of `graph`."""
    if not table.artificial_root:
        graph = _without_root(graph)
    (blobs, shape), left_out = divide(graph, table.rules)
    if not left_out and not table.scopes:
        return trees.tree_of(blobs, shape, tokens, table.rules)
    # Pointers name nodes as the evaluated tree has them. To see where each node ends up there,
    # its number goes through the tree in place of its properties.
    numbered = (n._replace(properties=(("", str(at)),)) for at, n in enumerate(graph.nodes))
    blobs = replace(blobs, graph=replace(graph, nodes=tuple(numbered)))
    tree = trees.tree_of(blobs, shape, tokens, table.rules)
    value = trees.assemble(tree, tokens)
    assert value is not None
    new = {int(node.properties[0][1]): at for at, node in enumerate(value.nodes)}
    value = replace(value, nodes=tuple(graph.nodes[old] for old in new))
    wanted = (_pointer(claim, graph, table) for claim in left_out)
    renumbered = [Pointer(new[node], name, new[other]) for node, name, other in wanted]
    added = pointers.as_properties(with_edges_in_place(value), renumbered)
    for node, name, _ in _memberships(graph, table):
        added[new[node]] = added[new[node]] or ((name, INHERITED),)
    entries = []
    for entry in tree:
        olds = ((node, int(own[0][1])) for node, own in entry.properties)
        bundles = ((node, graph.nodes[old].properties + added[new[old]]) for node, old in olds)
        entries.append(entry._replace(properties=tuple(pair for pair in bundles if pair[1])))
    return tuple(entries)


def assemble(tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
    """Evaluate a tree, put its moved edges back in place, and make edges of its pointers."""
    value = trees.assemble(tree, tokens)
    return value and pointers.with_pointers_as_edges(with_edges_in_place(value))


def _without_root(graph: AlignedGraph) -> AlignedGraph:
    """Let the first top take the artificial root's place, with glue to any other top or piece."""
    root = graph.root
    own = [edge for edge in graph.edges if edge.source == root]
    has_pieces = sum(is_wordless(graph, node) for node in range(len(graph.nodes))) > 1
    if not own or has_pieces or graph.nodes[own[0].target].label == ART_ROOT:
        return graph
    head, nodes = own[0].target, list(graph.nodes)
    notes: Properties = () if own[0].label.startswith(TOP) else ((NO_TOP, ""),)
    if not notes and not any(node.properties for node in nodes if node is not nodes[root]):
        notes = nodes[root].properties
    nodes[head] = nodes[head]._replace(properties=nodes[head].properties + notes)
    del nodes[root]
    edges = [edge for edge in graph.edges if edge.source != root]
    edges += (Edge(head, b, NEXT_TOP if r.startswith(TOP) else GLUE) for _, b, r in own[1:])
    edges = [Edge(a - (a > root), b - (b > root), label) for a, b, label in edges]
    return AlignedGraph(tuple(nodes), tuple(edges), head - (head > root))


def _pointer(claim: Claim, graph: AlignedGraph, table: Table) -> Pointer:
    """Choose the end that points: a member, the origin of a reference, or else the owner.

    The parser predicts no properties on the artificial root's token.
    """
    edge, node = claim.edge, claim.near
    if ends := table.scope_and_member(edge):
        node = ends[1]
    elif edge.label in table.references:
        node = edge.source
    pointer = Pointer.of(edge, node)
    return Pointer.of(edge, pointer.other) if is_wordless(graph, node) else pointer


def _memberships(graph: AlignedGraph, table: Table) -> Iterator[Pointer]:
    """Yield the edges to scopes that are in supertags.

    Their members get an empty pointer too, which adds nothing where there is an edge. Then the
    parser need not tell which member has it.
    """
    for edge in graph.edges:
        if edge.label in table.scopes and (ends := table.scope_and_member(edge)):
            yield Pointer.of(edge, ends[1])
