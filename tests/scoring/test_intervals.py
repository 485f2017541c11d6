import numpy as np
import pytest
from scipy import stats

from amtool.scoring import Counts
from amtool.scoring.resampling import interval


def test_the_interval_of_independent_items_is_the_binomial_one():
    counts = [Counts(1, 1, 1)] * 320 + [Counts(1, 1, 0)] * 80
    expected = [end / 400 for end in stats.binom.interval(0.95, 400, 0.8)]
    assert interval(counts) == pytest.approx(expected, abs=0.004)


def test_errors_that_come_a_sentence_at_a_time_do_not_narrow_it():
    def sentences(size):
        return [Counts(size, size, size)] * 30 + [Counts(size, size, 0)] * 10

    assert interval(sentences(25)) == interval(sentences(1))


def test_the_seed_decides_the_interval():
    counts = [
        Counts(30, 28, int(right)) for right in np.random.default_rng(0).integers(28, size=50)
    ]
    assert interval(counts, seed=1) == interval(counts, seed=1) != interval(counts, seed=2)


def test_draws_with_no_items_do_not_count_as_zero():
    assert interval([Counts(2, 2, 2), Counts()]) == (1, 1)
    assert interval([Counts()]) is None
