"""Give each value in a parsed graph the nodes and the role that AMR has for its kind.

| Words | Graph |
|---|---|
| 5 mg | `mass-quantity :quant 5 :unit milligram` |
| 5 owls | `owl :quant 5` |
| fifth | `ordinal-entity :value 5` |
| June 5 | `date-entity :month 6 :day 5` |

Each rule first looks whether the graph has that already. The phrase stays where the network
attached it.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from amtool.graphbanks.amr.draft import DATE, DATE_ENTITY, constant
from amtool.graphbanks.amr.editing import Editor
from amtool.graphbanks.amr.english import (
    BEFORE_MONTHS,
    BEFORE_TIMES,
    GRAMMAR_WORDS,
    NUMBERS_THAT_ARE_WORDS,
)
from amtool.graphbanks.amr.labelling import value_label, weekday_of
from amtool.graphbanks.amr.names import NAME, PART
from amtool.graphbanks.amr.spelling import triggered
from amtool.graphbanks.amr.units import Measure, measure_of
from amtool.graphbanks.amr.values import CONTINUED, YEAR, date_parts, month_of, written_dates
from amtool.text.inflection import is_english, lemmas, wordnet
from amtool.text.words import CACHED_WORDS, Word

_DECADE = re.compile(r"[0-9]{3}0'?s")
_ARGUMENT = re.compile(r"ARG\d|op\d+|snt\d+|domain")
_NUMBER_ROLES = frozenset(
    {"quant", "value", "li", "day", "month", "year", "year2", "decade", "century"}
)
_NOT_FOR_ENTITIES = _NUMBER_ROLES | {"mod", "unit", "weekday", "polarity"}  # such as a date
_MISTAKEN_FOR_TIME = frozenset({"manner", "location", "topic", *(f"ARG{n}" for n in range(5))})
_IN_NUMBERING = frozenset({"#", "no.", "number", ".", ",", "and", "or"})
_JOINERS = ("-", "/")  # within a name, as in DBA/2
_LONGEST_UNIT = 5  # letters of an abbreviation
_NOUN_PHRASE = 4  # the most words from a number to its noun


def correct_values(editor: Editor, words: Sequence[Word]) -> None:
    """Edit the graph of these words so that it has their numbers, units, dates and addresses.

    Each value is read from its token's replacement, as `tokens.with_values` sets it.
    """
    in_dates: set[int] = set()
    for parts in written_dates(words):
        _correct_date(editor, words, parts)
        in_dates.update(parts.values())
    for at, word in enumerate(words):
        if not _may_start_value(word) or at in in_dates or _is_in_name(editor, words, at):
            continue
        if word.value or "/" in (word.token.replacement or ""):
            _correct_value(editor, words, at)
        elif day := weekday_of(word):
            _ensure_entity(editor, at, DATE_ENTITY, "weekday", day, "time")
        elif month_of(word) and _is_lone_month(editor, words, at):
            _correct_date(editor, words, {"month": at})
        elif word.kind in ("unit", "currency"):
            measure = measure_of(word)
            if measure:
                _ensure_quantity(editor, at, measure)
    _correct_time_roles(editor, words)


@lru_cache(maxsize=CACHED_WORDS)
def _may_start_value(word: Word) -> bool:
    """Whether any rule of `correct_values` is for this word."""
    replacement = word.token.replacement or ""
    is_value = word.value or "/" in replacement or word.kind in ("unit", "currency")
    return replacement != CONTINUED and bool(is_value or weekday_of(word) or month_of(word))


def _correct_time_roles(editor: Editor, words: Sequence[Word]) -> None:
    """*On Monday* says when, though a network that has seen few dates takes it for an argument."""
    for at in editor.tokens_with(DATE_ENTITY) - {0}:
        before = at - 1
        while before and (words[before].value or words[before].lower in ("the", "of")):
            before -= 1  # the day of "on the 3rd of June"
        date = editor.find(at, DATE_ENTITY)
        if date is not None and words[before].lower in BEFORE_TIMES:
            editor.rename_role(date, _MISTAKEN_FOR_TIME, "time")


def _is_in_name(editor: Editor, words: Sequence[Word], at: int) -> bool:
    """Whether a value is a word of a name, as in *Apollo 11*. Only a code is a name on its own."""
    word, naming = words[at], {NAME, PART}
    if naming.isdisjoint(editor.labels(at)):
        return False
    if word.value and word.value.kind == "code":
        return not _DECADE.fullmatch(word.lower)
    if word.value and at + 1 < len(words) and words[at + 1].kind == "unit":
        return False
    before = at - 2 if at > 1 and words[at - 1].lower in _JOINERS else at - 1
    opens_names = not word.value or word.value.kind == "ordinal" or word.token.form.istitle()
    beside = [before, at + 1] if opens_names else [before]
    if _opens_code(words, at):
        beside.append(at + 2)
    return word.kind != "address" and any(naming & {*editor.labels(other)} for other in beside)


def _opens_code(words: Sequence[Word], at: int) -> bool:
    """Whether a number starts a code, such as *4-OHT* or *14-3-3*, and no range or measure."""
    following = words[at + 1 : at + 4]
    if len(following) < 2 or following[0].lower not in _JOINERS:
        return False
    if following[1].value:
        return following[-1].lower in _JOINERS
    return following[1].kind != "unit" and not is_english(following[1].lower)


def _is_lone_month(editor: Editor, words: Sequence[Word], at: int) -> bool:
    word = words[at]
    is_month = word.kind != "common" and at > 0 and words[at - 1].lower in BEFORE_MONTHS
    return is_month or editor.find(at, constant(word.token.replacement or "")) is not None


def _correct_value(editor: Editor, words: Sequence[Word], at: int) -> None:
    """Apply the rule for the kind of value that starts at `at`."""
    word = words[at]
    kind = word.value.kind if word.value else "fraction"
    value = word.token.replacement or word.token.form
    label = constant(value)
    if kind == "address":
        entity = "email-address-entity" if re.match(r"[^/]*@", value) else "url-entity"
        _ensure_entity(editor, at, entity, "value", label, "mod")
    elif kind == "date" and date_parts(value):
        _ensure_entity(editor, at, DATE_ENTITY, DATE, label, "time")
    elif word.token.replacement and ":" in value:
        _ensure_entity(editor, at, DATE_ENTITY, "time", label, "time")
    elif _DECADE.fullmatch(word.lower):
        _ensure_entity(editor, at, DATE_ENTITY, "decade", label, "time")
    elif "/" not in value and _is_no_number(editor, words, at):
        return
    elif _is_ordinal(words, at):
        if not any(role in ("day", "century", "li") for role in _roles(editor, at, label)):
            _ensure_entity(editor, at, "ordinal-entity", "value", label, "ord")
    else:
        _correct_number(editor, words, at, label)


def _is_no_number(editor: Editor, words: Sequence[Word], at: int) -> bool:
    return words[at].lower in NUMBERS_THAT_ARE_WORDS and not _is_used_as_number(editor, words, at)


def _is_used_as_number(editor: Editor, words: Sequence[Word], at: int) -> bool:
    """Whether *one* or *second* is a number here, and not a pronoun, an adverb or a unit."""
    word, after = words[at], _end_of_value(words, at)
    if at and words[at - 1].value and measure_of(word):
        return False
    if editor.find(at, value_label(word)) is not None or after > at + 1:
        return True
    if after == len(words) or words[after].lower in GRAMMAR_WORDS or not editor.is_concept(after):
        return False
    if word.lower == "one":
        is_dropped = not editor.labels(at) and (at == 0 or words[at - 1].lower != "no")
        return is_dropped or words[after].kind == "unit"
    return any(parent.token == after for parent in editor.parents(editor.top(at)))


def _is_ordinal(words: Sequence[Word], at: int) -> bool:
    last = words[_end_of_value(words, at) - 1].value
    is_fraction = "/" in (words[at].token.replacement or "")
    return last is not None and last.kind == "ordinal" and not is_fraction


def _ensure_entity(
    editor: Editor, at: int, entity: str, role: str, label: str, as_role: str
) -> int:
    """Give a token the subgraph `entity :role label` unless it has it, and return the entity.

    A new entity takes the place of the token's nodes. It is attached by `as_role` if the token had
    none, or if its role was one of `_NOT_FOR_ENTITIES`.
    """
    for parent in editor.parents(editor.find(at, label)):
        if parent.role == role and parent.label == entity:
            return parent.node
    node = editor.replace(at, entity, as_role, lexical=False)
    editor.rename_role(node, _NOT_FOR_ENTITIES, as_role)
    editor.add(node, role, label, at)
    return node


def _correct_date(editor: Editor, words: Sequence[Word], parts: dict[str, int]) -> None:
    """Hang a date's parts from one `date-entity`. `parts` has each one's token, by role."""
    labels = {role: constant(words[at].token.replacement or "") for role, at in parts.items()}
    date = _ensure_entity(editor, parts["month"], DATE_ENTITY, "month", labels["month"], "time")
    for role, at in parts.items():
        parents = editor.parents(editor.find(at, labels[role]))
        if not any(parent.role == role and parent.node == date for parent in parents):
            if editor.nodes[date].token == at:  # the month hangs from this part
                editor.replace(at, DATE_ENTITY, "time", lexical=False)
            else:
                editor.absorb(date, at)
                editor.rename_role(date, _NOT_FOR_ENTITIES - {"mod"}, "time")
            editor.add(date, role, labels[role], at)


def _ensure_quantity(editor: Editor, at: int, measure: Measure) -> int:
    """Give a unit's token the nodes of its quantity, and return the quantity."""
    if measure.role is None or measure.concept is None:
        found = editor.find(at, measure.kinds[0])
        return editor.replace(at, measure.kinds[0], "quant") if found is None else found
    for parent in editor.parents(editor.find(at, measure.concept)):
        if parent.role == measure.role and parent.label in measure.kinds:
            return parent.node
    node = editor.replace(at, measure.kinds[0], "quant", lexical=False)
    editor.rename_role(node, _NOT_FOR_ENTITIES - {"mod"}, "quant")
    editor.add(node, measure.role, measure.concept, at)
    return node


