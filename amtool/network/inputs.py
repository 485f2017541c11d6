"""What the network reads of a sentence: its words, lemmas, tags and spellings, as numbers."""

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

UNKNOWN, ARTIFICIAL_ROOT, WORD_EDGE, PADDING = range(RESERVED := 4)
PREFIX, SUFFIX = 6, 8  # the characters that are read of a long word
SPELLING = PREFIX + SUFFIX + 2

FEATURES: dict[str, Callable[[Token], str | None]] = {
    "word": lambda token: token.form.lower(),
    "lemma": lambda token: token.lemma and token.lemma.lower(),
    "pos": lambda token: token.pos,
    "entity": lambda token: token.entity,
    "vector": lambda token: token.form.lower(),
}
TAGS = ("pos", "entity")


def feature_sizes(settings: NetworkSettings) -> dict[str, int]:
    """The width of each feature that is learned. One of width 0 is left out."""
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
        """To a pretrained encoder, the artificial root is a full stop."""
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
    """How often training saw each character, and each value of each feature that it had.

    The feature `vector` lists the words that have a pretrained vector, of `vector_size` numbers.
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
        used = [name for name, size in feature_sizes(settings).items() if size]
        counts: dict[str, Counter[str]] = {name: Counter() for name in ("character", *used)}
        for token, count in Counter(tokens).items():
            for character in token.form:
                counts["character"][character] += count
            for name in used:
                if value := FEATURES[name](token):
                    counts[name][value] += count
        kept = {
            name: {
                value: count
                for value, count in values.most_common(settings.max_words)
                if count >= settings.min_word_count or name not in ("word", "lemma")
            }
            for name, values in counts.items()
            if name not in TAGS or len(values) > 1
        }
        if vectors is None:
            return InputVocabulary(kept)
        listed = {"vector": dict.fromkeys(vectors.words, 0)}
        return InputVocabulary(kept | listed, vector_size=vectors.values.shape[1])

    def extended(self, other: "InputVocabulary") -> "InputVocabulary":
        """The same features, with the other's new values after ours."""
        counts = {}
        for name, ours in self.counts.items():
            theirs = other.counts.get(name, {})
            counts[name] = {v: ours.get(v, 0) + theirs.get(v, 0) for v in {**ours, **theirs}}
        return InputVocabulary(counts, self.vector_size)

    def to_dict(self) -> dict[str, Any]:
        return {"counts": self.counts, "vector_size": self.vector_size}

    def size(self, name: str) -> int:
        return RESERVED + len(self.counts[name])

    def encode(self, tokens: Sequence[Token], *, artificial_root: bool) -> Words:
        rows = [self._feature_row(t.form, t.lemma, t.pos, t.entity) for t in tokens]
        forms: list[str | None] = [token.form for token in tokens]
        if artificial_root:
            rows.append(_row([ARTIFICIAL_ROOT] * len(self.features)))
            forms.append(None)
        return Words(_table(rows, len(self.features)), tuple(forms))

    def batch(self, sentences: Sequence[Words]) -> Inputs:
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
        """The width is fixed, so that a word's vector does not depend on the rest of its batch."""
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
