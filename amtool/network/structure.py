"""One sentence's heads, edge labels and supertags, from the network's scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amtool.algebra import IGNORE, IGNORED, MOD, NO_HEAD, Entry, split_label
from amtool.decoding import TypeTable, Typing, best_heads, best_typing, moves
from amtool.network.inputs import Indices
from amtool.network.outputs import OutputVocabulary

Scores = NDArray[np.float32]

MIN_SLACK = 1.0  # a typing that gives up less than this is not worth another tree


class Grammar:
    """The tables that decoding needs for one task."""

    def __init__(self, outputs: OutputVocabulary, supertag_types: int) -> None:
        self.outputs, self.supertag_types = outputs, supertag_types
        self.artificial_root = outputs.artificial_root
        self.at_root = np.array([supertag.at_root for supertag in outputs.supertags])
        self.modifies = np.array([split_label(label)[0] == MOD for label in outputs.labels])
        types = [constant.type if constant else None for constant, _ in outputs.supertags]
        starts = [at for at, type_ in enumerate(types) if not at or type_ != types[at - 1]]
        self.bounds = np.array([*starts, len(types)])  # where each type's supertags begin
        self.table = TypeTable([types[start] for start in starts], outputs.labels)


class _Analysis(NamedTuple):
    heads: Indices
    typing: Typing
    score: float


class Search:
    """The best typed tree so far. `heads` is the tree whose label scores `offer` wants next."""

    def __init__(self, grammar: Grammar, arcs: Scores, supertags: Scores) -> None:
        """`arcs` is (n, n + 1) and `supertags` (n, supertags). Both are changed."""
        self.grammar, self.arcs, self.supertags = grammar, arcs, supertags
        words = self.root = len(supertags) - grammar.artificial_root
        supertags[:words, grammar.at_root] = -np.inf
        supertags[words:, ~grammar.at_root] = -np.inf
        empty = supertags.argmax(axis=1) == 0
        if not grammar.artificial_root:
            # A word has no head if it is the root or if it is ⊥, and ⊥ is no word's head.
            bottom = np.exp(supertags[:, 0])
            self.root = int((np.exp(arcs[:, 0]) - bottom).argmax())
            arcs[:, 1:] += np.log(np.maximum(1 - bottom, 1e-6))
            supertags[self.root, 0] = -np.inf
        self.types = np.maximum.reduceat(supertags, grammar.bounds[:-1], axis=1)
        self.heads: Indices = best_heads(arcs, empty, root=self.root)
        self.done = False
        self._best: _Analysis | None = None
        self._moves: Iterator[tuple[int, int]] = iter(())

    def offer(self, labels: Scores) -> None:
        """Type `heads`, keep the result if it is the best yet, and choose the next tree to try."""
        grammar, heads = self.grammar, self.heads
        if grammar.artificial_root:  # its modifier would be neither a top nor joined to one
            labels[np.ix_(heads == self.root, grammar.modifies)] = -np.inf
        typing = best_typing(
            grammar.table,
            heads,
            self.root,
            self.types,
            labels,
            grammar.supertag_types,
            artificial_root=grammar.artificial_root,
        )
        tokens, kept = np.arange(len(heads)), np.array(typing.heads)
        got = self.types[tokens, typing.types] + self.arcs[tokens, kept + 1]
        got += np.where(kept == NO_HEAD, 0, labels[tokens, typing.labels])
        if self._best is None or got.sum() > self._best.score:
            self._best = _Analysis(heads, typing, got.sum())
            wanted = self.types.max(axis=1) + self.arcs[tokens, heads + 1]
            shortfall = wanted + np.where(heads == NO_HEAD, 0, labels.max(axis=1)) - got
            slack = shortfall.sum() if shortfall.sum() > MIN_SLACK else -np.inf
            self._moves = moves(self.arcs, heads, shortfall > 0.01, slack=slack, root=self.root)
        if move := next(self._moves, None):
            self.heads = self._best.heads.copy()
            self.heads[move[0]] = move[1]
        self.done = move is None

    def result(self) -> tuple[list[Entry], list[int], int]:
        """The entries, the index of each one's supertag, and how many tokens were dropped."""
        assert self._best, "the search has been offered no label scores"
        typing, outputs = self._best.typing, self.grammar.outputs
        entries, chosen = [], []
        for scores, type_, head, label in zip(
            self.supertags, typing.types, typing.heads, typing.labels, strict=True
        ):
            start, end = self.grammar.bounds[type_ : type_ + 2]
            index = int(start + scores[start:end].argmax())
            constant, name = outputs.supertags[index].constant, outputs.labels[label]
            entries.append(IGNORED if name == IGNORE else Entry(constant, None, int(head), name))
            chosen.append(index)
        return entries, chosen, typing.dropped
