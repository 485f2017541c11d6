"""What kind of word each token is, as far as spelling and neighbours leave no doubt.

The kind decides which labels a word may take, and whether a graph may leave it out. The network is
not asked, so what is decided here holds for every model.

>>> tokens = [Token(form) for form in "Ada did n't take 5 mg in Troy , NY".split()]
>>> [word.kind for word in words_of(tokens)]
['first', 'common', 'negator', 'common', 'number', 'unit', 'common', 'name', 'other', 'state']
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import repeat
from typing import Literal, NamedTuple

from amtool.graphs.graph import Token, make
from amtool.text import inflection, tables
from amtool.text.normalization import NEGATABLE, normal_form
from amtool.text.values import CURRENCY, HALF_OF_DAY, Value, is_rate, read_value
from amtool.text.weather import weather_clause

CACHED_WORDS = 1 << 15  # how many words any table that is made on demand keeps

Kind = Literal[
    "negator",
    "number",  # or a date or a time of day
    "address",
    "currency",
    "unit",  # after a number: an abbreviation that the table has, or a rate such as km/h
    "half of day",  # am or pm, after an hour
    "weekday",  # an abbreviation, such as Wed
    "state",  # a postal code
    "initials",  # an abbreviation that only looks like a code or a word, as in "Jo Lee, MD"
    "comparison",  # a sign such as <, before a number
    "name",  # capitalised, where the sentence does not call for that
    "weather",  # the verb of "it is raining"
    "empty",  # its "it" and "is"
    "first",  # capitalised since it opens the sentence, and followed by no name
    "common",  # in lower case, though the sentence has capitals
    "other",
]
DatePart = Literal["hour", "day", "month", "year"]
# The kinds that a graph may not leave out.
REQUIRED_KINDS = frozenset(
    {"negator", "number", "address", "currency", "unit", "half of day", "weekday", "state", "name"}
).union({"initials", "comparison"})

_HALF_OF_DAY = re.compile(HALF_OF_DAY, re.IGNORECASE)
_NEGATED_VERB = re.compile(rf"n't|cannot|(?:{NEGATABLE})n'?t")
_CURRENCY = re.compile(CURRENCY)
_AMOUNT = re.compile(rf"[-.]?\d|{CURRENCY}")
_ZIP_CODE = re.compile(r"\d{5}")
_OPENINGS = frozenset({'"', "'", "``", "`", ":", "(", "[", ".", "?", "!", "-", "--", "–", "—", "*"})
_ABSTRACT_ENDINGS = ("tion", "sion", "ment", "ness", "ism", "ology")
_CLIPPED_VERBS = ("ca", "wo", "sha")  # as in can't. Without their n't, they are abbreviations.
_MONTHS = frozenset({*tables.MONTHS, *(f"{month}." for month in tables.MONTHS)})
_BEFORE_DAY_OF_MONTH = _MONTHS.union(
    tables.WEEKDAYS, ["the", "on", "and", "or", "to", "twenty", "thirty", ","]
)
_DAY = re.compile(r"(?:0?[1-9]|[12]\d|3[01])(?:st|nd|rd|th)?")
_YEAR = re.compile(r"1\d{3}|20\d\d")
# These have their kind only beside certain others.
_AMBIGUOUS = frozenset({"not", *_CLIPPED_VERBS, *_MONTHS}).union(
    tables.AMBIGUOUS_UNITS,
    tables.COMPARISONS,
    tables.DAYS_THAT_ARE_WORDS,
    tables.ORDINALS,
    tables.SCALES_OF_MONEY,
    map(str.lower, tables.STATES),
    tables.UNITS,
    tables.WEATHER["verbs"],
)
# Any other word of ASCII letters gets its kind from its capitals alone.
_NOTABLE = frozenset({"am", "pm", "oclock", "cannot"}).union(
    map(str.lower, _AMBIGUOUS),
    (f"{verb}nt" for verb in NEGATABLE.split("|")),
    tables.CARDINALS,
    tables.NEGATORS,
    tables.SCALES,
    tables.WEEKDAYS,
)


class Word(NamedTuple):
    """A token as the rules for lexical labels see it.

    Attributes:
        token: The token without its span and entity, so that equal words compare equal.
        lower: Its normalised form in lower case, under which a model remembers it.
        kind: Its class, by its spelling and its neighbours.
        value: The number, date, time or address that it spells.
        in_phrase: Whether it is a *not* that may belong to a phrase, such as *not only*.
        date_part: What it is in a date that leaves no doubt, such as *8 June 1975*, or "hour"
            before *am*.
        may_be_day: False for an ordinal that is no day of the month, as in *placed third*.
    """

    token: Token
    lower: str
    kind: Kind
    value: Value | None = None
    in_phrase: bool = False
    date_part: DatePart | None = None
    may_be_day: bool = True


def words_of(tokens: Sequence[Token]) -> list[Word]:
    """Classify the tokens of a sentence, and return a `Word` for each."""
    if not tokens:
        return []
    forms, _, lemmas, tags, _, replacements = zip(*tokens, strict=True)
    # Capitals tell nothing in a headline or a shout, and their lack nothing where there are none.
    has_capitals = not "".join(forms).islower()
    # At the start of a sentence or a quotation, any word has a capital.
    may_be_name = [False] * len(forms)
    if _is_prose(forms, has_capitals):
        may_be_name[1:] = [form not in _OPENINGS for form in forms[:-1]]
    alone = map(_word, forms, lemmas, tags, replacements, repeat(has_capitals), may_be_name)
    words: list[Word] = []
    months = []
    for word, is_ambiguous in alone:
        if not is_ambiguous:
            words.append(word)
            continue
        at = len(words)
        word = _in_context(word, words, list(forms[at + 1 : at + 2]), has_capitals)
        if word.value and at > 1 and words[-1].kind == "currency" and _is_minus(tokens, at - 2):
            word = word._replace(value=Value("cardinal", f"-{word.value.text}"))
        words.append(word)
        if word.kind == "half of day" and words[-2].kind == "number":
            words[-2] = words[-2]._replace(date_part="hour")
        elif word.lower in tables.WEATHER["verbs"] and word.kind != "name":
            _mark_weather(words)
        elif word.lower in _MONTHS:
            months.append(at)
    for at in months:
        _mark_date(words, at)
    if len(words) > 1 and words[0].kind == "other" and words[1].kind == "common":
        words[0] = words[0]._replace(kind="first")
    return words


def _is_prose(forms: Sequence[str], has_capitals: bool) -> bool:
    if has_capitals:
        for form in forms:
            if len(form) > 3 and form.islower():
                return True
    return 2 * sum(map(str.islower, forms)) >= sum(map(str.isalpha, forms))


@lru_cache(maxsize=CACHED_WORDS)
def _word(
    form: str,
    lemma: str | None,
    pos: str | None,
    replacement: str | None,
    has_capitals: bool,
    capital_marks_name: bool,
) -> tuple[Word, bool]:
    """Classify a word on its own, and say whether its neighbours may change the result."""
    normal = normal_form(form)
    lower = normal.lower()
    kind: Kind = "other"
    if capital_marks_name and normal[:1].isupper() and len(normal) > 1:
        kind = "name"
    elif has_capitals and normal.islower():
        kind = "common"
    value, is_ambiguous = None, False
    if lower in _NOTABLE or not (lower.isascii() and lower.isalpha()):
        value = read_value(normal)
        kind = _kind_by_spelling(normal, value) or kind
        is_ambiguous = _is_ambiguous(normal, value)
    token = make(Token, (form, None, lemma, pos, None, replacement))
    return make(Word, (token, lower, kind, value, False, None, True)), is_ambiguous


def _kind_by_spelling(form: str, value: Value | None) -> Kind | None:
    lower = form.lower()
    if lower in tables.NEGATORS or is_negated_verb(lower):
        return "negator"
    if value:
        return "address" if value.kind == "address" else "number"
    if _CURRENCY.fullmatch(lower):
        return "currency"
    return "weekday" if _is_short_for_a_day(form) else None


def _is_ambiguous(form: str, value: Value | None) -> bool:
    lower = form.lower()
    is_amount = value is not None and value.kind == "cardinal" and lower[0].isdigit()
    is_listed = form in _AMBIGUOUS or lower in _AMBIGUOUS
    return is_amount or is_listed or is_rate(form) or bool(_HALF_OF_DAY.fullmatch(lower))


def is_negated_verb(lower: str) -> bool:
    """Tell whether a word is *n't*, or a verb with it, as in text split only at spaces."""
    return bool(_NEGATED_VERB.fullmatch(lower))


