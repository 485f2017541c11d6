"""What a system has in place of each gold edge that it lacks.

Every wrong edge of either side is part of exactly one mistake. A gold edge takes the first unused
wrong edge of the system that resembles it, and the closest kinds of resemblance are tried first.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from amtool.diagnosis.arcs import Arc, Parse


class Kind(StrEnum):
    LABEL = "label"
    REVERSED = "reversed"
    DEPENDENT = "dependent"
    HEAD = "head"
    HEAD_AND_LABEL = "head_and_label"
    MISSING_NODE = "missing_node"
    MISSING = "missing"
    SPURIOUS = "spurious"


class Confusion(NamedTuple):
    """A class of mistakes. `instead` is the system's label, where that differs from `label`."""

    label: str
    kind: Kind
    instead: str | None = None


class Mistake(NamedTuple):
    """`arc` is the edge that it concerns: the gold one, unless the system's is spurious."""

    confusion: Confusion
    arc: Arc
    system: Arc | None

    @property
    def gold(self) -> Arc | None:
        return None if self.confusion.kind is Kind.SPURIOUS else self.arc


Resemblances = Mapping[Kind, Callable[[Arc, Arc], bool]]
# A word has one head, so the system's edge into the same word is always the counterpart.
_IN_TREES: Resemblances = {
    Kind.LABEL: lambda a, b: (a.head, a.dependent) == (b.head, b.dependent),
    Kind.HEAD: lambda a, b: (a.dependent, a.label) == (b.dependent, b.label),
    Kind.HEAD_AND_LABEL: lambda a, b: a.dependent == b.dependent,
}
_IN_GRAPHS: Resemblances = {
    Kind.LABEL: _IN_TREES[Kind.LABEL],
    Kind.REVERSED: lambda a, b: (a.head, a.dependent) == (b.dependent, b.head),
    Kind.DEPENDENT: lambda a, b: (a.head, a.label) == (b.head, b.label),
    Kind.HEAD: _IN_TREES[Kind.HEAD],
}


def mistakes(gold: Parse, system: Parse, *, trees: bool) -> Iterator[Mistake]:
    expected, found = set(gold.arcs), set(system.arcs)
    missed = [arc for arc in gold.arcs if arc not in found]
    wrong = [arc for arc in system.arcs if arc not in expected]
    for kind, resembles in (_IN_TREES if trees else _IN_GRAPHS).items():
        for arc in list(missed):
            other = next((other for other in wrong if resembles(arc, other)), None)
            if other is not None:
                missed.remove(arc)
                wrong.remove(other)
                instead = None if other.label == arc.label else other.label
                yield Mistake(Confusion(arc.label, kind, instead), arc, other)
    for arc in missed:
        whole = all(end is None or end in system.nodes for end in (arc.head, arc.dependent))
        kind = Kind.MISSING_NODE if gold.abstract and not whole else Kind.MISSING
        yield Mistake(Confusion(arc.label, kind), arc, None)
    for arc in wrong:
        yield Mistake(Confusion(arc.label, Kind.SPURIOUS), arc, arc)


def concept_mistakes(gold: Parse, system: Parse) -> Iterator[tuple[str | None, str | None]]:
    """The gold concept and the system's, wherever they differ. None stands for no node."""
    for node in {**gold.nodes, **system.nodes}:
        expected, found = (
            side.nodes[node].concept if node in side.nodes else None for side in (gold, system)
        )
        if (expected or "").lower() != (found or "").lower():
            yield expected, found
