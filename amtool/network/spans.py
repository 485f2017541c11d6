"""Pointers from each node of a supertag to the first and the last token that it covers.

A node that covers a phrase, such as the quantifier of a bare plural, mostly starts and ends
where some subtree does. So beside the encoder's states, a pointer sees the *landmarks* at each
token: whether the node's own subtree begins there, or a child's, or the head's, and so on.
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
from amtool.network.scorers import DISTANCES, distances_from, silent

# Whose subtree has its edge at a token; then what else the token is.
OWN, CHILD, HEAD, SIBLING, IS_HEAD, INSIDE, SKIPPED = (1 << bit for bit in range(7))
OUTSIDE = 1 << 7  # padding, or the artificial root


class NodeBatch(NamedTuple):
    """The M nodes of a batch."""

    counts: Tensor  # (B,)
    tokens: Tensor  # (M,): a position in the node's sentence
    kinds: Tensor  # (M,)
    landmarks: Tensor  # (M, 2, T), in bytes

    def to(self, device: torch.device) -> "NodeBatch":
        return NodeBatch(*(tensor.to(device) for tensor in self))


class NodeTable:
    """The own nodes of every supertag that a word can have, to list those of predicted trees."""

    def __init__(self, vocabulary: OutputVocabulary) -> None:
        self.artificial_root = vocabulary.artificial_root
        nodes = [
            (supertag, number, vocabulary.kind_index.get(kind, UNKNOWN_KIND))
            for supertag, (constant, at_root) in enumerate(vocabulary.supertags)
            if constant and vocabulary.kinds and not at_root
            for number, kind in zip(constant.own_nodes, node_kinds(constant), strict=True)
        ]
        owners, self.numbers, self.kinds = np.array(nodes, dtype=np.int64).reshape(-1, 3).T
        self.counts = np.bincount(owners, minlength=len(vocabulary.supertags))
        self.ends = self.counts.cumsum()

    def of(
        self, lengths: Indices, supertags: Indices, heads: Indices
    ) -> tuple[Indices, Indices, NodeBatch]:
        """Each node's row, its number in its supertag, and what the scorer reads of them all."""
        counts, starts = self.counts[supertags], lengths.cumsum() - lengths
        rows = np.repeat(np.arange(len(counts)), counts)
        nodes = np.arange(len(rows)) + (self.ends[supertags] - counts.cumsum())[rows]
        marks = landmarks(lengths, lengths - self.artificial_root, heads, supertags == BOTTOM)
        tokens = rows - np.repeat(starts, lengths)[rows]
        arrays = np.add.reduceat(counts, starts), tokens, self.kinds[nodes], marks[rows]
        return rows, self.numbers[nodes], NodeBatch(*map(torch.from_numpy, arrays))


def landmarks(
    lengths: Indices, word_counts: Indices, heads: Indices, skipped: Flags
) -> NDArray[np.uint8]:
    """What each token of its sentence is to each row, as a start and as an end: (N, 2, T).

    A phrase may begin or end with words that the tree skips, such as *to* or a bracket. Those
    take the marks of the nearest token that takes part, looking into the phrase.
    A sentence's `word_counts` is its length without an artificial root.
    """
    columns, words = np.arange(lengths.max()), word_counts[:, None]
    cells = columns < lengths[:, None]
    sentence, position = cells.nonzero()
    rows, is_word = np.arange(len(heads)), position < words[sentence, 0]
    above = np.where(heads == NO_HEAD, NO_HEAD, rows - position + heads)
    attached = np.flatnonzero(above != NO_HEAD)
    parents = above[attached]

    inside = np.zeros((len(rows), len(columns)), dtype=bool)  # the words of each row's subtree
    tokens, ancestors = position[is_word], rows[is_word]
    while len(tokens):
        inside[ancestors, tokens] = True
        ancestors = above[ancestors]
        rising = ancestors != NO_HEAD
        tokens, ancestors = tokens[rising], ancestors[rising]
    common = inside * np.uint8(INSIDE)
    common[attached, heads[attached]] |= IS_HEAD
    edges = inside.argmax(axis=1), columns[-1] - inside[:, ::-1].argmax(axis=1)

    gaps = np.ones_like(cells)
    gaps[cells] = skipped | ~is_word
    following = np.minimum.accumulate(np.where(gaps, words - 1, columns)[:, ::-1], axis=1)[:, ::-1]
    preceding = np.maximum.accumulate(np.where(gaps, 0, columns), axis=1)

    result = np.empty((len(rows), 2, len(columns)), dtype=np.uint8)
    for side, (edge, nearest) in enumerate(zip(edges, (following, preceding), strict=True)):
        marks = common.copy()
        marks[parents, edge[attached]] |= CHILD
        marks[attached] |= (marks[parents] & CHILD) * np.uint8(SIBLING // CHILD)
        marks[rows, edge] |= OWN
        marks[attached, edge[parents]] |= HEAD
        result[:, side] = marks.take(nearest[sentence] + len(columns) * rows[:, None])
    outside = (columns >= words)[sentence, None]
    return np.where(outside, np.uint8(OUTSIDE), result | (gaps * np.uint8(SKIPPED))[sentence, None])


class SpanScorer(nn.Module):
    """A node's query matches each token's key, and weighs its distance and its landmarks."""

    def __init__(self, inputs: int, size: int, supertags: int, kinds: int) -> None:
        super().__init__()
        self.key_size = max(size // 3, 1)
        self.token = Linear(inputs, size)
        self.kind = nn.Embedding(kinds, size)
        self.supertag = embedding(supertags, size)
        self.keys = Linear(inputs, 2 * self.key_size)
        self.queries = silent(size, 2 * (self.key_size + DISTANCES + OUTSIDE))

    def forward(
        self, states: Tensor, padding: Padding, supertags: Tensor, nodes: NodeBatch
    ) -> Tensor:
        """Return (M, 2, T): the logits of each node's first token, and of its last."""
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
    """(M, 2, T) to (M, 2): the best first and last token such that first <= last."""
    best_start, start = scores[:, 0].cummax(dim=1)
    last = (best_start + scores[:, 1]).argmax(dim=1, keepdim=True)
    return torch.cat([start.gather(1, last), last], dim=1)
