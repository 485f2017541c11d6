"""Tokens for AMR: words are split at hyphens, but codes such as *IL-6* and *B-Raf* stay whole."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain

from amtool.graphbanks.amr.values import values_of
from amtool.graphs.graph import Token, make
from amtool.text import tokenizer
from amtool.text.chunked import ChunkedTokenizer, Sequel
from amtool.text.tables import CARDINALS
from amtool.text.values import Stretch, phrasal_values, sequel_in_a_value, written_values

# A part of a compound that is no ordinary word, and no number in capitals.
_CODE = rf"(?![a-z]{{3,}}\b|(?i:{'|'.join(CARDINALS)})\b)[^\W_]+"
_TAG = r"(</?[A-Za-z][\w-]*)(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>"
_WHOLE = re.compile(
    rf"""
      {_TAG}                                            # markup
    | \b\d\d?/\d\d?\b                                   # a fraction
    | (?<![\w.])(?=[^\W\d]){_CODE}(?:-{_CODE})+(?:/\d\b)?(?![\w'])  # a code with hyphens
    | \b[^\W\d]+\d/\d\b                                 # "ERK1/2"
    | -{{2,}} | [-–—/%()\[\]<>=~+±$]
    """,
    re.VERBOSE,
)
# After some units, a sentence's full stop looks like that of an abbreviation: "5 m.", "5 dB."
_LAST_UNIT = r"[A-Za-z]{1,5}(\.)\s*$"
_LAST_STOP = re.compile(rf"\d ?{_LAST_UNIT}")
_MARKUP = re.compile(_TAG)
_ESCAPED = re.compile(r"@(\W)@")  # how aligned releases write a hyphen that they split at


def tokenize(text: str) -> list[Token]:
    """Split a text into normalised tokens, whose spans index the text as it was given.

    >>> [token.form for token in tokenize("IL-6-dependent growth (<i>n</i>=3)")]
    ['IL-6', '-', 'dependent', 'growth', '(', '<i>', 'n', '</i>', '=', '3', ')']
    """
    tokens = _tokenize(text)
    for at, token in enumerate(tokens):
        if "<" in token.form and (tag := _MARKUP.fullmatch(token.form)):
            tokens[at] = token._replace(form=f"{tag[1]}>")  # without its attributes
    return tokens


def with_values(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Normalise tokens, and give each its value, or none, in place of any replacement it had."""
    unescaped = list(tokens)
    for at, token in enumerate(tokens):
        if "@" in token.form and (match := _ESCAPED.fullmatch(token.form)):
            unescaped[at] = token._replace(form=match[1])
    normal = tokenizer.with_normal_forms(unescaped)
    for at, value in enumerate(values_of(normal)):
        if value != normal[at].replacement:
            normal[at] = make(Token, (*normal[at][:-1], value))
    return tuple(normal)


def _values(text: str) -> Iterator[Stretch]:
    """Find the spans of values, except those that start inside a tag or a code: *IL-6ra*."""
    inside = {at for match in _WHOLE.finditer(text) for at in range(match.start() + 1, match.end())}
    last_stop = _LAST_STOP.search(text)
    stop = [last_stop.span(1)] if last_stop else []
    found = chain(written_values(text), phrasal_values(text), stop)
    return (stretch for stretch in found if stretch[0] not in inside)


def _sequel(chunk: str) -> Sequel:
    """Beside values, a tag and a last unit may reach across a space."""
    if chunk.rfind("<") > chunk.rfind(">"):
        return re.compile("")  # the attributes of a tag
    in_a_value = sequel_in_a_value(chunk)
    if in_a_value and chunk[-1].isdecimal():
        return re.compile(rf"(?i:{in_a_value.pattern})|{_LAST_UNIT}")
    return in_a_value


_tokenize = ChunkedTokenizer(_WHOLE, _values, sequel=_sequel)
