"""Seeded folds in which each file of a corpus has the share that it has of the whole."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from random import Random
from typing import NamedTuple

from amtool.errors import AmtoolError

DEV_EVERY = 10  # of the sentences outside a fold, one in so many chooses the epoch


class Fold(NamedTuple):
    """Positions in the corpus, in order. No sentence is in two of the parts."""

    train: list[int]
    dev: list[int]
    test: list[int]


def make_folds(sizes: Sequence[int], count: int, seed: int) -> list[Fold]:
    """Shuffle each file, given the `sizes` of all, and deal the sentences out like cards.

    >>> [sum(at < 6 for at in fold.test) for fold in make_folds([6, 3], 3, seed=1)]
    [2, 2, 2]
    """
    total = sum(sizes)
    if count > total:
        problem = f"there are more folds ({count:,}) than sentences ({total:,})"
        raise AmtoolError(problem, remedy="give fewer --folds")
    random = Random(seed)
    files = (range(*ends) for ends in pairwise(accumulate(sizes, initial=0)))
    deck = [at for file in files for at in random.sample(file, len(file))]
    return [_fold(deck, set(deck[first::count])) for first in range(count)]


def _fold(deck: Sequence[int], test: set[int]) -> Fold:
    rest = [at for at in deck if at not in test]
    if len(rest) < 2:
        problem = "a fold leaves too few sentences to train on and to choose an epoch with"
        raise AmtoolError(problem, remedy="give a larger corpus")
    dev = rest[::DEV_EVERY]
    return Fold(sorted(set(rest).difference(dev)), sorted(dev), sorted(test))
