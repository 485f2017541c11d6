from fractions import Fraction
from itertools import product
from random import Random

import numpy as np
import pytest

from amtool.scoring import Counts
from amtool.scoring.resampling import p_value


def gap(pairs):
    first, second = (
        Fraction(2 * sum(c.correct for c in side), sum(c.gold + c.system for c in side))
        for side in zip(*pairs, strict=True)
    )
    return abs(first - second)


@pytest.mark.parametrize("seed", range(4))
def test_p_is_the_share_of_all_swaps_with_as_wide_a_gap(seed):
    random = Random(seed)
    first = [Counts(10, random.randint(9, 12), random.randint(5, 9)) for _ in range(9)]
    second = [Counts(10, random.randint(8, 11), random.randint(4, 8)) for _ in range(9)]
    pairs = list(zip(first, second, strict=True))
    swaps = list(product(*((pair, pair[::-1]) for pair in pairs)))
    exact = sum(gap(swap) >= gap(pairs) for swap in swaps) / len(swaps)
    assert p_value(first, second) == pytest.approx(exact, abs=0.015)
    assert p_value(first, second) == p_value(second, first)


def test_p_is_never_zero():
    assert p_value([Counts(5, 5, 5)] * 60, [Counts(5, 5, 1)] * 60) == 1 / 10_001


def test_equally_good_systems_are_told_apart_one_time_in_twenty():
    """Sentences differ in length and difficulty, and both systems draw their errors alike."""
    random = np.random.default_rng(0)
    pairs, rejected = 1000, 0
    for seed in range(pairs):
        sizes, ease = random.integers(5, 40, 60), random.beta(8, 2, 60)
        first, second = (
            [Counts(size, size, right) for size, right in zip(sizes, correct, strict=True)]
            for correct in random.binomial(sizes, ease, (2, 60))
        )
        rejected += p_value(first, second, seed=seed, trials=500) <= 0.05
    assert rejected / pairs == pytest.approx(0.05, abs=0.02)
