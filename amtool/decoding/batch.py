"""The best well-typed supertags and edge labels for a batch of trees.

Here a verb's best type is transitive, but it has only a subject, and the root requests ():

>>> from amtool.algebra import parse_type
>>> types = [None, *map(parse_type, ["()", "(s)", "(s, o)", "(top)"])]
>>> table = TypeTable(types, ["APP_s", "APP_top", "IGNORE", "ROOT"])
>>> scores = -np.array([[9, 0, 9, 9, 9], [9, 9, 2, 1, 9], [9, 9, 9, 9, 0]], dtype=float)
>>> forest = Forest(np.array([3]), np.array([2]), np.array([1, 2, NO_HEAD]), np.zeros((3, 4)))
>>> typings = best_typings(table, forest, Supertags.of(scores), lambda *_: np.zeros((3, 4)))
>>> typings.supertags.tolist(), typings.labels.tolist()
([1, 2, 4], [0, 1, 3])

If the argmax supertags and labels of a sentence are well-typed, they are the optimum. This is
checked for all sentences at once, in time linear in the rows, and only the others are searched.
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

# From R rows and a head for each, the log-probabilities (R, labels) of the edges' labels.
LabelScorer = Callable[[Indices, Indices], Scores]


class Forest(NamedTuple):
    """B unlabelled trees over N rows, as `best_trees` gives them, and the scores of all arcs."""

    lengths: Indices  # (B,)
    roots: Indices  # (B,): like heads, a position in the sentence
    heads: Indices  # (N,)
    arcs: Scores  # (N, 1 + T): column 0 for no head, and column h + 1 for head h


class Typings(NamedTuple):
    """The well-typed trees of a batch."""

    supertags: Indices  # (N,): indices of the table's supertags
    labels: Indices  # (N,): indices of the table's labels
    heads: Indices  # (N,): NO_HEAD for a root and for an ignored token
    dropped: Indices  # (B,): how many tokens are ignored though ⊥ is not their best supertag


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
    """Find the best well-typed supertags and edge labels for a batch of unlabelled trees.

    A score of -inf forbids a supertag or a label.

    Args:
        forest: The trees. Its `arcs` are only read for reattachments.
        score_labels: Called once for all rows, and once per round of reattachment. The array that
            it returns is changed.
        k: How many of its best types a token chooses from, beside ⊥. Where tokens would still be
            dropped, they and their heads get all types.
        reattachments: How many changes of head a sentence may try if its argmax is ill-typed.
        open_penalty: The cost of each source that stays open at a root.
        artificial_root: Whether the roots are artificial. If nothing but such a root would be left,
            the word that is likeliest to have a graph is attached to it.
    """
    batch = _Batch(table, forest, supertags, score_labels, k)
    trees = {
        sentence: batch.typed(sentence, open_penalty)
        for sentence in batch.clashing(need_top=artificial_root)
    }
    if reattachments and trees:
        trees = batch.reattached(trees, reattachments)
    for sentence, tree in trees.items():
        tree = tree.widened()
        if artificial_root and tree.cost < inf and not tree.has_top():
            tree = tree.with_top(batch.likeliest_words(sentence))
        trees[sentence] = tree
    return batch.typings(trees)


class _Batch:
    """Holds each row's argmax, and converts between rows and the trees of single sentences."""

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
        ends = starts + forest.lengths
        self.rows = list(map(slice, starts.tolist(), ends.tolist()))  # of each sentence
        self.sentence = np.repeat(np.arange(len(starts)), forest.lengths)  # of each row
        self.roots, self.head_rows = starts + forest.roots, starts[self.sentence] + forest.heads

        self.bottom, self.supertag_scores, self.supertags = supertags
        self.types = table.type_of[self.supertags.best]
        self.label_scores, self.labels, self.bottom_margin = self._labelled(
            np.arange(len(forest.heads)), forest.heads
        )
        # A headless token is ignored, but for a root that has a supertag to take.
        self.bottom_margin[forest.heads == NO_HEAD] = -inf
        self.bottom_margin[self.roots] = np.where(
            self.supertags.score[self.roots] > -inf, inf, -inf
        )
        self.labels.best[self.roots] = table.root_label

    def _labelled(self, rows: Indices, heads: Indices) -> tuple[Scores, Argmax, Scores]:
        """Score the labels of `rows` under `heads`.

        Returns:
            The scores (rows, labels), their argmax, and each row's `Choices.bottom_margin`.
        """
        scores = self.score_labels(rows, heads)
        scores[:, self.table.root_label] = scores[:, self.table.ignore_label] = -inf
        labels = Argmax.of(scores)
        in_tree_score = self.supertags.score[rows] + labels.score
        bottom_margin = in_tree_score - np.maximum(self.bottom[rows], -LAST_RESORT)
        return scores, labels, bottom_margin.astype(np.float64)

    def clashing(self, *, need_top: bool) -> list[int]:
        """List the sentences whose argmax is ill-typed, or leaves a source open at the root.

        With `need_top`, a sentence whose root has no child is listed too.
        """
        table, in_tree = self.table, self.bottom_margin > 0
        types = np.where(in_tree, self.types, BOTTOM).tolist()
        rows = np.flatnonzero(in_tree & (self.forest.heads != NO_HEAD))
        heads, labels = self.head_rows[rows].tolist(), self.labels.best[rows].tolist()

        # Each label must be an operation of the head's type, and fill a source at most once.
        filled, clashes, attached = [0] * len(types), [], []
        for row, head, label in zip(rows.tolist(), heads, labels, strict=True):
            operation = table.operations(types[head]).get(label)
            if operation is None:
                clashes.append(row)
                continue
            bit, demand = operation
            if filled[head] & bit:
                clashes.append(row)
            else:
                filled[head] |= bit
                attached.append((row, demand))

        # Each subtree must have a term type that its head accepts.
        terms = list(map(table.term_type, types, filled))
        for row, demand in attached:
            term = terms[row]
            if term is None or not demand.accepts(term):
                clashes.append(row)

        has_child = set(heads)
        for root in self.roots.tolist():
            is_open = filled[root] != table.sources[types[root]]
            if is_open or (need_top and root not in has_child):
                clashes.append(root)
        return sorted(set(self.sentence[clashes].tolist()))

    def typed(self, sentence: int, open_penalty: float) -> TypedTree:
        """Run the fixed-tree decoder on one sentence."""
        rows, forest = self.rows[sentence], self.forest
        best, score, margin = self.labels
        labels = Argmax(best[rows], score[rows], margin[rows])
        choices = self._choices(rows, self.label_scores[rows], labels, self.bottom_margin[rows])
        heads, root = forest.heads[rows].tolist(), forest.roots.item(sentence)
        return TypedTree.of(self.table, heads, root, choices, open_penalty)

    def _choices(
        self, rows: slice | Indices, label_scores: Scores, labels: Argmax, bottom_margin: Scores
    ) -> list[Choices]:
        # In the order of the fields of `Choices`.
        columns = (
            self.types[rows],
            labels.best,
            bottom_margin,
            self.supertags.margin[rows],
            labels.margin,
        )
        scores = self.supertag_scores[rows], label_scores
        return list(map(Choices, *[column.tolist() for column in columns], *scores, repeat(self.k)))

    def reattached(self, trees: dict[int, TypedTree], rounds: int) -> dict[int, TypedTree]:
        """Try other heads: one per sentence and round, so that labels are scored in a batch."""
        heads, arcs = self.forest.heads, self.forest.arcs
        own = np.arange(len(heads)), heads + 1
        losses = arcs[own][:, None] - arcs
        losses[own] = losses[:, 0] = inf
        searches = {
            sentence: Reattachment(tree, arcs[self.rows[sentence]], losses[self.rows[sentence]])
            for sentence, tree in trees.items()
        }
        active = list(searches)
        for _ in range(rounds):
            proposals = ((sentence, searches[sentence].propose()) for sentence in active)
            moves = {sentence: move for sentence, move in proposals if move}
            if not moves:
                break
            active = list(moves)
            rows = np.array([self.rows[at].start + token for at, (token, _) in moves.items()])
            labelled = self._labelled(rows, np.array([head for _, head in moves.values()]))
            for sentence, choices in zip(moves, self._choices(rows, *labelled), strict=True):
                token, head = moves[sentence]
                searches[sentence].consider(token, head, choices)
        return {sentence: search.tree for sentence, search in searches.items()}

    def likeliest_words(self, sentence: int) -> list[int]:
        """Rank the words that can have a supertag by the margin of their best one over ⊥."""
        rows, root = self.rows[sentence], self.forest.roots[sentence]
        scores, bottom = self.supertags.score[rows], self.bottom[rows]
        words = [word for word, score in enumerate(scores) if word != root and score > -inf]
        return sorted(words, key=lambda word: bottom[word] - scores[word])

    def typings(self, trees: dict[int, TypedTree]) -> Typings:
        """Combine the argmax of all rows with the `trees` of the sentences that were searched."""
        table, in_tree, heads = self.table, self.bottom_margin > 0, self.forest.heads.copy()
        supertags = np.where(in_tree, self.supertags.best, BOTTOM)
        labels = np.where(in_tree, self.labels.best, table.ignore_label)
        for sentence, tree in trees.items():
            start = self.rows[sentence].start
            for token in {*tree.overrides, *tree.moved_tokens}:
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
