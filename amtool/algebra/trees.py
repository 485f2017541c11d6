"""AM dependency trees, and their evaluation to graphs.

Each token brings a constant. `APP_a` puts the dependent's root into the head's slot `a`;
`MOD_a` puts the head's root into the dependent's slot `a`. Sources that the dependent leaves
open fuse with the head's. The result does not depend on the order of the operations, so
evaluation is a type check and one pass of union-find over the nodes of all constants.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple

from amtool.algebra.constants import Constant
from amtool.algebra.types import ROOT_SOURCE, Type
from amtool.errors import AlgebraError

APP, MOD, ROOT, IGNORE = "APP", "MOD", "ROOT", "IGNORE"
NO_HEAD = -1

# What a node has beside its label and its constant, such as (("PERS", "3"), ("NUM", "sg")).
Properties = tuple[tuple[str, str], ...]


class Entry(NamedTuple):
    """What a tree says of one token. A `supertag` of None is ⊥.

    `head` is a token's index, or NO_HEAD. `lexical_label` is a template for the label of the
    supertag's lexical node. `spans` lists (node, first token, last token + 1), in order, for
    the supertag's nodes that cover anything but just this token. `properties` lists, in order,
    (node, its properties) for the nodes that have any.
    """

    supertag: Constant | None
    lexical_label: str | None
    head: int
    label: str
    spans: tuple[tuple[int, int, int], ...] = ()
    properties: tuple[tuple[int, Properties], ...] = ()


Tree = tuple[Entry, ...]
IGNORED = Entry(None, None, NO_HEAD, IGNORE)


class Value(NamedTuple):
    """The graph that a tree builds. Each node is given as (token, node of its supertag).

    Edges are (source, target, label) over indices of `nodes`, as is `root`.
    """

    nodes: list[tuple[int, int]]
    edges: list[tuple[int, int, str]]
    root: int | None


def edge_label(operation: str, source: str) -> str:
    return f"{operation}_{source}"


def split_label(label: str) -> tuple[str, str]:
    """`APP_s` gives ("APP", "s"), and `ROOT` gives ("ROOT", "")."""
    operation, _, source = label.partition("_")
    if not (source if operation in (APP, MOD) else label in (ROOT, IGNORE)):
        raise AlgebraError(f"{label!r} is not APP_x, MOD_x, ROOT or IGNORE")
    return operation, source


def term_type(tree: Tree) -> Type | None:
    """The type of the whole tree, None for ⊥. Raises AlgebraError if it is not well-typed."""
    return _check(tree).type


def evaluate(tree: Tree) -> Value:
    """Build a tree's graph. A source that stays open is deleted, with its edges."""
    order, _, joins = _check(tree)
    if not order:
        return Value([], [], None)
    first = [0] * len(tree)  # the nodes of all constants are numbered in a row
    places: list[dict[str, int]] = [{}] * len(tree)
    origin: dict[int, tuple[int, int]] = {}
    edges: list[tuple[int, int, str]] = []
    count = 0
    for token in sorted(order):
        constant = tree[token].supertag
        assert constant
        first[token], (size, places[token]) = count, constant.places
        for node in constant.own_nodes:
            origin[count + node] = token, node
        for source, target, label in constant.edges:
            edges.append((count + source, count + target, label))
        count += size

    fused = list(range(count))  # union-find; a labelled node stands for its set
    for head, child, pairs in joins:
        for ours, theirs in pairs:
            one, other = first[head] + places[head][ours], first[child] + places[child][theirs]
            while fused[one] != one:
                one = fused[one]
            while fused[other] != other:
                other = fused[other]
            if one in origin:
                fused[other] = one
            else:
                fused[one] = other

    nodes: list[tuple[int, int]] = []
    index = [-1] * count
    for node, place in origin.items():
        if fused[node] == node:
            index[node] = len(nodes)
            nodes.append(place)
    for node, leader in enumerate(fused):
        if leader != node:
            while fused[leader] != leader:
                leader = fused[leader]
            index[node] = index[leader]
    kept = {(a, b, label) for x, y, label in edges if (a := index[x]) >= 0 <= (b := index[y])}
    root = index[first[order[0]]]
    return Value(nodes, sorted(kept), root if root >= 0 else None)


