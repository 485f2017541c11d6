"""How far scores can be trusted: bootstrap intervals, and a paired randomisation test.

The bootstrap draws as many sentences as the corpus has, with replacement, many times over. The
interval holds the middle 95% of the scores. Sentences are drawn whole, since the errors in one
depend on each other.

If two systems were equally good, it would not matter which of them gave which parse of a sentence.
So the test swaps their counts on a random half of the sentences, many times over, and sees how
often the two F scores lie as far apart as they really do.

Both take time in proportion to the sentences times the trials.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from amtool.scoring.counts import Counts

TRIALS = 10_000
# The trials that are drawn at once, which bounds the memory for a large corpus.
BATCH = 100
# Two gaps that differ by less than this are equal but for rounding.
TIE = 1e-12


def p_value(
    first: Sequence[Counts], second: Sequence[Counts], *, seed: int = 0, trials: int = TRIALS
) -> float:
    """Compute the two-sided p-value of a gap in F1, from two systems' counts for each sentence.

    `trials` is a multiple of BATCH.

    >>> p_value([Counts(4, 4, 3)] * 50, [Counts(4, 4, 3)] * 50)
    1.0
    """
    ours, theirs = f1_terms(first), f1_terms(second)
    our_total, their_total = ours.sum(axis=0), theirs.sum(axis=0)
    observed = abs(f1_of(our_total) - f1_of(their_total))
    random = np.random.default_rng(seed)
    as_extreme = 0
    for _ in range(trials // BATCH):
        moved = random.integers(2, size=(BATCH, len(ours))) @ (theirs - ours)
        gaps = abs(f1_of(our_total + moved) - f1_of(their_total - moved))
        as_extreme += int(np.count_nonzero(gaps >= observed - TIE))
    # The real outcome counts as a trial, so that p is never 0.
    return (as_extreme + 1) / (trials + 1)


def f1_terms(counts: Sequence[Counts]) -> NDArray[np.int64]:
    """Return each sentence's numerator and denominator of F1, in the shape (sentences, 2)."""
    rows = [(2 * each.correct, each.gold + each.system) for each in counts]
    return np.array(rows, dtype=np.int64).reshape(-1, 2)


def f1_of(totals: NDArray[np.int64]) -> NDArray[np.float64]:
    """Divide sums of `f1_terms`, of the shape (..., 2). With no items, F1 is 0."""
    return np.asarray(totals[..., 0] / np.maximum(totals[..., 1], 1))


RESAMPLES = 2000
_TAILS = (0.025, 0.975)

Interval = tuple[float, float]


def interval(counts: Sequence[Counts], *, seed: int = 0) -> Interval | None:
    """Compute the 95% bootstrap interval of F1 from each sentence's counts.

    Samples with no items have no F1 and are left out. If the corpus has none, the result is None.

    >>> interval([Counts(4, 4, 3)] * 50)
    (0.75, 0.75)
    """
    terms = f1_terms(counts)
    if not terms.any():
        return None
    random, size = np.random.default_rng(seed), len(terms)
    batches = []
    for _ in range(RESAMPLES // BATCH):
        drawn = random.integers(size, size=(BATCH, size))
        batches.append(terms[drawn].sum(axis=1))
    totals = np.concatenate(batches)  # (RESAMPLES, 2)
    low, high = np.quantile(f1_of(totals[totals.any(axis=1)]), _TAILS)
    return float(low), float(high)
