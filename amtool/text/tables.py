"""Numbers, dates, units and other word lists: the tables of `values.toml`, ready for look-ups.

That file explains each table.
"""

import tomllib
from collections.abc import Mapping, Sequence
from importlib.resources import files
from typing import NamedTuple

_TABLE = tomllib.loads(files(__package__).joinpath("values.toml").read_text("utf-8"))
_NUMBERS, _CALENDAR = _TABLE["numbers"], _TABLE["calendar"]
_TENS = list(enumerate(_NUMBERS["tens"].split(), 2))


class Unit(NamedTuple):
    """A unit or a currency. `values.toml` explains the fields."""

    name: str
    sense: str = "1"
    measures: str = "monetary"
    scale: str | None = None


def _numbered(rows: Sequence[str]) -> dict[str, int]:
    """Map each word of a row to the row's number, from 1."""
    return {word: number for number, row in enumerate(rows, 1) for word in row.split()}


NEGATORS = frozenset(_TABLE["negators"].split())
IDIOMS = frozenset(_TABLE["idioms"])
PARTS_OF_AMOUNTS = frozenset(_TABLE["parts_of_amounts"].split())
DETERMINERS = frozenset(_TABLE["determiners"].split())
BEFORE_NOT = frozenset(_TABLE["before_not"].split())
AFTER_NOT = frozenset(_TABLE["after_not"].split())

COMPARISONS = frozenset(_TABLE["comparisons"].split())
AMBIGUOUS_UNITS = frozenset(_TABLE["ambiguous_units"].split())
WEATHER = {name: frozenset(words.split()) for name, words in _TABLE["weather"].items()}

CARDINALS: Mapping[str, int] = {
    **{word: value for value, word in enumerate(_NUMBERS["cardinals"].split())},
    **{word: 10 * value for value, word in _TENS},
}
ORDINALS: Mapping[str, int] = {
    **{word: value for value, word in enumerate(_NUMBERS["ordinals"].split())},
    **{word[:-1] + "ieth": 10 * value for value, word in _TENS},
}
DENOMINATORS: Mapping[str, int] = {
    **{word: value for word, value in ORDINALS.items() if value > 2},
    **_NUMBERS["denominators"],
}
SCALES: Mapping[str, int] = _NUMBERS["scales"]
SCALES_OF_MONEY: Mapping[str, int] = _NUMBERS["scales_of_money"]

MONTH_NAMES: Sequence[str] = [row.split()[0] for row in _CALENDAR["months"]]
WEEKDAY_NAMES: Sequence[str] = [row.split()[0] for row in _CALENDAR["weekdays"]]
MONTHS: Mapping[str, int] = _numbered(_CALENDAR["months"])  # every spelling, with January as 1
WEEKDAYS: Mapping[str, int] = _numbered(_CALENDAR["weekdays"])  # with Monday as 1
MONTHS_THAT_ARE_VERBS = frozenset(_CALENDAR["months_that_are_verbs"].split())
DAYS_THAT_ARE_WORDS = frozenset(_CALENDAR["also_words"].split())
BEFORE_DAYS = frozenset(_CALENDAR["before_days"].split())

CURRENCIES: Mapping[str, Unit] = {sign: Unit(**row) for sign, row in _TABLE["currencies"].items()}
_UNITS = {
    spelling: Unit(**row)
    for short, row in _TABLE["units"].items()
    for spelling in (short, short.replace("\N{MICRO SIGN}", "\N{GREEK SMALL LETTER MU}"))
}
# A unit of several letters is also known in lower case and in capitals, unless that is ambiguous.
UNITS: Mapping[str, Unit] = {
    **{
        spelling: unit
        for short, unit in _UNITS.items()
        if len(short) > 1
        for spelling in (short.lower(), short.upper())
        if spelling not in AMBIGUOUS_UNITS
    },
    **_UNITS,
}

STATES: Mapping[str, str] = _TABLE["states"]["codes"]
AMBIGUOUS_STATES = frozenset(_TABLE["states"]["ambiguous"].split())
