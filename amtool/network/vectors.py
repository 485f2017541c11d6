"""Pretrained word vectors: a text file of GloVe or word2vec, or a spaCy pipeline's."""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amtool.errors import AmtoolError, Location
from amtool.util.files import read_lines

Vector = NDArray[np.float32]
_NUMBER = re.compile(r"[-+]?\d*\.?\d+([eE][-+]?\d+)?")


class Vectors(NamedTuple):
    words: list[str]  # in lower case
    values: Vector  # (words, size)


def read_vectors(source: str, wanted: Collection[str], limit: int) -> Vectors:
    """Read static word vectors. Of words that differ only in case, the first stands for all.

    Args:
        source: The path of a text file, or else a spaCy pipeline's name or folder.
        wanted: Words in lower case that are kept wherever they come in the source.
        limit: How many words to keep from the start, where the most frequent are.

    Raises:
        AmtoolError: If the source is missing, malformed or empty.
    """
    kept: dict[str, Vector] = {}
    for word, vector in _text(source) if Path(source).is_file() else _pipeline(source):
        if len(kept) < limit or word.lower() in wanted:
            kept.setdefault(word.lower(), vector)
    if not kept:
        raise AmtoolError("there are no word vectors here", Location(source), "give --vectors FILE")
    return Vectors(list(kept), np.stack(list(kept.values())))


def _text(path: str) -> Iterator[tuple[str, Vector]]:
    size = promised = count = 0
    for number, text, *_ in read_lines(path):
        fields = re.split("[ \t]+", text) if "\t" in text or "  " in text else text.split(" ")
        if not size and len(fields) == 2 and all(map(str.isdecimal, fields)):  # word2vec's header
            promised, size = map(int, fields)
        elif text:
            size = size or len(fields) - 1
            yield _row(fields, size, Location(path, number))
            count += 1
    if count < promised:
        problem = f"the file has {count:,} of the {promised:,} vectors that its first line promises"
        raise AmtoolError(problem, Location(path, 1), "check whether it is cut short")


def _row(fields: list[str], size: int, where: Location) -> tuple[str, Vector]:
    """Parse a line's fields as a word and its vector.

    A few of GloVe's words hold spaces, so the numbers are counted from the end.
    """
    word, numbers = fields[:-size], fields[-size:]
    too_many_numbers = len(word) > 1 and _NUMBER.fullmatch(word[-1])
    if size and word and not too_many_numbers:
        with suppress(ValueError):
            vector = np.array(numbers, dtype=np.float32)
            if np.isfinite(vector).all():
                return " ".join(word), vector
    problem = f"expected a word and {size or 'its'} numbers, and found {len(fields)} fields"
    raise AmtoolError(problem, where, "give GloVe or word2vec text, with rows of one length")


def _pipeline(name: str) -> Iterator[tuple[str, Vector]]:
    import spacy

    try:
        vocabulary = spacy.load(name).vocab
    except OSError:
        problem = f"{name} is neither a file of vectors nor an installed spaCy pipeline"
        raise AmtoolError(problem, remedy="check the path, or install the pipeline") from None
    table = vocabulary.vectors
    for key, row in table.key2row.items():
        yield vocabulary.strings[key], np.asarray(table.data[row], dtype=np.float32)
