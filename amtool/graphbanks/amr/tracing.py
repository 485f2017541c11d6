"""The tokens behind the concepts and constants of a parsed AMR."""

from collections.abc import Sequence

from amtool.graphbanks.amr.draft import is_constant
from amtool.graphbanks.amr.values import CONTINUED
from amtool.graphs.graph import AlignedGraph, Alignments, Graph, Place, Token


def with_constants(
    concepts: Sequence[Sequence[int]], graph: Graph, value: AlignedGraph, tokens: Sequence[Token]
) -> Alignments:
    """Align the constants too, and give a named entity all the words of its name.

    Args:
        concepts: The tokens of each node of `graph`, in order.
        value: The evaluated tree that `graph` was restored from. Its constants are nodes.
    """
    aligned: dict[Place, Sequence[int]] = {(at, None): own for at, own in enumerate(concepts)}
    for source, target, role in graph.edges:
        if role == "name" and concepts[target]:
            aligned[source, None] = concepts[target]
    leaves = [node for node in value.nodes if is_constant(node.label) and node.token < len(tokens)]
    for at, (node, own) in enumerate(zip(graph.nodes, concepts, strict=True)):
        for position, (role, constant) in enumerate(node.properties):
            found = [leaf.token for leaf in leaves if leaf.label[1:-1] == constant]
            if node.label == "name" and len(own) == len(node.properties):
                aligned[at, position] = [own[position]]
            elif found and node.label != "name":
                nearest = min(found, key=lambda token: abs(token - max(own, default=0)))
                aligned[at, position] = _whole_value(nearest, tokens)
            elif role != "wiki":
                aligned[at, position] = own
    return aligned


def _whole_value(first: int, tokens: Sequence[Token]) -> list[int]:
    """The node of *4 million* is at its first token."""
    end = first + 1
    while end < len(tokens) and tokens[end].replacement == CONTINUED:
        end += 1
    return list(range(first, end))
