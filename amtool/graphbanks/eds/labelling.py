"""The labels that a word licenses in EDS.

A supertag's lexical node is a predicate, such as `_owl_n_1`, or the constant of a *carrier*, such
as `card` or `named`. Its category is WORD or that carrier, followed by any other labels in the
supertag that stand for a word or a part of one: the category of *unhappy* is `word _un-_a_neg`.
That of a quantifier is `word BV`.
"""

import re
from collections.abc import Sequence, Set

from amtool.algebra import Constant
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.graphs.reserved import CARG
from amtool.text import tables
from amtool.text.inflection import WordClass, adjectives, is_english, is_english_form, lemmas
from amtool.text.normalization import normal_form
from amtool.text.values import Value
from amtool.text.words import Word, is_common_word, is_negated_verb

NEGATION = "neg"
BOUND = "BV"  # the edge from a quantifier to its noun
CLOSED = "closed"  # starts the category of a supertag with no lexical node
HOURS = ("basic_numbered_hour", "numbered_hour")  # in recent grammars, and in 1214

DATE_CARRIERS = {"hour": {*HOURS}, "day": {"dofm"}, "month": {"mofy"}, "year": {"yofc"}}

_COPYING = frozenset({"named", "named_n", "quoted"})  # carriers whose constant is any word
_DATES = frozenset({"dofm", "yofc"})
_NUMERIC = frozenset({"card", "ord", "fraction", "year_range", *_DATES, *HOURS})
_NO_PLAIN_CARRIERS = _NUMERIC | {WORD, "dofw", "mofy"}
_MARKS = frozenset(",.;:!?()[]\"'")  # of punctuation, which are never copied into a predicate
_NEGATIVE_STARTS = ("no", "un")  # as in nonstop and unasked
_QUANTIFIER = f"{WORD} {BOUND}"
_NEGATION_ALONE = f"{CLOSED} {NEGATION}"
# The prefixes that the grammar sets off, each with the label that stands for it.
_PREFIXES = {
    NEGATION: "non",
    "_un-_a_neg": "un",
    "_un-_a_rvrs": "un",
    "_re-_a_again": "re",
    "_pre-_a_ante": "pre",
    "_mis-_a_error": "mis",
}
_PREFIX_STARTS = tuple(_PREFIXES.values())
# Phrases that the grammar also finds where some of their words are not written.
_ELLIPTICAL = ("_in+order+to_x", "_how+about_x", "_had+better_v_qmodal", "_what+is+more_a_1")
_CLIPPED = ("automobile", "okay", "photograph", "telephone")  # which a part of them stands for
_CLASSES: dict[str, WordClass] = {"n": "noun", "v": "verb", "a": "adj"}
_JOINERS, _SPACES = re.compile("[-+_/]"), re.compile(r"[\s_]+")
_PREDICATE = re.compile(r"_(?P<stem>.+?)(?P<rest>/\w+_u_unknown|_(?P<pos>[a-z])(?:_[^_]*)?)")


