"""Lexical labels are templates over a token, so that a parser can label words it never saw.

A placeholder names a field of the token, and may cut it like a Python slice:

>>> templates_for("_happy_a_1", Token("Happily", lemma="happily"))[0]
'_$LEMMA[:-3]$y_a_1'
>>> expand("_$LEMMA[:-3]$y_a_1", Token("lazily", lemma="lazily"))
'_lazy_a_1'

The fields are LEMMA, FORM, LOWER and TITLE (the form in that case), REPL and POS.
`$DOLLAR$` is a dollar sign, for the label that would otherwise look like a template.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from amtool.graphs.graph import Token

_FIELDS: dict[str, Callable[[Token], str | None]] = {
    "LEMMA": lambda token: token.lemma,
    "LOWER": lambda token: token.form.lower(),
    "FORM": lambda token: token.form,
    "TITLE": lambda token: token.form.capitalize(),
    "REPL": lambda token: token.replacement,
    "POS": lambda token: token.pos,
    "DOLLAR": lambda token: "$",
}
_COPIED = ("REPL", "LEMMA", "LOWER", "FORM", "TITLE")  # in order of preference
_EDITED = ("LEMMA", "LOWER", "FORM")
_PLACEHOLDER = re.compile(rf"\$({'|'.join(_FIELDS)})(?:\[(\d{{1,2}})?:(-?\d{{1,2}})?\])?\$")
_LETTERS = re.compile(r"[^\W_]*")

MIN_STEM = 3
MAX_CUT = 5  # letters taken from either end of the word
MAX_ADDED = 2  # letters put after a cut stem, as in happi-ly, happ-y


def expand(template: str, token: Token) -> str | None:
    """Fill in a template from a token. Return None if the token lacks what the template copies."""
    label = ""
    for text, field, cut in _pieces(template):
        label += text
        if field:
            copied = (_FIELDS[field](token) or "")[cut]
            if not copied:
                return None
            label += copied
    return label


def templates_for(label: str, token: Token) -> list[str]:
    """List the templates that give `label` from `token`, from the most general to the literal."""
    return list(_templates(label, token._replace(span=None, pos=None, entity=None)))


def copies(label: str, token: Token) -> bool:
    """Check whether `label` spells out the word, or most of it."""
    return len(templates_for(label, token)) > 1


@lru_cache(maxsize=1 << 14)
def _pieces(template: str) -> list[tuple[str, str | None, slice]]:
    """Each literal stretch, with the field and the slice of the placeholder after it."""
    # `split` gives the text before each placeholder and its three groups, then the last text.
    parts = _PLACEHOLDER.split(template)
    pieces: list[tuple[str, str | None, slice]] = []
    for at in range(0, len(parts) - 1, 4):
        text, field, start, stop = parts[at : at + 4]
        cut = slice(int(start) if start else None, int(stop) if stop else None)
        pieces.append((text, field, cut))
    return [*pieces, (parts[-1], None, slice(None))]


@lru_cache(maxsize=1 << 16)
def _templates(label: str, token: Token) -> tuple[str, ...]:
    found = [_substitute(label, _FIELDS[field](token), f"${field}$", added=0) for field in _COPIED]
    # An edit of the form is worth having even where the lemma fits: lemmatisers miss rare words.
    for field in _EDITED:
        word = _FIELDS[field](token) or ""
        if word not in label:
            found.append(next(_edits(label, word, field), None))
    fitting = [template for template in found if template and expand(template, token) == label]
    literal = label.replace("$", "$DOLLAR$") if _PLACEHOLDER.search(label) else label
    return (*fitting, literal)


def _edits(label: str, word: str, field: str) -> Iterator[str]:
    """Templates that cut the word's ends, those that cut least first."""
    for total in range(1, len(word) - MIN_STEM + 1):
        for front in range(max(0, total - MAX_CUT), min(total, MAX_CUT) + 1):
            back = total - front
            stem = word[front : len(word) - back]
            if stem in label:
                placeholder = f"${field}[{front or ''}:{-back or ''}]$"
                template = _substitute(label, stem, placeholder, MAX_ADDED if back else 0)
                if template:
                    yield template


def _substitute(label: str, stem: str | None, placeholder: str, added: int) -> str | None:
    """Replace `stem` where it starts a word of the label that has at most `added` more letters."""
    if not stem:
        return None
    start = label.find(stem)
    while start >= 0:
        end = start + len(stem)
        rest = _LETTERS.match(label, end)
        if not label[max(0, start - 1) : start].isalnum() and rest and len(rest[0]) <= added:
            return label[:start] + placeholder + label[end:]
        start = label.find(stem, start + 1)
    return None
