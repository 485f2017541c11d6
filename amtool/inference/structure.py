"""A batch's heads, edge labels and supertags, from the network's scores."""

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
        self.of_roots, self.mask_of_roots = np.flatnonzero(at_root), np.where(at_root, 0, -np.inf)
        types = [constant.type if constant else None for constant, _ in outputs.supertags]
        self.table = TypeTable(types, outputs.labels)
        self.modifications = list(self.table.modifications.values())

    def decode(
        self, lengths: Indices, arcs: Scores, logits: Scores, score_labels: LabelScorer
    ) -> Typings:
        """`arcs` is (N, 1 + T), and the supertags' `logits` (N, supertags). Both are changed."""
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
            """A modifier of an artificial root would be neither a top nor joined to one."""
            scores = score_labels(rows, heads)
            scores[
                np.flatnonzero(heads == root_of_row[rows])[:, None], self.modifications
            ] = -np.inf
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
        """Words and artificial roots have supertags of their own."""
        of_roots = logits[roots] + self.mask_of_roots
        logits[:, self.of_roots] = -np.inf
        logits[roots] = of_roots


def _likeliest_roots(lengths: Indices, arcs: Scores, bottom: Scores) -> Indices:
    """A word has no head if it is the root or ⊥. And ⊥ is no head, so `arcs` is lowered."""
    real = np.arange(arcs.shape[1] - 1) < lengths[:, None]
    rootedness, substance = np.full((2, *real.shape), -np.inf, dtype=arcs.dtype)
    rootedness[real] = softmax(arcs)[:, 0] - bottom
    substance[real] = np.log(np.maximum(1 - bottom, 1e-6))
    arcs[:, 1:] += np.repeat(substance, lengths, axis=0)
    roots: Indices = rootedness.argmax(axis=1)
    return roots
