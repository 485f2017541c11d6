"""What every metric reduces a pair of graphs to. Counts add up, and are divided last."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

_PARTS = 10**9  # of one sentence, in a mean


@dataclass(frozen=True, slots=True)
class Counts:
    """The numbers of gold items, of the system's items, and of those that both have.

    `unproven` is the gap between `correct` and its upper bound, where Smatch's search ended
    before it proved its mapping optimal. A score whose denominator is 0 is None.

    >>> total = Counts(gold=3, system=3, correct=2) + Counts(gold=2, system=0, correct=0)
    >>> total.recall, total.f1
    (0.4, 0.5)
    """

    gold: int = 0
    system: int = 0
    correct: int = 0
    unproven: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.gold + other.gold,
            self.system + other.system,
            self.correct + other.correct,
            self.unproven + other.unproven,
        )

    @property
    def precision(self) -> float | None:
        return _fraction(self.correct, self.system)

    @property
    def recall(self) -> float | None:
        return _fraction(self.correct, self.gold)

    @property
    def f1(self) -> float | None:
        return _fraction(2 * self.correct, self.gold + self.system)

    @property
    def upper_bound(self) -> float | None:
        """The F1 if all `unproven` items were correct. No longer search could exceed it."""
        return _fraction(2 * (self.correct + self.unproven), self.gold + self.system)


def overlap(gold: Iterable[Hashable], system: Iterable[Hashable]) -> Counts:
    """Count the items of two multisets, and those of their intersection."""
    expected, found = Counter(gold), Counter(system)
    return Counts(expected.total(), found.total(), (expected & found).total())


def as_one_item(counts: Counts) -> Counts:
    """Scale a sentence's counts to a fixed size, so that the F1 of a sum is the mean of its F1s.

    >>> (as_one_item(Counts(1, 1, 1)) + as_one_item(Counts(40, 60, 25))).f1
    0.75
    """
    if counts.f1 is None or counts.upper_bound is None:
        return counts
    correct = round(_PARTS * counts.f1)
    return Counts(_PARTS, _PARTS, correct, round(_PARTS * counts.upper_bound) - correct)


def _fraction(part: int, whole: int) -> float | None:
    return part / whole if whole else None
