"""What the AMR rules know of English: the tables of `english.toml`, ready for look-ups.

That file explains each table.
"""

import fnmatch
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from importlib.resources import files

from amtool.text.tables import CURRENCIES, UNITS

_TABLE = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
_SENSE = re.compile(r"(?<=.)-\d\d+$")
_DERIVATIONS: Mapping[str, Sequence[str]] = _TABLE["derivations"]
_LONGEST_ENDING = max(map(len, _DERIVATIONS))
MIN_STEM = 3  # letters

FUNCTION_WORDS = frozenset(_TABLE["function_words"].split())
NEGATIVE_PREFIXES: tuple[str, ...] = tuple(_TABLE["negative_prefixes"])
ACTION_ENDINGS: tuple[str, ...] = tuple(_TABLE["action_endings"])
PLAIN_ROLES: Mapping[str, str] = _TABLE["plain_roles"]
ROLE_WORDS = FUNCTION_WORDS.union(_TABLE["role_words"].split())
NEGATIVE_ENDINGS: tuple[str, ...] = tuple(_TABLE["negative_endings"])
NEGATIVE_CONCEPTS = frozenset(_TABLE["negative_concepts"].split())
NOT_NEGATING = frozenset(_TABLE["not_negating"])
NEGATED_VERBS: Mapping[str, str] = _TABLE["negated_verbs"]
NUMBERS_THAT_ARE_WORDS = frozenset(_TABLE["numbers_that_are_words"].split())
BEFORE_MONTHS = frozenset(_TABLE["before_months"].split())
BEFORE_TIMES = frozenset(_TABLE["before_times"].split())
SHORT_STEMS = frozenset(_TABLE["short_stems"].split())
UNDERIVED = frozenset(_TABLE["underived"].split())
BEFORE_NAMES = frozenset(_TABLE["before_names"].split())
AUXILIARIES = frozenset(_TABLE["auxiliaries"].split())
ASKED_ROLES: Mapping[str, str] = _TABLE["asked_roles"]
DEMONYM_ENDINGS: tuple[str, ...] = tuple(_TABLE["demonym_endings"])
OPEN_CONCEPTS = frozenset(_TABLE["open_concepts"].split())
ENDINGS: Mapping[str, tuple[str, ...]] = {
    concept: tuple(endings) for concept, endings in _TABLE["endings"].items()
}
TEMPERATURE_SCALES: Mapping[str, str] = _TABLE["scales"]
MEASURES: Mapping[str, Sequence[str]] = {
    kind: units.split() for kind, units in _TABLE["measures"].items()
}

# Each pronoun's concept, with its forms: subject, object, possessive, and any others.
_FORMS: Mapping[str, list[str]] = {key: forms.split() for key, forms in _TABLE["pronouns"].items()}
PRONOUNS: Mapping[str, str] = {form: key for key, forms in _FORMS.items() for form in forms}
GRAMMAR_WORDS = ROLE_WORDS.union(_TABLE["grammar_words"].split(), PRONOUNS)
SMALL_WORDS = GRAMMAR_WORDS.union(_TABLE["particles"].split())
SUBJECTS = frozenset(forms[0] for forms in _FORMS.values())
OBJECTS = frozenset(forms[1] for forms in _FORMS.values())
POSSESSIVES = frozenset(forms[2] for forms in _FORMS.values())
SPEAKERS = frozenset({"i", "you", "we"})


def _triggers() -> dict[str, frozenset[str]]:
    """Map concepts to their words: the table's triggers, pronouns' forms and units' signs."""
    rows = _TABLE["triggers"] | _TABLE["pronouns"]
    found = {concept: frozenset(words.split()) for concept, words in rows.items()}
    for sign, unit in (*UNITS.items(), *CURRENCIES.items()):
        found[unit.name] = found.get(unit.name, frozenset()) | {sign.lower()}
    return found


def _triggered() -> dict[str, frozenset[str]]:
    found: dict[str, frozenset[str]] = {}
    for concept, words in TRIGGERS.items():
        for word in words:
            found[word] = found.get(word, frozenset()) | {concept}
    return found


TRIGGERS: Mapping[str, frozenset[str]] = _triggers()
TRIGGERED: Mapping[str, frozenset[str]] = _triggered()  # the same table, by word


@lru_cache(maxsize=1 << 15)
def without_sense(concept: str) -> str:
    """Strip a concept's sense number: `look-up-05` gives `look-up`."""
    return _SENSE.sub("", concept)


def is_frame(concept: str) -> bool:
    """Tell whether a concept has a sense number, as a PropBank frame does."""
    return without_sense(concept) != concept


def stems(word: str) -> Iterator[str]:
    """Yield what a word may be derived from, by its longest ending first. Most are not words.

    >>> list(stems("stopping"))
    ['stopp', 'stoppe', 'stop']
    """
    for start in range(max(MIN_STEM - 1, len(word) - _LONGEST_ENDING), len(word)):
        if endings := _DERIVATIONS.get(word[start:]):
            stem = word[:start]
            yield from (stem + ending for ending in endings if len(stem + ending) >= MIN_STEM)
            if stem[-1] == stem[-2]:
                yield stem[:-1]


@lru_cache(maxsize=1 << 15)
def host_roles(concept: str) -> tuple[str, ...]:
    """Return the roles that lead from a concept to its possible hosts, the preferred first."""
    rows = (
        row["roles"]
        for row in _TABLE["hosts"]
        if any(fnmatch.fnmatchcase(concept, pattern) for pattern in row["concepts"])
    )
    return tuple(role for roles in rows for role in roles)
