"""Pointers from each node of a supertag to the first and the last token that it covers.

A node that covers a phrase, such as the quantifier of a bare plural, mostly starts and ends where
some subtree does. So beside the encoder's states, a pointer sees features of the tree at each
token, the *landmarks*: whether the node's own subtree begins there, or a child's, or the head's.

Take the nodes of *eat* in *Owls want to eat small mice*, where the tree ignores *to*. As a start,
*Owls* is marked HEAD, *to* and *eat* OWN, and *small* CHILD. As an end, *mice* is all three.
"""

from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import relu_

from amtool.algebra import NO_HEAD
from amtool.decoding.heads import Flags
from amtool.decoding.type_table import BOTTOM
from amtool.inference.outputs import UNKNOWN_KIND, OutputVocabulary, node_kinds
from amtool.network.embeddings import embedding
from amtool.network.inputs import Indices
from amtool.network.linear import Linear
from amtool.network.padding import Padding
from amtool.network.scorers import DISTANCES, distances_from, zero_linear

# The landmarks are bits, which say what a token is to a row.
OWN = 1 << 0  # the row's subtree starts, or ends, at the token
CHILD = 1 << 1  # the subtree of one of the row's children does
HEAD = 1 << 2  # the subtree of the row's head does
SIBLING = 1 << 3  # the subtree of a child of that head does, the row itself included
IS_HEAD = 1 << 4  # the token is the row's head
INSIDE = 1 << 5  # the token is in the row's subtree
SKIPPED = 1 << 6  # the token's supertag is ⊥
OUTSIDE = 1 << 7  # padding, or the artificial root; also the number of combinations of the others


class NodeBatch(NamedTuple):
    """The M nodes of a batch's supertags, in the order of their rows."""

    counts: Tensor  # (B,): the nodes in each sentence
    tokens: Tensor  # (M,): a position in the node's sentence
    kinds: Tensor  # (M,): an index into `OutputVocabulary.kinds`
    landmarks: Tensor  # (M, 2, T), uint8: what `landmarks` gives for the node's row

    def to(self, device: torch.device) -> "NodeBatch":
        return NodeBatch(*(tensor.to(device) for tensor in self))


class NodeTable:
    """The own nodes of every supertag that a word can have, to list those of predicted trees.

    Supertag s has the `counts[s]` entries of `numbers` and `kinds` that stop at `ends[s]`.
    """

    def __init__(self, vocabulary: OutputVocabulary) -> None:
        self.artificial_root = vocabulary.artificial_root
        nodes = []
        for supertag, (constant, at_root) in enumerate(vocabulary.supertags):
            if constant and vocabulary.kinds and not at_root:
                for number, kind in zip(constant.own_nodes, node_kinds(constant), strict=True):
                    nodes.append((supertag, number, vocabulary.kind_index.get(kind, UNKNOWN_KIND)))
        owners, self.numbers, self.kinds = np.array(nodes, dtype=np.int64).reshape(-1, 3).T
        self.counts = np.bincount(owners, minlength=len(vocabulary.supertags))
        self.ends = self.counts.cumsum()

    def of(
        self, lengths: Indices, supertags: Indices, heads: Indices
    ) -> tuple[Indices, Indices, NodeBatch]:
        """List the M nodes of trees that have these lengths (B,), supertags and heads (N,).

        Returns:
            Each node's row (M,), its number (M,) in its supertag, and the scorers' input.
        """
        counts, starts = self.counts[supertags], lengths.cumsum() - lengths
        rows = np.repeat(np.arange(len(counts)), counts)
        nodes = np.arange(len(rows)) + (self.ends[supertags] - counts.cumsum())[rows]
        word_counts = lengths - 1 if self.artificial_root else lengths
        marks = landmarks(lengths, word_counts, heads, supertags == BOTTOM)
        tokens = rows - np.repeat(starts, lengths)[rows]
        arrays = np.add.reduceat(counts, starts), tokens, self.kinds[nodes], marks[rows]
        return rows, self.numbers[nodes], NodeBatch(*map(torch.from_numpy, arrays))


