"""PSD's coordination, rewritten so that the algebra can build it.

In *John and Mary sing*, PSD has an edge from *sing* to each name. `gather` replaces such edges by
one to the conjunction, and `distribute` undoes that. An edge that the corpus itself has at a
conjunction gets a mark, so that it stays there.

>>> john, and_, mary, sing = range(4)
>>> members = [Edge(and_, john, "CONJ.member"), Edge(and_, mary, "CONJ.member")]
>>> edges, _ = gather([*members, Edge(sing, john, "ACT"), Edge(sing, mary, "ACT")], [sing])
>>> edges[2:]
[Edge(source=3, target=1, label='ACT')]
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from amtool.decomposition.reach import reachable
from amtool.decomposition.rules import MARK
from amtool.graph import Edge

AT_ORIGIN, AT_TARGET = MARK + "origin", MARK + "target"
_ABOVE = -1  # a stand-in node with an edge to each top


def gather(edges: Sequence[Edge], tops: Sequence[int]) -> tuple[list[Edge], list[int]]:
    """Move each edge that all members of a conjunction have to the conjunction, inner ones first.

    A move is made only if `distribute` takes it back, so the rewrite loses no edge.
    """
    conjunctions = _members(edges)
    current = {_marked(edge, conjunctions) for edge in edges} | _top_edges(tops)
    meaning = _distributed(current)
    while True:
        simpler = (moved for moved in _moves(current) if _distributed(moved) == meaning)
        if (found := next(simpler, None)) is None:
            return _split(current)
        current = found


def distribute(edges: Sequence[Edge], tops: Sequence[int]) -> tuple[list[Edge], list[int]]:
    """Copy each unmarked edge at a conjunction to its members."""
    return _split(_distributed({*edges, *_top_edges(tops)}))


def _moves(edges: set[Edge]) -> Iterator[set[Edge]]:
    """The graphs that one move leads to."""
    for conjunction, members in sorted(_members(edges).items(), key=lambda c: (len(c[1]), c[0])):
        copies: dict[Edge, set[Edge]] = defaultdict(set)
        for edge in sorted(edges):
            if edge.source in members and edge.target != conjunction and not _is_member(edge):
                copies[edge._replace(source=conjunction)].add(edge)
            if edge.target in members and edge.source != conjunction:
                copies[edge._replace(target=conjunction)].add(edge)
        for single, replaced in copies.items():
            if len(replaced) == len(members):
                yield edges - replaced | {single}


def _distributed(edges: set[Edge]) -> set[Edge]:
    members = _members(edges)
    nested = [edge[:2] for edge in edges if _is_member(edge) and AT_TARGET not in edge.label]

    def conjuncts(node: int) -> set[int]:
        if node not in members:
            return {node}
        inside = reachable([node], (pair for pair in nested if pair[0] in members))
        found = {m for c in inside & members.keys() for m in members[c] if (c, m) not in nested}
        return (found | inside - members.keys()) or {node}

    return {
        Edge(source, target, edge.label.replace(AT_ORIGIN, "").replace(AT_TARGET, ""))
        for edge in edges
        for source in (
            [edge.source] if _is_member(edge) or AT_ORIGIN in edge.label else conjuncts(edge.source)
        )
        for target in ([edge.target] if AT_TARGET in edge.label else conjuncts(edge.target))
        if source != target or edge.source == edge.target
    }


def _members(edges: Iterable[Edge]) -> dict[int, set[int]]:
    members: dict[int, set[int]] = defaultdict(set)
    for edge in filter(_is_member, edges):
        members[edge.source].add(edge.target)
    return {conjunction: nodes for conjunction, nodes in members.items() if len(nodes) > 1}


def _is_member(edge: Edge) -> bool:
    return edge.label.partition(MARK)[0].endswith(".member")


def _marked(edge: Edge, conjunctions: Mapping[int, set[int]]) -> Edge:
    at_origin = edge.source in conjunctions and not _is_member(edge)
    marks = AT_ORIGIN * at_origin + AT_TARGET * (edge.target in conjunctions)
    return edge._replace(label=edge.label + marks)


def _top_edges(tops: Iterable[int]) -> set[Edge]:
    return {Edge(_ABOVE, top, "") for top in tops}


def _split(edges: set[Edge]) -> tuple[list[Edge], list[int]]:
    return (
        sorted(edge for edge in edges if edge.source != _ABOVE),
        sorted(edge.target for edge in edges if edge.source == _ABOVE),
    )
