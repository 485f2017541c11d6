"""Anchors as mtool, the scorer of the MRP shared tasks, compares them.

A node's anchors stand for a set of characters. Spaces are not in it, nor is the punctuation at
either end of an anchor. Older versions of the ERG take that into a word's anchor, and newer ones
do not.

>>> characters([Span(3, 10)], "It rained.") == characters([Span(3, 9)], "It rained.")
True
"""

import string
from collections.abc import Callable, Hashable, Iterable
from functools import partial

from amtool.graphs.graph import Span
from amtool.scoring.offsets import letter_offsets, letters
from amtool.scoring.spelling import aligned_offsets

_TRIMMED = ".?!;,:“\"”‘'’()[]{}" + string.whitespace

# Turns a node's anchors into a value that is equal for the nodes that cover the same characters.
AnchorKey = Callable[[Iterable[Span]], Hashable]


def trimmed(span: Span, text: str | None) -> Span:
    """Cut spaces and punctuation off both ends of a span. With no text for it, it stays whole."""
    if text is None or span.end > len(text):
        return span
    rest = text[span.start : span.end].lstrip(_TRIMMED)
    start = span.end - len(rest)
    return Span(start, start + len(rest.rstrip(_TRIMMED)))


def characters(anchors: Iterable[Span], text: str | None) -> tuple[Span, ...]:
    """Return the characters that some anchors cover, as the fewest spans, in order.

    Spans with only spaces between them are joined, so equal sets give equal results.

    >>> characters([Span(4, 9), Span(0, 3)], "New York.")
    (Span(start=0, end=8),)
    """
    runs: list[Span] = []
    for start, end in sorted(trimmed(anchor, text) for anchor in anchors):
        if start == end:
            continue
        if runs and (start <= runs[-1].end or (text or "")[runs[-1].end : start].isspace()):
            runs[-1] = Span(runs[-1].start, max(end, runs[-1].end))
        else:
            runs.append(Span(start, end))
    return tuple(runs)


def anchor_keys(gold: str | None, system: str | None) -> tuple[AnchorKey, AnchorKey]:
    """Make the functions that put the anchors of each side in common terms, given the two texts.

    A side with no text borrows the other's. Texts that differ only in spacing or punctuation, such
    as a raw and a tokenised one, are measured in `letter_offsets`. Where their letters differ too,
    the system's are aligned with gold's.
    """
    gold, system = gold or system, system or gold
    if not gold or not system or gold == system:
        return partial(characters, text=gold), partial(characters, text=system)
    if letters(gold).lower() == letters(system).lower():
        return _by_letters(gold), _by_letters(system)
    return _by_alignment(gold, gold), _by_alignment(system, gold)


def _by_letters(text: str) -> AnchorKey:
    offset = letter_offsets(text)
    return lambda anchors: tuple((offset(a), offset(b)) for a, b in characters(anchors, text))


def _by_alignment(text: str, gold: str) -> AnchorKey:
    offset = aligned_offsets(text, gold)
    return lambda anchors: tuple((offset(a), offset(b)) for a, b in characters(anchors, text))
