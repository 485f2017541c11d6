"""Whether systems differ by more than chance, by the paired test that `evaluate` has."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

from scipy import stats

from amtool.diagnosis.skew import LEVEL
from amtool.scoring import Evaluation, Significance, compare


@dataclass(frozen=True, slots=True)
class Difference:
    """How two systems compare in the main metric.

    Attributes:
        systems: Their positions among all the systems.
        gap: The second's score less the first's.
        test: The paired test of these two alone.
        corrected_p: Its p-value, corrected for the number of pairs after Benjamini and Hochberg.
    """

    systems: tuple[int, int]
    gap: float
    test: Significance
    corrected_p: float

    @property
    def significant(self) -> bool:
        return self.corrected_p < LEVEL


def differences(evaluations: Sequence[Evaluation], seed: int) -> list[Difference]:
    """Test every two of some systems, which were scored on one gold corpus."""
    pairs = list(combinations(range(len(evaluations)), 2))
    if not pairs:
        return []
    scores = [each.totals[each.metrics[0].key].f1 or 0.0 for each in evaluations]
    tests = [compare(evaluations[first], evaluations[second], seed) for first, second in pairs]
    corrected = stats.false_discovery_control([test.p for test in tests])
    return [
        Difference((first, second), scores[second] - scores[first], test, float(p))
        for (first, second), test, p in zip(pairs, tests, corrected.reshape(-1), strict=True)
    ]
