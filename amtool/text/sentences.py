"""Where the sentences of a paragraph start, by its punctuation.

A sentence starts at the first word after a full stop, a question mark or an exclamation mark that
is a token by itself, unlike the stop of *Dr.* The quotes and brackets that open it go with it.

>>> text = 'Dr. Owl left. "Why?" she asked.'
>>> [text[start:end] for start, end in sentence_spans(text)]
['Dr. Owl left.', '"Why?" she asked.']
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from amtool.graphs.graph import Span
from amtool.text.caching import SpellingCache
from amtool.text.splitting import MAX_CHUNK, split_chunk

if TYPE_CHECKING:
    from spacy.tokens import Doc

_NAMES_OF_STOPS = re.compile(
    r"(?!INVERTED|PRESENTATION).*(FULL STOP|(QUESTION|EXCLAMATION) MARK|DANDA|INTERROBANG)"
)
_OPENING_MARKS = frozenset([*"([{<\"'«‹‘‚‛“„‟❮", "``"])
_APOSTROPHES = str.maketrans("’´", "''")
# In text that has no capitals, a word in lower case may well open a sentence.
_QUESTION_OR_EXCLAMATION = re.compile(r"\W*[A-Z].*[?!][^\w?!]*", re.DOTALL)
_BEFORE_A_NUMBER = re.compile(r"\b(?:(?i:figs?|vols?|pp?|ch|sec|eq|approx)|Nos?)\.$")
_TOKENS = SpellingCache(split_chunk)


class _Word(NamedTuple):
    """A token, and the space after it, which is " " or nothing."""

    form: str
    space: str


def sentence_spans(text: str) -> list[Span]:
    """Find the sentences of a paragraph. How wide its spaces are makes no difference."""
    words, spans = [], []
    for chunk in re.finditer(r"\S+", text):
        if len(chunk[0]) >= MAX_CHUNK:  # whatever it holds, it counts as one word
            words.append(_Word("word", " "))
            spans.append(chunk.span())
            continue
        start = chunk.start()
        for token in _TOKENS[chunk[0].translate(_APOSTROPHES)]:
            end = start + len(token)
            words.append(_Word(text[start:end], " " if text[end : end + 1].isspace() else ""))
            spans.append((start, end))
            start = end
    bounds = pairwise([*_starts(words), len(words)])
    return [Span(spans[first][0], spans[after - 1][1]) for first, after in bounds]


def with_sentences(document: "Doc") -> "Doc":
    """Set the sentence boundaries of a spaCy document, on the tokens that it has."""
    from spacy.pipeline import Sentencizer

    starts = set(_starts([_Word(token.text, token.whitespace_) for token in document]))
    # Setting `is_sent_start` would read the whole document again for each token.
    Sentencizer().set_annotations([document], [[at in starts for at in range(len(document))]])
    return document


def _starts(words: Sequence[_Word]) -> list[int]:
    """Return the position of each sentence's first token."""
    starts = [0] if words else []
    for previous, at in pairwise([0, *_words_after_stops(words)]):
        if not _continues(words[previous:at], words[at].form):
            starts.append(_with_opening_marks(words, at))
    return starts


def _words_after_stops(words: Sequence[_Word]) -> list[int]:
    found, follows_stop = [], False
    for at, (form, _) in enumerate(words):
        if len(form) == 1 and _is_stop(form):
            follows_stop = True
        elif follows_stop and not all(unicodedata.category(char)[0] == "P" for char in form):
            found.append(at)
            follows_stop = False
    return found


def _is_stop(char: str) -> bool:
    if char.isascii():
        return char in ".?!"
    name = unicodedata.name(char, "")
    return unicodedata.category(char) == "Po" and bool(_NAMES_OF_STOPS.match(name))


def _continues(before: Sequence[_Word], form: str) -> bool:
    """Whether a sentence goes on after a mark: *"Why?" she asked*, or *see fig. 3*."""
    if not form.islower() and not form[0].isdigit():
        return False
    text = "".join(word.form + word.space for word in before).removesuffix(" ")
    if form.islower():
        return bool(_QUESTION_OR_EXCLAMATION.fullmatch(text))
    return bool(_BEFORE_A_NUMBER.search(text))


def _with_opening_marks(words: Sequence[_Word], at: int) -> int:
    """Move a sentence's start back over the marks that touch its first word and follow a space."""
    first = at
    while first and words[first - 1].form in _OPENING_MARKS and not words[first - 1].space:
        first -= 1
    return first if first and words[first - 1].space and not words[at].form.isspace() else at
