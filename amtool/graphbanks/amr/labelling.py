"""The lexical labels that a word licenses in AMR.

A category (see `amtool.graphbanks.labelling`) is a string of words. The first, its head, says what
the supertag makes of its token: NAME, PART of a name, CLOSED if it has no lexical node, the value
of a role such as `polarity` or `month`, or else WORD. The supertag's other labels follow, except
for the open concepts, such as `person`, which any word may bring. So the category of *unhappy* is
`word "-"`, and that of *mg* is `word mass-quantity`.
"""

import re
from collections.abc import Iterator, Sequence, Set

from amtool.algebra import Constant
from amtool.decomposition.rules import MARK
from amtool.graphbanks.amr import english, names
from amtool.graphbanks.amr.draft import DATE, DATE_ENTITY, NEGATIVE, constant, is_constant
from amtool.graphbanks.amr.spelling import (
    has_negative_affix,
    is_one_letter_off,
    is_opposite,
    other_words,
    positive,
    spells,
    spells_positive,
    triggered,
)
from amtool.graphbanks.amr.units import PERCENTAGE, Measure, measure_of
from amtool.graphbanks.amr.values import CONTINUED, YEAR, date_parts, month_of
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.text import tables
from amtool.text.inflection import lemmas, wordnet
from amtool.text.words import REQUIRED_KINDS, Word, is_common_word

NAME, PART, POLARITY, CLOSED = "name", "part", "polarity", "closed"
NAME_ALONE = f"{CLOSED} {NAME}"  # of a name whose kind is another word: "the planet Earth"

_NAMING = frozenset({NAME, NAME_ALONE, PART})
_NUMERIC_ROLES = frozenset({DATE, "day", "month", "year", "decade", "century", "value", "li"})
_ROLES = _NUMERIC_ROLES | {POLARITY, "weekday", "mode", "polite"}
_NEGATED_WORD = f"{WORD} {NEGATIVE}"
_LAST = '"-1"'  # the rank of the last of several, but no part of "last winter"
_REFERRING_SUBJECTS = english.SUBJECTS - {"it", "you"}  # not those of "it seems", "you know"
_NEGATED_VERB = re.compile(r"(\w+?)n(?:'?t|ot)")
_NAMES_IN = re.compile(r'"([^" ]*[A-Z][^" ]*)"')
_NUMERAL = re.compile(r'"[-+]?[\d.][\d.,:/]*"')