# The sources of a head and of its child that name one node. Each root counts as a source.
_Pairs = tuple[tuple[str, str], ...]


class _Checked(NamedTuple):
    """The tokens that take part, the root first; the type; and each (head, child), bottom up."""

    order: list[int]
    type: Type | None
    joins: list[tuple[int, int, _Pairs]]


def _check(tree: Tree) -> _Checked:
    order, children = _top_down(tree)
    attached: dict[int, tuple[str, Type]] = {}  # each finished subtree's edge label and term type
    joins: list[tuple[int, int, _Pairs]] = []
    type_ = None
    for token in reversed(order):
        constant, label = tree[token].supertag, tree[token].label
        if constant is None:
            if len(order) > 1:
                raise AlgebraError(f"token {token + 1} takes part in the tree but has no supertag")
            return _Checked([], None, [])
        type_ = constant.type
        if below := children[token]:
            try:
                type_, pairs = _combine(type_, *map(attached.__getitem__, below))
            except AlgebraError as error:
                raise AlgebraError(f"the tree is ill-typed at token {token + 1}: {error}") from None
            joins.extend(zip(repeat(token), below, pairs))
        attached[token] = label, type_
    return _Checked(order, type_, joins)


def _top_down(tree: Tree) -> tuple[list[int], list[list[int]]]:
    """The tokens under the root, heads first, and each token's children that are not ignored."""
    size = len(tree)
    children: list[list[int]] = [[] for _ in tree]
    ignored, roots = [], []
    for token, entry in enumerate(tree):
        head, label = entry.head, entry.label
        if label == IGNORE:
            ignored.append(token)
        elif label != ROOT and 0 <= head < size:
            children[head].append(token)
        elif label == ROOT and head == NO_HEAD:
            roots.append(token)
        else:
            raise AlgebraError(f"token {token + 1} is {label} with head {head + 1}")
    if len(roots) != 1 and len(ignored) < size:
        raise AlgebraError(f"the tree has {len(roots)} roots, not one")
    order = _descendants(roots, children)
    if len(order) + len(_descendants(ignored, children)) < size:
        raise AlgebraError("the tree's heads form a cycle")
    return order, children


def _descendants(starts: Sequence[int], children: Sequence[Sequence[int]]) -> list[int]:
    found = list(starts)
    for token in found:
        found += children[token]
    return found


@lru_cache(maxsize=1 << 14)
def _combine(lexical: Type, *children: tuple[str, Type]) -> tuple[Type, list[_Pairs]]:
    """The term type of a head with these (edge label, term type) children, and what each fuses."""
    filled: set[str] = set()
    pairs: list[_Pairs] = []
    for label, child in children:
        operation, source = split_label(label)
        if operation == MOD:
            if not child.can_modify(source, lexical):
                raise AlgebraError(f"{child} cannot modify {lexical} by MOD_{source}")
            shared = [(name, name) for name in sorted(child.sources - {source})]
            pairs.append(((ROOT_SOURCE, source), *shared))
        elif source in filled or source not in lexical.sources:
            raise AlgebraError(f"{lexical} has no open source {source}")
        elif child != lexical.request(source):
            raise AlgebraError(f"{source} requests {lexical.request(source)}, not {child}")
        else:
            filled.add(source)
            shared = sorted((ours, theirs) for theirs, ours in lexical.renaming(source).items())
            pairs.append(((source, ROOT_SOURCE), *shared))
    if not lexical.can_fill(filled):
        raise AlgebraError(f"a source of {lexical} is filled before one that requests it")
    rest = lexical.without(filled)
    return Type.of(rest.sources, rest.edges), pairs  # one object a type, which compares at once
