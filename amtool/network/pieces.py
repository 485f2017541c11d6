"""Words as a pretrained encoder's pieces, in windows that it can take.

Each word is split on its own, with a space before it, which suits WordPiece, BPE and
SentencePiece alike. A sentence that is too long is covered by windows that overlap by half, and
each piece is read from the window in which it has most context.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import torch
from torch import Tensor

MAX_PIECES = 32  # of one word, such as a URL: its first and last ones are kept
_PLAIN = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "--", "…": "..."})


class Windows(NamedTuple):
    """W windows of up to T pieces, over N words of P pieces in all."""

    pieces: Tensor  # (W, T)
    mask: Tensor  # (W, T): 1 outside the padding
    cells: Tensor  # (P,): where to read each piece, in the flattened windows
    counts: Tensor  # (N,): the pieces of each word


class Splitter:
    def __init__(self, tokenizer: Any, window: int) -> None:
        self.tokenizer = tokenizer
        probe = tokenizer("a", return_special_tokens_mask=True)
        marks, ids = probe["special_tokens_mask"], probe["input_ids"]
        self.before, self.after = ids[: marks.index(0)], ids[len(ids) - marks[::-1].index(0) :]
        self.room = window - len(self.before) - len(self.after)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Windows:
        split = self._split({word for words in sentences for word in words})
        rows: list[list[int]] = []
        places: list[tuple[int, int]] = []
        for words in sentences:
            pieces = [piece for word in words for piece in split[word]]
            for start, own in cover(len(pieces), self.room):
                places += [(len(rows), len(self.before) + at - start) for at in own]
                rows.append(self.before + pieces[start : start + self.room] + self.after)
        width, padding = max(map(len, rows)), self.tokenizer.pad_token_id or 0
        return Windows(
            pieces=torch.tensor([row + [padding] * (width - len(row)) for row in rows]),
            mask=torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows]),
            cells=torch.tensor([row * width + column for row, column in places]),
            counts=torch.tensor([len(split[word]) for words in sentences for word in words]),
        )

    def lengths(self, sentences: Sequence[Sequence[str]]) -> list[int]:
        """The number of pieces in each sentence."""
        split = self._split({word for words in sentences for word in words})
        return [sum(len(split[word]) for word in words) for words in sentences]

    def _split(self, words: set[str]) -> dict[str, list[int]]:
        """A word that spells a special token is ordinary text. One with no pieces is unknown."""
        texts = [" " + word.translate(_PLAIN) for word in words]
        found = self.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        half, unknown = MAX_PIECES // 2, self.tokenizer.unk_token_id or 0
        special = set(self.tokenizer.all_special_ids)  # a unigram model finds them regardless
        plain = ([unknown if piece in special else piece for piece in own] for own in found)
        return {
            word: pieces[:half] + pieces[half:][-half:] or [unknown]
            for word, pieces in zip(words, plain, strict=True)
        }


def cover(length: int, room: int) -> list[tuple[int, range]]:
    """Where each window starts, and the pieces that are read from it.

    >>> cover(10, room=6)
    [(0, range(0, 4)), (3, range(4, 6)), (4, range(6, 10))]
    """
    last = max(length - room, 0)
    starts = [*range(0, last, max(room // 2, 1)), last]
    seams = [(start + following + room) // 2 for start, following in pairwise(starts)]
    bounds = pairwise([0, *seams, length])
    return [(start, range(*own)) for start, own in zip(starts, bounds, strict=True)]
