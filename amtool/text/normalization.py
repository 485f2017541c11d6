"""One spelling for text that people type in several ways, and the way back to what they typed.

>>> clean = normalize("isn´t t\\u200ben")
>>> clean.text, clean.original(6, 9)
("isn't ten", Span(start=6, end=10))
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amtool.graphs.graph import Span, make

_INVISIBLE = (
    "\u00ad\u034f\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e"
    "\u2060\u2061\u2062\u2063\u2064\u2066\u2067\u2068\u2069\ufe0e\ufe0f\ufeff"
)
_LIGATURES = "ﬀﬁﬂﬃﬄ"
_FULL_WIDTH = map(chr, range(0xFF01, 0xFF5F))
_SPELLINGS = str.maketrans(
    {
        **{char: unicodedata.normalize("NFKC", char) for char in (*_LIGATURES, *_FULL_WIDTH)},
        **dict.fromkeys("’ʼ´′ʹ‛ꞌ‘", "'"),
        **dict.fromkeys("“”„‟″", '"'),
        **dict.fromkeys("\u2010\u2011\u2212", "-"),  # hyphens, and the minus sign
        **dict.fromkeys(_INVISIBLE, ""),
        "\u2044": "/",  # the slash of a fraction
    }
)
_CHANGES_LENGTH = re.compile(f"[{_INVISIBLE}{_LIGATURES}]")

# The verbs that take n't, as they are spelled before it.
NEGATABLE = (
    "do|does|did|is|are|was|were|has|have|had|ca|could|wo|would|sha|should|must|might|need|ought|ai"
)
# What stands in for an apostrophe on keyboards that lack one, and in text that has lost them.
_STAND_IN = re.compile(
    r"""(?<=\w)`(?=\w) | (?:(?<=n)[ ;,"ʻ](?=t)|(?<=N)[ ;,"ʻ](?=T))(?!.[\w'-])""", re.VERBOSE
)
_MAY_HOLD_A_STAND_IN = re.compile(r"[nN][ ;,\"ʻ][tT](?![\w'-])")
_BEFORE_STAND_IN = re.compile(rf"\b(?:{NEGATABLE})n$", re.IGNORECASE)
_LONGEST_VERB = 8


class Normalized(NamedTuple):
    """A normalised text. `origins` has each character's place in the original, if any moved."""

    text: str
    origins: Sequence[Span] | None = None

    def original(self, start: int, end: int) -> Span:
        """Return the span of the original text that the characters `start:end` came from."""
        if self.origins is None:
            return Span(start, end)
        return Span(self.origins[start].start, self.origins[end - 1].end)


def normalize(text: str) -> Normalized:
    """Compose accents (NFC), drop invisible characters, and make quotes and hyphens ASCII.

    Ligatures and full-width forms become plain characters, and a stand-in for an apostrophe, as in
    *don,t*, becomes one.
    """
    origins = None
    if text.isascii():
        clean = text
    elif unicodedata.is_normalized("NFC", text) and not _CHANGES_LENGTH.search(text):
        clean = text.translate(_SPELLINGS)
    else:
        letters = list(_letters(text))
        clean = "".join(spelling for spelling, _ in letters)
        origins = [span for spelling, span in letters for _ in spelling]
    if "`" in clean or _MAY_HOLD_A_STAND_IN.search(clean):
        clean = _STAND_IN.sub(_apostrophe, clean)
    return make(Normalized, (clean, origins))


def normal_form(word: str) -> str:
    """Return the normalised spelling of a word. One that is wholly invisible stays as it is."""
    if word.isascii() and (word.isalnum() or len(word) == 1):
        return word
    return normalize(word).text or word


def _letters(text: str) -> Iterator[tuple[str, Span]]:
    """Yield each visible character, composed with the accents that follow it, and its span."""
    letter, start, end = "", 0, 0
    for at, char in enumerate(text):
        if char in _INVISIBLE:
            continue
        if letter and (letter.isspace() or not _combines(char)):
            yield unicodedata.normalize("NFC", letter).translate(_SPELLINGS), Span(start, end)
            letter = ""
        if not letter:
            start = at
        letter, end = letter + char, at + 1
    yield unicodedata.normalize("NFC", letter).translate(_SPELLINGS), Span(start, end)


def _combines(char: str) -> bool:
    is_korean_vowel_or_coda = "\u1160" <= char <= "\u11ff"
    return unicodedata.category(char).startswith("M") or is_korean_vowel_or_coda


def _apostrophe(match: re.Match[str]) -> str:
    at = match.start()
    if match[0] == "`" or _BEFORE_STAND_IN.search(match.string, max(0, at - _LONGEST_VERB), at):
        return "'"
    return match[0]
