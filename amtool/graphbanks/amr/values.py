"""Numbers, dates and times of day, as AMR spells them. `amtool.text` reads them.

A token's value is its replacement, which a lexical label copies with `$REPL$`. A value of several
words is on the first, and the others are marked as CONTINUED, so that they get no node.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import NamedTuple

from amtool.graphbanks.amr.english import NEGATED_VERBS, TEMPERATURE_SCALES
from amtool.graphs.graph import Token
from amtool.text.numbers import MAX_WORDS, read_number
from amtool.text.tables import DENOMINATORS, MONTHS, MONTHS_THAT_ARE_VERBS, SCALES
from amtool.text.values import half_of_day
from amtool.text.words import Word, words_of

CONTINUED = "(continued)"
CENTURY_TURNS = 40  # a two-digit year below this is in the 2000s
YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}")

# A code with leading zeros, or digits that are grouped in another way, stay as they are written.
_DECIMAL = re.compile(
    r"[-+]?(?!0[0-9]{2})(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20}|(?=\.))(?:\.[0-9]{1,9})?"
)
_FRACTION = re.compile(r"([-+]?)(?:([0-9]{1,9}) )?([0-9]{1,9})/([1-9][0-9]{0,8})")
_SUFFIXED = re.compile(r"([0-9][0-9,]{0,11})(?:st|nd|rd|th|'?s)")
_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.]([0-9]{2}(?::[0-9]{2})?))?")
_EXACT = Context(prec=100)
_YEAR = r"(?P<year>(?:1[0-9]|20)?[0-9]{2}|0000)"
_MONTH, _DAY = r"(?P<month>0?[0-9]|1[0-2])", r"(?P<day>[0-2]?[0-9]|3[01])"
_DATES = [  # the first that fits holds
    re.compile(rf"{_YEAR}(?P<month>0[0-9]|1[0-2])(?P<day>[0-2][0-9]|3[01])"),
    re.compile(rf"(?=[0-9]{{4}}){_YEAR}[-/]{_MONTH}[-/]{_DAY}"),
    re.compile(rf"{_MONTH}/{_DAY}/{_YEAR}"),
    re.compile(rf"(?=.{{8}}$){_YEAR}-{_MONTH}-{_DAY}"),
    re.compile(rf"{_MONTH}-{_DAY}-(?=[0-9]{{4}}){_YEAR}"),
    re.compile(rf"{_DAY}(?:/|[-.](?=[0-9]+[-.][0-9]{{4}})){_MONTH}[-/.]{_YEAR}"),
]
_WRITTEN_DAY = re.compile(r"[1-9]|[12][0-9]|3[01]")
_DEGREES = ("degree", "degrees", "°")
# Beside the words that have a value of their own.
_MAY_START_A_VALUE = frozenset(
    {*NEGATED_VERBS, *_DEGREES, *DENOMINATORS, *MONTHS, *(f"{month}." for month in MONTHS)}
)


class Reading(NamedTuple):
    """A value, and the position after its last word."""

    value: str | None
    end: int


def values_of(tokens: Sequence[Token]) -> list[str | None]:
    """Read the value of each of a sentence's normalised tokens, to be its replacement.

    >>> values_of([Token(form) for form in "Nov. 3rd , 3.5 million owls".split()])
    ['11', '3', None, '3500000', '(continued)', None]
    """
    words = words_of(tokens)
    values: list[str | None] = [None] * len(words)
    end = 0
    for start, word in enumerate(words):
        if start >= end and (word.value or word.lower in _MAY_START_A_VALUE):
            values[start], end = _read(words, start)
            values[start + 1 : end] = [CONTINUED] * (end - start - 1)
    return values


def month_of(word: Word) -> int | None:
    """Return the number of the month that a word may name, or None."""
    return MONTHS.get(word.lower.removesuffix("."))


def _read(words: Sequence[Word], start: int) -> Reading:
    """Read the value that starts at `start`. The *ca* of *can't* gets its concept as a value."""
    word, after = words[start], start + 1
    if word.lower in NEGATED_VERBS and _lower(words, after) in ("n't", "not"):
        return Reading(NEGATED_VERBS[word.lower] or CONTINUED, after)
    scale = TEMPERATURE_SCALES.get(_lower(words, after).removesuffix("."))
    if scale and word.lower in _DEGREES:
        return Reading(scale, after + 1)
    if month := month_of(word):
        return Reading(str(month), after)
    if word.lower in DENOMINATORS and _is_fraction_of(words, start):
        return Reading(f"1/{DENOMINATORS[word.lower]}", after)
    if word.value is None:
        return Reading(None, after)
    if after < len(words) and words[after].kind == "half of day":
        return Reading(_time(word.value.text, words[after].lower), after + 1)
    if word.value.kind == "time":
        half = half_of_day(word.lower)
        return Reading(_time(word.value.text, half[0] if half else ""), after)
    if suffixed := _SUFFIXED.fullmatch(word.lower):
        return Reading(suffixed[1].replace(",", ""), after)
    return _number(words, start, word.value.text)


