"""The probabilities of what the decoder chose, from scores that it changes as it works."""

import numpy as np
import torch

from amtool.decoding import LabelScorer, Typings
from amtool.decoding.heads import Indices, Scores
from amtool.decoding.type_table import BOTTOM


def softmax(logits: Scores) -> Scores:
    return torch.from_numpy(logits).softmax(dim=1).numpy()


def log_softmax(logits: Scores) -> Scores:
    return torch.from_numpy(logits).log_softmax(dim=1).numpy()


class Recorder:
    """Notes a batch's scores before decoding, and stands in for its scorer of edge labels.

    Args:
        arcs: The logits of the heads (N, 1 + T), with column 0 for none.
        supertags: The logits of the supertags (N, supertags).
    """

    def __init__(self, arcs: Scores, supertags: Scores, score_labels: LabelScorer) -> None:
        self._heads, self._supertags = log_softmax(arcs), log_softmax(supertags)
        self._score_labels = score_labels
        self._first: tuple[Indices, Scores] | None = None

    def __call__(self, rows: Indices, heads: Indices) -> Scores:
        """Score edge labels. The first call is for all the rows, and is remembered."""
        scores = self._score_labels(rows, heads)
        self._first = self._first or (heads.copy(), scores.copy())
        return scores

    def evidence(self, typings: Typings) -> Scores:
        """Return each row's log-probabilities (N, 4), with 0 for that of its lexical label."""
        assert self._first
        (first_heads, labels), rows = self._first, np.arange(len(typings.heads))
        is_ignored = typings.supertags == BOTTOM
        moved = np.flatnonzero((first_heads != typings.heads) & ~is_ignored)
        if len(moved):
            labels[moved] = self._score_labels(moved, typings.heads[moved])
        evidence = np.zeros((len(rows), 4), dtype=np.float32)
        evidence[:, 0] = self._heads[rows, typings.heads + 1]
        evidence[:, 1] = labels[rows, typings.labels]
        evidence[:, 2] = self._supertags[rows, typings.supertags]
        evidence[is_ignored, :2] = 0
        return evidence
