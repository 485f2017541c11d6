"""The original parser's AMR trees, put into our conventions.

There a name, a date or a number is one token, whose replacement is `_name_`, `_date_` or
`_number_`. Nothing marks a constant, so constants are told by their look.
"""

from collections.abc import Sequence
from dataclasses import replace

from amtool.formats.penman.amr import is_symbol
from amtool.graphbanks.amr.draft import DATE, constant
from amtool.graphbanks.amr.names import NAME, Name
from amtool.graphbanks.amr.values import values_of
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Token


def from_original(graph: AlignedGraph, tokens: Sequence[Token]) -> tuple[AlignedGraph, list[Token]]:
    """Convert the value of one of the original parser's trees, so that `restore` can take it.

    Returns:
        The graph with its constants quoted and its placeholders filled in, and the tokens with each
        name's words as its replacement.
    """
    values = [values_of([token])[0] for token in tokens]
    nodes, edges, converted = list(graph.nodes), [], list(tokens)
    for source, target, role in graph.edges:
        if is_symbol(None, role, nodes[target].label):
            nodes[target] = nodes[target]._replace(label=constant(nodes[target].label))
        is_reversed = role == "consist"  # the original takes every `-of` for an inverse
        edges.append(
            Edge(target, source, "consist-of") if is_reversed else Edge(source, target, role)
        )
    for at, node in enumerate(graph.nodes):
        token = tokens[node.token]
        kind = (token.replacement or "").lower() if node.lexical else None
        if kind == "_name_":
            nodes[at] = node._replace(label=NAME)
            name = Name(tuple(token.form.split("_")))
            converted[node.token] = token._replace(replacement=str(name))
        elif kind == "_number_":
            value = values[node.token] or token.form
            nodes[at] = node._replace(label=constant(value))
        elif kind == "_date_":
            nodes[at] = node._replace(label="date-entity")
            edges.append(Edge(at, len(nodes), DATE))
            nodes.append(AlignedNode(constant(token.form), node.token))
    return replace(graph, nodes=tuple(nodes), edges=tuple(edges)), converted
