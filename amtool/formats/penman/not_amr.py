"""Tell PENMAN that is plainly not AMR, in a file that names no graphbank.

AMR has a closed set of roles, and even a parser's noisy output has few others. It also never puts
a plain concept in quotes. So a file is something else if most of its roles are foreign.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache

from amtool.errors import AmtoolError
from amtool.formats.penman import amr, comments, syntax
from amtool.formats.penman.decoding import decode
from amtool.formats.records import Record
from amtool.graphs.graph import Sentence

_GRAPHS = 100  # the most that are looked at
_FEWEST_SIGNS = 4  # fewer foreign roles and quoted concepts than this may be slips
_MANY_SIGNS = 50  # with this many, a third of the roles is enough
_QUOTED_CONCEPT = re.compile(r'/\s*"[\w.-]+"')
_NUMBERED = re.compile(r"(arg|op|snt)[0-9]+|(prep|conj)-.+")


def doubt(records: Iterable[Record]) -> str | None:
    """Say why the first records of a file, which would be taken for AMR, are plainly not AMR.

    It returns None at the first point where all that it has seen is AMR, so it seldom waits for a
    second record.
    """
    foreign, known, quoted = Counter[str](), 0, 0
    for _, record in zip(range(_GRAPHS), records, strict=False):
        sentence = _guessed(record)
        if sentence is None or sentence.graph is None or not sentence.graph.nodes:
            continue
        lines = [line.text for line in record.lines]
        remarks = [text for text in lines if text.lstrip()[0] == "#"]
        if sentence.graphbank != amr.GRAPHBANK or comments.FRAMEWORK in comments.parse(remarks):
            return None
        roles = [edge.label for edge in sentence.graph.edges]
        roles += [role for node in sentence.graph.nodes for role, _ in node.properties]
        known += sum(map(_is_amr_role, roles))
        foreign.update(role for role in roles if not _is_amr_role(role))
        quoted += sum(len(_QUOTED_CONCEPT.findall(text)) for text in lines if text not in remarks)
        if known and not foreign and not quoted:
            return None
    count = foreign.total()
    is_common = count > known or (count >= _MANY_SIGNS and 2 * count > known)
    if not is_common or count + quoted < _FEWEST_SIGNS:
        return None
    examples = ", ".join(f":{role}" for role, _ in foreign.most_common(3))
    return (
        f"these graphs are not AMR: it lacks {count:,} of the first {count + known:,} roles, "
        f"such as {examples}"
    )


def _guessed(record: Record) -> Sentence | None:
    """A malformed record is reported when its turn comes."""
    try:
        return decode(record)
    except AmtoolError:
        return None


@cache
def _is_amr_role(role: str) -> bool:
    syntax.library()
    from penman.models.amr import model

    role = role.lower()
    return bool(_NUMBERED.fullmatch(role) or model.has_role(f":{role}"))