def _correct_number(editor: Editor, words: Sequence[Word], at: int, label: str) -> None:
    """Attach a cardinal to its unit or currency, or else to the noun that it counts."""
    after = _end_of_value(words, at)
    if after + 1 < len(words) and words[after].lower == "-":
        after += 1
    unit = at - 1 if at and words[at - 1].kind == "currency" else after
    measure = measure_of(words[unit]) if unit < len(words) else None
    is_year = bool(YEAR.fullmatch(words[at].lower))
    if measure and not (is_year and "year" in _roles(editor, at, label)):
        quantity = _ensure_quantity(editor, unit, measure)
        _attach_number(editor, at, label, quantity, measure.number_role)
    elif after < len(words) and _is_unknown_unit(editor, words, after) and not is_year:
        noun = lemmas(words[after].lower, "noun")[0]
        found = editor.top(after) if editor.labels(after) == [noun] else None
        if found is None:
            found = editor.replace(after, noun, "quant")
        _attach_number(editor, at, label, found)
    elif shared := _measure_of_range(editor, words, at):
        node = editor.replace(at, shared.kinds[0], "quant", lexical=False)
        editor.add(node, shared.number_role, label, at)
        if shared.role and shared.concept:
            editor.add(node, shared.role, shared.concept, at, lexical=False)
    else:
        counted = None if is_year else _counted_noun(editor, words, at, label)
        if counted is None:
            _correct_lone_number(editor, words, at, label)
        else:
            _attach_number(editor, at, label, counted)


