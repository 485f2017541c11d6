from itertools import combinations_with_replacement

import numpy as np
import torch

from amtool.algebra import NO_HEAD
from amtool.network.spans import HEAD, OUTSIDE, OWN, SKIPPED, best_spans, landmarks


def test_the_best_span_is_the_best_of_all_that_end_after_they_start():
    scores = torch.randn(200, 2, 6, generator=torch.Generator().manual_seed(0))
    spans = list(combinations_with_replacement(range(6), 2))
    expected = [max(spans, key=lambda s: first[s[0]] + last[s[1]]) for first, last in scores]
    assert list(map(tuple, best_spans(scores).tolist())) == expected


def test_landmarks_mark_the_ends_of_subtrees_and_the_skipped_words_outside_them():
    # Owls want to eat small mice .
    heads = np.array([1, NO_HEAD, NO_HEAD, 1, 5, 3, NO_HEAD])
    starts, ends = landmarks(np.array([7]), np.array([7]), heads, np.isin(range(7), [2, 6]))[3]
    assert np.flatnonzero(starts & OWN).tolist() == [2, 3]
    assert np.flatnonzero(ends & OWN).tolist() == [5, 6]
    assert np.flatnonzero(starts & HEAD).tolist() == [0]
    assert np.flatnonzero(starts & SKIPPED).tolist() == [2, 6]


def test_landmarks_are_the_same_in_a_batch_and_stop_before_the_artificial_root():
    short, long = np.array([NO_HEAD, 2, NO_HEAD]), np.array([1, 4, NO_HEAD, 1, NO_HEAD])
    skipped = np.isin(range(8), [0, 5])
    together = landmarks(np.array([3, 5]), np.array([2, 4]), np.concatenate([short, long]), skipped)
    alone = landmarks(np.array([3]), np.array([2]), short, skipped[:3])
    assert (together[:3, :, :3] == alone).all()
    assert (together[3:] == landmarks(np.array([5]), np.array([4]), long, skipped[3:])).all()
    assert (together[:3, :, 2:] == OUTSIDE).all() and (together[:3, :, :2] < OUTSIDE).all()
