"""Each token's argmax supertag and label, and its other options ranked by cost.

A token in the tree scores its type and its label, and an ignored one scores ⊥ alone. A type scores
as its best supertag. The search minimises *cost*: how far a token's score falls short of its
argmax. Only differences count, so supertag scores need no softmax. Most tokens keep their argmax,
so options are ranked only on demand.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from amtool.decoding.heads import Flags, Indices, Scores
from amtool.decoding.type_table import BOTTOM, TypeTable

# The cost of a forbidden ⊥. It is finite, so that there is always an analysis.
LAST_RESORT = 1e6
_LOOK_AHEAD = 3.0

Ranking = Sequence[tuple[float, int]]  # (cost, type or label), the cheapest first


def softmax(logits: Scores) -> Scores:
    """Turn each row of logits into probabilities. A row with no finite logit gives NaN."""
    with np.errstate(invalid="ignore"):
        weights: Scores = logits - logits.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


class Argmax(NamedTuple):
    """For each row of scores: the best column, its score, and its margin over the second best."""

    best: Indices
    score: Scores
    margin: Scores

    @staticmethod
    def of(scores: Scores) -> "Argmax":
        """Find the argmax of each row of a matrix. Any NaN in it is changed to -inf in place."""
        rows, best = np.arange(len(scores)), scores.argmax(axis=1)
        score = scores[rows, best]
        if np.isnan(score).any():
            return Argmax.of(np.fmax(scores, -inf, out=scores))
        scores[rows, best] = -inf
        second = scores[rows, scores.argmax(axis=1)]
        scores[rows, best] = score
        return Argmax(best, score, np.maximum(score, -LAST_RESORT) - second)


class Supertags(NamedTuple):
    """The supertag scores of N rows, with those of ⊥ set apart."""

    bottom: Scores  # (N,)
    others: Scores  # (N, supertags), with ⊥ forbidden
    argmax: Argmax  # over `others`

    @staticmethod
    def of(scores: Scores) -> "Supertags":
        """Split off the ⊥ column of `scores` (N, supertags).

        The array is too large to copy, so it is changed in place and kept as `others`.
        """
        bottom = np.fmax(scores[:, BOTTOM], -inf)
        scores[:, BOTTOM] = -inf
        return Supertags(bottom, scores, Argmax.of(scores))

    @property
    def empty(self) -> Flags:
        """For each row, whether its best supertag is ⊥."""
        return self.bottom >= self.argmax.score


@dataclass(slots=True)
class Choices:
    """One token's options, given its head.

    Attributes:
        type: The type of its best supertag other than ⊥.
        label: Its best edge label.
        bottom_margin: The score of `type` and `label` minus that of ⊥. Unless this is positive, the
            token's argmax is to be ignored.
        type_margin: The cost of the second best supertag, so no other type costs less.
        label_margin: The cost of the second best label.
        supertag_scores: Shape (supertags,), with -inf for ⊥.
        label_scores: Shape (labels,).
        k: How many of its best types it may choose from.
        ranked_types: The top-k types, once they have been needed.
        ranked_labels: The labels that cost less than `ranked_up_to`.
    """

    type: int
    label: int
    bottom_margin: float
    type_margin: float
    label_margin: float
    supertag_scores: Scores
    label_scores: Scores
    k: int
    ranked_types: Ranking | None = None
    ranked_labels: Ranking = ()
    ranked_up_to: float = 0.0

    def types(self, budget: float, table: TypeTable) -> Ranking:
        """Rank the top-k types by cost: at least those that cost less than `budget`."""
        if budget <= self.type_margin:
            return [(0.0, self.type)]
        if self.ranked_types is None:
            scores = np.maximum.reduceat(self.supertag_scores, table.starts)
            order = scores.argsort()[: -self.k - 1 : -1].tolist()
            best = scores.item(self.type)
            self.ranked_types = [(best - scores.item(type), type) for type in order]
        return self.ranked_types

    def labels(self, budget: float) -> Ranking:
        """Rank the labels by cost: at least those that cost less than `budget`.

        The ranking goes a little further than asked, so that it is seldom made twice.
        """
        if budget <= self.label_margin:
            return [(0.0, self.label)]
        if budget > self.ranked_up_to:
            self.ranked_up_to = budget + _LOOK_AHEAD
            scores = self.label_scores.tolist()
            best = scores[self.label]
            threshold = best - self.ranked_up_to
            self.ranked_labels = sorted(
                [(best - score, label) for label, score in enumerate(scores) if score > threshold]
            )
        return self.ranked_labels

    def argmax(self, table: TypeTable) -> tuple[int, int]:
        """Return the token's best (type, label), which may be (⊥, IGNORE)."""
        return (self.type, self.label) if self.bottom_margin > 0 else (BOTTOM, table.ignore_label)
