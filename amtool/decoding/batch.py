"""The best well-typed supertags and edge labels for a batch of trees.

Here a verb would like to be transitive, but has only a subject, and the root wants it whole:

>>> from amtool.algebra import parse_type
>>> types = [None, *map(parse_type, ["()", "(s)", "(s, o)", "(top)"])]
>>> table = TypeTable(types, ["APP_s", "APP_top", "IGNORE", "ROOT"])
>>> scores = -np.array([[9, 0, 9, 9, 9], [9, 9, 2, 1, 9], [9, 9, 9, 9, 0]], dtype=float)
>>> forest = Forest(np.array([3]), np.array([2]), np.array([1, 2, NO_HEAD]), np.zeros((3, 4)))
>>> typings = best_typings(table, forest, Supertags.of(scores), lambda *_: np.zeros((3, 4)))
>>> typings.supertags.tolist(), typings.labels.tolist()
([1, 2, 4], [0, 1, 3])

If every token of a sentence can have its first choice, that is the optimum. This is checked for
all sentences at once, and only the others are searched.
"""

from collections.abc import Callable
from itertools import repeat
from math import inf
from typing import NamedTuple

import numpy as np

from amtool.algebra import NO_HEAD
from amtool.decoding.choices import LAST_RESORT, Argmax, Choices, Supertags
from amtool.decoding.fixed_tree import TypedTree
from amtool.decoding.heads import Indices, Scores
from amtool.decoding.reattachment import Reattachment
from amtool.decoding.type_table import BOTTOM, TypeTable

# Less than it costs to drop one token that the tagger is fairly sure of.
OPEN_PENALTY = 3.0

LabelScorer = Callable[[Indices, Indices], Scores]  # from rows and their heads, log-probabilities


class Forest(NamedTuple):
    """B unlabelled trees over N rows, as `best_trees` gives them, and the scores of all arcs."""

    lengths: Indices  # (B,)
    roots: Indices  # (B,): like heads, a position in the sentence
    heads: Indices  # (N,)
    arcs: Scores  # (N, 1 + T)


class Typings(NamedTuple):
    """`dropped` counts each sentence's tokens that are ignored though ⊥ is not their best."""

    supertags: Indices  # (N,)
    labels: Indices  # (N,)
    heads: Indices  # (N,)
    dropped: Indices  # (B,)


def best_typings(
    table: TypeTable,
    forest: Forest,
    supertags: Supertags,
    score_labels: LabelScorer,
    *,
    k: int = 6,
    reattachments: int = 0,
    open_penalty: float = OPEN_PENALTY,
    artificial_root: bool = True,
) -> Typings:
    """Return the best well-typed analyses over each token's `k` best types and ⊥.

    A score of -inf forbids. A sentence whose types clash tries up to `reattachments` other trees.
    Where tokens would still be dropped, they and their heads get all types. If nothing but an
    artificial root would be left, the word that is likeliest to have a graph is hung under it.
    """
    batch = _Batch(table, forest, supertags, score_labels, k)
    trees = {
        sentence: batch.typed(sentence, open_penalty)
        for sentence in batch.clashing(need_top=artificial_root)
    }
    if reattachments and trees:
        trees = batch.reattached(trees, reattachments)
    for sentence, tree in trees.items():
        trees[sentence] = tree = tree.widened()
        if artificial_root and tree.regret < inf and not tree.has_top():
            trees[sentence] = tree.with_top(batch.likeliest_words(sentence))
    return batch.typings(trees)


