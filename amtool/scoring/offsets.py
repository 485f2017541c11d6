"""Offsets that two spellings of one sentence share.

SDP spaces its tokens out and has typographic punctuation, while MRP has the text as it was. So an
offset is the number of letters and digits before it, and of punctuation marks since the last.

>>> letter_offsets("An -- owl")(6), letter_offsets("An–owl")(3)
((2, 1), (2, 1))
"""

import re
from bisect import bisect_left
from collections.abc import Callable

_UNIT = re.compile(r"--+|\.\.\.|``|''|\S")


def letters(text: str) -> str:
    """Keep only letters and digits, which depend neither on spacing nor on styles of quotes."""
    return "".join(filter(str.isalnum, text))


def letter_offsets(text: str) -> Callable[[int], tuple[int, int]]:
    """Make the function from an offset in the characters of `text` to one as described above."""
    starts, offsets = [], [(0, 0)]
    for unit in _UNIT.finditer(text):
        letter_count, marks = offsets[-1]
        starts.append(unit.start())
        offsets.append((letter_count + 1, 0) if unit[0].isalnum() else (letter_count, marks + 1))
    return lambda character: offsets[bisect_left(starts, character)]