def _measure_of_range(editor: Editor, words: Sequence[Word], at: int) -> Measure | None:
    """Return the unit that the 5 of *5 to 10 mg* shares, if both are `:op`s of one node."""
    other = _end_of_value(words, at) + 1
    unit = _end_of_value(words, other)
    if unit >= len(words) or words[other].value is None or len(editor.labels(at)) > 1:
        return None
    are_coordinated = _operators_above(editor, at) & _operators_above(editor, unit)
    return measure_of(words[unit]) if are_coordinated else None


def _operators_above(editor: Editor, at: int) -> set[int]:
    """Find the nodes that have a token's top node as an `:op`."""
    parents = editor.parents(editor.top(at))
    return {parent.node for parent in parents if parent.role.startswith("op")}


def _attach_number(editor: Editor, at: int, label: str, counted: int, role: str = "quant") -> None:
    """Make a number the `role` of a node, unless it is that already, or is *about* that."""
    parents = editor.parents(editor.find(at, label))
    if len(parents) == 1:  # any other parent would get the number too
        if parents[0].role.startswith("op"):
            parents = editor.parents(parents[0].node)
        if any(parent.role == role and parent.node == counted for parent in parents):
            return
    if editor.nodes[counted].token != at:
        editor.absorb(counted, at)
        editor.add(counted, role, label, at)


