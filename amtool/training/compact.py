"""Ways to hold a large corpus in little memory.

As Python objects, a sentence with its graph takes some 30 kB, its tree 8 kB and its arrays 5 kB.
Each of the three has a container here, which brings it to about 1 kB.
"""

import hashlib
import pickle
import zlib
from array import array
from collections.abc import Hashable, Iterable, Iterator, Sequence
from math import prod
from typing import Any, NamedTuple, TypeVar

import numpy as np

from amtool.algebra import Entry, Tree
from amtool.graphs.graph import Sentence, Token
from amtool.inference.outputs import TrainingSentence
from amtool.network.inputs import Words
from amtool.network.targets import Target
from amtool.util.workers import batches

CHUNK = 256  # sentences that are compressed together

Value = TypeVar("Value", bound=Hashable)


class CompressedSentences:
    """A stream of sentences, pickled and compressed in memory so that it can be read again.

    Its bytes never leave this process. Streams with the same `digest` are the same.
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._chunks: list[bytes] = []
        self._count, digest = 0, hashlib.sha256()
        for chunk in batches(sentences, CHUNK):
            pickled = pickle.dumps(chunk)
            digest.update(pickled)
            self._chunks.append(zlib.compress(pickled, level=1))
            self._count += len(chunk)
        self.digest = digest.hexdigest()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Sentence]:
        for chunk in self._chunks:
            yield from pickle.loads(zlib.decompress(chunk))


class Interner:
    """Makes equal tokens, entries and their parts one object each, as `sys.intern` does strings."""

    def __init__(self) -> None:
        self._tokens: dict[Token, Token] = {}
        self._entries: dict[Entry, Entry] = {}
        self._parts: dict[Any, Any] = {}

    def sentence(self, tokens: Iterable[Token], tree: Tree) -> TrainingSentence:
        """Make a training sentence of shared parts. Tokens lose their spans, which go unused."""
        return TrainingSentence(tuple(map(self._token, tokens)), tuple(map(self._entry, tree)))

    def _token(self, token: Token) -> Token:
        token = Token(token.form, None, *token[2:])  # quicker than `_replace(span=None)`
        return self._tokens.setdefault(token, token)

    def _entry(self, entry: Entry) -> Entry:
        known = self._entries.get(entry)
        if known is None:
            known = Entry(*map(self._part, entry))  # type: ignore[arg-type]
            self._entries[known] = known
        return known

    def _part(self, value: Value) -> Value:
        known: Value = self._parts.setdefault(value, value)
        return known


class Example(NamedTuple):
    """A training sentence as indices: what the network reads, and what it should predict."""

    words: Words
    target: Target


class PackedExamples:
    """A list of examples, whose arrays lie end to end in one array of 32-bit numbers."""

    def __init__(self, examples: Iterable[Example]) -> None:
        self.forms: list[tuple[str | None, ...]] = []
        self._numbers, self._starts = array("i"), array("q", [0])
        self._shapes: list[Sequence[tuple[int, ...]]] = []
        known_shapes: dict[Hashable, Sequence[tuple[int, ...]]] = {}
        for words, target in examples:
            arrays = (words.features, *target)
            shapes = tuple(part.shape for part in arrays)
            self._numbers.frombytes(np.concatenate(arrays, axis=None, dtype=np.intc).tobytes())
            self._starts.append(len(self._numbers))
            self._shapes.append(known_shapes.setdefault(shapes, shapes))
            self.forms.append(words.forms)

    def __len__(self) -> int:
        return len(self.forms)

    def __getitem__(self, index: int) -> Example:
        numbers = self._numbers[self._starts[index] : self._starts[index + 1]]
        flat, start, arrays = np.array(numbers, dtype=np.int64), 0, []
        for shape in self._shapes[index]:
            end = start + prod(shape)
            arrays.append(flat[start:end].reshape(shape))
            start = end
        features, *target = arrays
        return Example(Words(features, self.forms[index]), Target(*target))
