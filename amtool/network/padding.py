"""Moves between flat rows and a padded batch, so that most layers never see padding.

>>> padding = Padding.of(torch.tensor([2, 1]))
>>> padding.mirrored().pad(torch.tensor([10, 11, 20]))[padding.mask]
tensor([11, 10, 20])
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad


class Padding(NamedTuple):
    """Where each of N flat rows lies in a (B, T) grid."""

    lengths: Tensor  # (B,)
    sentence: Tensor  # (N,)
    position: Tensor  # (N,)
    rows: Tensor  # (B, T): the row in each cell; padding repeats some real row
    mask: Tensor  # (B, T): True outside the padding

    @staticmethod
    def of(lengths: Tensor) -> "Padding":
        columns = torch.arange(int(lengths.max()), device=lengths.device)
        mask = columns < lengths[:, None]
        sentence, position = mask.nonzero(as_tuple=True)
        rows = ((lengths.cumsum(0) - lengths)[:, None] + columns) * mask
        return Padding(lengths, sentence, position, rows, mask)

    @property
    def width(self) -> int:
        return self.mask.shape[1]

    def mirrored(self) -> "Padding":
        """The grid with each sentence back to front, and its padding still at the end."""
        position = self.lengths[self.sentence] - 1 - self.position
        last = self.rows[:, :1] + self.lengths[:, None] - 1
        rows = (last - torch.arange(self.width, device=last.device)) * self.mask
        return self._replace(position=position, rows=rows)

    def pad(self, flat: Tensor) -> Tensor:
        """(N, ...) to (B, T, ...)."""
        return flat.index_select(0, self.rows.flatten()).view(*self.rows.shape, *flat.shape[1:])

    def unpad(self, padded: Tensor) -> Tensor:
        """(B, T, ...) to (N, ...)."""
        return padded.flatten(0, 1).index_select(0, self.sentence * self.width + self.position)

    def steps(self, flat: Tensor) -> Tensor:
        """(N, size) to (T, B, size): the order in which an LSTM reads without a copy of its own."""
        return flat.index_select(0, self.rows.T.flatten()).view(self.width, len(self.lengths), -1)

    def from_steps(self, steps: Tensor) -> Tensor:
        """(T, B, size) to (N, size)."""
        cells = self.position * len(self.lengths) + self.sentence
        return steps.flatten(0, 1).index_select(0, cells)

    def only_possible_heads(self, scores: Tensor) -> Tensor:
        """Rule out the padding and the row's own position, in arc scores (N, 1 + T)."""
        possible = self.mask[self.sentence].scatter(1, self.position[:, None], False)
        return scores.masked_fill(~pad(possible, (1, 0), value=True), -torch.inf)

    def dropout(self, flat: Tensor, rate: float, training: bool) -> Tensor:
        """Drop the same features of (N, size) all along a sentence.

        Beside being the right noise for a recurrent layer, this draws few random numbers,
        which are slow on a CPU.
        """
        if not training or not rate:
            return flat
        kept = torch.rand(len(self.lengths), flat.shape[1], device=flat.device) >= rate
        return flat * (kept / (1 - rate)).to(flat.dtype).index_select(0, self.sentence)
