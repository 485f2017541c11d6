"""Which nodes and edges of a parse are right, as its graphbank's main metric sees them."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from amtool.graphs.declarations import declared
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring.metric import without_wiki
from amtool.scoring.smatch import QUICK, best_mapping
from amtool.scoring.triples import normalised_edge


class Verdicts(NamedTuple):
    """Whether each node and edge is right, and whether the graph is, with nothing missing."""

    graph: bool
    nodes: Sequence[bool]
    edges: Sequence[bool]


def verdicts(gold: Sentence, parsed: Sentence) -> Verdicts:
    """Judge the parse of a gold sentence, with the same text.

    A node is right if its partner in gold has its label and constants. Where nodes are words, the
    label is left out. An edge is right if gold has it between the partners of its ends.
    """
    bank = declared(parsed.graphbank)
    expected, found = gold.graph or Graph(), parsed.graph or Graph()
    if bank.follows_amr:
        expected, found = without_wiki(expected), without_wiki(found)
    partners: Mapping[int, int]
    if bank.is_treebank:
        partners = {at: at for at in range(min(len(expected.nodes), len(found.nodes)))}
    elif bank.nodes_are_words:
        at_anchors = {node.anchors: at for at, node in enumerate(expected.nodes)}
        placed = ((at, node.anchors) for at, node in enumerate(found.nodes))
        partners = {at: at_anchors[anchors] for at, anchors in placed if anchors in at_anchors}
    else:
        mapping = best_mapping(
            expected, found, properties=bank.constants, budget=QUICK, verbatim=bank.verbatim
        )
        partners = {ours: theirs for theirs, ours in mapping.items()}

    def content(node: Node) -> Hashable:
        pairs = ((role.lower(), value.lower()) for role, value in node.properties)
        constants = frozenset(p for p in pairs if bank.constants is None or p[0] in bank.constants)
        return constants, None if bank.nodes_are_words else (node.label or "").lower()

    nodes = [
        at in partners and content(node) == content(expected.nodes[partners[at]])
        for at, node in enumerate(found.nodes)
    ]
    gold_edges = {normalised_edge(edge, bank.verbatim) for edge in expected.edges}
    edges = [
        normalised_edge(
            Edge(partners.get(source, -1), partners.get(target, -1), label), bank.verbatim
        )
        in gold_edges
        for source, target, label in found.edges
    ]
    is_complete = (
        len(nodes) == len(expected.nodes)
        and sum(edges) >= len(gold_edges)
        and {partners.get(top) for top in found.tops} == set(expected.tops)
    )
    return Verdicts(is_complete and all(nodes) and all(edges), nodes, edges)
