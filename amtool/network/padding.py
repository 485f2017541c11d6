"""Moves between flat rows and a padded batch, so that most layers never see padding.

Two sentences, of two positions and of one, are three rows or a 2 × 2 grid:

>>> padding, flat = Padding.of(torch.tensor([2, 1])), torch.tensor([10, 11, 20])
>>> (padding.pad(flat) * padding.mask).tolist()
[[10, 11], [20, 0]]
>>> (padding.mirrored().pad(flat) * padding.mask).tolist()
[[11, 10], [20, 0]]
"""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import pad


class Padding(NamedTuple):
    """Where each of N flat rows lies in a (B, T) grid."""

    lengths: Tensor  # (B,)
    sentence: Tensor  # (N,): each row's index along B
    position: Tensor  # (N,): each row's index along T
    rows: Tensor  # (B, T): the row in each cell; padding repeats some real row
    mask: Tensor  # (B, T): True outside the padding

    @staticmethod
    def of(lengths: Tensor) -> "Padding":
        """Lay out sentences of these lengths (B,), whose rows lie end to end."""
        columns = torch.arange(int(lengths.max()), device=lengths.device)
        mask = columns < lengths[:, None]
        sentence, position = mask.nonzero(as_tuple=True)
        rows = ((lengths.cumsum(0) - lengths)[:, None] + columns) * mask
        return Padding(lengths, sentence, position, rows, mask)

    @property
    def width(self) -> int:
        """T, the length of the longest sentence."""
        return self.mask.shape[1]

    def mirrored(self) -> "Padding":
        """Return the grid with each sentence back to front, and its padding still at the end."""
        position = self.lengths[self.sentence] - 1 - self.position
        last = self.rows[:, :1] + self.lengths[:, None] - 1
        rows = (last - torch.arange(self.width, device=last.device)) * self.mask
        return self._replace(position=position, rows=rows)

    def pad(self, flat: Tensor) -> Tensor:
        """Gather rows (N, ...) into the grid (B, T, ...). Padding holds real rows, not zeros."""
        return flat.index_select(0, self.rows.flatten()).view(*self.rows.shape, *flat.shape[1:])

    def unpad(self, padded: Tensor) -> Tensor:
        """Undo `pad`: (B, T, ...) to (N, ...)."""
        return padded.flatten(0, 1).index_select(0, self.sentence * self.width + self.position)

    def steps(self, flat: Tensor) -> Tensor:
        """Gather rows (N, size) into (T, B, size), which an LSTM reads without copying it."""
        return flat.index_select(0, self.rows.T.flatten()).view(self.width, len(self.lengths), -1)

    def from_steps(self, steps: Tensor) -> Tensor:
        """Undo `steps`: (T, B, size) to (N, size)."""
        cells = self.position * len(self.lengths) + self.sentence
        return steps.flatten(0, 1).index_select(0, cells)

    def only_possible_heads(self, scores: Tensor) -> Tensor:
        """Return arc scores (N, 1 + T) with -inf at the padding and at each row's own position."""
        possible = self.mask[self.sentence].scatter(1, self.position[:, None], False)
        return scores.masked_fill(~pad(possible, (1, 0), value=True), -torch.inf)

    def dropout(self, flat: Tensor, rate: float, training: bool) -> Tensor:
        """Apply variational dropout to (N, size): the same features go all along a sentence.

        Beside being the right noise for a recurrent layer, this draws few random numbers, which are
        slow on a CPU.
        """
        if not training or not rate:
            return flat
        kept = torch.rand(len(self.lengths), flat.shape[1], device=flat.device) >= rate
        return flat * (kept / (1 - rate)).to(flat.dtype).index_select(0, self.sentence)
