"""The benchmark's TOML files, and what its tables say that a word stands for."""

import tomllib
from pathlib import Path
from typing import Any


def load(name: str) -> dict[str, Any]:
    """Return the contents of the TOML file `name`, without its suffix, in this folder."""
    return tomllib.loads(Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8"))


def _lists(name: str) -> dict[str, list[str]]:
    return {key.casefold(): words.split() for key, words in _TABLES[name].items()}


_TABLES = load("tables")
MONTHS: list[str] = _TABLES["months"].split()
WEEKDAYS: list[str] = _TABLES["weekdays"].split()
NEGATORS = frozenset(_TABLES["negators"].split())
FUNCTION_WORDS = frozenset(_TABLES["function_words"].split())
SCALES: dict[str, int] = _TABLES["scales"]
STATES: dict[str, str] = _TABLES["states"]
NOUNS = frozenset(_TABLES["nouns"].split())
MAY_BE_NOUNS = frozenset(_TABLES["may_be_nouns"].split())
ENDINGS = _lists("endings")
MEASURES = _lists("units") | _lists("currencies")

_TENS = {word: 20 + 10 * index for index, word in enumerate(_TABLES["tens"].split())}
CARDINALS = {word: index for index, word in enumerate(_TABLES["ones"].split())} | _TENS | SCALES
ORDINALS = (
    {word: index for index, word in enumerate(_TABLES["ordinal_ones"].split())}
    | {word[:-1] + "ieth": value for word, value in _TENS.items()}
    | {word + "th": value for word, value in SCALES.items() if word != "dozen"}
)
DENOMINATORS = {"half": 2, "quarter": 4} | {word: n for word, n in ORDINALS.items() if n > 2}


def in_words(number: int, *, hyphen: str = "-", conjunction: str = " ") -> str:
    """Return `number`, which is not negative, in words.

    `hyphen` joins tens to ones, and `conjunction` a scale word to a rest below a hundred.

    >>> in_words(3142, conjunction=" and ")
    'three thousand one hundred and forty-two'
    """
    words = {value: word for word, value in CARDINALS.items() if word != "dozen"}
    if number < 100:
        return words.get(number) or words[number - number % 10] + hyphen + words[number % 10]
    scale = max(value for value in SCALES.values() if value <= number)
    count, rest = divmod(number, scale)
    head, tail = (in_words(n, hyphen=hyphen, conjunction=conjunction) for n in (count, rest))
    if not rest:
        return f"{head} {words[scale]}"
    return f"{head} {words[scale]}{conjunction if rest < 100 else ' '}{tail}"


def values_of(word: str) -> set[str]:
    """Return the constants and nouns that the lower-case `word` may stand for."""
    values = set(MEASURES.get(word, ()))
    tables = (CARDINALS, ORDINALS, _TABLES["short_scales"], _TABLES["short_words"])
    values.update(str(table[word]) for table in tables if word in table)
    if word in DENOMINATORS:
        values.add(f"1/{DENOMINATORS[word]}")
    if len(word) >= 3:
        values.update(name[:3] for name in MONTHS + WEEKDAYS if name.lower().startswith(word))
    if word.upper() in STATES:
        values.add(STATES[word.upper()])
    return values
