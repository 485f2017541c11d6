"""How several systems fare on each relation, and which relations are hard for them all.

A relation is hard if its F1, averaged over the systems, is low, and the gold corpus has it often
enough to judge. What is low depends on how good the systems are: the default threshold is the F1 at
which the odds of an error are twice those over all relations.

>>> found = relations([{"det": Counts(90, 90, 85), "obl": Counts(30, 30, 11)}])
>>> round(default_threshold(found), 3), [relation.label for relation in hard_relations(found)]
(0.667, ['obl'])
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from amtool.scoring.counts import Counts

# With fewer gold edges, the 95% interval of a middling recall is wider than 40 points.
MIN_COUNT = 20


@dataclass(frozen=True, slots=True)
class Relation:
    """An edge label, with the counts of each system against the same gold corpus."""

    label: str
    counts: tuple[Counts, ...]

    @property
    def gold(self) -> int:
        return self.counts[0].gold

    @property
    def mean_f1(self) -> float:
        return mean(each.f1 for each in self.counts) or 0.0


def relations(systems: Sequence[Mapping[str, Counts]]) -> list[Relation]:
    """Join the systems' counts by label. Common gold labels come first."""
    found = (
        Relation(label, tuple(system.get(label, Counts()) for system in systems))
        for label in {label for system in systems for label in system}
    )
    return sorted(found, key=lambda relation: (-relation.gold, relation.label))


def hard_relations(
    found: Sequence[Relation], *, min_count: int = MIN_COUNT, below: float | None = None
) -> list[Relation]:
    """Select the relations with at least `min_count` gold edges and a low mean F1, hardest first.

    Low is less than `below`, a fraction of 1, or than `default_threshold` if that is None.
    """
    threshold = default_threshold(found) if below is None else below
    hard = (each for each in found if each.gold >= min_count and each.mean_f1 < threshold)
    return sorted(hard, key=lambda relation: relation.mean_f1)


def default_threshold(found: Sequence[Relation]) -> float:
    """Compute the F1 at which errors have twice the odds that they have over all the relations."""
    overall = mean(total.f1 for total in totals(found)) or 0.0
    return overall / (2 - overall)


def totals(found: Sequence[Relation]) -> list[Counts]:
    """Add up each system's counts over all these relations."""
    columns = zip(*(relation.counts for relation in found), strict=True)
    return [sum(column, Counts()) for column in columns]


def mean(fractions: Iterable[float | None]) -> float | None:
    """Average the fractions that are not None. If there are none, return None."""
    defined = [fraction for fraction in fractions if fraction is not None]
    return fmean(defined) if defined else None
