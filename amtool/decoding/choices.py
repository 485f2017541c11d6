"""What each token would choose on its own, and what else it could be talked into.

A token that takes part scores its type and its label, and an ignored one scores ⊥ alone. The
search counts *regret*: how far a token's score falls short of its first choice. So supertag
scores need no softmax, and most tokens, which get their way, never have their options sorted.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from amtool.decoding.heads import Flags, Indices, Scores
from amtool.decoding.type_table import BOTTOM, TypeTable

# The regret of a forbidden ⊥. It is finite, so that there is always an analysis.
LAST_RESORT = 1e6
_LOOK_AHEAD = 3.0

Ranking = Sequence[tuple[float, int]]  # regrets and what they buy, the least first


def softmax(logits: Scores) -> Scores:
    """The probabilities of each row. One with no finite logit has only NaN."""
    with np.errstate(invalid="ignore"):
        weights: Scores = logits - logits.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
    return weights


class Argmax(NamedTuple):
    """The best column of each row of scores, its score, and how far the next one lies behind."""

    best: Indices
    score: Scores
    margin: Scores

    @staticmethod
    def of(scores: Scores) -> "Argmax":
        """A score that is not a number is changed to -inf, which forbids."""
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
    favourites: Argmax  # among the others

    @staticmethod
    def of(scores: Scores) -> "Supertags":
        """Takes over `scores`, which are too many to copy."""
        bottom = np.fmax(scores[:, BOTTOM], -inf)
        scores[:, BOTTOM] = -inf
        return Supertags(bottom, scores, Argmax.of(scores))

    @property
    def empty(self) -> Flags:
        """The rows that like ⊥ best."""
        return self.bottom >= self.favourites.score


@dataclass(slots=True)
class Choices:
    """One token's options. `lead` is what it gains by taking part, and may be negative."""

    type: int
    label: int
    lead: float
    type_margin: float
    label_margin: float
    supertag_scores: Scores  # with ⊥ forbidden
    label_scores: Scores
    k: int  # how many types it may choose from
    ranked_types: Ranking | None = None
    ranked_labels: Ranking = ()
    labels_known: float = 0.0  # the regret up to which they are ranked

    def types(self, room: float, table: TypeTable) -> Ranking:
        """At least those whose regret is less than `room`."""
        if room <= self.type_margin:
            return [(0.0, self.type)]
        if self.ranked_types is None:
            scores = np.maximum.reduceat(self.supertag_scores, table.starts)
            order = scores.argsort()[: -self.k - 1 : -1].tolist()
            best = scores.item(self.type)
            self.ranked_types = [(best - scores.item(type), type) for type in order]
        return self.ranked_types

    def labels(self, room: float) -> Ranking:
        """Likewise. A few more are ranked than are asked for, so that it is seldom done twice."""
        if room <= self.label_margin:
            return [(0.0, self.label)]
        if room > self.labels_known:
            self.labels_known = room + _LOOK_AHEAD
            scores = self.label_scores.tolist()
            best = scores[self.label]
            least = best - self.labels_known
            self.ranked_labels = sorted(
                [(best - s, at) for at, s in enumerate(scores) if s > least]
            )
        return self.ranked_labels

    def first(self, table: TypeTable) -> tuple[int, int]:
        return (self.type, self.label) if self.lead > 0 else (BOTTOM, table.ignore_label)
