from itertools import combinations_with_replacement

import numpy as np
import torch

from amtool.algebra import IGNORED, NO_HEAD, Entry
from amtool.network.spans import HEAD, OWN, SKIPPED, best_spans, landmarks


def test_the_best_span_is_the_best_of_all_that_end_after_they_start():
    scores = torch.randn(200, 2, 6, generator=torch.Generator().manual_seed(0))
    spans = list(combinations_with_replacement(range(6), 2))
    expected = [max(spans, key=lambda s: first[s[0]] + last[s[1]]) for first, last in scores]
    assert list(map(tuple, best_spans(scores).tolist())) == expected


def test_landmarks_mark_the_ends_of_subtrees_and_the_skipped_words_outside_them():
    # Owls want to eat small mice .
    heads = [1, NO_HEAD, None, 1, 5, 3, None]
    tree = tuple(IGNORED if head is None else Entry(None, None, head, "APP_o") for head in heads)
    starts, ends = landmarks(tree, 7)[3]
    assert np.flatnonzero(starts & OWN).tolist() == [2, 3]
    assert np.flatnonzero(ends & OWN).tolist() == [5, 6]
    assert np.flatnonzero(starts & HEAD).tolist() == [0]
    assert np.flatnonzero(starts & SKIPPED).tolist() == [2, 6]
