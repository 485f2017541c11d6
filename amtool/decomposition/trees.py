"""From an aligned graph to its AM tree, and back.

`decompose` turns each token's blob into a constant and joins the constants in a tree. `assemble`
evaluates a tree and fills in its lexical labels. Rewrites that belong to one graphbank happen
before the one and after the other, in `graphbanks`.
"""

from collections.abc import Sequence

from amtool.algebra import (
    APP,
    IGNORED,
    MOD,
    NO_HEAD,
    ROOT,
    Constant,
    Entry,
    Properties,
    Tree,
    Type,
    edge_label,
    evaluate,
)
from amtool.decomposition.blobs import Blobs
from amtool.decomposition.reachability import components
from amtool.decomposition.repair import plan
from amtool.decomposition.rules import Rules
from amtool.decomposition.shape import Shape
from amtool.decomposition.source_names import Names, lexical_type, name_sources
from amtool.decomposition.templates import expand, template_for
from amtool.errors import AmtoolError
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Span, Token, make
from amtool.graphs.reserved import ART_ROOT

ARTIFICIAL_ROOT = Token(ART_ROOT, None, ART_ROOT, ART_ROOT, ART_ROOT)


def decompose(graph: AlignedGraph, tokens: Sequence[Token], rules: Rules) -> Tree:
    """Find a well-typed tree that builds `graph`, or as much of it as the algebra can express.

    The tree has an entry for each token, and one more if the graph has an artificial root. A token
    with no node is ignored.
    """
    return tree_of(*plan(graph, rules), tokens, rules)


def tree_of(blobs: Blobs, shape: Shape, tokens: Sequence[Token], rules: Rules) -> Tree:
    """Make the tree in which blobs combine in this shape: its sources, constants and templates."""
    names = name_sources(blobs, shape, rules)
    entries = [IGNORED] * max(len(tokens), max(shape.order) + 1)
    for token in shape.order:
        head = shape.heads.get(token, NO_HEAD)
        if token in shape.modifiers:
            label = edge_label(MOD, names[token][head])
        else:
            label = ROOT if head == NO_HEAD else edge_label(APP, names[head][token])
        type_ = lexical_type(token, shape, names)
        constant, members = _constant(blobs, token, names[token], type_)
        template = None
        if constant.lexical is not None:
            template = template_for(members[constant.lexical].label, tokens[token])
        spans, properties = [], []
        for node, member in sorted(members.items()):
            if member.span and member.span != (token, token + 1):
                spans.append((node, *member.span))
            if member.properties:
                properties.append((node, member.properties))
        entries[token] = Entry(constant, template, head, label, tuple(spans), tuple(properties))
    return tuple(entries)


def assemble(tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
    """Evaluate a tree and fill in its lexical labels from the tokens.

    Returns:
        The graph, or None if it has no root, as for a tree of only ⊥.

    Raises:
        AlgebraError: If the tree is not well-typed.
        AmtoolError: If a lexical node has no template, or one that does not fit its token.
    """
    value = evaluate(tree, tokens)
    if value.root is None:
        return None
    nodes = []
    for token, node in value.nodes:
        entry = tree[token]
        supertag = entry.supertag
        assert supertag is not None
        label, span = supertag.labels[node], None
        if label is None:
            word, template = token_at(tokens, token), entry.lexical_label
            label = None if template is None else expand(template, word)
            if label is None:
                problem = f"token {token + 1} ({word.form}) has no lexical label that fits it"
                raise AmtoolError(problem, remedy="give it one in column 8")
        for at, start, end in entry.spans:
            if at == node:
                span = make(Span, (start, end))
                break
        properties: Properties = ()
        for at, bundle in entry.properties:
            if at == node:
                properties = bundle
                break
        nodes.append(make(AlignedNode, (label, token, node == supertag.lexical, span, properties)))
    edges = [make(Edge, edge) for edge in value.edges]
    return AlignedGraph(tuple(nodes), tuple(edges), value.root)


def token_at(tokens: Sequence[Token], position: int) -> Token:
    """Return the token at a position of a tree. Past the last one, that is `ARTIFICIAL_ROOT`."""
    return tokens[position] if position < len(tokens) else ARTIFICIAL_ROOT


def _constant(
    blobs: Blobs, token: int, names: Names, type_: Type
) -> tuple[Constant, dict[int, AlignedNode]]:
    """A token's constant, and the graph's node behind each of its own nodes."""
    nodes, root = blobs.graph.nodes, blobs.roots[token]
    edges = blobs.inner[token] + [claim.edge for claim in blobs.claims[token]]
    # A dropped edge can leave nodes that nothing joins to the root. They are lost with it.
    joined = next(part for part in components((e[:2] for e in edges), [root]) if root in part)
    index = {node: position for position, node in enumerate(sorted(joined))}
    own = [node for node in index if nodes[node].token == token]
    constant, number = Constant.of(
        [nodes[node].label if node in own and not nodes[node].lexical else None for node in index],
        [(index[a], index[b], label) for a, b, label in edges if a in index],
        {names[nodes[node].token]: index[node] for node in index if node not in own},
        root=index[root],
        lexical=next((index[node] for node in own if nodes[node].lexical), None),
        type=type_,
    )
    return constant, {number[index[node]]: nodes[node] for node in own}
