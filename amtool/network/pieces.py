"""Words as a pretrained encoder's subword pieces, in windows that fit its input.

Each word is split on its own, with a space before it, which suits WordPiece, BPE and SentencePiece
alike. A sentence that is too long is covered by windows that overlap by half, and each piece is
read from the window in which it has most context. So a long sentence costs about twice its length.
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
    """Splits words into pieces with a Hugging Face tokeniser, for inputs of up to `window` pieces.

    `before` and `after` are the special tokens around each input, such as [CLS] and [SEP]. `room`
    is the number of pieces that fit between them.
    """

    def __init__(self, tokenizer: Any, window: int) -> None:
        self.tokenizer = tokenizer
        probe = tokenizer("a", return_special_tokens_mask=True)
        is_special, ids = probe["special_tokens_mask"], probe["input_ids"]
        leading, trailing = is_special.index(0), is_special[::-1].index(0)
        self.before, self.after = ids[:leading], ids[len(ids) - trailing :]
        self.room = window - len(self.before) - len(self.after)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Windows:
        """Split a batch of sentences into padded windows. No window holds two sentences."""
        split = self._split({word for words in sentences for word in words})
        rows: list[list[int]] = []
        places: list[tuple[int, int]] = []
        for words in sentences:
            pieces = [piece for word in words for piece in split[word]]
            for start, read_here in cover(len(pieces), self.room):
                places += [(len(rows), len(self.before) + at - start) for at in read_here]
                rows.append(self.before + pieces[start : start + self.room] + self.after)
        width, padding = max(map(len, rows)), self.tokenizer.pad_token_id or 0
        return Windows(
            pieces=torch.tensor([row + [padding] * (width - len(row)) for row in rows]),
            mask=torch.tensor([[1] * len(row) + [0] * (width - len(row)) for row in rows]),
            cells=torch.tensor([row * width + column for row, column in places]),
            counts=torch.tensor([len(split[word]) for words in sentences for word in words]),
        )

    def lengths(self, sentences: Sequence[Sequence[str]]) -> list[int]:
        """Count the pieces of each sentence, without the special tokens."""
        split = self._split({word for words in sentences for word in words})
        return [sum(len(split[word]) for word in words) for words in sentences]

    def _split(self, words: set[str]) -> dict[str, list[int]]:
        """Map each word to its pieces: at least one, and at most MAX_PIECES.

        A word that spells a special token is ordinary text. One with no pieces is unknown.
        """
        texts = [" " + word.translate(_PLAIN) for word in words]
        found = self.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False
        )["input_ids"]
        half, unknown = MAX_PIECES // 2, self.tokenizer.unk_token_id or 0
        special = set(self.tokenizer.all_special_ids)  # a unigram model finds them regardless
        split = {}
        for word, ids in zip(words, found, strict=True):
            pieces = [unknown if piece in special else piece for piece in ids]
            shortened = pieces[:half] + pieces[half:][-half:]
            split[word] = shortened or [unknown]
        return split


def cover(length: int, room: int) -> list[tuple[int, range]]:
    """Cover `length` pieces with overlapping windows of `room` pieces each.

    Returns where each window starts, and the pieces that are read from it. Two neighbours divide
    their overlap in the middle:

    >>> cover(10, room=6)
    [(0, range(0, 4)), (3, range(4, 6)), (4, range(6, 10))]
    """
    last = max(length - room, 0)
    starts = [*range(0, last, max(room // 2, 1)), last]
    seams = [(start + following + room) // 2 for start, following in pairwise(starts)]
    bounds = pairwise([0, *seams, length])
    return [(start, range(*bound)) for start, bound in zip(starts, bounds, strict=True)]
