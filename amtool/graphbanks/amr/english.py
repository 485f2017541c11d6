"""The tables of `english.toml`, in the shapes that look-ups need."""

import fnmatch
import re
import tomllib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from importlib.resources import files

_TABLE = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
_NUMBERS = _TABLE["numbers"]
_SENSE = re.compile(r"(?<=.)-\d\d+$")
MIN_STEM = 3

FUNCTION_WORDS = frozenset(_TABLE["function_words"].split())
NEGATIVE_PREFIXES: tuple[str, ...] = tuple(_TABLE["negative_prefixes"])
ACTION_ENDINGS: tuple[str, ...] = tuple(_TABLE["action_endings"])
PLAIN_ROLES: Mapping[str, str] = _TABLE["plain_roles"]
SILENT_E: tuple[str, ...] = tuple(_TABLE["silent_e"])
MONTHS: Mapping[str, int] = {
    spelling: number
    for number, month in enumerate(_TABLE["months"].split(), 1)
    for spelling in (month, month[:3], month[:4] if month == "september" else month)
}
CARDINALS: Mapping[str, int] = {
    **{word: value for value, word in enumerate(_NUMBERS["cardinals"].split())},
    **{word: 10 * value for value, word in enumerate(_NUMBERS["tens"].split(), 2)},
}
ORDINALS: Mapping[str, int] = {
    **{word: value for value, word in enumerate(_NUMBERS["ordinals"].split())},
    **{word[:-1] + "ieth": 10 * value for value, word in enumerate(_NUMBERS["tens"].split(), 2)},
}
SCALES: Mapping[str, int] = _NUMBERS["scales"]

_FORMS: Mapping[str, list[str]] = {key: forms.split() for key, forms in _TABLE["pronouns"].items()}
PRONOUNS: Mapping[str, str] = {form: key for key, forms in _FORMS.items() for form in forms}
SUBJECTS = frozenset(forms[0] for forms in _FORMS.values())
OBJECTS = frozenset(forms[1] for forms in _FORMS.values())
POSSESSIVES = frozenset(forms[2] for forms in _FORMS.values())
SPEAKERS = frozenset({"i", "you", "we"})
TRIGGERS: Mapping[str, frozenset[str]] = {
    concept: frozenset(words.split())
    for concept, words in (_TABLE["triggers"] | _TABLE["pronouns"]).items()
}


def without_sense(concept: str) -> str:
    """`look-up-05` gives `look-up`."""
    return _SENSE.sub("", concept)


def is_frame(concept: str) -> bool:
    return bool(_SENSE.search(concept))


def stems(word: str) -> Iterator[str]:
    """What a word may be derived from, by its longest ending first. Most are not words.

    >>> list(stems("stopping"))
    ['stopp', 'stoppe', 'stop']
    """
    for start in range(MIN_STEM - 1, len(word)):
        stem = word[:start]
        if endings := _TABLE["derivations"].get(word[start:]):
            yield from (stem + ending for ending in endings if len(stem + ending) >= MIN_STEM)
            if stem[-1] == stem[-2]:
                yield stem[:-1]


@lru_cache(maxsize=1 << 15)
def host_roles(concept: str) -> tuple[str, ...]:
    """The roles over which a node with no word shares a neighbour's, the preferred first."""
    rows = (
        row["roles"]
        for row in _TABLE["hosts"]
        if any(fnmatch.fnmatchcase(concept, pattern) for pattern in row["concepts"])
    )
    return tuple(role for roles in rows for role in roles)