class AmrLabelling(Labelling):
    """AMR's rules for lexical labels. `Labelling` describes the methods' arguments."""

    def category(self, supertag: Constant) -> str:
        """Return a supertag's category: its head, then its other labels in sorted order."""
        labels = {label for label in supertag.labels if label} - english.OPEN_CONCEPTS
        if names.PART in labels:
            head = PART
        elif supertag.lexical is None:
            head = NAME_ALONE if names.NAME in labels else CLOSED
        else:
            head = NAME if names.NAME in labels else _role(supertag)
        return " ".join([head, *sorted(labels - {names.NAME, names.PART})])

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        """Return a word's categories, by its kind and by those that it was `seen` in."""
        # The slash of "G12V/Q61H" may have had a name in its supertag, which was that sentence's.
        seen = {category for category in seen if _spells_names_in(category, word)}
        if word.token.replacement == CONTINUED or word.kind == "empty":
            return frozenset()
        if word.kind == "negator":
            return _categories_of_negator(word, seen)
        if _negated_verb(word) or word.kind == "weather":
            return {WORD}
        if measure := _measure_of_unit(word):
            return {WORD, f"{WORD} {measure.kinds[0]}"}
        if word.kind == "state":
            return {NAME}
        if word.kind == "weekday":
            return {"weekday", WORD}
        if word.value:
            return set(_categories_of_value(word, seen))
        categories = {
            WORD,
            *_categories_from_tables(word),
            *(category for category in seen if _is_lexical(category)),
        }
        if _may_be_name(word, seen):
            categories |= _NAMING
        elif word.kind != "common" or word.lower in english.ROLE_WORDS or not word.lower.isalpha():
            categories |= seen & {PART}
        if word.kind == "name" and WORD not in seen and not _is_inflected(word):
            categories.remove(WORD)
        if _never_negates(word):
            return {category for category in categories if not _negates(category, word)}
        return categories

    def may_be_ignored(self, word: Word, seen: Set[str]) -> bool:
        """Tell whether a graph may have no node for a word.

        A word that training lacks is likelier a rare concept than a rare function word. And without
        its *I*, the graph of *I can't go* would be that of an order.
        """
        if word.kind in REQUIRED_KINDS or _negated_verb(word) or word.lower in _REFERRING_SUBJECTS:
            return False
        had_no_node = seen == {NO_NODE} or (NO_NODE in seen and any(map(_is_lexical, seen)))
        is_word = word.lower.isalpha() and len(word.lower) > 1
        return had_no_node or not is_word or word.lower in english.ROLE_WORDS

    def label_by_rule(self, word: Word, category: str) -> str | None:
        """Return the label that a rule gives, as for a number, a unit or a negator, or None."""
        head = category.partition(" ")[0]
        if head == NAME:
            return "state" if word.kind == "state" else None
        if head == POLARITY and (word.kind == "negator" or NEGATIVE in triggered(word)):
            return NEGATIVE
        if measure := _measure_of_unit(word):
            return measure.concept or PERCENTAGE
        if head == "weekday" or word.kind == "weekday":
            return weekday_of(word)
        month = month_of(word) if head == "month" else None
        if month:
            return constant(str(month))
        if word.value and (head != WORD or not _may_be_word(word)):
            return value_label(word)
        return _negated_verb(word)

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        """Return the label that the network's proposal stands for, or None to reject it."""
        head, *others = category.split()
        if head == NAME:  # the kind of a named thing is open
            return None if is_constant(proposed) else proposed
        if word.value and is_constant(proposed):
            return value_label(word)
        if word.value and not (spells(proposed, word) or proposed in triggered(word)):
            return None  # what "the tall one" stood for in training was that of its sentence
        if word.kind == "negator" and (NEGATIVE in others or word.lower == "nor"):
            return proposed if proposed in seen or proposed in _beside_negation(word) else None
        if word.kind == "negator":
            is_phrase = proposed in seen and proposed.startswith(f"{word.lower}-")
            return proposed if proposed == word.lower or is_phrase else None
        if proposed == NEGATIVE and (head != POLARITY or _never_negates(word)):
            return None
        if is_opposite(proposed, word) or (proposed == _LAST and head != "value"):
            return None
        if proposed in seen or proposed in triggered(word):
            return proposed
        if is_constant(proposed):
            is_copy = proposed[1:-1].lower() == word.lower
            is_symbol = len(word.lower) == 1 or not word.lower.isalpha() or head == "value"
            return constant(word.token.form) if is_copy and is_symbol else None
        if head != WORD:
            return None
        fits = spells_positive if NEGATIVE in others else spells
        return proposed.lower() if fits(proposed, word) else None

    def other_words(self, label: str, word: Word) -> Sequence[str]:
        return other_words(label, word)

    def fallback(self, word: Word, category: str) -> str:
        head, *others = category.split()
        if head == NAME:
            return "thing"
        if head != WORD or word.value or not any(map(str.isalnum, word.lower)):
            return value_label(word)
        if word.kind == "negator":
            return next(iter(_beside_negation(word)), word.lower)
        rest = positive(word.lower) if NEGATIVE in others else None
        return lemmas(rest or word.lower, "noun")[0]

    def stem(self, label: str) -> str:
        return english.without_sense(label).lower()

    def likely_categories(self, label: str, word: Word, categories: Sequence[str]) -> Sequence[str]:
        """Guess the categories in which a word had a label, for a model that did not record them.

        A label that has nothing to do with its word is most likely the concept of a named thing.
        """
        if label == NEGATIVE:
            return [POLARITY]
        if spells_positive(label, word):
            return [_NEGATED_WORD]
        if _NUMERAL.fullmatch(label) and label not in triggered(word):
            return []
        if is_constant(label):
            return [WORD, "mode", "polite"] if label in triggered(word) else [WORD]
        if spells(label, word) or label in triggered(word):
            return [WORD, POLARITY] if word.lower == "?" else [WORD]
        if is_one_letter_off(label, word):
            return []
        is_grammar = word.lower in english.ROLE_WORDS or not word.lower[0].isalnum()
        is_no_kind = english.is_frame(label) or word.lower in label.split("-")
        return [WORD if is_grammar or is_no_kind else NAME]


def value_label(word: Word) -> str:
    """Return a word's value as a constant. One that no rule can read stays as it is written."""
    if word.value and word.token.replacement:
        return constant(word.token.replacement)
    return constant(word.token.form)


def modal_in(word: Word) -> str | None:
    """Return the modal's concept in an unsplit word such as *can't*, or None."""
    match = _NEGATED_VERB.fullmatch(word.lower)
    if match is None:
        return None
    return english.NEGATED_VERBS.get(match[1]) or None


def weekday_of(word: Word) -> str | None:
    """Return the concept of the day of the week that a word names, or None."""
    short = word.lower.removesuffix(".")
    day = tables.WEEKDAYS.get(short) or tables.WEEKDAYS.get(short.removesuffix("s"))
    name = tables.WEEKDAY_NAMES[day - 1] if day else None
    return name if name and (word.kind == "weekday" or short.startswith(name)) else None


def _role(supertag: Constant) -> str:
    """Return the role that the lexical node fills if only some words can, or else WORD."""
    for source, target, marked in supertag.edges:
        role = marked.partition(MARK)[0]
        is_time_of_day = role == "time" and supertag.labels[source] == DATE_ENTITY
        if target == supertag.lexical and (role in _ROLES or is_time_of_day):
            return role
    return WORD


def _spells_names_in(category: str, word: Word) -> bool:
    """Tell whether a word contains each of a category's constants that has a capital letter."""
    return category.islower() or all(n.lower() in word.lower for n in _NAMES_IN.findall(category))


