"""Noticing that text is wrapped to a width, and so does not have a sentence on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from amtool.errors import AmtoolError, Location
from amtool.util.files import Line

_SAMPLE = 1000  # lines; fewer than are read before the first is parsed
_WIDTHS = range(30, 135)
_SLACK = 8  # characters by which a line may seem to have had room for the next word
_SENTENCE_END = re.compile(r"[.!?…]\W*$")


def refusing_wrapped(name: str, lines: Iterator[Line]) -> Iterator[Line]:
    """Pass lines on as they come, and raise AmtoolError if the first of them are wrapped prose."""
    sample = []
    for line in islice(lines, _SAMPLE):
        sample.append(line._replace(text=line.text[: _WIDTHS.stop]))
        yield line
    if broken := _first_broken(sample):
        raise AmtoolError(
            "the sentence goes on in the next line, and the text seems to be wrapped",
            Location(name, broken.number),
            "give --from prose, or --from text if each line is a sentence",
        )
    yield from lines


def _first_broken(lines: Sequence[Line]) -> Line | None:
    """Find the first line that ends in mid-sentence for lack of room, if many of them do.

    Unpunctuated messages in lower case also look unfinished, but few of them fill a line.
    """
    lengths = sorted(len(line.text) for line in lines if line.text)
    pairs = [(line, after) for line, after in pairwise(lines) if line.text and after.text]
    if not pairs or not any(_SENTENCE_END.search(line.text) for line in lines):
        return None
    has_capitals = any(line.text.lstrip()[:1].isupper() for line in lines)
    width = lengths[int(0.9 * len(lengths))]
    broken = [
        line
        for line, after in pairs
        if not _SENTENCE_END.search(line.text)
        and after.text.lstrip()[0].islower()
        and len(line.text) + len(after.text.split()[0]) + _SLACK >= width
    ]
    fewest = 4 if not has_capitals else 2 if width < 60 else 1
    is_enough = len(broken) >= max(fewest, 0.3 * len(pairs))
    return broken[0] if width in _WIDTHS and is_enough else None
