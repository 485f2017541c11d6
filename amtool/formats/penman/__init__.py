"""Graphs in PENMAN notation, such that `penman` and `smatch` read it and nothing is lost.

    # ::id 7
    # ::snt Ada sang.
    # ::framework eds
    # ::anchors n0<0:3> n1<0:3> n2<4:9>
    (n2 / _sing_v_1
        :ARG1 (n1 / named
            :carg "Ada"
            :BV-of (n0 / proper_q)))

The triples are those that Smatch counts, and `:fragment` edges that hold the graph together.
Everything else is in comments. An AMR has no anchors, and all its constants are triples. So are
those of a verbatim bank, in which every role that ends in `-of` is an inverse, and none is special.
"""

import re
from collections.abc import Iterable, Sequence

from amtool.formats.escapes import QUOTED
from amtool.formats.format import Format
from amtool.formats.penman.decoding import decode
from amtool.formats.penman.encoding import encode
from amtool.formats.penman.not_amr import doubt
from amtool.formats.records import END, Split
from amtool.util.files import Line

_OPENING = re.compile(rf"\s*\(\s*\w+\s*/\s*({QUOTED}|[^\s()]+)\s*(\)?$|:\S)")
_NAMING = re.compile(r"\s*#\s*::(id|snt)\s")
_STRINGS = re.compile(rf'{QUOTED}|".*')


def recognises(opening: Sequence[str]) -> bool:
    described = any(re.match(r"\s*#\s*::\w", line) for line in opening)
    return bool(_OPENING.match(opening[-1])) or (described and opening[-1].lstrip()[0] == "(")


def split(lines: Iterable[Line]) -> Split:
    """A record is comments and then a graph. Blank lines between records are optional.

    Even a graph that is left open ends where another plainly starts, and so spoils only itself.
    """
    depth, has_graph, previous = 0, False, ""
    for line in lines:
        start = line.text.lstrip()[:1]
        if start == "#":
            ends = not previous or (has_graph and (depth <= 0 or bool(_NAMING.match(line.text))))
        elif start == "(":
            ends = has_graph and (depth <= 0 or previous[-1:] in ("", ")"))
        else:
            ends = has_graph and depth <= 0 and not start
        if ends:
            yield END
            depth, has_graph = 0, False
        previous = line.text
        if start:
            yield line
        if start not in ("", "#"):
            brackets = _STRINGS.sub("", line.text) if '"' in line.text else line.text
            depth, has_graph = depth + brackets.count("(") - brackets.count(")"), True


FORMAT = Format(
    "penman",
    (".amr", ".penman"),
    holds_graphs=True,
    holds_confidence=True,
    needs="graph",
    recognises=recognises,
    split=split,
    doubt=doubt,
    decode=decode,
    encode=encode,
)
