"""The tokens of one chunk, which is a stretch of text with no space in it.

Marks are peeled off both ends until none is left or the rest is a listed spelling. That rest is cut
at its inner marks, unless it is an address. Last, tokens that together spell a listed word are
joined again. `splitting.toml` has the lists.

>>> split_chunk('("anti-Mr.'), split_chunk("they'd've..."), split_chunk("x-y.org/a-b),")
(['(', '"', 'anti', '-', 'Mr.'], ['they', "'d", "'ve", '...'], ['x-y.org/a-b', ')', ','])

Models have been trained on the tokens of spaCy's English tokeniser, so these rules are made to
agree with it. They do not call it, since importing spaCy takes longer than the rest of a short run.
"""

import re
import tomllib
import unicodedata
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from amtool.text.normalization import NEGATABLE

MAX_CHUNK = 1000  # characters. Callers cut a longer chunk, which keeps their time linear.

_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _words(table: str) -> list[str]:
    return " ".join(_TABLE[table].values()).split()


def _contractions() -> Iterator[tuple[str, ...]]:
    """Yield the parts of each contraction, with its apostrophes and without."""
    table = _TABLE["contractions"]
    pairs = [
        (host, clitic) for clitic, hosts in _TABLE["clitics"].items() for host in hosts.split()
    ]
    pairs += [(verb, "n't") for verb in NEGATABLE.split("|")]
    may_go_on = table["before_a_second_clitic"].split()
    lookalikes = table["only_look_like_one"].split()
    triples = [(host, clitic, "'ve") for host, clitic in pairs if clitic in may_go_on]
    for parts in [*pairs, *triples]:
        yield parts
        bare = tuple(part.replace("'", "") for part in parts)
        if "".join(bare) not in lookalikes:
            yield bare
    yield from (tuple(word.split("|")) for word in table["irregular"].split())


def _listed_spellings() -> Iterator[tuple[str, ...]]:
    """Yield the tokens of each spelling that the general rules do not apply to."""
    yield from ((f"{word}.",) for word in _words("abbreviations"))
    yield from ((word,) for word in _words("whole"))
    for eyes, mouths in _TABLE["faces"].items():
        yield from ((eyes + mouth,) for mouth in mouths.split())
    for first, *rest in [*_contractions(), *((word,) for word in _words("clipped"))]:
        yield first, *rest
        yield first.capitalize(), *rest
    yield from (("°", scale, ".") for scale in "CFKcfk")
    for hour in range(1, 13):
        yield from ((str(hour), half) for half in ("am", "pm", "a.m.", "p.m."))


LISTED: Mapping[str, tuple[str, ...]] = {"".join(parts): parts for parts in _listed_spellings()}
_BEGINNINGS = frozenset(word[:end] for word in LISTED for end in range(2, len(word) + 1))
_MOST_PARTS = 5  # into which the general rules cut a listed spelling

# The patterns read a chunk's `_shape`, in which one character stands for each class beyond ASCII.
_LOWER, _UPPER, _LETTER = "a-zäあ", "A-ZÄあ", "a-zA-ZäÄあ"
_QUOTE = "'\"`,«"
_MARK = rf"{_QUOTE}:;!?()\[\]{{}}<>_\#*&¡"
_SYMBOL = "©°"
_CURRENCY = r"(?:US|[CA])?\$|€"
_UNIT = "|".join(_words("units"))
_OPENING = re.compile(rf"\.\.+|[{_MARK}{_SYMBOL}…§%=–—]|\+(?![0-9])|{_CURRENCY}")
_CLOSING = re.compile(
    rf"""(?:
        [{_MARK}{_SYMBOL}–—] | ……? | '[sS]
      | (?<=[0-9]) (?:\+|{_CURRENCY}|{_UNIT})
      | (?<=[0-9{_LOWER}{_MARK}…%²|+-]) \.      # a full stop, but not that of an initial
      | (?<=[{_UPPER}]{{2}}|°[CFKcfk]) \.
    )\Z""",
    re.VERBOSE,
)
_LONGEST_CLOSING = 5  # with the characters before it that the pattern reads
_INNER = re.compile(
    rf"""
      \.\.+ | [{_SYMBOL}…]
    | (?<=[0-9]) [-+*^] (?=[-0-9])                       # arithmetic, or a range
    | (?<=[{_LOWER}{_QUOTE}]) \. (?=[{_UPPER}{_QUOTE}])  # a full stop that lacks its space
    | (?<=[{_LETTER}]) , (?=[{_LETTER}])
    | (?<=[{_LETTER}0-9]) (?:-{{1,3}}|——?|[–~:<>=/]) (?=[{_LETTER}])
    """,
    re.VERBOSE,
)
_HOST_CHARACTER = r"[^\x00-/:-@\[-`{-\x7f]"  # a letter, a digit, or anything beyond ASCII
_ADDRESS = re.compile(
    rf"""
    (?:[\w+.-]{{2,}}://)? (?:.+@)?
    (?: (?:(?![-_])(?:{_HOST_CHARACTER}|[-_]){{1,64}}(?<![-_])\.)+ [{_LOWER}]{{2,63}}
      | [0-9]{{1,3}}(?:\.[0-9]{{1,3}}){{3}} )
    (?::[0-9]{{2,5}})? (?:[/?\#].*)?
    """,
    re.VERBOSE,
)
_OWN_CLASSES = "…§–—°²³µ¢ºª"
_NAMES_OF_MARKS = re.compile(r"FULL STOP|(QUESTION|EXCLAMATION) MARK|COMMA|COLON|DANDA|MIDDLE DOT")
_FIRST_SCRIPT_WITH_VOWEL_SIGNS = "\u0590"  # combining marks before Hebrew's are mere accents