def _is_fraction_of(words: Sequence[Word], at: int) -> bool:
    """*A third of them* is a fraction, but *a third attempt* is none."""
    return at > 0 and words[at - 1].lower == "a" and _lower(words, at + 1) == "of"


def _time(clock: str, half: str) -> str | None:
    """Write a time on the 24-hour clock: 9 with *pm* is 21:00."""
    match = _CLOCK.fullmatch(clock)
    if match is None:
        return None
    hour = int(match[1])
    if half.startswith(("a", "p")) and hour <= 12:
        hour = hour % 12 + (12 if half[0] == "p" else 0)
    return f"{hour}:{match[2] or '00'}"


def _number(words: Sequence[Word], start: int, text: str) -> Reading:
    """Read a number, with the fraction or denominator and the scale words that follow it."""
    amount, end = _spelled(words, start) or (_amount(text), start + 1)
    if amount is None:
        return Reading(None, end)
    last = words[end - 1].value
    if last and last.kind == "ordinal":
        return Reading(str(amount), end)
    if _lower(words, end) == "and" and amount.denominator == 1 and 0 < amount < 100:
        numerator = words[end + 1].value if end + 1 < len(words) else None
        count = _amount(numerator.text) if numerator else None
        if _lower(words, end + 1) == "a":
            count = Fraction(1)
        part = _fraction(words, count, end + 2, is_sure=count == 1) if count else None
        if part:
            fraction, end = part
            amount += fraction
    elif words[start].lower.isalpha():
        amount, end = _fraction(words, amount, end, is_sure=False) or (amount, end)
    scale = 1
    while end < len(words):
        larger = _scale(words[end])
        if larger <= scale:
            break
        amount, scale, end = amount * larger, larger, end + 1
    if "/" in text and " " not in text and end == start + 1:
        return Reading(text, end)
    is_mere_fraction = abs(amount) < 1 and words[start].lower.isalpha()
    return Reading(str(amount) if is_mere_fraction else _format_amount(amount), end)


def _spelled(words: Sequence[Word], start: int) -> tuple[Fraction, int] | None:
    """Read a number of several tokens, such as *forty - two*. Return it and where it ends."""
    places = [
        at
        for at in range(start, min(len(words), start + MAX_WORDS))
        if at == start or not _is_separator(words, at)
    ]
    spelling = [words[at].lower for at in places]
    number = read_number(spelling)
    if number and start and words[start - 1].lower == "between":
        ands = [at for at, lower in enumerate(spelling[: number.end + 1]) if lower == "and"]
        number = read_number(spelling[: ands[-1]]) if ands else number  # the range's own "and"
    return (Fraction(number.value), places[number.end - 1] + 1) if number else None


def _is_separator(words: Sequence[Word], at: int) -> bool:
    """Tell whether a token is a hyphen, or the comma of *one million, two thousand*."""
    if words[at].lower == ",":
        return words[at - 1].lower in SCALES and _lower(words, at + 2) in SCALES
    return words[at].lower == "-"


