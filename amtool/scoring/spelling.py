"""Whether two texts are one sentence, which a parser may have tokenised, escaped or respelled."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from difflib import SequenceMatcher

from amtool.scoring.offsets import letters
from amtool.text.repeats import NOT_WORDS, plain

_UNIT = re.compile(rf"{NOT_WORDS.pattern}|&#?\w+;|\S", re.IGNORECASE)  # what `plain` reads as one
_UNKNOWN = re.compile("<unk>", re.IGNORECASE)
_NEGATION = re.compile(r"\b([a-z]+?) ?n['’]t\b")
_STEMS = {"wo": "will", "ca": "can", "sha": "shall"}
# How alike the spellings of one sentence are at least, as `difflib` measures it.
_ALIKE = 0.9
_LONGEST_COMPARED = 2000  # letters, since `difflib` is quadratic


def spelling(text: str) -> str:
    """Reduce a text to its letters and digits, with no case, accents, escapes or markup.

    >>> spelling("Café (open)") == spelling("cafe -LRB- open -RRB-")
    True
    """
    return letters(plain(text))


def spellings(text: str) -> set[str]:
    """Give a text's `spelling`, and that with each *n't* spelled out as some tokenisers do.

    >>> sorted(spellings("I can't"))
    ['icannot', 'icant']
    """
    return {spelling(text), spelling(_expanded(text))}


def is_respelling(gold: str, system: str) -> bool:
    """Tell whether two texts are all but the same. The system's `<unk>` stands for a word.

    >>> is_respelling("Tom and Ada sing", "Tom and <unk> sing")
    True
    >>> is_respelling("The cat sleeps", "The dog sleeps")
    False
    """
    if spellings(gold) & spellings(system):
        return True
    unknown = len(_UNKNOWN.findall(system))
    if unknown:
        ours, theirs = _words(gold), _words(system)
        if theirs <= ours and (ours - theirs).total() <= unknown:
            return True
    expected, found = spelling(gold), spelling(system)
    if _digits(expected) != _digits(found) or max(len(expected), len(found)) > _LONGEST_COMPARED:
        return False
    return SequenceMatcher(None, expected, found, autojunk=False).ratio() >= _ALIKE


def share_words(one: str, other: str) -> bool:
    """Tell whether one text has most words of the other. One with no words fits any."""
    few, many = sorted(map(_words, (one, other)), key=Counter.total)
    return not few or 2 * (few & many).total() > few.total()


def aligned_offsets(text: str, gold: str) -> Callable[[int], int]:
    """Make the function from an offset in `text` to the number of gold's letters before it.

    >>> aligned_offsets("-LRB- colour -RRB- TV", "(color) TV")(19)
    5
    """
    starts, own = _placed_letters(text)
    expected = _placed_letters(gold)[1]
    before = list(range(len(own) + 1))
    if own != expected:
        matcher = SequenceMatcher(None, own, expected, autojunk=len(own) > _LONGEST_COMPARED)
        for _, start, end, gold_start, gold_end in matcher.get_opcodes():
            for at in range(start, end):
                before[at] = min(gold_start + at - start, gold_end)
        before[-1] = len(expected)
    return lambda offset: before[bisect_left(starts, offset)]


def _placed_letters(text: str) -> tuple[list[int], list[str]]:
    """The offset in `text` of each letter of its `spelling`, and those letters."""
    placed = [(unit.start(), each) for unit in _UNIT.finditer(text) for each in spelling(unit[0])]
    return [start for start, _ in placed], [letter for _, letter in placed]


def _expanded(text: str) -> str:
    return _NEGATION.sub(lambda found: _STEMS.get(found[1], found[1]) + " not", text.lower())


def _digits(text: str) -> list[str]:
    return list(filter(str.isdigit, text))


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", plain(text)))
