"""How far a score might move on another test set of the same size and kind: the bootstrap.

Draw as many sentences as the corpus has, with replacement, many times over. The interval holds the
middle 95% of the scores. Sentences are drawn whole, since the errors in one depend on each other.
"""

from collections.abc import Sequence

import numpy as np

from amtool.scoring.counts import Counts
from amtool.scoring.significance import BATCH, f1_of, f1_terms

RESAMPLES = 2000
_TAILS = (0.025, 0.975)

Interval = tuple[float, float]


def interval(counts: Sequence[Counts], *, seed: int = 0) -> Interval | None:
    """The 95% interval of F, from each sentence's counts. It is None if there are no items.

    >>> interval([Counts(4, 4, 3)] * 50)
    (0.75, 0.75)
    """
    terms = f1_terms(counts)
    if not terms.any():
        return None
    random, size = np.random.default_rng(seed), len(terms)
    totals = np.concatenate(
        [
            terms[random.integers(size, size=(BATCH, size))].sum(axis=1)
            for _ in range(RESAMPLES // BATCH)
        ]
    )
    low, high = np.quantile(f1_of(totals[totals.any(axis=1)]), _TAILS)
    return float(low), float(high)
