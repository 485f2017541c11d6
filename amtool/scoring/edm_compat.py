"""EDM as the older scorer computes it, faults included, to compare with published figures.

That scorer compares the lines of two `edm` files as sets of strings, such as `4:8 ARG1 0:3`. It
keeps case, and forgives a span that ends one character off. The separator at the end of a line
leaves an empty string on both sides, which counts as a match.
"""

import re
from collections.abc import Sequence

from amtool.errors import AmtoolError
from amtool.formats import edm
from amtool.graphs.graph import Graph, Sentence
from amtool.scoring.counts import Counts, overlap

_SEPARATOR = " ; "
_NAME = re.compile(r"(\d+):(\d+) NAME ")
# The newline that ends each file reads as one more empty line.
_LAST_NEWLINE = Counts(gold=1, system=1, correct=1)


def edm_compat(pairs: Sequence[tuple[Sentence, Sentence]]) -> list[Counts]:
    """Count each pair of gold and system sentences. The last also gets the file's extra match."""
    counts = [_compare(_line(gold), _line(system)) for gold, system in pairs]
    if counts:
        counts[-1] += _LAST_NEWLINE
    return counts


def _line(sentence: Sentence) -> str:
    try:
        return edm.encode(Sentence(graph=sentence.graph or Graph())).removesuffix("\n")
    except AmtoolError as error:
        raise AmtoolError(error.problem, sentence.location, "leave out --edm-compat") from error


def _compare(gold: str, system: str) -> Counts:
    """Move the end of each gold span to a system's that is one off, then compare the items."""
    found = _name_spans(system)
    for start, end in _name_spans(gold):
        nearby = [other for other in (end, end + 1, end - 1) if (start, other) in found]
        if nearby:
            # By substring, as in the original: moving 1:5 also spoils 11:58.
            gold = gold.replace(f"{start}:{end}", f"{start}:{nearby[0]}")
    return overlap(set(gold.split(_SEPARATOR)), set(system.split(_SEPARATOR)))


def _name_spans(line: str) -> list[tuple[int, int]]:
    return list(dict.fromkeys((int(start), int(end)) for start, end in _NAME.findall(line)))
