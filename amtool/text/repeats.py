"""Telling that two sentences are the same, so that a split does not put one on each side.

Corpora differ in capitals, punctuation, escapes and tokens, so only letters and digits count.
"""

import html
import re
from typing import NamedTuple
from unicodedata import combining, normalize

from amtool.graphs.graph import Sentence

# The Penn Treebank's names for brackets, and the tags of a corpus with markup.
NOT_WORDS = re.compile(r"-[lr][rsc]b-|</?[a-z]+/?>", re.IGNORECASE)
_NOT_A_LETTER_OR_DIGIT = re.compile(r"[\W_]")


class Wording(NamedTuple):
    """Repeats of a sentence have the same `key`. It is empty only if there is no text."""

    key: str
    words: int


def plain(text: str) -> str:
    """Take away a text's case, accents, escapes and markup.

    >>> plain("<i>Café</i> &amp; bar").split()
    ['cafe', '&', 'bar']
    """
    decomposed = normalize("NFKD", html.unescape(text).casefold())
    if not decomposed.isascii():
        decomposed = "".join(char for char in decomposed if not combining(char))
    return NOT_WORDS.sub(" ", decomposed)


def wording(sentence: Sentence) -> Wording:
    """Reduce a sentence to its `plain` letters and digits or, if it has none, to its marks.

    >>> wording(Sentence(text="-LRB- Owls do n’t hoot . -RRB-"))
    Wording(key='owlsdonthoot', words=4)
    >>> wording(Sentence(text="* * *"))
    Wording(key='***', words=0)
    """
    text = sentence.anchored().text or ""
    stripped = [_NOT_A_LETTER_OR_DIGIT.sub("", chunk) for chunk in plain(text).split()]
    words = [word for word in stripped if word]
    return Wording("".join(words or text.split()), len(words))
