"""The type algebra as look-ups over integers.

A lexical type is its index among a model's types, a label its index among the labels, and a
set of a lexical type's sources is a bit mask over their sorted names. The types of finished
subtrees, term types, are numbered as they turn up. Each question goes to the algebra once.

>>> from amtool.algebra import parse_type
>>> table = TypeTable([None, parse_type("(s, o)")], ["APP_o", "APP_s", "IGNORE", "ROOT"])
>>> print(table.terms[table.remainder(1, 0b01)])
(s())
"""

from collections.abc import Collection, Sequence
from functools import cache
from threading import Lock
from typing import NamedTuple

from amtool.algebra import APP, EMPTY, IGNORE, MOD, ROOT, Type, split_label

BOTTOM = 0


class Slot(NamedTuple):
    """A source of a lexical type: its bit, its APP label, and the term type that it requests."""

    bit: int
    label: int
    request: int


class Goal(NamedTuple):
    """The sources that a token must fill, and those that it may, for its head to take it."""

    required: int
    optional: int


class TypeTable:
    """Built once per model. `types` starts with None for ⊥; `labels` holds ROOT and IGNORE."""

    def __init__(self, types: Sequence[Type | None], labels: Sequence[str]) -> None:
        self.types = tuple(types)
        self.labels = tuple(labels)
        self.root_label = self.labels.index(ROOT)
        self.ignore_label = self.labels.index(IGNORE)
        self.terms: list[Type] = []
        self.sources = [sorted(type.sources) if type else [] for type in types]

        self._lexical = [type or EMPTY for type in types]
        operations = list(enumerate(map(split_label, labels)))
        self._app = {source: label for label, (kind, source) in operations if kind == APP}
        self._mod = {source: label for label, (kind, source) in operations if kind == MOD}
        self._numbers: dict[Type, int] = {}
        self._numbering = Lock()

        self.slots = cache(self._slots)
        self.remainder = cache(self._remainder)
        self.requested = cache(self._requested)
        self.requesters = cache(self._requesters)
        self.modifications = cache(self._modifications)
        self.can_modify = cache(self._can_modify)
        self.goals = cache(self._goals)

    def __reduce__(self) -> tuple[object, ...]:
        return TypeTable, (self.types, self.labels)

    def _slots(self, lexical: int) -> dict[int, Slot]:
        """The sources that some label can fill, by that label."""
        return {
            label: Slot(1 << place, label, self._number(self._lexical[lexical].request(source)))
            for place, source in enumerate(self.sources[lexical])
            if (label := self._app.get(source)) is not None
        }

    def _remainder(self, lexical: int, filled: int) -> int | None:
        """The term type once `filled` is filled, or None if that is not an apply set."""
        type, names = self._lexical[lexical], self._names(lexical, filled)
        return self._number(type.without(names)) if type.can_fill(names) else None

    def _requested(self, lexical: int) -> int:
        """The sources that are not origins."""
        type = self._lexical[lexical]
        return self._mask(lexical, type.sources - type.origins)

    def _requesters(self, lexical: int, sources: int) -> int:
        """The sources that must be filled before `sources` can be."""
        names = self._names(lexical, sources)
        return self._mask(lexical, {a for a, _, b in self._lexical[lexical].edges if b in names})

    def _modifications(self, term: int) -> tuple[int, ...]:
        """The MOD labels by which a term type attaches to a head that has its other sources."""
        type = self.terms[term]
        return tuple(label for source, label in self._mod.items() if type.can_modify(source, type))

    def _can_modify(self, term: int, label: int, head: int) -> bool:
        operation, source = split_label(self.labels[label])
        return operation == MOD and self.terms[term].can_modify(source, self._lexical[head])

    def _goals(self, lexical: int, head: int) -> tuple[Goal, ...]:
        """The ways in which one lexical type can become an argument or modifier of another."""
        type, above = self._lexical[lexical], self._lexical[head]
        goals = []
        for slot in self.slots(head).values():
            filled = self._mask(lexical, type.sources - self.terms[slot.request].sources)
            if self.remainder(lexical, filled) == slot.request:
                goals.append(Goal(filled, 0))
        shared = (type.sources & above.sources) - {a for a, _, _ in type.edges - above.edges}
        for source in self.sources[lexical]:
            if source in self._mod and not type.renaming(source):
                own = self._mask(lexical, {source})
                required = self._mask(lexical, type.sources - shared) | self.requesters(
                    lexical, own
                )
                goals.append(Goal(required & ~own, self._mask(lexical, shared) & ~required & ~own))
        return tuple(goals)

    def _names(self, lexical: int, mask: int) -> set[str]:
        return {name for place, name in enumerate(self.sources[lexical]) if mask >> place & 1}

    def _mask(self, lexical: int, names: Collection[str]) -> int:
        return sum(1 << place for place, name in enumerate(self.sources[lexical]) if name in names)

    def _number(self, term: Type) -> int:
        with self._numbering:  # threads may share a parser
            if term not in self._numbers:
                self._numbers[term] = len(self.terms)
                self.terms.append(term)
            return self._numbers[term]