class EdsLabelling(Labelling):
    """Licenses predicates that spell their word, and constants that copy it or give its value."""

    def category(self, supertag: Constant) -> str:
        labels = supertag.labels
        constants = {target: source for source, target, role in supertag.edges if role == CARG}
        if supertag.lexical is None:
            return " ".join([CLOSED, *sorted({label for label in labels if label})])
        overt = {
            label
            for node, label in enumerate(labels)
            if label and (label[0] == "_" or label == NEGATION or node in constants)
        }
        if any((source, role) == (supertag.lexical, BOUND) for source, _, role in supertag.edges):
            overt.add(BOUND)
        carrier = labels[constants[supertag.lexical]] if supertag.lexical in constants else None
        return " ".join([carrier or WORD, *sorted(overt)])

    def categories(self, word: Word, seen: Set[str]) -> Set[str]:
        if word.lower in tables.DETERMINERS:
            seen = {*seen, _QUANTIFIER}
        if word.kind == "negator":
            return _categories_of_negator(word, seen)
        if word.date_part:
            return DATE_CARRIERS[word.date_part]
        if word.kind == "empty":
            return set()
        if seen and word.lower in _MARKS:
            return set() if seen == {NO_NODE} else seen - _COPYING
        if word.kind in ("unit", "currency", "half of day", "weather", "comparison"):
            return {WORD}
        if word.kind in ("address", "state", "initials"):
            return {"named"}
        if word.kind == "weekday":
            return {"dofw"}
        if word.value:
            return _categories_of_value(word, word.value, seen)
        categories = {WORD, *seen, *_COPYING}
        if word.lower not in tables.DENOMINATORS:  # the *a* of *a half* is none by itself
            categories.discard("fraction")
        if word.lower == "-":
            categories -= {WORD, *_COPYING}
        elif word.lower == "/":  # which may be *per* or *and*
            categories -= _COPYING
        elif is_common_word(
            word, as_name="named" in seen, as_word=bool({WORD, _QUANTIFIER} & seen)
        ):
            categories -= {"named", "named_n"}
        elif word.kind == "name" and WORD not in seen and not is_english_form(word.lower):
            categories.remove(WORD)
        short = word.lower.removesuffix(".")
        if short in tables.MONTHS:
            categories.add("mofy")
        if short.removesuffix("s") in tables.WEEKDAYS or short in tables.WEEKDAYS:
            categories.add("dofw")
        if word.lower.startswith(_PREFIX_STARTS):
            categories.update(
                f"{WORD} {label}" for label in _PREFIXES if _without_prefix(word, label)
            )
        # A negation needs a word that negates, whatever a corpus's alignment made of "can't".
        if word.lower.startswith(_NEGATIVE_STARTS):
            return categories
        return {category for category in categories if NEGATION not in category.split()}

    def label_by_rule(self, word: Word, category: str) -> str | None:
        form, short = normal_form(word.token.form), word.lower.removesuffix(".")
        if category == WORD:
            if word.kind == "weather":
                return f"_{lemmas(word.lower, 'verb')[0]}_v_1"
            if word.kind == "half of day":
                return "_oclock_x" if short[0] == "o" else f"_{short[0]}m_x"
            if word.kind in ("unit", "currency"):
                unit = tables.UNITS.get(form) or tables.CURRENCIES.get(form)
                return f"_{unit.name}_n_{unit.sense}" if unit else f"_{word.lower}_n_1"
            return None
        if category in _NUMERIC and word.value:
            return word.value.text
        if category == "mofy" and short in tables.MONTHS:
            return tables.MONTH_NAMES[tables.MONTHS[short] - 1][:3].title()
        if category == "dofw":
            day = tables.WEEKDAYS.get(short.removesuffix("s"))
            if day:
                return tables.WEEKDAY_NAMES[day - 1][:3].title()
        if category in _COPYING:
            if word.kind == "state":
                return tables.STATES[form.upper()].replace(" ", "+")
            if word.value or form.upper() in tables.STATES:
                return form
        return None

    def licensed(self, proposed: str, word: Word, category: str, seen: Set[str]) -> str | None:
        carrier, *overt = category.split()
        predicate = _PREDICATE.fullmatch(proposed)
        if carrier != WORD:
            is_copy = carrier in _COPYING and not overt and _spells_name(proposed, word)
            if is_copy and word.kind != "other" and proposed.lower() == word.lower:
                return normal_form(word.token.form)
            return proposed if is_copy or (proposed in seen and not predicate) else None
        if proposed in seen:
            return proposed
        if predicate is None or predicate["pos"] == "q":
            return proposed if category == _QUANTIFIER and proposed == f"_{word.lower}_q" else None
        if word.lower in _MARKS or (seen and word.kind in ("negator", "number")):
            return None
        spelling = _without_prefix(word, overt[0]) if len(overt) == 1 else word.lower
        if spelling is None or len(overt) > 1:
            return None
        stem = _stem(predicate["stem"], predicate["pos"], spelling, word)
        return f"_{stem}{predicate['rest']}" if stem else None

    def other_words(self, label: str, word: Word) -> Sequence[str]:
        stem = self.stem(label)
        if label in _ELLIPTICAL or word.value or stem in (word.lower, word.token.replacement):
            return ()
        parts = _words_in(stem, word.lower) if label.startswith("_") else re.split("[+_]", stem)
        own = [part for part in parts if part[:3] == word.lower[:3]]
        return [part for part in parts if part not in (*own, "and", "")] if own else ()

    def fallback(self, word: Word, category: str) -> str:
        carrier, *overt = category.split()
        if carrier != WORD:
            return normal_form(word.token.form)
        if BOUND in overt:
            return f"_{_one_piece(word.lower)}_q"
        rest = _without_prefix(word, overt[0]) if overt else None
        if rest:
            return f"_{rest}_a_1"
        return noun_predicate(word.lower)

    def stem(self, label: str) -> str:
        predicate = _PREDICATE.fullmatch(label)
        return (predicate["stem"] if predicate else label).lower()

    def likely_categories(self, label: str, word: Word, categories: Sequence[str]) -> Sequence[str]:
        if predicate := _PREDICATE.fullmatch(label):
            if predicate["pos"] == "q":
                return [category for category in categories if BOUND in category.split()]
            prefix = word.lower.partition(self.stem(label)[:3])[0]
            split = [
                category
                for category in categories
                if prefix and category.startswith(f"{WORD} _{prefix}-_")
            ]
            return split or [f"{WORD} {NEGATION}" if prefix == "non" else WORD]
        if label[0].isdigit():
            return ["card", *HOURS]
        return [
            category
            for category in categories
            if " " not in category and category not in _NO_PLAIN_CARRIERS
        ]


