"""AM dependency trees, and their evaluation to graphs.

Each token brings a constant. `APP_a` puts the dependent's root into the head's slot `a`;
`MOD_a` puts the head's root into the dependent's slot `a`. Sources that the dependent leaves
open fuse with the head's. The result does not depend on the order of the operations, so
evaluation is a type check and one pass of union-find, linear in the size of the tree.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from amtool.algebra.constants import Constant
from amtool.algebra.types import Type
from amtool.errors import AlgebraError

APP, MOD, ROOT, IGNORE = "APP", "MOD", "ROOT", "IGNORE"
NO_HEAD = -1


class Entry(NamedTuple):
    """What a tree says of one token. A `supertag` of None is ⊥.

    `head` is a token's index, or NO_HEAD. `lexical_label` is a template for the label of the
    supertag's lexical node. `spans` lists (node, first token, last token + 1), in order, for
    the supertag's nodes that cover anything but just this token.
    """

    supertag: Constant | None
    lexical_label: str | None
    head: int
    label: str
    spans: tuple[tuple[int, int, int], ...] = ()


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
    types = {step.token: step.type for step in _bottom_up(tree)}
    return types.popitem()[1] if types else None


def evaluate(tree: Tree) -> Value:
    """Build a tree's graph. A source that stays open is deleted, with its edges."""
    fused: list[int] = []  # union-find over the nodes of all constants
    origin: dict[int, tuple[int, int]] = {}
    edges: list[tuple[int, int, str]] = []
    roots: dict[int, int] = {}
    sources: dict[int, dict[str, int]] = {}

    def find(node: int) -> int:
        while fused[node] != node:
            fused[node] = fused[fused[node]]
            node = fused[node]
        return node

    def fuse(one: int, other: int) -> None:
        one, other = find(one), find(other)
        if one in origin:  # the labelled node stands for both
            one, other = other, one
        fused[one] = other

    for token, constant, _, children in _bottom_up(tree):
        root = roots[token] = len(fused)
        own = sources[token] = {source: root + node for source, node in constant.slots}
        end = root + len(constant.labels)
        for source in constant.type.sources - own.keys():  # only passed through
            own[source], end = end, end + 1
        fused.extend(range(root, end))
        origin.update((root + node, (token, node)) for node in constant.own_nodes)
        edges.extend((root + a, root + b, label) for a, b, label in constant.edges)
        for child, operation, source, child_type in children:
            if operation == APP:
                fuse(own[source], roots[child])
                shared = constant.type.renaming(source)
            else:
                fuse(root, sources[child][source])
                shared = {name: name for name in child_type.sources - {source}}
            for theirs, ours in shared.items():
                fuse(own[ours], sources[child][theirs])

    kept = sorted((node for node in origin if find(node) == node), key=origin.__getitem__)
    index = {node: position for position, node in enumerate(kept)}
    joined = ((find(a), find(b), label) for a, b, label in edges)
    return Value(
        nodes=[origin[node] for node in kept],
        edges=sorted({(index[a], index[b], x) for a, b, x in joined if a in index and b in index}),
        root=index.get(find(roots.popitem()[1])) if roots else None,
    )


class _Step(NamedTuple):
    """A finished subtree. Each child is (token, operation, source, term type)."""

    token: int
    constant: Constant
    type: Type
    children: list[tuple[int, str, str, Type]]


def _bottom_up(tree: Tree) -> Iterator[_Step]:
    """Check and yield each token that takes part, children before heads and the root last."""
    order, children = _top_down(tree)
    types: dict[int, Type] = {}
    for token in reversed(order):
        constant = tree[token].supertag
        if constant is None:
            if len(order) > 1:
                raise AlgebraError(f"token {token + 1} takes part in the tree but has no supertag")
            return
        attached = [(c, *split_label(tree[c].label), types[c]) for c in children[token]]
        try:
            types[token] = _combine(constant.type, tuple(child[1:] for child in attached))
        except AlgebraError as error:
            raise AlgebraError(f"the tree is ill-typed at token {token + 1}: {error}") from None
        yield _Step(token, constant, types[token], attached)


def _top_down(tree: Tree) -> tuple[list[int], list[list[int]]]:
    """The tokens under the root, heads first, and each token's children that are not ignored."""
    children: list[list[int]] = [[] for _ in tree]
    ignored, roots = [], []
    for token, entry in enumerate(tree):
        if entry.label == IGNORE:
            ignored.append(token)
        elif entry.label == ROOT and entry.head == NO_HEAD:
            roots.append(token)
        elif entry.label != ROOT and 0 <= entry.head < len(tree):
            children[entry.head].append(token)
        else:
            raise AlgebraError(f"token {token + 1} is {entry.label} with head {entry.head + 1}")
    if len(roots) != 1 and len(ignored) < len(tree):
        raise AlgebraError(f"the tree has {len(roots)} roots, not one")
    order = _descendants(roots, children)
    if len(order) + len(_descendants(ignored, children)) < len(tree):
        raise AlgebraError("the tree's heads form a cycle")
    return order, children


def _descendants(starts: Sequence[int], children: Sequence[Sequence[int]]) -> list[int]:
    found = list(starts)
    for token in found:
        found.extend(children[token])
    return found


@lru_cache(maxsize=1 << 14)
def _combine(lexical: Type, children: tuple[tuple[str, str, Type], ...]) -> Type:
    """The term type of a head with these (operation, source, term type) children."""
    filled: set[str] = set()
    for operation, source, child in children:
        if operation == MOD:
            if not child.can_modify(source, lexical):
                raise AlgebraError(f"{child} cannot modify {lexical} by MOD_{source}")
        elif source in filled or source not in lexical.sources:
            raise AlgebraError(f"{lexical} has no open source {source}")
        elif child != lexical.request(source):
            raise AlgebraError(f"{source} requests {lexical.request(source)}, not {child}")
        else:
            filled.add(source)
    if not lexical.can_fill(filled):
        raise AlgebraError(f"a source of {lexical} is filled before one that requests it")
    return lexical.without(filled)
