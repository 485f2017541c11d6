"""Draw the cases of each kind of value: a frame, a filler for it, and a way to type them."""

from collections.abc import Callable
from fractions import Fraction
from random import Random

from benchmarks.meaning import tables
from benchmarks.meaning.cases import Case, marked
from benchmarks.meaning.spelling import fold, read_number
from benchmarks.meaning.styles import typings
from benchmarks.meaning.tables import in_words

CASES = 150
SHARE_AS_IS = 0.4

_FRAMES: dict[str, list[str]] = tables.load("frames")
_FILLERS = tables.load("fillers")

# The name of a list of frames, and the markup that fills them.
Filler = tuple[str, str]


def draw(kind: str, seed: int = 0) -> list[Case]:
    """Return `CASES` different cases of one of the `KINDS`. A `seed` always gives the same."""
    random = Random(f"{kind} {seed}")
    cases: dict[str, Case] = {}
    while len(cases) < CASES:
        frames, filler = KINDS[kind](random)
        as_is, *others = typings(marked(_fill(random.choice(_FRAMES[frames]), filler)))
        case = as_is if random.random() < SHARE_AS_IS else random.choice(others)
        cases[case.text] = case
    return list(cases.values())


def _fill(frame: str, filler: str) -> str:
    # The stop of "p.m." ends the sentence too.
    if ".m.|" in filler:
        frame = frame.replace("{}.", "{}")
    return frame.format(filler)


def _number(text: str, value: Fraction | int | None = None) -> str:
    return f"[{text}|number|{read_number(text) if value is None else value}]"


def _digits(random: Random) -> str:
    whole, decimal = random.randint(2, 99), f"{random.randint(0, 30)}.{random.randint(1, 9)}"
    return random.choice([f"{whole}", f"{whole}", f"{whole * 25:,}", decimal])


def _number_word(random: Random) -> Filler:
    if random.random() < 0.2:
        word = random.choice([word for word, n in tables.ORDINALS.items() if 0 < n < 100])
        return "ordinal", f"[{word}|ordinal|{tables.ORDINALS[word]}]"
    value = random.choice([*range(2, 20), *range(20, 100, 10)])
    return "count", _number(in_words(value), value)


def _compound(random: Random) -> Filler:
    if random.random() < 0.15:
        digits, scale = _digits(random), random.choice(["million", "billion"])
        amount = Fraction(digits.replace(",", "")) * tables.SCALES[scale]
        return "count", _number(f"{digits} {scale}", amount)
    small, pair = random.randint(2, 9), 10 * random.randint(2, 9) + random.randint(1, 9)
    value = random.choice(
        [pair, pair, pair, small * 100, small * 100 + pair, pair * 1000, small * 1000 + 500]
    )
    hyphen, conjunction = random.choice("-- "), random.choice([" ", " and "])
    return "count", _number(in_words(value, hyphen=hyphen, conjunction=conjunction), value)


def _fraction(random: Random) -> Filler:
    whole = random.randint(1, 12)
    above, below = random.choice([(1, 2), (1, 3), (2, 3), (1, 4), (3, 4), (3, 8), (2, 5), (7, 8)])
    if below > 2 and random.random() < 0.25:
        noun = next(word for word, n in tables.DENOMINATORS.items() if n == below)
        words = in_words(above) + random.choice("- ") + (noun if above == 1 else f"{noun}s")
        return "share", _number(words, Fraction(above, below))
    mixed = _number(f"{whole} {above}/{below}")
    sign = _number(random.choice(["", str(whole)]) + random.choice("½¼¾"))
    spoken = _number(f"{in_words(whole)} and a half", whole + Fraction(1, 2))
    return "fraction", random.choice([mixed, mixed, _number(f"{above}/{below}"), sign, spoken])


def _negative(random: Random) -> Filler:
    if random.random() < 0.1:
        value = random.randint(2, 20)
        return "negative", _number(f"minus {random.choice([value, in_words(value)])}", -value)
    return "negative", _number(random.choice("--−") + _digits(random))