def is_common_word(word: Word, *, as_name: bool, as_word: bool) -> bool:
    """Tell whether a word is known to be no name.

    That holds for *cat* and for an opening *Owls*, but not for *ada* or an opening *Daisy*.

    Args:
        word: A word whose kind is "first" or "common". For any other the answer is False.
        as_name: Whether training had it as a name.
        as_word: Whether training had it as an ordinary word.
    """
    if word.kind == "first":
        singular = inflection.lemma(word.lower, "noun")
        looks_like_noun = singular != word.lower or word.lower.endswith(_ABSTRACT_ENDINGS)
        return not as_name and looks_like_noun and singular in inflection.wordnet("noun")
    return word.kind == "common" and (
        as_word or (not as_name and inflection.is_english_form(word.lower))
    )


def _is_short_for_a_day(form: str) -> bool:
    short = form.lower().removesuffix(".")
    if short not in tables.WEEKDAYS or short in tables.WEEKDAY_NAMES:
        return False
    return short not in tables.DAYS_THAT_ARE_WORDS or form in ("Wed", "Weds")


def _in_context(
    word: Word, before: Sequence[Word], following: Sequence[str], has_capitals: bool
) -> Word:
    """Classify an ambiguous word by its neighbours: *g* is a unit only after a number.

    `before` holds all the words before it, and `following` the next token's form, if there is one.
    """
    if word.lower == "not":
        follows = bool(before) and before[-1].lower in tables.BEFORE_NOT
        precedes = bool(following) and following[0].lower() in tables.AFTER_NOT
        return word._replace(in_phrase=follows or precedes)
    if word.lower in tables.COMPARISONS:
        compares = bool(following) and bool(_AMOUNT.match(following[0]))
        return word._replace(kind="comparison") if compares else word
    if word.lower in _CLIPPED_VERBS and following not in (["n't"], ["not"]):
        word = word._replace(kind="initials")
    if not before:
        return word
    form, previous = normal_form(word.token.form), before[-1]
    earlier = before[-2] if len(before) > 1 else previous
    if word.lower in tables.ORDINALS:
        return word._replace(may_be_day=previous.lower in _BEFORE_DAY_OF_MONTH)
    if word.value:
        return word
    if previous.kind == "number" or (previous.lower == "-" and earlier.kind == "number"):
        scale = tables.SCALES_OF_MONEY.get(word.lower)
        if scale and earlier.kind == "currency":
            return word._replace(kind="number", value=Value("cardinal", str(scale)))
        if _HALF_OF_DAY.fullmatch(form) and _is_hour(previous) and following != ["I"]:
            return word._replace(kind="half of day")
        if form in tables.UNITS or form in tables.AMBIGUOUS_UNITS or is_rate(form):
            return word._replace(kind="unit")
    if word.lower in tables.DAYS_THAT_ARE_WORDS and previous.lower in tables.BEFORE_DAYS:
        is_a_noun = word.lower in ("sun", "sat") and previous.lower not in ("on", "next", "last")
        return word if is_a_noun and form.islower() else word._replace(kind="weekday")
    code = form if has_capitals else form.upper()
    follows_place = previous.lower == "," and earlier.token.form[:1].isupper() == has_capitals
    if word.kind == "name" and earlier.token.form.isupper():  # as in "VR, AR"
        return word
    if code in tables.STATES and follows_place and following != ["n't"]:
        has_zip_code = bool(following and _ZIP_CODE.fullmatch(following[0]))
        if has_zip_code or code not in tables.AMBIGUOUS_STATES:
            return word._replace(kind="state")
        if word.kind == "name":
            return word._replace(kind="initials")
    return word


