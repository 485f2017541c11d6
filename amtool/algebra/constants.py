"""Graph constants, or supertags: the piece of a graph that one token brings.

Nodes are numbered canonically, so constants are equal when they are isomorphic and a tagger
sees each as one class.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from amtool.algebra.types import ROOT_SOURCE, Type
from amtool.errors import AlgebraError

MAX_NODES = 500


class Link(NamedTuple):
    """An edge as one of its ends sees it."""

    incoming: bool
    label: str
    other: int


@dataclass(frozen=True)
class Constant:
    """A connected s-graph with its type. Node 0 is the root. Build one with `Constant.of`.

    Attributes:
        labels: Each node's label. It is None at a slot and at the lexical node.
        edges: Sorted triples (start node, end node, label).
        slots: Sorted pairs of a source name and the node that it marks.
        lexical: The node that gets the token's lexical label, if there is one.
        type: The lexical type. A source that is only requested need not have a slot.
    """

    labels: tuple[str | None, ...]
    edges: tuple[tuple[int, int, str], ...]
    slots: tuple[tuple[str, int], ...]
    lexical: int | None
    type: Type

    @staticmethod
    def of(
        labels: Sequence[str | None],
        edges: Iterable[tuple[int, int, str]],
        slots: Mapping[str, int],
        *,
        root: int,
        lexical: int | None,
        type: Type,
    ) -> tuple["Constant", tuple[int, ...]]:
        """Build the canonical constant of a graph whose nodes are numbered in any order.

        The arguments are as the attributes, but `root` may be any node.

        Returns:
            The constant, and for each given node the number that it has in the constant.

        Raises:
            AlgebraError: If the graph is too large or not connected, an origin of `type` has no
                slot, or a slot is not a source of `type`.
        """
        return _canonical(tuple(labels), tuple(edges), tuple(slots.items()), root, lexical, type)

    def __hash__(self) -> int:
        return hash((self.labels, self.edges))  # quicker than all the fields, and tells most apart

    @cached_property
    def own_nodes(self) -> tuple[int, ...]:
        """The nodes that this constant labels, as opposed to its slots."""
        return tuple(
            node
            for node, label in enumerate(self.labels)
            if label is not None or node == self.lexical
        )

    @cached_property
    def places(self) -> tuple[int, dict[str, int]]:
        """The number of nodes, and the node of each source and of the root.

        A source that is only passed through has no slot, so it counts as one more node.
        """
        size, slots = len(self.labels), dict(self.slots)
        passed = sorted(self.type.sources - slots.keys())
        extra = {source: node for node, source in enumerate(passed, size)}
        return size + len(extra), {ROOT_SOURCE: 0, **slots, **extra}


def links(size: int, edges: Iterable[tuple[int, int, str]]) -> list[list[Link]]:
    """List the incoming and outgoing edges at each of `size` nodes."""
    around: list[list[Link]] = [[] for _ in range(size)]
    for source, target, label in edges:
        around[source].append(Link(False, label, target))
        around[target].append(Link(True, label, source))
    return around


@lru_cache(maxsize=1 << 15)
def _canonical(
    labels: tuple[str | None, ...],
    edges: tuple[tuple[int, int, str], ...],
    slots: tuple[tuple[str, int], ...],
    root: int,
    lexical: int | None,
    type: Type,
) -> tuple[Constant, tuple[int, ...]]:
    if len(labels) > MAX_NODES:
        raise AlgebraError(f"a constant has more than {MAX_NODES} nodes")
    if not type.origins <= dict(slots).keys() <= type.sources:
        names = ", ".join(sorted(dict(slots)))
        raise AlgebraError(f"the type {type} does not fit a graph with the sources ({names})")
    marks = []
    for node, label in enumerate(labels):
        sources = sorted(source for source, slot in slots if slot == node)
        marks.append((node == root, node == lexical, label or "", *sources))
    order = _depth_first(root, links(len(labels), edges), marks)
    if len(order) < len(labels):
        raise AlgebraError("a constant's graph is not connected")
    number = tuple(order[node] for node in range(len(labels)))
    constant = Constant(
        labels=tuple(None if node == lexical else labels[node] for node in order),
        edges=tuple(sorted((number[a], number[b], label) for a, b, label in edges)),
        slots=tuple(sorted((source, number[node]) for source, node in slots)),
        lexical=None if lexical is None else number[lexical],
        type=type,
    )
    return constant, number


def _depth_first(root: int, around: list[list[Link]], marks: Sequence[object]) -> dict[int, int]:
    """Number the nodes in an order that depends only on the graph's shape and marks.

    Colour refinement tells apart siblings that differ only further down. The result maps each node
    that is connected to `root` to its new number, in that order.
    """
    colours = _ranks(marks)
    while True:
        refined = _ranks(
            [
                (colour, sorted((link.incoming, link.label, colours[link.other]) for link in near))
                for colour, near in zip(colours, around, strict=True)
            ]
        )
        if max(refined) == max(colours):
            break
        colours = refined
    order: dict[int, int] = {}
    stack = [root]
    while stack:
        node = stack.pop()
        if node not in order:
            order[node] = len(order)
            near = sorted(around[node], key=lambda to: (to.incoming, to.label, colours[to.other]))
            stack.extend(link.other for link in reversed(near))
    return order


def _ranks(items: Sequence[object]) -> list[int]:
    """Number the items so that equal ones get the same number, whatever their order."""
    keys = [repr(item) for item in items]
    rank = {key: index for index, key in enumerate(sorted(set(keys)))}
    return [rank[key] for key in keys]
