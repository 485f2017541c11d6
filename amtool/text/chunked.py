"""Tokenising that works on each different chunk once. A chunk is what stands between two spaces.

Most of a sentence's tokens follow from the spelling of their chunk, and from whether it is the
last. So a sentence is put together from chunks that are cached by their spelling. Only one that may
hold a phrase of several chunks, such as *9 am*, is split whole.
"""

import re
from collections.abc import Callable, Sequence

from amtool.graphs.graph import Span, Token, make
from amtool.text import tokenizer
from amtool.text.caching import SpellingCache
from amtool.text.normalization import normalize
from amtool.text.splitting import LISTED, MAX_CHUNK
from amtool.text.tokenizer import Finder, Part

Sequel = re.Pattern[str] | None  # what may follow a chunk and its space in one phrase
_Chunk = tuple[Sequence[Part], int, Sequel]  # its tokens, its length with its space, its sequel

# Each group is a token in every bank, unless the word is listed or a contraction.
_PLAIN = re.compile(
    r"""("?)
    (?: (?P<word>[A-Za-z]+) ('s|) | (\$?) ([0-9]+(?:[.,][0-9]+)*) (%?) )
    (?P<mark>[,;?!]|(?<![A-Z])\.|) ("?)""",
    re.VERBOSE,
)
_UP_TO_LAST_WORD = re.compile(r".*[\w.]", re.DOTALL)


class ChunkedTokenizer:
    """Gives the tokens of `tokenizer.tokenize`, but faster. Threads may share one.

    Args:
        separate: As for `tokenize`. Neither this nor a finder may cut into a plain word or number,
            or join it to the marks around it.
        finders: As for `tokenize`.
        sequel: Takes a chunk. Returns a pattern for all the text after its space that `separate` or
            a finder might read together with it, or None if there is none.
    """

    def __init__(
        self, separate: re.Pattern[str], *finders: Finder, sequel: Callable[[str], Sequel]
    ) -> None:
        self._separate, self._finders, self._sequel = separate, finders, sequel
        self._inner_chunks = SpellingCache(self._inner_chunk)
        self._last_chunks = SpellingCache(self._last_chunk)

    def __call__(self, text: str) -> list[Token]:
        """Return the tokens of a raw text."""
        normalized = normalize(text)
        clean = tokenizer.with_no_one_apart(normalized.text)
        tokens = None if tokenizer.may_hold_a_split_negator(clean) else self._by_chunks(clean)
        if tokens is None:
            return tokenizer.tokenize(text, self._separate, *self._finders)
        return tokenizer.in_original(tokens, normalized)

    def _by_chunks(self, text: str) -> list[Token] | None:
        """Put the tokens together from those of the chunks, or return None at a phrase."""
        # Patterns for a final full stop look past any marks, so those count to the last chunk.
        words = _UP_TO_LAST_WORD.match(text)
        last = text.rfind(" ", 0, words.end()) + 1 if words else 0
        chunks = list(map(self._inner_chunks.__getitem__, text[:last].split(" ")[:-1]))
        chunks.append(self._last_chunks[text[last:]])
        tokens, at = [], 0
        for parts, length, sequel in chunks:
            for form, start, end, replacement in parts:
                span = make(Span, (at + start, at + end))
                tokens.append(make(Token, (form, span, None, None, None, replacement)))
            at += length
            if sequel and sequel.match(text, at):
                return None
        return tokens

    def _inner_chunk(self, chunk: str) -> _Chunk:
        # The added stop, whose token is dropped, shows the patterns that the sentence goes on.
        parts = _plain_parts(chunk) or self._parts(f"{chunk} .")[:-1]
        return parts, len(chunk) + 1, self._sequel(chunk)

    def _last_chunk(self, chunk: str) -> _Chunk:
        return _plain_parts(chunk) or self._parts(chunk), len(chunk), None

    def _parts(self, text: str) -> list[Part]:
        return tokenizer.find_parts(text, self._separate, self._finders)


def _plain_parts(chunk: str) -> Sequence[Part]:
    """Return the tokens of an ordinary word or number with its marks, and none for other chunks."""
    if len(chunk) > MAX_CHUNK:
        return ()
    if chunk.isalpha() and chunk.isascii():
        return () if _is_exceptional(chunk) else ((chunk, 0, len(chunk), None),)
    plain = _PLAIN.fullmatch(chunk)
    word = plain["word"] if plain else None
    if not plain or (word and (_is_exceptional(word) or word + plain["mark"] in LISTED)):
        return ()
    parts, start = [], 0
    for form in filter(None, plain.groups()):
        parts.append((form, start, start + len(form), None))
        start += len(form)
    return parts


def _is_exceptional(word: str) -> bool:
    return word in LISTED or (word[-1] in "tT" and tokenizer.is_contraction(word))