def _is_unknown_unit(editor: Editor, words: Sequence[Word], at: int) -> bool:
    """A short word that is no English, such as *kPa*. That of *2 MEK inhibitors* is a name."""
    form, lower = words[at].token.form, words[at].lower
    is_short = lower.isalpha() and len(lower) <= _LONGEST_UNIT
    if not is_short or lower in GRAMMAR_WORDS or words[at].value:
        return False
    if triggered(words[at]) or words[at].token.replacement or (form.istitle() and len(form) > 1):
        return False
    if {NAME, PART} & {*editor.labels(at)}:
        following = words[at + 1 : at + 2]
        return not any(_is_plural(word) or word.lower in _JOINERS for word in following)
    has_vowel = re.search("[aeiouy]", lower) is not None
    return not has_vowel or not any(is_english(lemmas(lower, c)[0]) for c in ("noun", "verb"))


def _counted_noun(editor: Editor, words: Sequence[Word], at: int, label: str) -> int | None:
    """Find the plural noun after a number, unless the number counts a word of that phrase.

    For a number that belongs to nothing, the next word will do.
    """
    parents = editor.parents(editor.find(at, label))
    is_label = any(parent.role == "mod" and parent.token == at - 1 for parent in parents)
    if at and (words[at - 1].kind == "name" or (is_label and words[at - 1].token.form.istitle())):
        return None  # "Table 2 shows"
    start, phrase = _end_of_value(words, at), []
    for place in range(start, min(len(words), start + _NOUN_PHRASE)):
        word = words[place]
        if word.lower in GRAMMAR_WORDS or word.value or not editor.is_concept(place):
            break
        phrase.append(place)
    if any(parent.role == "quant" and parent.token in phrase for parent in parents):
        return None
    nouns = [place for place in phrase if _is_plural(words[place])]
    if not nouns and not editor.parents(editor.top(at)):
        nouns = phrase
    return editor.top(nouns[0]) if nouns else None


def _is_plural(word: Word) -> bool:
    singular = lemmas(word.lower, "noun")[0]
    is_noun = singular in wordnet("noun") or not is_english(lemmas(word.lower, "verb")[0])
    return singular != word.lower and is_noun and word.lower not in GRAMMAR_WORDS


def _correct_lone_number(editor: Editor, words: Sequence[Word], at: int, label: str) -> None:
    """A number with no noun is an argument, a year, a label as in *room 12*, or a quantity."""
    node = editor.find(at, label)
    parents = editor.parents(node)
    is_year = YEAR.fullmatch(words[at].lower) and at and words[at - 1].lower in BEFORE_MONTHS
    if is_year and not any(parent.role == "quant" and parent.token > at for parent in parents):
        _ensure_entity(editor, at, DATE_ENTITY, "year", label, "time")
        return
    # A constant cannot be shared, as in "I saw two of them".
    if len(editor.parents(editor.top(at))) > 1:
        editor.add(editor.replace(at, "thing", "mod", lexical=False), "quant", label, at)
        return
    is_day = any(parent.role in ("day", "month", "century") for parent in parents)
    if node is None or is_day:
        node = editor.replace(at, label, "quant")
    for parent in editor.parents(node):
        role = parent.role
        is_label = role == "mod" and label[1].isdecimal() and _numbers(words, at, parent.token)
        is_misplaced = role in ("day", "month", "century", "time") or (
            role not in _NUMBER_ROLES and not _ARGUMENT.fullmatch(role)
        )
        if is_misplaced and not is_label and parent.token != at:
            editor.rename_role(node, frozenset({role}), "quant")


def _numbers(words: Sequence[Word], at: int, noun: int) -> bool:
    """Whether the value at `at` is a noun's number, as in *Fig. 5B* or *rooms 6 and 8*."""
    between = words[noun + 1 : at]
    return noun < at and all(word.value or word.lower in _IN_NUMBERING for word in between)


def _roles(editor: Editor, at: int, label: str) -> list[str]:
    return [parent.role for parent in editor.parents(editor.find(at, label))]


def _end_of_value(words: Sequence[Word], at: int) -> int:
    """Return the position after the last word of the value that starts at `at`."""
    at += 1
    while at < len(words) and words[at].token.replacement == CONTINUED:
        at += 1
    return at
