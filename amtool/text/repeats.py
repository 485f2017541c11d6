"""Telling that two sentences are the same, so that a split does not put one on each side.

Corpora differ in capitals, punctuation and tokens, so only letters and digits are compared.
"""

import re
import unicodedata
from typing import NamedTuple

from amtool.graphs.graph import Sentence

_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]")


class Wording(NamedTuple):
    """Repeats of a sentence have the same `key`. It is empty only if there is no text."""

    key: str
    words: int


def wording(sentence: Sentence) -> Wording:
    """Reduce a sentence to its letters and digits, in lower case, or else to its marks.

    >>> wording(Sentence(text="“ Owls do n’t hoot . ”"))
    Wording(key='owlsdonthoot', words=4)
    >>> wording(Sentence(text="* * *"))
    Wording(key='***', words=0)
    """
    chunks = unicodedata.normalize("NFKC", sentence.anchored().text or "").casefold().split()
    stripped = [_NOT_A_LETTER_OR_DIGIT.sub("", chunk) for chunk in chunks]
    words = [word for word in stripped if word]
    return Wording("".join(words or chunks), len(words))
