"""Tokens for any language, by the classes of Unicode's characters alone.

A word is a run of letters and digits, and any other sign stands alone. In a script that is written
without spaces each character is a token, and `spelling` joins those that make up one label.

>>> [token.form for token in tokenize("L'ala costa 1.200,50 €...")]
['L', "'", 'ala', 'costa', '1.200,50', '€', '...']
>>> [token.form for token in tokenize("猫喜欢Ada。")], len(tokenize("小猫 喜欢 鱼"))
(['猫', '喜', '欢', 'Ada', '。'], 3)
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from amtool.graphs.graph import Span, Token, make
from amtool.text.inflection import is_english_form, lemma_table
from amtool.text.values import read_value

LONGEST_WORD = 8  # characters of an unspaced script, in text that a corpus has segmented itself
ENGLISH_SHARE = 0.6  # of the longer words, that WordNet knows in an English corpus

_UNSPACED = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN", "YI ")
_JOINERS = "\u200c\u200d\u00ad"
# These patterns read a text's classes: a letter, 0 digit, m mark, k katakana, u any other unspaced.
_SPACED = r"(?:a\.){2,}|0+(?:[.,:]0+)+|[a0][a0m]*|\.+"
_TOKEN = re.compile(rf"{_SPACED}|k[km]*|\Sm*")
_SEGMENTED_TOKEN = re.compile(rf"{_SPACED}|[uk][ukm]*|\Sm*")
_GROUPED_DIGITS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(?:\1\d{3})*")


class _Classes(dict[int, str]):
    """Maps a code point to its class, for `str.translate`."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category, name = unicodedata.category(character), unicodedata.name(character, "")
        if category[0] == "M" or character in _JOINERS:
            found = "m"
        elif character.isspace() or category in ("Cc", "Cf"):
            found = " "
        elif category[0] == "L":
            found = "k" if "KATAKANA" in name else "u" if name.startswith(_UNSPACED) else "a"
        elif category[0] == "N":
            found = "0"
        else:
            found = character if character in ".,:" else "p"
        self[code] = found
        return found


_CLASSES = _Classes()


def classes_of(text: str) -> str:
    """Spell the class of each character.

    >>> classes_of("né 4 猫!")
    'aa 0 up'
    """
    return text.translate(_CLASSES)


def tokenize(text: str) -> list[Token]:
    """Split a text. Spaces between short runs of an unspaced script are taken to divide words."""
    classes = classes_of(text)
    is_segmented = re.search("[uk]m* [uk]", classes) and not re.search(
        f"(?:um*){{{LONGEST_WORD + 1}}}", classes
    )
    spans = (
        word.span() for word in (_SEGMENTED_TOKEN if is_segmented else _TOKEN).finditer(classes)
    )
    return [Token(text[start:end], make(Span, (start, end))) for start, end in spans]


def is_word(form: str) -> bool:
    """Tell a word or a number from punctuation."""
    return any(map(str.isalnum, form))


def with_numbers(tokens: Iterable[Token], *, english: bool) -> list[Token]:
    """Give each number its plain digits as its replacement, which a label may then copy."""
    numbers = ((token, _digits(token.form, english)) for token in tokens)
    return [t if t.replacement == own else t._replace(replacement=own) for t, own in numbers]


@lru_cache(maxsize=1 << 15)
def _digits(form: str, english: bool) -> str | None:
    if english:
        value = read_value(form)
        if value and _GROUPED_DIGITS.fullmatch(value.text):
            return value.text.replace(",", "")
        return value.text if value else None
    return re.sub("[.,]", "", form) if _GROUPED_DIGITS.fullmatch(form) else None


def without_english_lemmas(tokens: Iterable[Token]) -> list[Token]:
    """Take back the lemmas that come from English: German *was* is not *be*.

    The small letter of a dotted capital I is i, to which `str.lower` adds a second dot.
    """
    english = lemma_table()
    return [
        token._replace(lemma=token.form.replace("İ", "i").lower())
        if not token.pos and token.lemma == english.get(token.form.lower(), token.form.lower())
        else token
        for token in tokens
    ]


def is_english(sentences: Iterable[Sequence[Token]]) -> bool:
    """Tell whether most of the words are English. Short ones and names tell nothing."""
    forms = Counter(token.form for tokens in sentences for token in tokens)
    words = {form: n for form, n in forms.items() if len(form) > 3 and not form.istitle()}
    total = sum(count for form, count in words.items() if form.isalpha())
    known = sum(count for form, count in words.items() if is_english_form(form.lower()))
    is_unspaced = 2 * sum("u" in classes_of(form) for form in forms) > len(forms)
    return known > ENGLISH_SHARE * total and not is_unspaced