def _measure_of_unit(word: Word) -> Measure | None:
    return measure_of(word) if word.kind in ("unit", "currency") else None


def _is_lexical(category: str) -> bool:
    """Tell whether a category's supertags have a lexical label.

    An old model does not record which words had the other categories, so they say nothing of a
    word.
    """
    return category != NO_NODE and not category.startswith((CLOSED, PART))


def _categories_of_negator(word: Word, seen: Set[str]) -> Set[str]:
    categories = {
        POLARITY,
        *(category for category in seen if _is_lexical(category) and _negates(category, word)),
    }
    if others := _beside_negation(word):
        categories.update([_NEGATED_WORD, *(f"{POLARITY} {label}" for label in others)])
    if word.lower in english.NEGATIVE_CONCEPTS or word.lower in ("no", "nor"):
        categories.add(WORD)
    return categories


def _beside_negation(word: Word) -> list[str]:
    """List a negator's other concepts: `ever` for *never*, and `possible-01` for *cannot*."""
    modal = modal_in(word)
    return [modal] if modal else sorted(triggered(word) - {NEGATIVE})


def _categories_of_value(word: Word, seen: Set[str]) -> Iterator[str]:
    """Yield the categories of a number, a date, a time of day, an address or a code."""
    assert word.value
    kind, value = word.value.kind, word.token.replacement or ""
    if ":" not in value and not (kind == "date" and date_parts(word.lower)):
        yield WORD
    if date_parts(word.lower):
        yield DATE
    if kind == "address":
        yield from ("value url-entity", "value email-address-entity")
    elif kind == "code":
        yield from (*_NAMING, "value", "decade")
    elif ":" in value:
        yield "time"
    elif kind != "date":
        yield from ("value", "li", "century")
        if kind == "ordinal":
            yield "value ordinal-entity"
        if value.isdecimal() and 1 <= int(value) <= 31:
            yield "day"
        if YEAR.fullmatch(word.lower):
            yield "year"
        if word.lower.isdecimal():
            yield f"{WORD} cite-01"  # a reference, as in "was shown (27)"
        if value.isdecimal() and (word.lower[0].isdigit() or word.token.form.istitle()):
            yield from _NAMING  # "Apollo 11", "Fifth Avenue"
    # What else a number had, such as the unit of "5 to 10 days", was that of its sentence.
    if _may_be_word(word):
        yield from (category for category in seen if _is_lexical(category) and '"' not in category)


def _may_be_word(word: Word) -> bool:
    """*One* may be a pronoun, but not where it starts *one third* or *one million*."""
    is_alone = word.value is not None and word.token.replacement == word.value.text
    return is_alone and word.lower in english.NUMBERS_THAT_ARE_WORDS


def _categories_from_tables(word: Word) -> Iterator[str]:
    """Yield the categories that a word's affixes and the tables of English give it."""
    others = {label for label, endings in english.ENDINGS.items() if word.lower.endswith(endings)}
    yield from (f"{WORD} {label}" for label in others | triggered(word))
    if positive(word.lower):
        yield _NEGATED_WORD
        yield from (f"{_NEGATED_WORD} {label}" for label in others)
    if NEGATIVE in triggered(word) or word.lower == "?":
        yield POLARITY
    if measure := measure_of(word):
        yield from (f"{WORD} {kind}" for kind in measure.kinds)
    if month_of(word):
        yield "month"
    if weekday_of(word):
        yield "weekday"


def _may_be_name(word: Word, seen: Set[str]) -> bool:
    """Whatever its case, *the* is no name. *Cat* may be one, and so may *actin* and *john*."""
    form = word.token.form
    if word.lower in english.ROLE_WORDS and word.kind != "name":
        return False
    if word.kind == "name" or any(category.startswith(NAME) for category in seen):
        return True
    if is_common_word(word, as_name=False, as_word=WORD in seen):
        return False
    has_no_case = form.isalpha() and len(form) > 1 and (form.islower() or form.isupper())
    return not (has_no_case and WORD in seen)


def _is_inflected(word: Word) -> bool:
    """WordNet lists places and people too, so only an ending shows an unseen word to be no name."""
    return word.lower.endswith(("ed", "ing")) and lemmas(word.lower, "verb")[0] in wordnet("verb")


def _negates(category: str, word: Word) -> bool:
    head, *others = category.split()
    return NEGATIVE in others or (head == POLARITY and word.lower != "?")


def _never_negates(word: Word) -> bool:
    """Tell whether a word cannot bring a negation, whatever it had in training.

    An alignment may give the negation of *don't hear* to either verb, which must not keep it.
    """
    return word.kind == "name" or not (NEGATIVE in triggered(word) or has_negative_affix(word))


def _negated_verb(word: Word) -> str | None:
    """Return the concept of the *ca* of *can't*, which its replacement holds, or None."""
    concept = english.NEGATED_VERBS.get(word.lower)
    return concept if concept and concept == word.token.replacement else None
