"""What the network reads of a sentence: its words, lemmas, tags and spellings, as indices.

`InputVocabulary.encode` turns one sentence into `Words`, which training keeps for all its epochs.
`InputVocabulary.batch` joins several of those into the tensors of `Inputs`.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from amtool.graphs.graph import Token
from amtool.network.vectors import Vectors
from amtool.settings import NetworkSettings
from amtool.text.words import CACHED_WORDS

Indices = NDArray[np.int64]

RESERVED = 4  # indices at the start of every embedding table
UNKNOWN, ARTIFICIAL_ROOT, WORD_EDGE, PADDING = range(RESERVED)
PREFIX, SUFFIX = 6, 8  # the characters that are read of a long word
SPELLING = PREFIX + SUFFIX + 2  # with a WORD_EDGE at each end

FEATURES: dict[str, Callable[[Token], str | None]] = {
    "word": lambda token: token.form.lower(),
    "lemma": lambda token: token.lemma and token.lemma.lower(),
    "pos": lambda token: token.pos,
    "entity": lambda token: token.entity,
    "vector": lambda token: token.form.lower(),
}
TAGS = ("pos", "entity")


def feature_sizes(settings: NetworkSettings) -> dict[str, int]:
    """Return the embedding size of each learned feature. A size of 0 turns the feature off."""
    return {
        "word": settings.word_size,
        "lemma": settings.lemma_size,
        "pos": settings.tag_size,
        "entity": settings.entity_size,
    }


class Words(NamedTuple):
    """One sentence of n positions. The form of an artificial root is None."""

    features: Indices  # (n, features)
    forms: tuple[str | None, ...]

    @property
    def text(self) -> tuple[str, ...]:
        """The forms as a pretrained encoder reads them, with a full stop for an artificial root."""
        return tuple(["." if form is None else form for form in self.forms])


class Inputs(NamedTuple):
    """A batch of sentences, with W distinct forms."""

    lengths: Tensor  # (B,)
    features: Tensor  # (N, features)
    forms: Tensor  # (N,): a row of `spellings`
    spellings: Tensor  # (W, SPELLING)
    sentences: Sequence[Sequence[str]]  # as a pretrained encoder reads them

    def to(self, device: torch.device) -> "Inputs":
        lengths, features, forms, spellings = (tensor.to(device) for tensor in self[:-1])
        return Inputs(lengths, features, forms, spellings, self.sentences)


class InputVocabulary:
    """Maps characters, words, lemmas and tags to the rows of their embedding tables.

    Args:
        counts: For "character" and each feature in use, how often training saw each value. The
            order of the values gives their indices, from RESERVED on. The feature "vector" lists
            the words that have a static word vector.
        vector_size: The width of those vectors.
    """

    def __init__(self, counts: Mapping[str, Mapping[str, int]], vector_size: int = 0) -> None:
        self.counts, self.vector_size = counts, vector_size
        self.features = [name for name in FEATURES if name in counts]
        self._indices = {
            name: {value: index for index, value in enumerate(values, RESERVED)}
            for name, values in counts.items()
        }
        # Rows are kept as bytes, which are far quicker to join than arrays.
        self._feature_row = lru_cache(CACHED_WORDS)(self._look_up)
        self._spelling_row = lru_cache(CACHED_WORDS)(self._spell)

    def __reduce__(self) -> tuple[object, ...]:
        return InputVocabulary, (self.counts, self.vector_size)

    @staticmethod
    def of(
        tokens: Iterable[Token], settings: NetworkSettings, vectors: Vectors | None = None
    ) -> "InputVocabulary":
        """Count the training tokens, and keep the values that are frequent enough.

        A kind of tag with fewer than two values tells nothing, and is left out.
        """
        used = [name for name, size in feature_sizes(settings).items() if size]
        counts: dict[str, Counter[str]] = {name: Counter() for name in ("character", *used)}
        for token, count in Counter(tokens).items():
            for character in token.form:
                counts["character"][character] += count
            for name in used:
                if value := FEATURES[name](token):
                    counts[name][value] += count
        kept: dict[str, dict[str, int]] = {}
        for name, values in counts.items():
            if name in TAGS and len(values) < 2:
                continue
            min_count = settings.min_word_count if name in ("word", "lemma") else 0
            frequent = values.most_common(settings.max_words)
            kept[name] = {value: count for value, count in frequent if count >= min_count}
        if vectors is None:
            return InputVocabulary(kept)
        listed = {"vector": dict.fromkeys(vectors.words, 0)}
        return InputVocabulary(kept | listed, vector_size=vectors.values.shape[1])

    def extended(self, other: "InputVocabulary") -> "InputVocabulary":
        """Add the other's counts for our features. New values come last, so no index changes."""
        counts = {}
        for name, ours in self.counts.items():
            theirs = other.counts.get(name, {})
            counts[name] = {v: ours.get(v, 0) + theirs.get(v, 0) for v in {**ours, **theirs}}
        return InputVocabulary(counts, self.vector_size)

    def to_dict(self) -> dict[str, Any]:
        """Return the constructor's arguments, as data for JSON."""
        return {"counts": self.counts, "vector_size": self.vector_size}

    def size(self, name: str) -> int:
        """Return the number of rows in the embedding table of a feature, or of "character"."""
        return RESERVED + len(self.counts[name])

    def encode(self, tokens: Sequence[Token], *, artificial_root: bool) -> Words:
        """Look up one sentence's features. With `artificial_root`, add a last position for it."""
        rows = [self._feature_row(t.form, t.lemma, t.pos, t.entity) for t in tokens]
        forms: list[str | None] = [token.form for token in tokens]
        if artificial_root:
            rows.append(_row([ARTIFICIAL_ROOT] * len(self.features)))
            forms.append(None)
        return Words(_table(rows, len(self.features)), tuple(forms))

    def batch(self, sentences: Sequence[Words]) -> Inputs:
        """Join encoded sentences into tensors on the CPU. Each distinct form is spelled once."""
        forms = list(chain.from_iterable(words.forms for words in sentences))
        distinct = {form: row for row, form in enumerate(dict.fromkeys(forms))}
        return Inputs(
            lengths=torch.tensor([len(words.forms) for words in sentences]),
            features=torch.from_numpy(np.concatenate([words.features for words in sentences])),
            forms=torch.from_numpy(np.fromiter(map(distinct.get, forms), np.int64, len(forms))),
            spellings=torch.from_numpy(_table(list(map(self._spelling_row, distinct)), SPELLING)),
            sentences=[words.text for words in sentences],
        )

    def _look_up(self, form: str, lemma: str | None, pos: str | None, entity: str | None) -> bytes:
        token, indices = Token(form, None, lemma, pos, entity), self._indices
        return _row([indices[f].get(FEATURES[f](token) or "", UNKNOWN) for f in self.features])

    def _spell(self, form: str | None) -> bytes:
        """Index a form's characters, padded to a fixed width so that its batch has no effect."""
        if form is None:
            return _row([ARTIFICIAL_ROOT] * SPELLING)
        index = self._indices["character"]
        read = form[:PREFIX] + form[PREFIX:][-SUFFIX:]
        spelling = [WORD_EDGE, *[index.get(character, UNKNOWN) for character in read], WORD_EDGE]
        return _row(spelling + [PADDING] * (SPELLING - len(spelling)))


def _row(indices: list[int]) -> bytes:
    return array("q", indices).tobytes()


def _table(rows: list[bytes], width: int) -> Indices:
    return np.ndarray((len(rows), width), np.int64, bytearray().join(rows))
