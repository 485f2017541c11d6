"""Values in text: where one stands, and what it is worth.

A value is a number, a date, a time of day or an address. The tokeniser keeps each whole, so that a
rule can read it from one token. All of this works on normalised text.

>>> read_value("Sixteen"), read_value("5½").text, read_value("9:30 p.m.").text
(Value(kind='cardinal', text='16'), '5 1/2', '9:30')
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from string import ascii_lowercase
from typing import Literal, NamedTuple

from amtool.text.numbers import NUMBER_WORDS, spelled_numbers
from amtool.text.tables import CARDINALS, DENOMINATORS, ORDINALS, SCALES, SCALES_OF_MONEY, UNITS
from amtool.text.tokenizer import groups

ValueKind = Literal["cardinal", "ordinal", "fraction", "date", "time", "address", "code"]
Stretch = tuple[int, int]  # a span of characters: its start and its end

_VULGAR = "¼-¾⅐-⅞"
_DIGITS = r"(?:\d+(?:[.,]\d+)*|\.\d+)"
_FRACTION = rf"(?:\d{{1,3}}[ -]\d{{1,2}}/\d{{1,3}}(?![/\w])|(?:\d+ ?)?[{_VULGAR}])"
_MIDDLE = r"(?:-\d\d?-|/\d\d?/)"
_ISO_TIME = r"T\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[-+]\d\d:?\d\d)?"
_DATE = (
    rf"(?:\d{{4}}{_MIDDLE}\d\d?(?:{_ISO_TIME})?|"
    rf"\d\d?{_MIDDLE}(?:\d{{4}}|\d\d)|\d\d?\.\d\d?\.\d{{4}})"
)
_HOURS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_TENS = "|".join(word for word, value in CARDINALS.items() if value >= 20)
_BELOW_A_HUNDRED = rf"(?:(?:{_TENS})[ -])?(?:{'|'.join(CARDINALS)})"
_HOUR = rf"(?:(?:[01]?\d|2[0-4])(?:[:.][0-5]\d)?|(?:{_HOURS})(?:[ -]{_BELOW_A_HUNDRED})?)"
HALF_OF_DAY = r"(?:[ap]m|[ap]\.m\.?|o'?clock)"
_END_OF_PATH = r"""(?:[^\s<>"()\[\]]|\([^\s<>"()]*\))*(?<![.,;:!?'*])"""
_ADDRESS = rf"""(?:
      (?:(?:https?|ftp|file)://|www\.)(?=[\w/]){_END_OF_PATH}
    | \w[\w.+'-]{{0,63}}@[\w-]+(?:\.[\w-]+)+
    | (?:[\w-]{{1,63}}\.){{1,8}}
      (?:(?:com|org|net|edu|gov|io|info)(?-i:\.[a-z]{{2}})?|(?:co|ac)\.[a-z]{{2}}|[a-z]{{2}}(?=/\w))\b
      (?::\d+)?(?:(?:/|[?\#](?=\w)){_END_OF_PATH})?
)"""
_TELEPHONE = r"(?:\+?\d{1,2}-)?\d{3}-\d{3}-\d{4}"
CURRENCY = "[$¢-¥֏฿៛\u20a0-\u20cf]"  # those of the table, and the other signs of Unicode
# A hyphen after a word, a digit or a closing mark is no sign.
_SIGN = rf"(?:(?:(?<![^\s(\[{{=:~≈<>≤≥,*\"])|(?<={CURRENCY})|(?<=\d[/–])|(?<=(?<!\w)'))[-–+])"

# Each _MAY_HOLD pattern is a quick test that spares most texts a slow search.
_MAY_HOLD_AN_ADDRESS = re.compile(r"[@:.](?:[^\W\d]\w|//)|@\w")
_ADDRESSES = re.compile(rf"(?<![\w@.-]){_ADDRESS}", re.VERBOSE | re.IGNORECASE)
_SUFFIXES = "|".join(map(re.escape, sorted([*UNITS, "bn", "m"], key=len, reverse=True)))
_ANY_UNIT = r"(?!(?:st|nd|rd|th|ths|ish|ers?|es|ies)\b)[a-z]{2}[A-Za-z]{0,6}"
_SCALES_OF_MONEY = "|".join(sorted(SCALES_OF_MONEY, key=len, reverse=True))
_RATE = rf"(?:{_SUFFIXES})(?:/[A-Za-zµμ]{{1,6}})+"
_RATES = re.compile(_RATE)
# Each group of a match is a token.
_WRITTEN = re.compile(
    rf"""(?=[-–+.\d°~<>≤≥±≈]|{CURRENCY})(?:
      (?<![\w./-])({_DATE}|{_TELEPHONE})(?![\w/]|-\d)
    | (?<![\w.,:])(\d\d?(?:[:.]\d\d)?)[ ]?((?i:{HALF_OF_DAY}))(?!\w)
    | (?<={CURRENCY})({_DIGITS})((?i:{_SCALES_OF_MONEY}))\b
    | ({_SIGN}?(?<![\w.,]){_DIGITS})[ ]?({_RATE})(?![\w/])
    | ({_SIGN}?(?<![\w.,]){_DIGITS})(?:(-)({_DIGITS}))?({_SUFFIXES}|{_ANY_UNIT})(?!\w)
    | ({_SIGN}{_DIGITS}(?:/\d+|[eE][-+]?\d+|[kK])?)(?!\w|/\d)
    | (°[CFcf]?)(?!\w)
    | ([-–+])(?={CURRENCY}\d)
    | ([~<>≤≥±≈])(?=\d)
    | ((?!\$){CURRENCY}|(?<![A-Z])\$(?=\d))
    )""",
    re.VERBOSE,
)
_MAY_HOLD_A_WRITTEN_VALUE = re.compile(rf"[\d°]|{CURRENCY}")
_MAY_HOLD_A_FRACTION = re.compile(f"[/{_VULGAR}]")
_LETTERS = re.compile("[a-z]+")
_PHRASES = re.compile(
    rf"(?<![\w.,:/])(?:(?P<words>{NUMBER_WORDS})|{_SIGN}?{_FRACTION}"
    rf"|(?i:half (?:a )?(?:{'|'.join(SCALES)})\b))"
)
_MIXED = re.compile(
    rf"(?<![\w.,:/-])(?P<whole>\d{{1,3}}|{_BELOW_A_HUNDRED})[ -]and[ -]"
    r"(?P<part>(?:a|one)[ -](?P<denominator>half|third|quarter))\b",
    re.IGNORECASE,
)
_MAY_HOLD_A_DENOMINATOR = re.compile("half|third|quarter")
_MINUS = re.compile(rf"\bminus (?:(?:{_DIGITS}|{NUMBER_WORDS}|[a-z]+)(?![\w/]))?", re.IGNORECASE)
_BETWEEN = re.compile(r"\bbetween \W?$", re.IGNORECASE)
# As in "9 minus 4" and "plus or minus 4".
_SUBTRACTS = re.compile(r"(?:[\d%]|\bplus or) $", re.IGNORECASE)
_TIMES = re.compile(rf"(?<![\w.,:/])(?P<hour>{_HOUR}) ?(?P<half>{HALF_OF_DAY})(?!\w)", re.I)
_MAY_HOLD_A_TIME = re.compile(r"[ \d](?:[ap]\.?m|o'?clock)\b")

_NUMBER_WORDS = frozenset({*CARDINALS, *ORDINALS, *SCALES})
_SCALE, _DENOMINATOR = "|".join(SCALES), _MAY_HOLD_A_DENOMINATOR.pattern
# What may come after a space in one value, by what comes before it.
_AFTER_A_DIGIT = re.compile(rf"{HALF_OF_DAY}\b|[^\s/]{{1,9}}/|[{_VULGAR}]|and-", re.IGNORECASE)
_AFTER_A_NUMBER_WORD = re.compile(
    rf"(?:{HALF_OF_DAY}|{_DENOMINATOR}|(?:and )?(?:{'|'.join(sorted(_NUMBER_WORDS))}))\b|and-", re.I
)
_AFTER_A_WORD = {
    **dict.fromkeys(_NUMBER_WORDS, _AFTER_A_NUMBER_WORD),
    "a": re.compile(rf"(?:{_SCALE})-|(?<=-a )(?:{_DENOMINATOR})", re.IGNORECASE),
    "and": re.compile(rf"(?:a|one)[ -](?:{_DENOMINATOR})", re.IGNORECASE),
    "half": re.compile(rf"(?:a )?(?:{_SCALE})", re.IGNORECASE),
    "minus": re.compile(""),
}
_KINDS: dict[ValueKind, re.Pattern[str]] = {
    "address": _ADDRESSES,
    "date": re.compile(_DATE),
    "cardinal": re.compile(rf"[-+]?{_DIGITS}"),
    "ordinal": re.compile(r"\d[\d,]*(?:st|nd|rd|th)", re.IGNORECASE),
    "fraction": re.compile(r"[-+]?(?:\d+ )?\d+/\d+"),
    "time": re.compile(r"(?:[01]?\d|2[0-4]):[0-5]\d(?::[0-5]\d)?"),
    "code": re.compile(r"[-+.']?\d.*"),  # such as 1980s or 2.0.1, which stays as it is written
}


class Value(NamedTuple):
    """A token's value. `text` has it in digits if a rule can, and otherwise as it is written."""

    kind: ValueKind
    text: str


def written_values(text: str) -> Iterator[Stretch]:
    """Yield the spans that every bank takes as tokens: addresses, dates, numbers, units, signs.

    Of two spans that overlap, the later one holds.

    >>> text = "-80°C, 5mg"
    >>> [text[start:end] for start, end in written_values(text)]
    ['-80', '°C', '5', 'mg']
    """
    if _MAY_HOLD_A_WRITTEN_VALUE.search(text):
        for match in _WRITTEN.finditer(text):
            yield from groups(match)
    if _MAY_HOLD_AN_ADDRESS.search(text):
        yield from (match.span() for match in _ADDRESSES.finditer(text))


def phrasal_values(text: str) -> Iterator[Stretch]:
    """Yield the spans of values of several words: sums, negatives, mixed fractions and times.

    A mere product, such as *two million*, is not among them: corpora have enough to learn from.

    >>> text = "forty-two took 2 1/2 at 9 am"
    >>> [text[start:end] for start, end in sorted(phrasal_values(text))]
    ['forty-two', '2 1/2', '9 am']
    """
    lower = text.lower()
    found: list[Stretch] = []
    if _MAY_HOLD_A_TIME.search(lower):
        found += (match.span() for match in _TIMES.finditer(text) if _is_time(match))
    if _MAY_HOLD_A_DENOMINATOR.search(lower):
        found += (match.span() for match in _MIXED.finditer(text) if read_value(match[0]))
    # The search is slow, and most texts have neither two number words nor a fraction.
    spelled = [word for word in _LETTERS.findall(lower) if word in _NUMBER_WORDS]
    may_hold_one = len(spelled) > 1 or (spelled and "half" in lower)
    if may_hold_one or _MAY_HOLD_A_FRACTION.search(text):
        for match in _PHRASES.finditer(text):
            if match["words"]:
                found += _sums(match)
            elif not match[0][-1].isascii() or "/" not in match[0] or _is_proper_fraction(match[0]):
                found.append(match.span())
    if "minus " in lower:
        ends = dict(reversed(found))  # of two with one start, the first holds
        found = [*_negatives(text, ends), *found]
    taken: set[int] = set()
    for start, end in found:  # of two that overlap, the one that was found first holds
        if taken.isdisjoint(range(start, end)):
            taken.update(range(start, end))
            yield start, end


def sequel_in_a_value(chunk: str) -> re.Pattern[str] | None:
    """Say what may follow a chunk and a space, if the two functions above are to read across it.

    >>> [bool(sequel_in_a_value("9").match(text)) for text in ("a.m.", "km/h", "owls")]
    [True, True, False]
    """
    if chunk[-1:].isdecimal():
        return _AFTER_A_DIGIT
    lower = chunk.lower()
    return _AFTER_A_WORD.get(lower.removeprefix(lower.rstrip(ascii_lowercase)))


def is_rate(form: str) -> bool:
    """Tell whether a token is one unit per another, such as *km/h*."""
    return "/" in form and bool(_RATES.fullmatch(form))


@lru_cache(maxsize=1 << 15)
def read_value(form: str) -> Value | None:
    """Read the value of a token's normalised form, or return None if it has none."""
    if form.isalpha() and form.lower() not in _NUMBER_WORDS:
        return None
    if time := _TIMES.fullmatch(form):
        clock = _clock(time["hour"])
        return Value("time", clock) if clock else None
    if mixed := _MIXED.fullmatch(form):
        whole, denominator = read_value(mixed["whole"]), DENOMINATORS[mixed["denominator"].lower()]
        return Value("fraction", f"{whole.text} 1/{denominator}") if whole else None
    size = read_value(form[6:]) if form[:6].lower() == "minus " else None
    if size:
        return Value(size.kind, f"-{size.text}") if size.kind in ("cardinal", "fraction") else None
    spelled = _spelled(form.lower()) if form[:1].isalpha() else None
    if spelled:
        return spelled
    text = _plain_digits(form)
    for kind, shape in _KINDS.items():
        if shape.fullmatch(text):
            return Value(kind, text)
    return None


def half_of_day(form: str) -> tuple[str, Stretch, Stretch] | None:
    """Take apart a token such as *9 a.m.*

    Returns:
        "am" or "pm", the span of the hour in `form`, and the span of the *a.m.* or *p.m.* For any
        other token, *9 o'clock* among them, None.
    """
    time = _TIMES.fullmatch(form)
    if time is None or time["half"][0] in "oO":
        return None
    return time["half"][0].lower() + "m", time.span("hour"), time.span("half")


def mixed_fraction(form: str) -> tuple[Stretch, Stretch] | None:
    """Return the spans of *two* and *a half* in a token such as *two and a half*, or None."""
    mixed = _MIXED.fullmatch(form)
    return (mixed.span("whole"), mixed.span("part")) if mixed else None


def _clock(written: str) -> str | None:
    """Write a time in digits: *nine forty-five* is 9:45."""
    if written[0].isdigit():
        return written
    hour, *minutes = map(_spelled, re.split("[ -]", written.lower(), maxsplit=1))
    if hour is None:
        return None
    if not minutes:
        return hour.text
    if minutes[0] and 10 <= int(minutes[0].text) < 60:
        return f"{hour.text}:{minutes[0].text}"
    return None


def _spelled(words: str) -> Value | None:
    scale = SCALES.get(words.rpartition(" ")[2]) if words.startswith("half ") else None
    if scale:
        return Value("cardinal", str(scale // 2))
    for number, spans in spelled_numbers(words):
        if (spans[number.start][0], spans[number.end - 1][1]) == (0, len(words)):
            return Value("ordinal" if number.is_ordinal else "cardinal", str(number.value))
    return None


def _plain_digits(form: str) -> str:
    """Respell a number with a hyphen for a minus, and a mixed fraction as in *2 1/4*."""
    form = re.sub(r"^–(?=[.\d])", "-", form)
    if vulgar := re.fullmatch(rf"([-+]?)(\d*) ?([{_VULGAR}])", form):
        fraction = unicodedata.normalize("NFKC", vulgar[3]).replace("\u2044", "/")
        return vulgar[1] + f"{vulgar[2]} {fraction}".lstrip()
    return re.sub(r"^([-+]?\d+)-(?=\d+/\d+$)", r"\1 ", form)


def _sums(run: re.Match[str]) -> Iterator[Stretch]:
    """Yield the sums in a run of number words. *Between one hundred and two thousand* has none."""
    text, pieces = run.string, [run.span()]
    is_range = _BETWEEN.search(text, max(run.start() - 12, 0), run.start())
    if (
        is_range
        and " and " in run[0].lower()
        and text[run.end() : run.end() + 5].lower() != " and "
    ):
        middle = run.start() + run[0].lower().rindex(" and ")
        pieces = [(run.start(), middle), (middle + len(" and "), run.end())]
    for offset, stop in pieces:
        for number, spans in spelled_numbers(text[offset:stop]):
            last, end = (offset + place for place in spans[number.end - 1])
            # In "twenty one-room flats", the last word belongs to the next.
            starts_compound = text[last - 1] == " " and text[end : end + 1] == "-"
            if number.has_sum and not starts_compound:
                yield offset + spans[number.start][0], end


def _negatives(text: str, ends: Mapping[int, int]) -> Iterator[Stretch]:
    """Yield the spans of numbers that start with *minus*, where that is no subtraction.

    `ends` has the end of each value of several words, by its start.
    """
    for match in _MINUS.finditer(text):
        start, end = match.start(), ends.get(match.start() + len("minus "), match.end())
        before = text[max(0, start - 12) : start]
        follows_number = _SUBTRACTS.search(before) or read_value(("", *before.split())[-1])
        if not follows_number and read_value(text[start:end]):
            yield start, end


def _is_proper_fraction(text: str) -> bool:
    *_, numerator, denominator = re.findall(r"\d+", text)
    return int(numerator) < int(denominator)


def _is_time(match: re.Match[str]) -> bool:
    """*Which one am I* has no time in it."""
    following = match.string[match.end() : match.end() + 3].lower()
    return bool(read_value(match[0])) and (match[0][0].isdigit() or following not in (" i ", " i?"))
