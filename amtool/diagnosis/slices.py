"""Scores on a part of the edges: those of a construction, of a length, or of some sentences.

A correct edge may be in a slice on one side alone, as when the system finds only one edge of a
re-entrancy. So recall is over the gold edges in the slice, and precision over the system's.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from amtool.diagnosis.arcs import Arc, Item, Parse
from amtool.diagnosis.constructions import Construction

# The shortest and the longest of a class, in words. None is no limit.
Lengths = tuple[int, int | None]
SENTENCE_LENGTHS: Sequence[Lengths] = ((1, 10), (11, 20), (21, 30), (31, 40), (41, None))
EDGE_LENGTHS: Sequence[Lengths] = ((0, 0), (1, 1), (2, 2), (3, 6), (7, 12), (13, None))


@dataclass(frozen=True, slots=True)
class SliceCounts:
    """The edges of each side that are in a slice, and how many of those the other side has."""

    gold: int = 0
    system: int = 0
    gold_correct: int = 0
    system_correct: int = 0

    @property
    def precision(self) -> float | None:
        return self.system_correct / self.system if self.system else None

    @property
    def recall(self) -> float | None:
        return self.gold_correct / self.gold if self.gold else None

    @property
    def f1(self) -> float | None:
        precision, recall = self.precision, self.recall
        if precision and recall:
            return 2 * precision * recall / (precision + recall)
        return 0.0 if self.gold or self.system else None


@dataclass(frozen=True, slots=True)
class Slice:
    """A part of the edges, with each system's counts on it. A slice by length has `lengths`."""

    name: str
    counts: tuple[SliceCounts, ...]
    lengths: Lengths | None = None

    @property
    def gold(self) -> int:
        return self.counts[0].gold

    @property
    def is_empty(self) -> bool:
        return all(counts == SliceCounts() for counts in self.counts)


def by_construction(items: Sequence[Item], construction: Construction) -> Slice:
    """Score the edges that belong to a construction."""
    return Slice(construction.name, _count(items, construction.matches, len(items[0].systems)))


def by_edge_length(items: Sequence[Item]) -> list[Slice]:
    """Score the edges in each class of EDGE_LENGTHS, leaving out the empty classes."""

    def of(lengths: Lengths) -> tuple[SliceCounts, ...]:
        return _count(
            items, lambda arc, parse: _within(parse.length(arc), lengths), len(items[0].systems)
        )

    return _non_empty(Slice(_name(lengths), of(lengths), lengths) for lengths in EDGE_LENGTHS)


def by_sentence_length(items: Sequence[Item]) -> list[Slice]:
    """Score the edges of the sentences in each class of SENTENCE_LENGTHS, unless it is empty."""

    def of(lengths: Lengths) -> tuple[SliceCounts, ...]:
        chosen = [item for item in items if _within(item.gold.words, lengths)]
        return _count(chosen, lambda arc, parse: True, len(items[0].systems))

    return _non_empty(Slice(_name(lengths), of(lengths), lengths) for lengths in SENTENCE_LENGTHS)


def _count(
    items: Sequence[Item], belongs: Callable[[Arc, Parse], bool], systems: int
) -> tuple[SliceCounts, ...]:
    counts = [Counter[str]() for _ in range(systems)]
    for item in items:
        gold = {arc for arc in item.gold.arcs if belongs(arc, item.gold)}
        for count, parse in zip(counts, item.systems, strict=True):
            system = {arc for arc in parse.arcs if belongs(arc, parse)}
            count.update(
                gold=len(gold),
                system=len(system),
                gold_correct=len(gold.intersection(parse.arcs)),
                system_correct=len(system.intersection(item.gold.arcs)),
            )
    return tuple(SliceCounts(**count) for count in counts)


def _non_empty(slices: Iterable[Slice]) -> list[Slice]:
    return [each for each in slices if not each.is_empty]


def _within(length: int | None, lengths: Lengths) -> bool:
    shortest, longest = lengths
    return length is not None and shortest <= length and (longest is None or length <= longest)


def _name(lengths: Lengths) -> str:
    shortest, longest = lengths
    if longest is None:
        return f"{shortest}+"
    return str(shortest) if shortest == longest else f"{shortest}–{longest}"
