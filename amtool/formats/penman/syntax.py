"""From the text of one graph to its tree, by the `penman` library.

That library is lenient where a silent misread would follow, and strict where corpora are not. It is
imported late, since most commands never need it.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from types import ModuleType
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats.escapes import QUOTED
from amtool.formats.format import CUT_SHORT
from amtool.formats.records import Record
from amtool.util.files import Line
from amtool.util.limits import MAX_DEPTH, MAX_NODES, NESTING, check_limit

Tree = tuple[Any, list[tuple[str, Any]]]  # a variable, and its roles with their atoms or trees

_QUOTES_PAIR_UP = re.compile(rf'(?:[^"]++|{QUOTED})*+')
_STRING = re.compile(QUOTED)
_BRACKET = re.compile(r"[()]")
_ODD_SPACE = re.compile(rf"({QUOTED})|[^\S \t]")
# Fractions, times, URLs, and concepts with a slash: they need quotes, but can mean nothing else.
_UNQUOTED = re.compile(
    rf"""{QUOTED}
    | (?P<role>(?<!\S):[^\s:/"()]++\s++)
      (?P<value>-?[0-9.]++(?:[/:][0-9.]++)++ | [a-z]++://[^\s"()\\]*?)
      (?=(?:~e\.[0-9,]++)?(?:[\s)]|$))
    | (?P<slash>(?<!\S)/\s++) (?P<concept>[^\s:/"()\\~]++/[^\s:"()\\~]*+)""",
    re.VERBOSE,
)


@cache
def library() -> ModuleType:
    """Import the `penman` library on first use, and keep its warnings off standard error."""
    import logging

    import penman

    # What it warns of is an error here.
    logging.getLogger("penman").addHandler(logging.NullHandler())
    module: ModuleType = penman
    return module


def parse(record: Record, body: Sequence[Line]) -> tuple[Tree, str]:
    """Parse the lines of one graph, quoting any value that plainly lacks its quotes.

    Args:
        record: The record that holds the graph, for the location of an error.
        body: Its lines, less the comments.

    Returns:
        The tree, and the graph's text as it was parsed, which other tools can read too.
    """
    penman = library()
    _check_brackets(record, body)
    # `penman` takes a no-break space for a letter. Given one text, it would also end a line at any
    # of Unicode's separators, even inside a string.
    lines = [
        text if text.isprintable() else _ODD_SPACE.sub(lambda match: match[1] or " ", text)
        for _, text, *_ in body
    ]
    try:
        try:
            tree: Tree = next(penman.iterparse(lines)).node
        except penman.DecodeError:
            lines = [_UNQUOTED.sub(_in_quotes, text) for text in lines]
            tree = next(penman.iterparse(lines)).node
    except penman.DecodeError as error:
        line = body[min((error.lineno or 1), len(body)) - 1]
        remedy = "mend it; a word with a space, a slash, a colon or a bracket needs quotes"
        raise record.error(f"malformed graph: {error.message}".lower(), line, remedy) from error
    return tree, "\n".join(lines)


def parse_text(text: str) -> Tree:
    """Parse a graph's text that was kept in metadata, where a user may have damaged it."""
    body = [Line(1, line) for line in text.split("\n")]
    try:
        return parse(Record("", body), body)[0]
    except AmtoolError as error:
        problem = f"the PENMAN text in its metadata is damaged: {error.problem}"
        raise AmtoolError(problem, remedy="remove it") from error


def _in_quotes(match: re.Match[str]) -> str:
    before, word = match["role"] or match["slash"], match["value"] or match["concept"]
    return f'{before}"{word}"' if word else match[0]


def _check_brackets(record: Record, body: Sequence[Line]) -> None:
    """`penman` stops without a word at whatever comes before or after a graph."""
    if not body[0].text.lstrip().startswith("("):
        raise record.error("expected a graph that starts with (", body[0])
    depth = nodes = 0
    for line in body:
        text = line.text
        if '"' in text:
            if not _QUOTES_PAIR_UP.fullmatch(text):
                raise record.error("a string has no closing quote", line)
            text = _STRING.sub('""', text)
        nodes += text.count("(")
        check_limit(nodes, MAX_NODES, "nodes")
        steps = (1 if bracket == "(" else -1 for bracket in _BRACKET.findall(text))
        depths = list(accumulate(steps, initial=depth))
        check_limit(max(depths), MAX_DEPTH, NESTING)
        depth = depths[-1]
        ends_here = line is body[-1] and text.endswith(")")
        if 0 in depths[1:-1] or (depth == 0 and not ends_here):
            raise record.error("there is text after the graph's last bracket", line)
    if depth:
        raise record.error("a bracket is not closed", body[-1], f"close it, or {CUT_SHORT}")
