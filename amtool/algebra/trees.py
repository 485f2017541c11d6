"""AM dependency trees, and their evaluation to graphs.

Each token brings a constant. `APP_a` puts the dependent's root into the head's slot `a`;
`MOD_a` puts the head's root into the dependent's slot `a`. Sources that the dependent leaves
open fuse with the head's. The result does not depend on the order of the operations, so
evaluation is a type check and one pass of union-find over the nodes of all constants.

>>> from amtool.algebra import parse_constant, parse_type
>>> owls, _ = parse_constant("(a<root> / owl)", parse_type("()"))
>>> hoot, _ = parse_constant("(a<root> / hoot :ARG1 (b<s>))", parse_type("(s)"))
>>> evaluate((Entry(owls, None, 1, "APP_s"), Entry(hoot, None, NO_HEAD, ROOT)))
Value(nodes=[(0, 0), (1, 0)], edges=[(1, 0, 'ARG1')], root=1)

The cost is close to linear in the total size of the constants.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple, Protocol

from amtool.algebra.constants import Constant
from amtool.algebra.types import ROOT_SOURCE, Type
from amtool.errors import AlgebraError

APP, MOD, ROOT, IGNORE = "APP", "MOD", "ROOT", "IGNORE"
NO_HEAD = -1

# What a node has beside its label and its constant, such as (("PERS", "3"), ("NUM", "sg")).
Properties = tuple[tuple[str, str], ...]


class Entry(NamedTuple):
    """One token of an AM dependency tree.

    Attributes:
        supertag: The token's constant, or None for ⊥.
        lexical_label: A template for the label of the supertag's lexical node.
        head: The index of the token's head, or NO_HEAD.
        label: The label of the edge from the head: APP_x, MOD_x, ROOT or IGNORE. In a dependency
            treebank it is the relation.
        spans: Sorted triples (node, first token, last token + 1), for the supertag's nodes that
            cover anything but just this token.
        properties: Sorted pairs (node, its properties), for the nodes that have any.
    """

    supertag: Constant | None
    lexical_label: str | None
    head: int
    label: str
    spans: tuple[tuple[int, int, int], ...] = ()
    properties: tuple[tuple[int, Properties], ...] = ()


Tree = tuple[Entry, ...]
IGNORED = Entry(None, None, NO_HEAD, IGNORE)


class Word(Protocol):
    """A token, as far as an error message needs it."""

    @property
    def form(self) -> str: ...


class Value(NamedTuple):
    """The graph that a tree evaluates to.

    Attributes:
        nodes: Each node as (token, node of that token's supertag).
        edges: Sorted triples (start, end, label) over indices of `nodes`.
        root: An index of `nodes`, or None if the graph has no root, as when it is empty.
    """

    nodes: list[tuple[int, int]]
    edges: list[tuple[int, int, str]]
    root: int | None


def edge_label(operation: str, source: str) -> str:
    """Join an operation and a source into a label, such as `APP_s`."""
    return f"{operation}_{source}"


def split_label(label: str) -> tuple[str, str]:
    """Split a label: `APP_s` gives ("APP", "s"), and `ROOT` gives ("ROOT", "").

    Raises:
        AlgebraError: If the label is not APP_x, MOD_x, ROOT or IGNORE.
    """
    operation, _, source = label.partition("_")
    is_operation = operation in (APP, MOD) and source != ""
    if not is_operation and label not in (ROOT, IGNORE):
        raise AlgebraError(f"{label!r} is not APP_x, MOD_x, ROOT or IGNORE")
    return operation, source


def term_type(tree: Tree) -> Type | None:
    """Return the type of the whole tree, or None for ⊥.

    Raises:
        AlgebraError: If the heads do not form a tree, or the tree is not well-typed.
    """
    return _check(tree).type


def evaluate(tree: Tree, words: Sequence[Word] = ()) -> Value:
    """Build a tree's graph. A source that stays open is deleted, with its edges.

    `words` are the sentence's tokens, by which an error names the place of the fault.

    Raises:
        AlgebraError: If the heads do not form a tree, or the tree is not well-typed.
    """
    checked = _check(tree, words)
    order = checked.order
    if not order:
        return Value([], [], None)

    # Number the nodes of all constants in a row. A token's nodes start at `first[token]`.
    first = [0] * len(tree)
    places: list[dict[str, int]] = [{}] * len(tree)
    labelled: dict[int, tuple[int, int]] = {}  # each as (token, node of its supertag)
    edges: list[tuple[int, int, str]] = []
    count = 0
    for token in sorted(order):
        constant = tree[token].supertag
        assert constant
        first[token] = count
        size, places[token] = constant.places
        for node in constant.own_nodes:
            labelled[count + node] = token, node
        for source, target, label in constant.edges:
            edges.append((count + source, count + target, label))
        count += size

    # Fuse nodes by union-find. A set that has a labelled node is represented by it.
    fused = list(range(count))
    for head, child, pairs in checked.joins:
        for ours, theirs in pairs:
            one, other = first[head] + places[head][ours], first[child] + places[child][theirs]
            while fused[one] != one:
                one = fused[one]
            while fused[other] != other:
                other = fused[other]
            if one in labelled:
                fused[other] = one
            else:
                fused[one] = other

    # Each labelled set is a node of the result. The others are open sources, and keep index -1.
    nodes: list[tuple[int, int]] = []
    index = [-1] * count
    for node, place in labelled.items():
        if fused[node] == node:
            index[node] = len(nodes)
            nodes.append(place)
    for node, leader in enumerate(fused):
        if leader != node:
            while fused[leader] != leader:
                leader = fused[leader]
            index[node] = index[leader]
    kept = set()
    for source, target, label in edges:
        start, end = index[source], index[target]
        if start >= 0 and end >= 0:
            kept.add((start, end, label))
    root = index[first[order[0]]]
    return Value(nodes, sorted(kept), root if root >= 0 else None)


# The sources of a head and of its child that name one node. Each root counts as a source.
_Pairs = tuple[tuple[str, str], ...]


class _Checked(NamedTuple):
    """The result of a type check.

    Attributes:
        order: The tokens that are not ignored, heads first.
        type: The term type of the root.
        joins: Each tree edge as (head, child, the sources that it fuses), bottom-up.
    """

    order: list[int]
    type: Type | None
    joins: list[tuple[int, int, _Pairs]]


class _ChildError(AlgebraError):
    """A type error that is due to one child. `position` counts among its head's children."""

    position: int

    @staticmethod
    def at(position: int, problem: str) -> "_ChildError":
        error = _ChildError(problem)
        error.position = position
        return error


def _name(token: int, words: Sequence[Word]) -> str:
    return f"token {token + 1}" + (f" ({words[token].form})" if token < len(words) else "")


def _check(tree: Tree, words: Sequence[Word] = ()) -> _Checked:
    order, children = _top_down(tree, words)
    attached: dict[int, tuple[str, Type]] = {}  # each finished subtree's edge label and term type
    joins: list[tuple[int, int, _Pairs]] = []
    type_ = None
    for token in reversed(order):
        constant, label = tree[token].supertag, tree[token].label
        if constant is None:
            if len(order) > 1:
                raise AlgebraError(
                    f"{_name(token, words)} takes part in the tree but has no supertag"
                )
            return _Checked([], None, [])
        type_ = constant.type
        if below := children[token]:
            try:
                type_, pairs = _combine(type_, *map(attached.__getitem__, below))
            except AlgebraError as error:
                problem = f"the tree is ill-typed at {_name(token, words)}: {error}"
                if isinstance(error, _ChildError):
                    problem += f", for {_name(below[error.position], words)}"
                raise AlgebraError(problem) from None
            joins.extend(zip(repeat(token), below, pairs))
        attached[token] = label, type_
    return _Checked(order, type_, joins)


def _top_down(tree: Tree, words: Sequence[Word]) -> tuple[list[int], list[list[int]]]:
    """Return the tokens under the root, heads first, and each token's non-ignored children."""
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
            raise AlgebraError(f"{_name(token, words)} is {label} with head {head + 1}")
    if len(roots) != 1 and len(ignored) < size:
        named = ": " + ", ".join(_name(root, words) for root in roots[:5]) if roots else ""
        raise AlgebraError(f"the tree has {len(roots)} roots, not one{named}")
    order = _descendants(roots, children)
    if len(order) + len(_descendants(ignored, children)) < size:
        cut_off = min(set(range(size)).difference(order, _descendants(ignored, children)))
        raise AlgebraError(f"the tree's heads form a cycle, at or above {_name(cut_off, words)}")
    return order, children


def _descendants(starts: Sequence[int], children: Sequence[Sequence[int]]) -> list[int]:
    found = list(starts)
    for token in found:
        found += children[token]
    return found


@lru_cache(maxsize=1 << 14)
def _combine(lexical: Type, *children: tuple[str, Type]) -> tuple[Type, list[_Pairs]]:
    """Type-check one head, given the (edge label, term type) of each child.

    Returns:
        The head's term type, and for each child the pairs of sources that are fused.
    """
    filled: set[str] = set()
    pairs: list[_Pairs] = []
    for position, (label, child) in enumerate(children):
        operation, source = split_label(label)
        if operation == MOD:
            if not child.can_modify(source, lexical):
                raise _ChildError.at(position, f"{child} cannot modify {lexical} by MOD_{source}")
            shared = [(name, name) for name in sorted(child.sources - {source})]
            pairs.append(((ROOT_SOURCE, source), *shared))
        elif source in filled or source not in lexical.sources:
            raise _ChildError.at(position, f"{lexical} has no open source {source}")
        elif child != lexical.request(source):
            problem = f"{source} requests {lexical.request(source)}, not {child}"
            raise _ChildError.at(position, problem)
        else:
            filled.add(source)
            shared = sorted((ours, theirs) for theirs, ours in lexical.renaming(source).items())
            pairs.append(((source, ROOT_SOURCE), *shared))
    if not lexical.can_fill(filled):
        raise AlgebraError(f"a source of {lexical} is filled before one that requests it")
    rest = lexical.without(filled)
    # `Type.of` is cached, so equal types are mostly one object, which makes look-ups quick.
    return Type.of(rest.sources, rest.edges), pairs