def split_chunk(chunk: str) -> list[str]:
    """Split a chunk of at most MAX_CHUNK characters into tokens, which together spell it."""
    if chunk.isalpha():
        return list(LISTED.get(chunk, [chunk]))
    shape = _shape(chunk)
    start, end = 0, len(chunk)
    before: list[str] = []
    after: list[str] = []
    while start < end and chunk[start:end] not in LISTED:
        opening = _OPENING.match(shape, start, end)
        first = opening.end() if opening else start
        last = end if chunk[first:end] in LISTED else end - _closing_length(shape[first:end])
        if chunk[start:last] in LISTED:
            first = start
        if (first, last) == (start, end):
            break
        before.append(chunk[start:first])
        after.append(chunk[last:end])
        start, end = first, last
    rest = LISTED.get(chunk[start:end]) or _cut_inside(chunk[start:end], shape[start:end])
    return _rejoined([token for token in (*before, *rest, *reversed(after)) if token])


def _closing_length(shape: str) -> int:
    if shape.endswith(".."):
        return len(shape) - len(shape.rstrip("."))
    closing = _CLOSING.search(shape, max(0, len(shape) - _LONGEST_CLOSING))
    return len(closing[0]) if closing else 0


def _cut_inside(word: str, shape: str) -> list[str]:
    marks = [mark.span() for mark in _INNER.finditer(shape, 1)]
    if not marks or ("." in shape and _ADDRESS.fullmatch(shape)):
        return [word]
    parts: list[str] = []
    done = 0
    for start, end in marks:
        parts += word[done:start], word[start:end]
        done = end
    return [*parts, word[done:]]


def _rejoined(tokens: list[str]) -> list[str]:
    """Mend the listed spellings that were cut, as the *Mr.* of *anti-Mr.* is. The longest holds."""
    if not any(first + second in _BEGINNINGS for first, second in pairwise(tokens)):
        return tokens
    joined: list[str] = []
    start = 0
    while start < len(tokens):
        for end in range(min(len(tokens), start + _MOST_PARTS), start + 1, -1):
            spelling = "".join(tokens[start:end])
            if spelling in LISTED and not spelling.isalpha():  # the rules cut only at marks
                joined += LISTED[spelling]
                start = end
                break
        else:
            joined.append(tokens[start])
            start += 1
    return joined


def _shape(chunk: str) -> str:
    """Replace each character beyond ASCII by the one that stands for its class."""
    return chunk if chunk.isascii() else "".join(map(_class_of, chunk))


@lru_cache(maxsize=1 << 12)
def _class_of(char: str) -> str:
    if char.isascii() or char in _OWN_CLASSES:
        return char
    category = unicodedata.category(char)
    is_wide_bracket = category in ("Ps", "Pe") and unicodedata.east_asian_width(char) in "WF"
    name = unicodedata.name(char, "")
    if is_wide_bracket or (category[0] == "P" and "QUOTATION MARK" in name):
        return "«"
    if category == "Po" and _NAMES_OF_MARKS.search(name):
        return "¡"
    if category == "Lo" or (category[0] == "M" and char >= _FIRST_SCRIPT_WITH_VOWEL_SIGNS):
        return "あ"  # a letter of a script with no capitals
    return {"Ll": "ä", "Lu": "Ä", "So": "©", "Sc": "€"}.get(category, "¤")
