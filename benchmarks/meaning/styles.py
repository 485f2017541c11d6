"""The ways in which people, and their keyboards and editors, type one sentence."""

import unicodedata
from collections.abc import Callable

from benchmarks.meaning.cases import Case

Style = Callable[[Case], Case]


def _each(change: Callable[[str], str]) -> Style:
    return lambda case: case.retyped(lambda _, character: change(character))


def _apostrophe(mark: str) -> Style:
    return _each(lambda character: mark if character == "'" else character)


def _no_full_stop(case: Case) -> Case:
    last = len(case.text) - 1
    return case.retyped(lambda index, char: "" if index == last and char in ".!?" else char)


def _invisible(case: Case) -> Case:
    # A zero-width space, a word joiner or a soft hyphen goes inside each value.
    mark = "\u200b\u2060\u00ad"[len(case.text) % 3]
    starts = {want.span[0] for want in case.wants}
    return case.retyped(lambda index, char: char + mark if index in starts else char)


def _hasty(case: Case) -> Case:
    return _apostrophe("")(_no_full_stop(_each(str.lower)(case)))


STYLES: dict[str, Style] = {
    "as is": lambda case: case,
    "lower case": _each(str.lower),
    "capitals": _each(str.upper),
    "no full stop": _no_full_stop,
    "no apostrophe": _apostrophe(""),
    "hasty": _hasty,
    "U+2019": _apostrophe("’"),
    "U+02BC": _apostrophe("ʼ"),
    "U+00B4": _apostrophe("´"),
    "backtick": _apostrophe("`"),
    "zero-width": _invisible,
    "decomposed": _each(lambda character: unicodedata.normalize("NFD", character)),
}


def typings(case: Case) -> list[Case]:
    """Return `case` in each style that gives another text; the first is the case as it is."""
    return list(dict.fromkeys(style(case) for style in STYLES.values()))
