"""What a system has in place of each gold edge that it lacks.

Every wrong edge of either side is part of exactly one mistake. A gold edge takes the first unused
wrong edge of the system that resembles it, and the closest kinds of resemblance are tried first.

Against the gold edge `a -X-> b`, let the system have `a -Y-> b` and `a -X-> c`. The first has the
same ends, so it is taken as X labelled Y. That leaves the second as spurious. The cost is the
number of missed edges times the number of wrong ones.
"""

from collections.abc import Callable, Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple

from amtool.diagnosis.arcs import Arc, Parse


class Kind(StrEnum):
    """How the system's edge differs from the gold one.

    MISSING_NODE is an edge that is missing because the system lacks a node at one of its ends.
    """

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
    """One mistake in one sentence.

    Attributes:
        arc: The edge that it concerns: the gold one, unless the system's is spurious.
        system: The system's wrong edge, or None if the gold one is just missing.
    """

    confusion: Confusion
    arc: Arc
    system: Arc | None

    @property
    def gold(self) -> Arc | None:
        """The gold edge, or None if the system's is spurious."""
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
    """Yield the system's mistakes in one sentence. `trees` says that each word has one head."""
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
        has_ends = all(end is None or end in system.nodes for end in (arc.head, arc.dependent))
        kind = Kind.MISSING_NODE if gold.abstract and not has_ends else Kind.MISSING
        yield Mistake(Confusion(arc.label, kind), arc, None)
    for arc in wrong:
        yield Mistake(Confusion(arc.label, Kind.SPURIOUS), arc, arc)


def concept_mistakes(gold: Parse, system: Parse) -> Iterator[tuple[str | None, str | None]]:
    """Yield the gold concept and the system's where they differ, ignoring case. None is no node."""
    for node in {**gold.nodes, **system.nodes}:
        expected, found = (
            side.nodes[node].concept if node in side.nodes else None for side in (gold, system)
        )
        if (expected or "").lower() != (found or "").lower():
            yield expected, found