def _fraction(
    words: Sequence[Word], count: Fraction, at: int, *, is_sure: bool
) -> tuple[Fraction, int] | None:
    """Divide `count` by the denominator at `at`. Return that and the position after it, or None.

    *Two-thirds* and *two thirds of* are fractions, but *two quarters ago* is none. With `is_sure`,
    the denominator needs no such sign as the hyphen or the *of*.
    """
    has_hyphen = _lower(words, at) == "-"
    if has_hyphen:
        at += 1
    word = _lower(words, at)
    denominator = DENOMINATORS.get(word) or DENOMINATORS.get(word.removesuffix("s"))
    if not denominator or not 0 < count < denominator or word.endswith("s") != (count > 1):
        return None
    if has_hyphen or is_sure or _lower(words, at + 1) == "of" or word.endswith(("rds", "ths")):
        return count / denominator, at + 1
    return None


def _scale(word: Word) -> int:
    """Return what a scale word or the *m* of *$5m* multiplies by, and 0 for any other word."""
    is_short = word.value is not None and word.lower.isalpha() and len(word.lower) < 3
    return int(word.value.text) if word.value and is_short else SCALES.get(word.lower, 0)


def _amount(text: str) -> Fraction | None:
    if _DECIMAL.fullmatch(text):
        return Fraction(text.replace(",", ""))
    if match := _FRACTION.fullmatch(text):
        size = int(match[2] or 0) + Fraction(int(match[3]), int(match[4]))
        return -size if match[1] == "-" else size
    return None


def _format_amount(amount: Fraction) -> str:
    """Write a decimal number if that is exact, and otherwise a fraction."""
    decimal = _EXACT.divide(Decimal(amount.numerator), Decimal(amount.denominator))
    return f"{decimal.normalize(_EXACT):f}" if Fraction(decimal) == amount else str(amount)


def _lower(words: Sequence[Word], at: int) -> str:
    return words[at].lower if 0 <= at < len(words) else ""


def date_parts(word: str) -> list[tuple[str, str]]:
    """List the (role, value) pairs of a date that is written as one word. Other words have none.

    A part that is all zeros is unknown, and left out.

    >>> date_parts("2008-06-00")
    [('year', '2008'), ('month', '6')]
    """
    for pattern in _DATES:
        if match := pattern.fullmatch(word):
            break
    else:
        return []
    parts = {role: int(match[role]) for role in ("year", "month", "day")}
    if len(match["year"]) == 2:
        parts["year"] += 2000 if parts["year"] < CENTURY_TURNS else 1900
    return [(role, str(value)) for role, value in parts.items() if value]


def written_dates(words: Sequence[Word]) -> Iterator[dict[str, int]]:
    """Find the dates that have a month's name and a number, in words that have their values.

    Yields:
        The position of each part by its role: `{"month": 0, "day": 1}` for *June 5*.
    """
    taken: set[int] = set()
    for at, word in enumerate(words):
        if not month_of(word):
            continue
        parts = {"month": at}
        before = at - 2 if _lower(words, at - 1) == "of" else at - 1
        days = [place for place in (at + 1, before) if place not in taken and _is_day(words, place)]
        if days:
            parts["day"] = days[0]
        place = max(parts.values()) + 1
        if _lower(words, place) == ",":
            place += 1
        if YEAR.fullmatch(_lower(words, place)):
            parts["year"] = place
        if len(parts) > 1 and not _is_verb(words, parts):
            taken.update(parts.values())
            yield parts


def _is_day(words: Sequence[Word], at: int) -> bool:
    if not 0 <= at < len(words) or words[at].value is None or words[at].lower == "one":
        return False
    is_measured = at + 1 < len(words) and words[at + 1].kind == "unit"
    return not is_measured and bool(_WRITTEN_DAY.fullmatch(words[at].token.replacement or ""))


def _is_verb(words: Sequence[Word], parts: dict[str, int]) -> bool:
    """Tell whether a month is a verb, as in *these 4 may fail* and *they march 20 miles*.

    Text with no capitals has fewer clues.
    """
    at = parts["month"]
    month = words[at]
    if month.lower not in MONTHS_THAT_ARE_VERBS or not month.token.form.islower():
        return False
    if "day" in parts and "year" in parts:
        return False
    return month.kind == "common" or (max(parts.values()) == at and _lower(words, at + 1).isalpha())