def noun_predicate(lower: str) -> str:
    """Make the predicate of a lower-case word, taken as a noun: `_owl_n_1` for *owls*."""
    return f"_{_one_piece(lemmas(lower, 'noun')[0])}_n_1"


def carriers_of_cardinal(digits: str, *, is_spelled: bool) -> set[str]:
    """Return the predicates that may carry a number: `card`, and perhaps an hour, day or year.

    `is_spelled` says that the text has the number in words, which rules out a year.
    """
    number = int(digits) if digits.isdecimal() and len(digits) < 5 else -1
    carriers = {"card"}
    if 0 <= number <= 24:
        carriers.update(HOURS)
    if 1 <= number <= 31:
        carriers.add("dofm")
    if number >= 1000 and not is_spelled:
        carriers.add("yofc")
    return carriers


def _categories_of_negator(word: Word, seen: Set[str]) -> Set[str]:
    """A negator is never a name or a quotation, however it is capitalised."""
    if word.lower == "not" or is_negated_verb(word.lower):
        return {
            _NEGATION_ALONE,
            *(category for category in seen if _negates_or_is_idiom(category, word)),
        }
    return {WORD, *(category for category in seen if category.startswith((WORD, CLOSED)))}


def _negates_or_is_idiom(category: str, word: Word) -> bool:
    """*Not* has predicates of its own, such as `_not+only_c`."""
    return (category == WORD and word.in_phrase) or NEGATION in category.split()[1:]


def _categories_of_value(word: Word, value: Value, seen: Set[str]) -> Set[str]:
    """A fraction or a date may borrow a related supertag, which `with_own_carrier` corrects."""
    is_spelled = word.lower.isalpha()
    if value.kind == "cardinal":
        categories = carriers_of_cardinal(value.text, is_spelled=is_spelled)
        if word.lower.isdecimal():
            categories.add("named")
    else:
        categories = {
            "ordinal": {"ord", "dofm"} if word.may_be_day else {"ord"},
            "fraction": {"fraction", "card"},
            "date": {"dofm", "dofw", "mofy", "yofc"},
            "time": {*HOURS},
        }.get(value.kind, {WORD, "card", "named", "year_range", "yofc", "meas_np"})
    if is_spelled and len(word.lower) > 2:  # "second" and "one" are words as well
        categories.update(category for category in seen if category.startswith((WORD, CLOSED)))
        if "named" in seen and word.token.form.istitle():  # as in "the Third World"
            categories.add("named")
    return categories


def _words_in(stem: str, spelling: str) -> list[str]:
    """The words of a predicate's stem. A solid one is split only at a word of this spelling.

    >>> _words_in("self-service", "service"), _words_in("online", "line"), _words_in("okay", "ok")
    (['self', 'service'], ['on', 'line'], ['okay'])
    """
    parts = _JOINERS.split(stem)
    before, found, after = stem.partition(spelling)
    if len(parts) > 1 or not found or stem in _CLIPPED:
        return parts
    if before and not after:
        return [before, found]
    return [found, after] if not before and len(after) > 1 and is_english_form(after) else parts


def _spells_name(constant: str, word: Word) -> bool:
    return normal_form(constant).lower() in (word.lower, word.lower.removesuffix("."))


def _without_prefix(word: Word, label: str) -> str | None:
    """What is left of *unhappy* without the prefix that `label` stands for, if that is a word."""
    prefix = _PREFIXES.get(label)
    if prefix is None or not word.lower.startswith(prefix):
        return None
    rest = word.lower.removeprefix(prefix).removeprefix("-")
    is_word = len(rest) > 2 and is_english_form(rest)
    # Only a negative prefix is worth the risk of finding "re" in "resort".
    return rest if is_word and (prefix in ("un", "non") or not is_english(word.lower)) else None


def _stem(proposed: str, pos: str | None, spelling: str, word: Word) -> str | None:
    """The stem of a predicate that is made from a word, or None if `proposed` is not meant as one.

    The network's copy may come from the table of lemmas, which does not know the word's class.
    """
    token, proposed = word.token, normal_form(proposed).lower()
    if proposed == token.replacement:
        return proposed
    stems = [spelling, spelling.removesuffix(".")]
    if pos in _CLASSES:
        stems = list(lemmas(stems[-1] or spelling, _CLASSES[pos]))
        if pos == "a":
            stems = [*stems, spelling, *adjectives(spelling)]
    # A noun or a verb that training lacks has its likeliest lemma: *dying* is not of *dye*.
    if proposed in stems and (pos not in ("n", "v") or proposed == spelling):
        return _one_piece(proposed)
    is_copy = proposed in (*stems, spelling, (token.lemma or "").lower())
    return _one_piece(stems[0]) if is_copy else None


def _one_piece(stem: str) -> str:
    """In a predicate, an underscore ends the stem."""
    return _SPACES.sub("+", stem)
