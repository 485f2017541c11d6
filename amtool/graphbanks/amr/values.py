"""Numbers, dates and times of day, as AMR spells them.

A token's value is its replacement, which a lexical label copies with `$REPL$`. A number of several
words has its whole value on the first.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from math import inf

from amtool.graphbanks.amr.english import CARDINALS, MONTHS, ORDINALS, SCALES

_DIGITS = re.compile(r"[-−]?(?:[0-9]{1,3}(?:,[0-9]{3}){1,6}|[0-9]{1,20}|(?=\.))(?:\.[0-9]{1,9})?")
_SUFFIXED = re.compile(r"([0-9]{1,9})(?:st|nd|rd|th|'?s)")
_CLOCK = re.compile(r"([0-9]{1,2})(?::([0-9]{2}))?")
_HALVES = {"am": 0, "a.m.": 0, "a.m": 0, "pm": 12, "p.m.": 12, "p.m": 12}
_YEAR, _MONTH, _DAY = (
    r"(?P<year>(?:1[0-9]|20)?[0-9]{2}|0000)",
    r"(?P<month>0[0-9]|1[0-2])",
    r"(?P<day>[0-2][0-9]|3[01])",
)
_DATES = [
    re.compile(rf"{_YEAR}(-?){_MONTH}\2{_DAY}"),
    re.compile(rf"(?P<month>0?[1-9]|1[0-2])/(?P<day>[0-2]?[0-9]|3[01])/{_YEAR}"),
]
_LINKS = {"-": 10, "and": 100, ",": 1000}  # what may follow a part of a number of this size
_WRITTEN_DAY = re.compile(r"([1-9]|[12][0-9]|3[01])(?:st|nd|rd|th)?")
_WRITTEN_YEAR = re.compile(r"(?:1[0-9]|20)[0-9]{2}")
CENTURY_TURNS = 40  # a two-digit year below this is in the 2000s


def value_at(words: Sequence[str], start: int) -> str | None:
    """The value of the number, month or time that begins at `start`. Words are in lower case.

    >>> [value_at(text.split(), 0) for text in ("1,200", "3.5 million", "forty - two", "Owl")]
    ['1200', '3500000', '42', None]
    >>> [value_at(text.split(), 0) for text in ("nov.", "3rd", "4:30 p.m.")]
    ['11', '3', '16:30']
    """
    word, following = words[start], words[start + 1 : start + 2]
    if month := MONTHS.get(word.removesuffix(".")):
        return str(month)
    if following and following[0] in _HALVES and (clock := _CLOCK.fullmatch(word)):
        return f"{int(clock[1]) % 12 + _HALVES[following[0]]}:{clock[2] or '00'}"
    if suffixed := _SUFFIXED.fullmatch(word):
        return suffixed[1]
    number = _number(words, start)
    return None if number is None else f"{number.normalize():f}"


def _number(words: Sequence[str], start: int) -> Decimal | None:
    total = group = Decimal(0)  # `group` is what the next scale word multiplies
    room = None  # a further word must be worth less than this
    if words[start].strip("-−") and _DIGITS.fullmatch(words[start]):
        group, room = Decimal(words[start].replace(",", "").replace("−", "-")), 0
        start += 1
    for word in words[start : start + 30]:
        value = CARDINALS.get(word, ORDINALS.get(word))
        if word in SCALES:
            if room is not None and not group:
                break
            group, room = (group or Decimal(1)) * SCALES[word], SCALES[word]
            if room >= 1000:
                total, group = total + group, Decimal(0)
        elif value is not None and (room is None or value < room):
            group, room = group + value, 10 if value >= 20 else 0
            if word in ORDINALS:
                break
        elif (room or 0) < _LINKS.get(word, inf):
            break
    return None if room is None else total + group


def date_parts(word: str) -> list[tuple[str, str]]:
    """The parts of a date that is written as one word. A part of zeros is not known.

    >>> date_parts("2008-06-00")
    [('year', '2008'), ('month', '6')]
    """
    match = next((found for pattern in _DATES if (found := pattern.fullmatch(word))), None)
    if not match:
        return []
    parts = {role: int(match[role]) for role in ("year", "month", "day")}
    if len(match["year"]) == 2:
        parts["year"] += 2000 if parts["year"] < CENTURY_TURNS else 1900
    return [(role, str(value)) for role, value in parts.items() if value]


def written_dates(words: Sequence[str]) -> Iterator[tuple[list[int], str]]:
    """The tokens of each date that has a month's name and a number, and that date as one word.

    >>> list(written_dates("on June 3 , 1931 or 4 May".split()))
    [([1, 2, 4], '1931-06-03'), ([7, 6], '0000-05-04')]
    """
    padded = [*words, "", "", ""]
    for at, word in enumerate(words):
        if word[:1].isupper() and (month := MONTHS.get(word.lower().removesuffix("."))):
            run, day, year = [at], 0, "0000"
            for place in (at + 1, at - 1):
                if not day and (match := _WRITTEN_DAY.fullmatch(padded[place])):
                    run, day = [at, place], int(match[1])
            place = max(run) + 1 + (padded[max(run) + 1] == ",")
            if _WRITTEN_YEAR.fullmatch(padded[place]):
                run, year = [*run, place], padded[place]
            if len(run) > 1:
                yield run, f"{year}-{month:02}-{day:02}"
