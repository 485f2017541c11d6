"""Numbers that are spelled out, read as the sums and products that they are.

The reader is a recursive descent from thousands and above to hundreds, tens and units. It looks at
no more than MAX_WORDS words for one number.

>>> number = read_number(["two", "hundred", "and", "six", "owls"])
>>> number.value, number.end, number.operation, [part.value for part in number.parts]
(206, 4, 'plus', [200, 6])
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from amtool.text.tables import CARDINALS, ORDINALS, SCALES

PLUS, TIMES = "plus", "times"
MAX_WORDS = 40  # in one number, which bounds the work on a text that is all numbers

_WORD = "|".join(sorted([*CARDINALS, *ORDINALS, *SCALES], key=len, reverse=True))
_FIRST = "|".join(["a", *CARDINALS, *SCALES])
# Two or more words that may be a number. `read_number` decides.
NUMBER_WORDS = rf"(?i:(?:{_FIRST})(?:(?:[ -]| and )(?:{_WORD})\b){{1,{MAX_WORDS}}})"
_LETTERS = re.compile(r"[a-z]+")


class Number(NamedTuple):
    """A number that is spelled out: one word, or the sum or product of two numbers.

    Attributes:
        value: What it is worth.
        start: The position of its first word.
        end: The position after its last word.
        is_ordinal: Whether it ends in an ordinal, as *twenty-first* does.
        operation: PLUS or TIMES, or None for one word.
        parts: The two operands, or none for one word.
    """

    value: int
    start: int
    end: int
    is_ordinal: bool = False
    operation: str | None = None
    parts: tuple["Number", ...] = ()

    @property
    def has_sum(self) -> bool:
        """Whether the number or any part of it is a sum, unlike *two million*."""
        return self.operation == PLUS or any(part.has_sum for part in self.parts)


def read_number(words: Sequence[str], start: int = 0) -> Number | None:
    """Read the longest number that begins at `start` of these lower-case words, if any does."""
    words = [*words[: start + MAX_WORDS], "", ""]
    return _scaled(words, start, _below_a_thousand(words, start))


def spelled_numbers(text: str) -> Iterator[tuple[Number, list[tuple[int, int]]]]:
    """Find the numbers that a text spells out.

    Yields:
        Each number, with the character spans of all the text's words. The number's `start` and
        `end` index that list.
    """
    found = list(_LETTERS.finditer(text.lower()))
    words = [word[0] for word in found]
    spans = [word.span() for word in found]
    at = 0
    while at < len(words):
        number = read_number(words, at)
        if number:
            yield number, spans
        at = number.end if number else at + 1


def _scaled(words: Sequence[str], start: int, count: Number | None) -> Number | None:
    """Extend a count by a scale word such as *thousand*, and by the lesser number after it."""
    product = _multiplied(words, start, count, least=1000)
    if product is None:
        return count
    after = _after_and(words, product.end)
    first = _below_a_thousand(words, after)
    rest = _scaled(words, after, first) if first else None
    return _sum(product, rest) if rest and rest.value < SCALES[words[product.end - 1]] else product


def _below_a_thousand(words: Sequence[str], start: int) -> Number | None:
    count = _below_a_hundred(words, start)
    product = _multiplied(words, start, count, least=1, most=100)
    if product is None:
        return count
    rest = _below_a_hundred(words, _after_and(words, product.end))
    if rest is None or words[product.end - 1] != "hundred" or words[rest.end] == "hundred":
        return product
    return _sum(product, rest)


def _below_a_hundred(words: Sequence[str], start: int) -> Number | None:
    first = _word(words, start)
    if first is None or first.is_ordinal or first.value < 20:
        return first
    second = _word(words, start + 1)
    if second is None or not 0 < second.value < 10:
        return first
    if words[start + 1] == "second" and first.value > 20:  # likelier a duration than a rank
        return first
    return _sum(first, second)


def _multiplied(
    words: Sequence[str], start: int, count: Number | None, least: int, most: float = float("inf")
) -> Number | None:
    """Multiply the count by the next word, if that is a scale in this range. *A* counts as 1."""
    if count is None and words[start] == "a":
        count = Number(1, start, start + 1)
    at = count.end if count else start
    value = SCALES.get(words[at], 0)
    if not least <= value <= most or (count and count.is_ordinal):
        return None
    scale = Number(value, at, at + 1)
    if count is None:
        return scale
    return Number(count.value * value, start, at + 1, False, TIMES, (count, scale))


def _word(words: Sequence[str], at: int) -> Number | None:
    word = words[at] if at < len(words) else ""
    value = CARDINALS.get(word, ORDINALS.get(word))
    return None if value is None else Number(value, at, at + 1, word in ORDINALS)


def _sum(first: Number, second: Number) -> Number:
    value = first.value + second.value
    return Number(value, first.start, second.end, second.is_ordinal, PLUS, (first, second))


def _after_and(words: Sequence[str], at: int) -> int:
    return at + 1 if words[at] == "and" else at
