"""Comparing spellings, and reading numbers that are written in digits."""

import re
import unicodedata
from fractions import Fraction

from benchmarks.meaning.tables import ENDINGS

_PLAIN = str.maketrans(
    dict.fromkeys("’‘ʼ´`′", "'")
    | dict.fromkeys("\u200b\u200c\u200d\u2060\ufeff\u00ad", "")
    | {"−": "-", "–": "-", "⁄": "/", "\u00a0": " "}
)


def fold(text: str) -> str:
    """Return `text` without what typing varies: case, apostrophes, invisible characters."""
    return unicodedata.normalize("NFC", text.translate(_PLAIN)).casefold()


def letters(text: str) -> str:
    """Return the letters and digits of `text`, folded, so that `New+York` is `New York`.

    Text that has none, such as `£`, is only folded.
    """
    return "".join(filter(str.isalnum, fold(text))) or fold(text)


def lemmas(word: str) -> set[str]:
    """Return `word`, and all that it could be a regular inflection of.

    >>> {"stop", "stopped"} <= lemmas("stopped")
    True
    """
    found = {word}
    for ending, replacements in ENDINGS.items():
        base = word.removesuffix(ending)
        if base and base != word:
            found.update(base + replacement.strip("-") for replacement in replacements)
            if base[-1] == base[-2:-1]:
                found.add(base[:-1])
    return found


def read_number(text: str) -> Fraction | None:
    """Return the value of digits such as `1,200`, `-0.5`, `2 3/4` or `2¾`, or else None."""
    spaced = re.sub("(?=[¼-¾⅐-⅞])", " ", text)
    plain = fold(unicodedata.normalize("NFKC", spaced)).replace(",", "")
    try:
        parts = [Fraction(part) for part in plain.split()]
    except (ValueError, ZeroDivisionError):
        return None
    return sum(parts, Fraction()) if parts else None