def landmarks(
    lengths: Indices, word_counts: Indices, heads: Indices, skipped: Flags
) -> NDArray[np.uint8]:
    """Mark what each token of its sentence is to each row, as a span's start and as its end.

    A phrase may begin or end with words that the tree skips, such as *to* or a bracket. Those take
    the marks of the nearest token that takes part, looking into the phrase. It costs O(N × T).

    Args:
        lengths: (B,) the positions of each sentence.
        word_counts: (B,) the same without an artificial root.
        heads: (N,) a position in the row's sentence, or NO_HEAD.
        skipped: (N,) True where the supertag is ⊥.

    Returns:
        Bits (N, 2, T), such as OWN | INSIDE: [:, 0] for starts, and [:, 1] for ends.
    """
    columns, words = np.arange(lengths.max()), word_counts[:, None]
    cells = columns < lengths[:, None]
    sentence, position = cells.nonzero()
    rows, is_word = np.arange(len(heads)), position < words[sentence, 0]
    head_rows = np.where(heads == NO_HEAD, NO_HEAD, rows - position + heads)
    attached = np.flatnonzero(head_rows != NO_HEAD)
    parents = head_rows[attached]

    inside = np.zeros((len(rows), len(columns)), dtype=bool)  # the words of each row's subtree
    tokens, ancestors = position[is_word], rows[is_word]
    while len(tokens):  # all words climb towards their roots, a level at a time
        inside[ancestors, tokens] = True
        ancestors = head_rows[ancestors]
        rising = ancestors != NO_HEAD
        tokens, ancestors = tokens[rising], ancestors[rising]
    common = inside * np.uint8(INSIDE)
    common[attached, heads[attached]] |= IS_HEAD
    # The first and the last word of each row's subtree.
    boundaries = inside.argmax(axis=1), columns[-1] - inside[:, ::-1].argmax(axis=1)

    gaps = np.ones_like(cells)
    gaps[cells] = skipped | ~is_word
    # The nearest token that takes part, at or after each position, and at or before it.
    following = np.minimum.accumulate(np.where(gaps, words - 1, columns)[:, ::-1], axis=1)[:, ::-1]
    preceding = np.maximum.accumulate(np.where(gaps, 0, columns), axis=1)

    result = np.empty((len(rows), 2, len(columns)), dtype=np.uint8)
    sides = zip(boundaries, (following, preceding), strict=True)
    for side, (boundary, nearest) in enumerate(sides):
        marks = common.copy()
        marks[parents, boundary[attached]] |= CHILD
        # The head's CHILD bit, shifted, is the row's SIBLING bit.
        marks[attached] |= (marks[parents] & CHILD) * np.uint8(SIBLING // CHILD)
        marks[rows, boundary] |= OWN
        marks[attached, boundary[parents]] |= HEAD
        result[:, side] = marks.take(nearest[sentence] + len(columns) * rows[:, None])
    outside = (columns >= words)[sentence, None]
    return np.where(outside, np.uint8(OUTSIDE), result | (gaps * np.uint8(SKIPPED))[sentence, None])


class SpanScorer(nn.Module):
    """Scores each token as a node's first and last.

    The score is the dot product of the node's query with the token's key, plus the biases that the
    node gives to the token's distance and to its combination of landmarks.
    """

    def __init__(self, inputs: int, size: int, supertags: int, kinds: int) -> None:
        super().__init__()
        self.key_size = max(size // 3, 1)
        self.token = Linear(inputs, size)
        self.kind = nn.Embedding(kinds, size)
        self.supertag = embedding(supertags, size)
        self.keys = Linear(inputs, 2 * self.key_size)
        self.queries = zero_linear(size, 2 * (self.key_size + DISTANCES + OUTSIDE))

    def forward(
        self, states: Tensor, padding: Padding, supertags: Tensor, nodes: NodeBatch
    ) -> Tensor:
        """Score the spans of M nodes, from the states (N, inputs) and supertags (N,) of all rows.

        Returns:
            Logits (M, 2, T) of each node's first token and of its last, with -inf at OUTSIDE.
        """
        grid = Padding.of(nodes.counts)
        rows = padding.rows[grid.sentence, nodes.tokens]
        owners = self.token(states) + self.supertag(supertags)
        hidden = relu_(owners.index_select(0, rows) + self.kind(nodes.kinds))
        queries, by_distance, by_landmark = (
            self.queries(hidden).unflatten(1, (2, -1)).split([self.key_size, DISTANCES, OUTSIDE], 2)
        )
        keys = padding.pad(relu_(self.keys(states))).unflatten(2, (2, -1))
        matches = grid.unpad(torch.einsum("bmsk,btsk->bmst", grid.pad(queries), keys))
        distances = distances_from(padding)[rows, None].expand(-1, 2, -1)
        scores: Tensor = (
            matches.float() * self.key_size**-0.5
            + by_distance.gather(2, distances)
            + by_landmark.gather(2, (nodes.landmarks & (OUTSIDE - 1)).long())
        )
        return scores.masked_fill(nodes.landmarks == OUTSIDE, -torch.inf)


def best_spans(scores: Tensor) -> Tensor:
    """Pick the best first and last token (M, 2) with first <= last, from scores (M, 2, T).

    A running maximum gives the best start up to each end, so a node costs O(T) and not O(T²).
    """
    best_start, start = scores[:, 0].cummax(dim=1)
    last = (best_start + scores[:, 1]).argmax(dim=1, keepdim=True)
    return torch.cat([start.gather(1, last), last], dim=1)
