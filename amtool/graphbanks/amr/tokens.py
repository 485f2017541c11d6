"""Tokens for AMR: words are split at hyphens, but codes such as *IL-6* and *B-Raf* stay whole."""

import re
from collections.abc import Sequence

from amtool.graph import Token
from amtool.graphbanks.amr.values import value_at
from amtool.text import tokenizer

_CODE = r"(?![a-z]{3,}\b)[^\W_]+"  # a part of a compound that is no ordinary word
_TAG = r"(</?[A-Za-z][\w-]*)(?:\s+[\w:-]+=\"[^\"<>]*\")*\s*/?>"
_WHOLE = re.compile(
    rf"""
      {_TAG}                                            # markup
    | \b(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]]   # an address
    | \b\d{{4}}-\d\d-\d\d\b | \b\d\d?/\d\d?(?:/\d{{2,4}})?\b  # a date or a fraction
    | (?<![\w.])(?=[^\W\d]){_CODE}(?:-{_CODE})+(?:/\d\b)?(?![\w'’])  # a code with hyphens
    | \b[^\W\d]+\d/\d\b                                 # "ERK1/2"
    | (?<![^\s(=])[-−]\d+(?:[.,]\d+)*\b                 # a negative number
    | -{{2,}} | [-–—/%()\[\]<>=~+±$]
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(_TAG)
_ESCAPED = re.compile(r"@(\W)@")  # how aligned releases write a hyphen that they split at


def tokenize(text: str) -> list[Token]:
    """
    >>> [token.form for token in tokenize("IL-6-dependent growth (<i>n</i>=3)")]
    ['IL-6', '-', 'dependent', 'growth', '(', '<i>', 'n', '</i>', '=', '3', ')']
    """
    return [
        token._replace(form=f"{tag[1]}>") if (tag := _MARKUP.fullmatch(token.form)) else token
        for token in tokenizer.tokenize(text, _WHOLE)
    ]


def with_values(tokens: Sequence[Token]) -> tuple[Token, ...]:
    """Each token with its value, or with none, in place of any replacement that it had."""
    forms = [match[1] if (match := _ESCAPED.fullmatch(t.form)) else t.form for t in tokens]
    words = [form.lower() for form in forms]
    return tuple(
        token._replace(form=forms[at], replacement=value_at(words, at))
        for at, token in enumerate(tokens)
    )
