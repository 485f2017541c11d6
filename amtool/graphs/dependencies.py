"""Plain dependency trees as graphs: node i is token i, and edges lead from head to dependent.

A root is a top. It has no edge to carry its relation, so that is a property of its node. The
formats, the graphbanks and the scorer of dependency treebanks share these conventions.
"""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from amtool.algebra import NO_HEAD
from amtool.errors import AlgebraError
from amtool.graphs.graph import Edge, Graph, Node, Token

RELATION = "relation"  # the property of a root


class Attachment(NamedTuple):
    """What a tree says of one token. `head` is a token's index, or NO_HEAD."""

    head: int
    label: str


def tree_graph(tokens: Sequence[Token], tree: Sequence[Attachment]) -> Graph:
    """Turn a dependency tree into a graph with one node per token, labelled with its form."""
    nodes, edges, tops = [], [], []
    for at, (token, (head, label)) in enumerate(zip(tokens, tree, strict=True)):
        anchors = (token.span,) if token.span else ()
        if head == NO_HEAD:
            nodes.append(Node(token.form, anchors, ((RELATION, label),), str(at)))
            tops.append(at)
        else:
            nodes.append(Node(token.form, anchors, (), str(at)))
            edges.append(Edge(head, at, label))
    return Graph(tuple(nodes), tuple(edges), tuple(tops))


def attachments(graph: Graph) -> list[Attachment]:
    """Read each token's head and relation from a graph. This is the inverse of `tree_graph`.

    Raises:
        AlgebraError: If a node has no head, or several. Being a top counts as having one.
    """
    found = [(target, Attachment(source, label)) for source, target, label in graph.edges]
    for top in graph.tops:
        relation = dict(graph.nodes[top].properties).get(RELATION, "root")
        found.append((top, Attachment(NO_HEAD, relation)))
    found.sort()
    if [node for node, _ in found] != list(range(len(graph.nodes))):
        raise AlgebraError("its graph is not a dependency tree", remedy="give each word one head")
    return [attachment for _, attachment in found]


def in_a_cycle(heads: Sequence[int]) -> int | None:
    """Return a token that is its own ancestor, or None if there is none.

    >>> in_a_cycle([1, NO_HEAD, 1]), in_a_cycle([2, NO_HEAD, 3, 2])
    (None, 2)
    """
    reached_from = {NO_HEAD: NO_HEAD}
    for start in range(len(heads)):
        token = start
        while token not in reached_from:
            reached_from[token], token = start, heads[token]
        if reached_from[token] == start:
            return token
    return None


def is_punctuation(form: str) -> bool:
    """Check that every character is Unicode punctuation, as the CoNLL-X scorer does.

    >>> [is_punctuation(form) for form in ("...", "«", "%", "$", "e.")]
    [True, True, True, False, False]
    """
    return all(unicodedata.category(character).startswith("P") for character in form)