def _mark_weather(words: list[Word]) -> None:
    """Change the kinds of *it is raining*, if the words end so. *It has snow* ends in a noun."""
    clause = weather_clause([word.lower for word in words])
    for at in clause[:-1]:
        words[at] = words[at]._replace(kind="empty")
    if clause:
        words[-1] = words[-1]._replace(kind="weather")


def _mark_date(words: list[Word], month: int) -> None:
    """Mark the parts of the date around a month. *In May 5 banks failed* has none."""

    def lower(at: int) -> str:
        return words[at].lower if 0 <= at < len(words) else ""

    parts: dict[DatePart, int] = {"month": month}
    if _DAY.fullmatch(lower(month + 1)):
        parts["day"] = month + 1
    elif _DAY.fullmatch(lower(month - 1)) and lower(month - 2) not in tables.CURRENCIES:
        parts["day"] = month - 1
    start, end = min(parts.values()), max(parts.values()) + 1
    year = end + 1 if "day" in parts and lower(end) == "," else end
    if _YEAR.fullmatch(lower(year)):
        parts["year"] = year
    is_complete = len(parts) == 3 or (lower(start - 1) == "on" and "day" in parts)
    if words[month].token.form in tables.MONTHS_THAT_ARE_VERBS and not is_complete:
        return
    stands_apart = "day" in parts and not (lower(parts["day"]).isdecimal() and lower(end).isalpha())
    if is_complete or stands_apart or "year" in parts:
        for part, at in parts.items():
            words[at] = words[at]._replace(date_part=part)


def _is_minus(tokens: Sequence[Token], at: int) -> bool:
    """Whether a token is the sign of *-$5*, and no dash, as in *$4-$5* or *fees - $5*."""
    sign, after = tokens[at].span, tokens[at + 1].span
    if normal_form(tokens[at].form) != "-" or not sign or not after or sign.end < after.start:
        return False
    before = tokens[at - 1] if at else None
    return not before or not before.span or before.span.end < sign.start or before.form in "(["


def _is_hour(word: Word) -> bool:
    hour = re.fullmatch(r"(\d\d?)(?:[:.]\d\d)?", word.value.text if word.value else "")
    return hour is not None and int(hour[1]) <= 24
