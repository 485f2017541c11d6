"""The type algebra as look-ups over integers.

A lexical type is its index among a model's distinct types, a label its index among the labels,
and a set of sources is a bit mask, in which each name has its bit. The types of finished
subtrees, term types, are numbered as they turn up. Each question goes to the algebra once.

>>> from amtool.algebra import parse_type
>>> table = TypeTable([None, parse_type("(s, o)")], ["APP_o", "APP_s", "IGNORE", "ROOT"])
>>> print(table.terms[table.term_type(1, 0b01)])
(s())
"""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from threading import Lock
from typing import NamedTuple

import numpy as np

from amtool.algebra import APP, EMPTY, IGNORE, MOD, ROOT, Type, split_label

BOTTOM = 0  # the index of ⊥, among the supertags and among the lexical types


class Goal(NamedTuple):
    """Bounds on a token's apply set: the sources that it must fill, and all that it may."""

    required: int
    allowed: int


class Demand:
    """What a head asks of a child: a source's request for APP, or the conditions of MOD.

    Attributes:
        accepts: Says whether a term type meets the demand.
        goal: Gives the apply sets by which a lexical type might meet it, or None if it cannot.
            Reaching the goal is necessary, but `accepts` still decides.
    """

    def __init__(self, accepts: Callable[[int], bool], goal: Callable[[int], Goal | None]) -> None:
        self.accepts, self.goal = cache(accepts), cache(goal)


# By edge label: the bit of the source that it fills (0 for MOD), and its demand on the child.
Operations = dict[int, tuple[int, Demand]]


class TypeTable:
    """The types and edge labels of one model, with cached answers from the algebra.

    Attributes:
        types: The distinct lexical types, with None for ⊥ first.
        type_of: The lexical type of each supertag.
        starts: The first supertag of each lexical type.
        bounds: As `starts`, with the number of supertags at the end.
        sources: The sources of each lexical type, as a mask.
        terms: The term types that have turned up so far.
        applications: The label APP_x for each source x that has one.
        modifications: Likewise for MOD_x.
        bits: For each label, the bit of the source that it fills, or 0.
        anything: The demand that every term type meets.
    """

    def __init__(self, supertags: Sequence[Type | None], labels: Sequence[str]) -> None:
        """Number a model's types and sources.

        Args:
            supertags: The type of each supertag. None for ⊥ comes first, and equal types are
                neighbours.
            labels: The edge labels, among them ROOT and IGNORE.
        """
        self.supertags, self.labels = tuple(supertags), tuple(labels)
        is_new = [at == 0 or type != supertags[at - 1] for at, type in enumerate(supertags)]
        self.starts = np.flatnonzero(is_new)
        self.bounds: list[int] = [*self.starts.tolist(), len(supertags)]
        self.type_of = np.cumsum(is_new) - 1
        self.types = [supertags[start] for start in self.starts.tolist()]
        self.root_label = self.labels.index(ROOT)
        self.ignore_label = self.labels.index(IGNORE)
        self.terms: list[Type] = []

        self._lexical = [type or EMPTY for type in self.types]
        names = sorted({source for type in self._lexical for source in type.sources})
        self._bits = {name: 1 << place for place, name in enumerate(names)}
        self.sources = [self._mask(type.sources) for type in self._lexical]
        operations = list(enumerate(map(split_label, labels)))
        self.applications = {source: label for label, (kind, source) in operations if kind == APP}
        self.modifications = {source: label for label, (kind, source) in operations if kind == MOD}
        self.bits = [
            self._bits.get(source, 0) if kind == APP else 0 for _, (kind, source) in operations
        ]
        self._numbers: dict[Type, int] = {}
        self._numbering = Lock()

        self.anything = Demand(lambda term: True, self._free_goal)
        # Each table has its own caches. The methods below describe these functions.
        self.operations = cache(self._operations)
        self.term_type = cache(self._term_type)
        self.requested = cache(self._requested)
        self.requesters = cache(self._requesters)
        self._argument = cache(self._argument_demand)

    def __reduce__(self) -> tuple[object, ...]:
        return TypeTable, (self.supertags, self.labels)

    def _operations(self, head: int) -> Operations:
        """The ways in which a child can attach to this lexical type."""
        if head == BOTTOM:
            return {}
        type = self._lexical[head]
        arguments = {
            label: (self._bits[source], self._argument(self._number(type.request(source))))
            for source in sorted(type.sources)
            if (label := self.applications.get(source)) is not None
        }
        return arguments | {
            label: (0, self._modifier_demand(source, type))
            for source, label in self.modifications.items()
        }

    def _term_type(self, lexical: int, filled: int) -> int | None:
        """The term type once `filled` is filled, or None if that is not an apply set."""
        type, names = self._lexical[lexical], self._names(filled)
        return self._number(type.without(names)) if type.can_fill(names) else None

    def _requested(self, lexical: int) -> int:
        """The sources that are not origins."""
        type = self._lexical[lexical]
        return self._mask(type.sources - type.origins)

    def _requesters(self, lexical: int, sources: int) -> int:
        """The sources that must be filled before `sources` can be."""
        names = self._names(sources)
        edges = self._lexical[lexical].edges
        return self._mask({start for start, _, target in edges if target in names})

    def _argument_demand(self, request: int) -> Demand:
        return Demand(request.__eq__, partial(self._argument_goal, request))

    def _modifier_demand(self, source: str, head: Type) -> Demand:
        return Demand(
            lambda term: self.terms[term].can_modify(source, head),
            partial(self._modifier_goal, source, head),
        )

    def _free_goal(self, lexical: int) -> Goal:
        return Goal(0, self.sources[lexical])

    def _argument_goal(self, request: int, lexical: int) -> Goal | None:
        filled = self._mask(self._lexical[lexical].sources - self.terms[request].sources)
        return Goal(filled, filled) if self.term_type(lexical, filled) == request else None

    def _modifier_goal(self, source: str, head: Type, lexical: int) -> Goal | None:
        """A modifier may leave open, beside `source`, only what it shares with its head."""
        type = self._lexical[lexical]
        if source not in type.sources or type.renaming(source):
            return None
        other_request = {start for start, _, _ in type.edges - head.edges}
        shared = (type.sources & head.sources) - other_request
        own = self._mask({source})
        required = self._mask(type.sources - shared) | self.requesters(lexical, own)
        return Goal(required & ~own, self.sources[lexical] & ~own)

    def _names(self, mask: int) -> set[str]:
        return {name for name, bit in self._bits.items() if mask & bit}

    def _mask(self, names: Collection[str]) -> int:
        return sum(self._bits[name] for name in names)

    def _number(self, term: Type) -> int:
        with self._numbering:  # threads may share a parser
            if term not in self._numbers:
                self._numbers[term] = len(self.terms)
                self.terms.append(term)
            return self._numbers[term]