def _measure(word: str, role: str) -> str:
    singular = fold(word).removesuffix("s") if len(word) > 2 else fold(word)
    nouns = ["kilogram"] if singular == "kilo" else tables.MEASURES.get(singular, [])
    return f"[{word}|{role}|{','.join([*nouns, singular])}]"


def _unit(random: Random) -> Filler:
    frames = random.choice(list(_FILLERS["units"]))
    unit = random.choice(_FILLERS["units"][frames])
    is_joined = unit == "%" or (len(unit) in (2, 3) and random.random() < 0.15)
    return frames, _number(_digits(random)) + ("" if is_joined else " ") + _measure(unit, "unit")


def _money(random: Random) -> Filler:
    whole = random.randint(2, 99)
    amounts = [_number(f"{whole}"), _number(f"{whole}.99"), _number(f"{whole * 150:,}")]
    amount = random.choice([*amounts, _number(f"{whole} million", whole * 10**6)])
    if random.random() < 0.65:
        return "money", _measure(
            random.choice(_FILLERS["currencies"]["signs"]), "currency"
        ) + amount
    currency = _measure(random.choice(_FILLERS["currencies"]["words"]), "currency")
    return "money", f"{amount} {currency}"


def _time(random: Random) -> Filler:
    hour, minutes = random.randint(1, 11), random.choice(["05", "15", "30", "45"])
    half, clock = random.choice(["am", "pm"]), random.choice([f"{hour}", f"{hour}:{minutes}"])
    suffixes = [f" {half}", f" {half}", f" {half.upper()}", f" {half[0]}.m.", half]
    forms = [f"[{clock}{suffix}|time|{clock} {half}]" for suffix in suffixes]
    forms += [f"[{hour + 12}:{minutes}|time]", f"[{in_words(hour)}|time|{hour}] o'clock"]
    return "time", random.choice(forms)


def _date(random: Random) -> Filler:
    y, m, d = random.randint(1950, 2040), random.randint(1, 12), random.randint(1, 28)
    name, weekday = tables.MONTHS[m - 1], random.choice(tables.WEEKDAYS)
    month = f"[{random.choice([name, name, name[:3]])}|month|{name}]"
    suffix = {1: "st", 2: "nd", 3: "rd"}.get(d % 20, "th")
    forms = [
        f"{month} [{d}|day]",
        f"{month} [{d}{suffix}|day|{d}]",
        f"{month} [{d}|day], [{y}|year]",
        f"[{d}|day] {month} [{y}|year]",
        f"[{weekday}|weekday]",
        f"[{weekday[:3]}|weekday|{weekday}]",
        f"[{y}-{m:02}-{d:02}|date]",
    ]
    return "date", random.choice(forms)


def _place(random: Random) -> Filler:
    if random.random() < 0.6:
        return "place", f"[{random.choice(_FILLERS['cities'])}|name]"
    town, state = random.choice(_FILLERS["towns"]).split(", ")
    return "place", f"[{town}|name], [{state}|name|{tables.STATES[state]}]"


def _address(random: Random) -> Filler:
    scheme, host, path, mailbox = (
        random.choice(_FILLERS[part]) for part in ("schemes", "hosts", "paths", "mailboxes")
    )
    if random.random() < 0.3:
        return "email", f"[{mailbox}@{host}|address]"
    return "url", f"[{scheme}{host}{path}|address]"


def _name(random: Random) -> Filler:
    return "person", f"[{random.choice(_FILLERS['people'])}|name]"


def _new_word(random: Random) -> Filler:
    frames = random.choice(["noun", "noun", "verb", "adjective"])
    word, _, lemma = random.choice(_FILLERS[frames].split()).partition(":")
    return frames, f"[{word}|word|{lemma or word}]"


KINDS: dict[str, Callable[[Random], Filler]] = {
    "number words": _number_word,
    "compounds": _compound,
    "fractions": _fraction,
    "negatives": _negative,
    "units": _unit,
    "money": _money,
    "times": _time,
    "dates": _date,
    "places": _place,
    "addresses": _address,
    "names": _name,
    "new words": _new_word,
}