class _Batch:
    """Each row's first choice, and the way from rows to a sentence's tree and back."""

    def __init__(
        self,
        table: TypeTable,
        forest: Forest,
        supertags: Supertags,
        score_labels: LabelScorer,
        k: int,
    ) -> None:
        self.table, self.forest, self.score_labels, self.k = table, forest, score_labels, k
        starts = forest.lengths.cumsum() - forest.lengths
        self.rows = [*map(slice, starts.tolist(), (starts + forest.lengths).tolist())]
        self.sentence = np.repeat(np.arange(len(starts)), forest.lengths)
        self.roots, self.head_rows = starts + forest.roots, starts[self.sentence] + forest.heads

        self.bottom, self.supertag_scores, self.supertags = supertags
        self.types = table.type_of[self.supertags.best]
        self.label_scores, self.labels, self.lead = self._labelled(
            np.arange(len(forest.heads)), forest.heads
        )
        self.lead[forest.heads == NO_HEAD] = -inf
        self.lead[self.roots] = np.where(self.supertags.score[self.roots] > -inf, inf, -inf)
        self.labels.best[self.roots] = table.root_label

    def _labelled(self, rows: Indices, heads: Indices) -> tuple[Scores, Argmax, Scores]:
        """Given heads for some rows: their label scores, their favourites, and their leads."""
        scores = self.score_labels(rows, heads)
        scores[:, self.table.root_label] = scores[:, self.table.ignore_label] = -inf
        labels = Argmax.of(scores)
        taking_part = self.supertags.score[rows] + labels.score
        lead = taking_part - np.maximum(self.bottom[rows], -LAST_RESORT)
        return scores, labels, lead.astype(np.float64)

    def clashing(self, *, need_top: bool) -> list[int]:
        """The sentences whose first choices are ill-typed, or leave a source open at the root."""
        table, takes_part = self.table, self.lead > 0
        types = np.where(takes_part, self.types, BOTTOM).tolist()
        rows = np.flatnonzero(takes_part & (self.forest.heads != NO_HEAD))
        heads, labels = self.head_rows[rows].tolist(), self.labels.best[rows].tolist()
        filled, clashes, attached = [0] * len(types), [], []
        for row, head, label in zip(rows.tolist(), heads, labels, strict=True):
            operation = table.operations(types[head]).get(label)
            if operation is None or filled[head] & operation[0]:
                clashes.append(row)
            else:
                filled[head] |= operation[0]
                attached.append((row, operation[1]))
        terms = list(map(table.remainder, types, filled))
        clashes += [
            row
            for row, demand in attached
            if (term := terms[row]) is None or not demand.accepts(term)
        ]
        tops = set(heads)
        clashes += [
            root
            for root in self.roots.tolist()
            if filled[root] != table.sources[types[root]] or (need_top and root not in tops)
        ]
        return sorted(set(self.sentence[clashes].tolist()))

    def typed(self, sentence: int, open_penalty: float) -> TypedTree:
        rows, forest = self.rows[sentence], self.forest
        best, score, margin = self.labels
        labels = Argmax(best[rows], score[rows], margin[rows])
        choices = self._choices(rows, self.label_scores[rows], labels, self.lead[rows])
        heads, root = forest.heads[rows].tolist(), forest.roots.item(sentence)
        return TypedTree.of(self.table, heads, root, choices, open_penalty)

    def _choices(
        self, rows: slice | Indices, label_scores: Scores, labels: Argmax, lead: Scores
    ) -> list[Choices]:
        columns = self.types[rows], labels.best, lead, self.supertags.margin[rows], labels.margin
        scores = self.supertag_scores[rows], label_scores
        return list(map(Choices, *[column.tolist() for column in columns], *scores, repeat(self.k)))

    def reattached(self, trees: dict[int, TypedTree], rounds: int) -> dict[int, TypedTree]:
        """In each round every sentence tries one move, so that their labels are scored at once."""
        _, _, heads, arcs = self.forest
        own = np.arange(len(heads)), heads + 1
        losses = arcs[own][:, None] - arcs
        losses[own] = losses[:, 0] = inf
        searches = {
            sentence: Reattachment(tree, arcs[self.rows[sentence]], losses[self.rows[sentence]])
            for sentence, tree in trees.items()
        }
        moves = dict.fromkeys(searches, (0, 0))
        for _ in range(rounds):
            moves = {at: move for at in moves if (move := searches[at].propose())}
            if not moves:
                break
            rows = np.array([self.rows[at].start + token for at, (token, _) in moves.items()])
            labelled = self._labelled(rows, np.array([head for _, head in moves.values()]))
            for at, choices in zip(moves, self._choices(rows, *labelled), strict=True):
                searches[at].consider(*moves[at], choices)
        return {sentence: search.tree for sentence, search in searches.items()}

    def likeliest_words(self, sentence: int) -> list[int]:
        """By the odds of their best supertag against it or ⊥."""
        rows, root = self.rows[sentence], self.forest.roots[sentence]
        scores, bottom = self.supertags.score[rows], self.bottom[rows]
        words = [word for word, score in enumerate(scores) if word != root and score > -inf]
        return sorted(words, key=lambda word: bottom[word] - scores[word])

    def typings(self, trees: dict[int, TypedTree]) -> Typings:
        table, takes_part, heads = self.table, self.lead > 0, self.forest.heads.copy()
        supertags = np.where(takes_part, self.supertags.best, BOTTOM)
        labels = np.where(takes_part, self.labels.best, table.ignore_label)
        for sentence, tree in trees.items():
            start = self.rows[sentence].start
            for token in {*tree.departures, *tree.movers}:
                row = start + token
                type, labels[row] = tree.choice(token)
                supertags[row], heads[row] = self._best_supertag(row, type), tree.heads[token]
        ignored = supertags == BOTTOM
        heads[ignored] = NO_HEAD
        dropped = self.sentence[ignored & (self.supertags.score > self.bottom)]
        return Typings(supertags, labels, heads, np.bincount(dropped, minlength=len(self.rows)))

    def _best_supertag(self, row: int, type: int) -> int:
        start, end = self.table.bounds[type : type + 2]
        return start + int(self.supertag_scores[row, start:end].argmax())
