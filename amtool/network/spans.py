"""Pointers from each node of a supertag to the first and the last token that it covers.

A node that covers a phrase, such as the quantifier of a bare plural, mostly starts and ends
where some subtree does. So beside the encoder's states, a pointer sees the *landmarks* at each
token: whether the node's own subtree begins there, or a child's, or the head's, and so on.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import relu

from amtool.algebra import IGNORE, NO_HEAD, Tree
from amtool.network.embeddings import embedding
from amtool.network.inputs import Indices
from amtool.network.layout import Layout
from amtool.network.outputs import UNKNOWN_KIND, OutputVocabulary, node_kinds
from amtool.network.scorers import DISTANCES, distances_from, silent

# Whose subtree has its edge at a token; then what else the token is.
OWN, CHILD, HEAD, SIBLING, IS_HEAD, INSIDE, SKIPPED = (1 << bit for bit in range(7))
OUTSIDE = 1 << 7  # padding, or the artificial root


class Nodes(NamedTuple):
    """The m own nodes of one sentence's supertags, over its n tokens."""

    tokens: Indices  # (m,)
    kinds: Indices  # (m,)
    landmarks: NDArray[np.uint8]  # (m, 2, n): for the start, and for the end

    @staticmethod
    def of(tree: Tree, length: int, vocabulary: OutputVocabulary) -> "Nodes":
        """`length` counts the tokens, without the artificial root, whose nodes cover nothing."""
        found = [
            (token, vocabulary.kind_index.get(kind, UNKNOWN_KIND))
            for token, entry in enumerate(tree[:length])
            if entry.supertag and entry.label != IGNORE
            for kind in node_kinds(entry.supertag)
        ]
        tokens, kinds = np.array(found, dtype=np.int64).reshape(-1, 2).T
        return Nodes(tokens, kinds, landmarks(tree, length)[tokens])


class NodeBatch(NamedTuple):
    """The M nodes of a batch."""

    counts: Tensor  # (B,)
    tokens: Tensor  # (M,): a position in the node's sentence
    kinds: Tensor  # (M,)
    landmarks: Tensor  # (M, 2, T)

    @staticmethod
    def of(sentences: Sequence[Nodes], width: int) -> "NodeBatch":
        counts = [len(nodes.tokens) for nodes in sentences]
        marks = np.full((sum(counts), 2, width), OUTSIDE, dtype=np.int64)
        for nodes, end in zip(sentences, np.cumsum(counts), strict=True):
            marks[end - len(nodes.tokens) : end, :, : nodes.landmarks.shape[2]] = nodes.landmarks
        return NodeBatch(
            counts=torch.tensor(counts),
            tokens=torch.from_numpy(np.concatenate([nodes.tokens for nodes in sentences])),
            kinds=torch.from_numpy(np.concatenate([nodes.kinds for nodes in sentences])),
            landmarks=torch.from_numpy(marks),
        )

    def to(self, device: torch.device) -> "NodeBatch":
        return NodeBatch(*(tensor.to(device) for tensor in self))


def landmarks(tree: Tree, length: int) -> NDArray[np.uint8]:
    """What each token (last axis) is to each token (first), as a start and an end: (n, 2, n).

    A phrase may begin or end with words that the tree skips, such as *to* or a bracket. Those
    take the marks of the nearest token that takes part, looking into the phrase.
    """
    size = len(tree)
    heads = np.array([NO_HEAD if entry.label == IGNORE else entry.head for entry in tree])
    skipped = np.array([entry.label == IGNORE for entry in tree[:length]])
    below = np.eye(size, dtype=bool)  # [a, b]: b is in the subtree of a
    tokens, ancestors = np.arange(size), heads
    while (rising := ancestors != NO_HEAD).any():
        tokens, ancestors = tokens[rising], ancestors[rising]
        below[ancestors, tokens] = True
        ancestors = heads[ancestors]
    below = below[:, :length]
    attached = np.flatnonzero(heads[:length] != NO_HEAD)
    columns = np.arange(length)
    following = np.minimum.accumulate(np.where(skipped, length - 1, columns)[::-1])[::-1]
    preceding = np.maximum.accumulate(np.where(skipped, 0, columns))
    sides = [(below.argmax(1), following), (length - 1 - below[:, ::-1].argmax(1), preceding)]

    result = np.empty((length, 2, length), dtype=np.uint8)
    for side, (edge, nearest) in enumerate(sides):
        marks = below * np.uint8(INSIDE)
        marks[heads[attached], edge[attached]] |= CHILD
        marks[attached] |= (marks[heads[attached]] & CHILD) * np.uint8(SIBLING // CHILD)
        marks[columns, edge[:length]] |= OWN
        marks[attached, edge[heads[attached]]] |= HEAD
        marks[:length] |= (heads[:length, None] == columns) * np.uint8(IS_HEAD)
        result[:, side] = marks[:length, nearest] | skipped * np.uint8(SKIPPED)
    return result


class SpanScorer(nn.Module):
    """A node's query matches each token's key, and weighs its distance and its landmarks."""

    def __init__(self, inputs: int, size: int, supertags: int, kinds: int) -> None:
        super().__init__()
        self.key_size = max(size // 3, 1)
        self.token = nn.Linear(inputs, size)
        self.kind = nn.Embedding(kinds, size)
        self.supertag = embedding(supertags, size)
        self.keys = nn.Linear(inputs, 2 * self.key_size)
        self.queries = silent(size, 2 * (self.key_size + DISTANCES + OUTSIDE))

    def forward(
        self, states: Tensor, layout: Layout, supertags: Tensor, nodes: NodeBatch
    ) -> Tensor:
        """Return (M, 2, T): the logits of each node's first token, and of its last."""
        grid = Layout.of(nodes.counts)
        rows = layout.rows[grid.sentence, nodes.tokens]
        owners = self.token(states) + self.supertag(supertags)
        hidden = relu(owners.index_select(0, rows) + self.kind(nodes.kinds))
        queries, by_distance, by_landmark = (
            self.queries(hidden).unflatten(1, (2, -1)).split([self.key_size, DISTANCES, OUTSIDE], 2)
        )
        keys = layout.pad(relu(self.keys(states))).unflatten(2, (2, -1))
        matches = grid.unpad(torch.einsum("bmsk,btsk->bmst", grid.pad(queries), keys))
        distances = distances_from(layout)[rows, None].expand(-1, 2, -1)
        scores: Tensor = (
            matches.float() * self.key_size**-0.5
            + by_distance.gather(2, distances)
            + by_landmark.gather(2, nodes.landmarks % OUTSIDE)
        )
        return scores.masked_fill(nodes.landmarks == OUTSIDE, -torch.inf)


def best_spans(scores: Tensor) -> Tensor:
    """(M, 2, T) to (M, 2): the best first and last token such that first <= last."""
    best_start, start = scores[:, 0].cummax(dim=1)
    last = (best_start + scores[:, 1]).argmax(dim=1, keepdim=True)
    return torch.cat([start.gather(1, last), last], dim=1)
