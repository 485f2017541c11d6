"""PSD's coordination, rewritten so that the algebra can build it.

In *John and Mary sing*, PSD has an edge from *sing* to each name. `gather` replaces such edges by
one to the conjunction, and `distribute` undoes that. An edge that the corpus itself has at a
conjunction gets a mark, so that it stays there. An edge that the members own stays with them: in
*cats eat and sleep*, each verb keeps its subject, and the type of *and* makes them share it.

>>> john, and_, mary, sing = range(4)
>>> members = [Edge(and_, john, "CONJ.member"), Edge(and_, mary, "CONJ.member")]
>>> actors = [Edge(sing, john, "ACT"), Edge(sing, mary, "ACT")]
>>> edges, _ = gather(members + actors, [sing], origin_owns=lambda label: True)
>>> edges[2:]
[Edge(source=3, target=1, label='ACT')]
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache

from amtool.decomposition.budget import trials
from amtool.decomposition.reachability import reachable
from amtool.decomposition.rules import MARK
from amtool.graphs.graph import Edge

AT_ORIGIN, AT_TARGET = MARK + "origin", MARK + "target"
IS_TOP = MARK + "top"  # on the member edges of a conjunction that is itself a top
_MARKS = re.compile(f"{AT_ORIGIN}|{AT_TARGET}|{IS_TOP}")
_ABOVE = -1  # a stand-in node with an edge to each top


def gather(
    edges: Sequence[Edge], tops: Sequence[int], origin_owns: Callable[[str], bool]
) -> tuple[list[Edge], list[int]]:
    """Move an edge that all members have, and do not own, to their conjunction, inner ones first.

    The search is greedy, and makes a move only if `distribute` takes it back, so the rewrite loses
    no edge. Each trial distributes the whole graph once, and `budget.trials` bounds their number.

    Args:
        edges: The edges of a PSD graph.
        tops: Its top nodes.
        origin_owns: Tells, for an edge label, whether the rule table gives the edge to its origin.

    Returns:
        The new edges and tops, both sorted.
    """
    conjunctions = _members(edges)
    current = {_marked(edge, conjunctions, tops) for edge in edges} | _top_edges(tops)
    original = _distributed(current)
    budget = iter(range(trials(len(current))))
    while True:
        tried = zip(budget, _moves(current, origin_owns), strict=False)
        simpler = (moved for _, moved in tried if _distributed(moved) == original)
        found = next(simpler, None)
        if found is None:
            return _split(current)
        current = found


def distribute(edges: Sequence[Edge], tops: Sequence[int]) -> tuple[list[Edge], list[int]]:
    """Copy each unmarked edge at a conjunction to its members, and return the edges and tops."""
    return _split(_distributed({*edges, *_top_edges(tops)}))


def _moves(edges: set[Edge], origin_owns: Callable[[str], bool]) -> Iterator[set[Edge]]:
    """The graphs that one move leads to."""
    ordered = sorted(edges)
    for conjunction, members in sorted(_members(edges).items(), key=lambda c: (len(c[1]), c[0])):
        copies: dict[Edge, set[Edge]] = defaultdict(set)
        for edge in ordered:
            if conjunction in edge[:2]:
                continue
            if edge.source == _ABOVE or _is_member(edge) or origin_owns(edge.label):
                if edge.target in members:
                    copies[edge._replace(target=conjunction)].add(edge)
            elif edge.source in members:
                copies[edge._replace(source=conjunction)].add(edge)
        for single, replaced in copies.items():
            if len(replaced) == len(members):
                yield edges - replaced | {single}


def _distributed(edges: set[Edge]) -> set[Edge]:
    members = _members(edges)
    nested = [edge[:2] for edge in edges if _is_member(edge) and AT_TARGET not in edge.label]
    own_tops = _top_edges(edge.source for edge in edges if IS_TOP in edge.label)

    @cache
    def conjuncts(node: int) -> set[int]:
        """The nodes that an edge at `node` is copied to, through any nested conjunctions."""
        if node not in members:
            return {node}
        inside = reachable([node], (pair for pair in nested if pair[0] in members))
        found = {m for c in inside & members.keys() for m in members[c] if (c, m) not in nested}
        return (found | inside - members.keys()) or {node}

    copies = set()
    for edge in edges:
        keeps_source = _is_member(edge) or AT_ORIGIN in edge.label
        keeps_target = AT_TARGET in edge.label or edge in own_tops
        label = _MARKS.sub("", edge.label)
        for source in [edge.source] if keeps_source else conjuncts(edge.source):
            for target in [edge.target] if keeps_target else conjuncts(edge.target):
                if source != target or edge.source == edge.target:
                    copies.add(Edge(source, target, label))
    return copies


def _members(edges: Iterable[Edge]) -> dict[int, set[int]]:
    """The members of each conjunction, which is a node with member edges to two or more."""
    members: dict[int, set[int]] = defaultdict(set)
    for edge in filter(_is_member, edges):
        members[edge.source].add(edge.target)
    return {conjunction: nodes for conjunction, nodes in members.items() if len(nodes) > 1}


def _is_member(edge: Edge) -> bool:
    return edge.label.partition(MARK)[0].endswith(".member")


def _marked(edge: Edge, conjunctions: Mapping[int, set[int]], tops: Sequence[int]) -> Edge:
    """Mark an edge that the corpus has at a conjunction, so that `distribute` leaves it there."""
    marks = AT_TARGET if edge.target in conjunctions else ""
    if edge.source in conjunctions:
        if not _is_member(edge):
            marks += AT_ORIGIN
        elif edge.source in tops:
            marks += IS_TOP
    return edge._replace(label=edge.label + marks)


def _top_edges(tops: Iterable[int]) -> set[Edge]:
    return {Edge(_ABOVE, top, "") for top in tops}


def _split(edges: set[Edge]) -> tuple[list[Edge], list[int]]:
    """Separate the real edges from those that stand for tops."""
    return (
        sorted(edge for edge in edges if edge.source != _ABOVE),
        sorted(edge.target for edge in edges if edge.source == _ABOVE),
    )
