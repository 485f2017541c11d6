"""Lexical labels are templates over a token, so that a parser can label words it never saw.

A placeholder names a field of the token, and may cut it like a Python slice:

>>> template_for("_happy_a_1", Token("Happily", lemma="happily"))
'_$LEMMA[:-3]$y_a_1'
>>> expand("_$LEMMA[:-3]$y_a_1", Token("lazily", lemma="lazily"))
'_lazy_a_1'

The fields are LEMMA, FORM, LOWER and TITLE (the form in that case), REPL and POS.
`$DOLLAR$` is a dollar sign, for the label that would otherwise look like a template.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from operator import attrgetter

from amtool.graphs.graph import Token

_Field = Callable[[Token], str | None]
_FIELDS: dict[str, _Field] = {
    "LEMMA": attrgetter("lemma"),
    "LOWER": lambda token: token.form.lower(),
    "FORM": attrgetter("form"),
    "TITLE": lambda token: token.form.capitalize(),
    "REPL": attrgetter("replacement"),
    "POS": attrgetter("pos"),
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
    label, placeholders = _pieces(template)
    for field, cut, text in placeholders:
        copied = (field(token) or "")[cut]
        if not copied:
            return None
        label = f"{label}{copied}{text}"
    return label


def template_for(label: str, token: Token) -> str:
    """Return the most general template that gives `label` from `token`."""
    return _first_template(label, token.form, token.lemma, token.replacement)


def templates_for(label: str, token: Token) -> list[str]:
    """List the templates that give `label` from `token`, from the most general to the literal."""
    return list(_all_templates(label, token.form, token.lemma, token.replacement))


def copies(label: str, token: Token) -> bool:
    """Check whether `label` spells out the word, or most of it."""
    return len(templates_for(label, token)) > 1


def edits(label: str, token: Token) -> set[str]:
    """Spell each way in which a template makes `label` of a word, but for the text around it.

    An edit has what is cut off in front, what is cut off behind, and the letters added there:

    >>> edits("_happy_a_1", Token("happily")), edits("cat-01", Token("cat"))
    ({'|ily|y'}, {'||'})
    """
    found = set()
    for template in templates_for(label, token)[:-1]:
        _, [(field, cut, text), *_] = _pieces(template)
        word, added = (field(token) or "").lower(), _LETTERS.match(text)
        front, back = word[: cut.start or 0], word[cut.stop :] if cut.stop else ""
        found.add(f"{front}|{back}|{added[0] if added else ''}")
    return found


@lru_cache(maxsize=1 << 14)
def _pieces(template: str) -> tuple[str, list[tuple[_Field, slice, str]]]:
    """The text before the first placeholder, and each one's field, slice and following text."""
    # `split` gives the first text, and then each placeholder's three groups and the text after it.
    first, *parts = _PLACEHOLDER.split(template)
    placeholders = []
    for at in range(0, len(parts), 4):
        field, start, stop, text = parts[at : at + 4]
        cut = slice(int(start) if start else None, int(stop) if stop else None)
        placeholders.append((_FIELDS[field], cut, text))
    return first, placeholders


@lru_cache(maxsize=1 << 15)
def _first_template(label: str, form: str, lemma: str | None, replacement: str | None) -> str:
    return next(_templates(label, Token(form, lemma=lemma, replacement=replacement)))


@lru_cache(maxsize=1 << 16)
def _all_templates(
    label: str, form: str, lemma: str | None, replacement: str | None
) -> tuple[str, ...]:
    return tuple(_templates(label, Token(form, lemma=lemma, replacement=replacement)))


def _templates(label: str, token: Token) -> Iterator[str]:
    for template in _candidates(label, token):
        if template and expand(template, token) == label:
            yield template
    yield label.replace("$", "$DOLLAR$") if _PLACEHOLDER.search(label) else label


def _candidates(label: str, token: Token) -> Iterator[str | None]:
    for field in _COPIED:
        yield _substitute(label, _FIELDS[field](token), f"${field}$", added=0)
    # An edit of the form is worth having even where the lemma fits: lemmatisers miss rare words.
    for field in _EDITED:
        word = _FIELDS[field](token) or ""
        if word not in label:
            yield _least_edit(label, word, field)
    word = token.form.lower()
    if len(word) > MIN_STEM and not _substitute(label, word, "$LOWER$", added=0):
        yield _substitute(label, word, "$LOWER$", MAX_ADDED)  # an ending, as in habla, habla-r


def _least_edit(label: str, word: str, field: str) -> str | None:
    """Of the templates that cut the word's ends, the one that cuts least."""
    cuts = sorted(
        (front + back, front, back)
        for front in range(min(MAX_CUT, len(word) - MIN_STEM) + 1)
        if word[front : front + MIN_STEM] in label
        for back in range(min(MAX_CUT, len(word) - MIN_STEM - front) + 1)
        if word[front : len(word) - back] in label
    )
    for _, front, back in cuts:
        stem = word[front : len(word) - back]
        placeholder = f"${field}[{front or ''}:{-back or ''}]$"
        if template := _substitute(label, stem, placeholder, MAX_ADDED if back else 0):
            return template
    return None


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
