"""AMR and EDS in PENMAN notation, such that `penman` and `smatch` read it and nothing is lost.

    # ::id 7
    # ::snt Ada sang.
    # ::framework eds
    # ::anchors n0<0:3> n1<0:3> n2<4:9>
    (n2 / _sing_v_1
        :ARG1 (n1 / named
            :carg "Ada"
            :BV-of (n0 / proper_q)))

The triples are those that Smatch counts, and `:fragment` edges that hold the graph together.
Everything else is in comments. An AMR has no anchors, and all its constants are triples.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from amtool.files import Line
from amtool.formats.escapes import QUOTED
from amtool.formats.format import Format
from amtool.formats.penman.decoding import decode
from amtool.formats.penman.encoding import encode

_OPENING = re.compile(rf"\s*\(\s*\w+\s*/\s*({QUOTED}|[^\s()]+)\s*(\)?$|:\S)")


def recognises(opening: Sequence[str]) -> bool:
    described = any(re.match(r"\s*#\s*::\w", line) for line in opening)
    return bool(_OPENING.match(opening[-1])) or (described and opening[-1].lstrip()[0] == "(")


def split(lines: Iterable[Line]) -> Iterator[Sequence[Line]]:
    """A record is comments and then a graph. Blank lines between records are optional."""
    run: list[Line] = []
    depth, has_graph, after_blank = 0, False, False
    for line in lines:
        start = line.text.lstrip()[:1]
        closed = has_graph and depth <= 0
        # After a blank line, a comment or a bracket ends even a graph that is left open.
        opens = start == "#" or (start == "(" and has_graph)
        if run and ((closed and not start) or (opens and (closed or after_blank))):
            yield run
            run, depth, has_graph = [], 0, False
        after_blank = not start
        if start:
            run.append(line)
        if start not in ("", "#"):
            brackets = re.sub(rf'{QUOTED}|".*', "", line.text)
            depth, has_graph = depth + brackets.count("(") - brackets.count(")"), True
    if run:
        yield run


FORMAT = Format(
    "penman",
    (".amr", ".penman"),
    holds_graphs=True,
    needs="graph",
    recognises=recognises,
    split=split,
    decode=decode,
    encode=encode,
)
