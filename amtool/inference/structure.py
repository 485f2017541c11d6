"""A batch's heads, edge labels and supertags, from the network's scores.

This joins a task's vocabulary and settings to the algorithms of `decoding`. It fixes each
sentence's root, finds the best unlabelled tree under it, and then the best well-typed analysis.
"""

from collections.abc import Callable

import numpy as np

from amtool.decoding import (
    Forest,
    LabelScorer,
    Supertags,
    TypeTable,
    Typings,
    best_trees,
    best_typings,
)
from amtool.decoding.choices import softmax
from amtool.decoding.heads import Indices, Scores
from amtool.inference.outputs import OutputVocabulary
from amtool.settings import ParsingSettings
from amtool.util.stopwatch import stage


class Grammar:
    """The tables that decoding needs for one task."""

    def __init__(self, outputs: OutputVocabulary, settings: ParsingSettings) -> None:
        self.settings, self.artificial_root = settings, outputs.artificial_root
        at_root = np.array([supertag.at_root for supertag in outputs.supertags])
        self.root_supertags = np.flatnonzero(at_root)
        self.root_mask = np.where(at_root, 0, -np.inf)
        types = [constant.type if constant else None for constant, _ in outputs.supertags]
        self.table = TypeTable(types, outputs.labels)
        self.modifications = list(self.table.modifications.values())

    def decode(
        self,
        lengths: Indices,
        arcs: Scores,
        logits: Scores,
        score_labels: LabelScorer,
        softmax: Callable[[Scores], Scores] = softmax,
    ) -> Typings:
        """Decode a batch into well-typed trees.

        Args:
            lengths: The number of rows of each sentence (B,). An artificial root is the last row.
            arcs: Scores (N, 1 + T), with column 0 for no head and column h + 1 for head h. They may
                be changed in place.
            logits: The supertag logits (N, supertags). They are changed in place.
            score_labels: Scores the edge labels of some rows, given their heads.
            softmax: Normalises rows of logits. That of torch is faster on so many.
        """
        with stage("tree"):
            if self.artificial_root:
                roots = lengths - 1
                self._keep_roots_apart(logits, lengths.cumsum() - 1)
            else:
                roots = _likeliest_roots(lengths, arcs, softmax(logits)[:, 0])
            with stage("types"):
                supertags = Supertags.of(logits)
            forest = Forest(lengths, roots, best_trees(arcs, lengths, roots, supertags.empty), arcs)
        root_of_row = np.repeat(roots, lengths)

        def possible_labels(rows: Indices, heads: Indices) -> Scores:
            """Forbid MOD under an artificial root: a modifier is no top, nor joined to one."""
            scores = score_labels(rows, heads)
            under_root = np.flatnonzero(heads == root_of_row[rows])
            scores[under_root[:, None], self.modifications] = -np.inf
            return scores

        with stage("types"):
            return best_typings(
                self.table,
                forest,
                supertags,
                possible_labels if self.artificial_root else score_labels,
                k=self.settings.supertag_types,
                reattachments=self.settings.reattachments,
                artificial_root=self.artificial_root,
            )

    def _keep_roots_apart(self, logits: Scores, roots: Indices) -> None:
        """Allow only root supertags in the rows `roots`, and none of them in the other rows."""
        root_logits = logits[roots] + self.root_mask
        logits[:, self.root_supertags] = -np.inf
        logits[roots] = root_logits


def _likeliest_roots(lengths: Indices, arcs: Scores, bottom: Scores) -> Indices:
    """Pick each sentence's root, given each row's probability of ⊥ in `bottom` (N,).

    A word is headless if it is the root or ⊥, so the root is the argmax of P(headless) - P(⊥).
    Since ⊥ cannot be a head, each head's log(1 - P(⊥)) is also added to `arcs`, in place.
    """
    real = np.arange(arcs.shape[1] - 1) < lengths[:, None]
    root_probability, log_not_bottom = np.full((2, *real.shape), -np.inf, dtype=arcs.dtype)
    root_probability[real] = softmax(arcs)[:, 0] - bottom
    log_not_bottom[real] = np.log(np.maximum(1 - bottom, 1e-6))
    arcs[:, 1:] += np.repeat(log_not_bottom, lengths, axis=0)
    roots: Indices = root_probability.argmax(axis=1)
    return roots
