"""Names: one node in the tree, on the name's last word, which its other words modify.

The tree says only which tokens make up a name. Where those do not spell it (*Dutch* for
`Netherlands`), or where it has a `:wiki`, the last token's replacement says so:

>>> print(Name(("New", "York"), "New_York_City"))
:op "New" :op "York" :wiki "New_York_City"
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from amtool.formats.escapes import QUOTED, quote, unquote
from amtool.graphs.graph import Edge, Token

NAME = "_name_"  # the label of a name's node
PART = "_part_"  # the label of the node on each of its other words
PART_ROLE = "name-part"
JOINERS = frozenset("-/–")
_FIELD = re.compile(rf":(op|wiki) ({QUOTED})")


class Name(NamedTuple):
    """A name's `:op` strings and its bearer's `:wiki`. `str` writes it as a replacement."""

    words: tuple[str, ...]
    wiki: str | None = None

    def __str__(self) -> str:
        wiki = [] if self.wiki is None else [f":wiki {quote(self.wiki)}"]
        return " ".join([*(f":op {quote(word)}" for word in self.words), *wiki])

    @staticmethod
    def parse(text: str | None) -> "Name | None":
        """Read a name from a token's replacement, or return None if that holds none."""
        fields = [(role, unquote(value)) for role, value in _FIELD.findall(text or "")]
        words = tuple(value for role, value in fields if role == "op")
        return Name(words, dict(fields).get("wiki")) if words else None


def bearer(name: int, edges: Iterable[Edge]) -> int | None:
    """Find the node whose `:name` edge leads to the node `name`, if there is one."""
    return next(
        (source for source, target, role in edges if (target, role) == (name, "name")), None
    )


def spelled(tokens: Sequence[Token], positions: Iterable[int]) -> tuple[str, ...]:
    """Return the words of the name on the tokens at these positions.

    Two tokens make one word if they touch in the text, or if a hyphen or a slash joins them.
    """
    words: list[str] = []
    last = None
    for at in sorted(set(positions)):
        token = tokens[at]
        if last == at - 2 and tokens[at - 1].form in JOINERS:
            words[-1] += tokens[at - 1].form + token.form
        elif last == at - 1 and _touch(tokens[at - 1], token):
            words[-1] += token.form
        else:
            words.append(token.form)
        last = at
    return tuple(words)


def _touch(left: Token, right: Token) -> bool:
    adjacent = bool(left.span and right.span and left.span.end == right.span.start)
    return adjacent or right.form in ("'s", "’s")


def letters(text: str) -> str:
    """Reduce a spelling to its case-folded letters and digits. Markup gives none."""
    return "" if text.startswith("<") else "".join(filter(str.isalnum, text.casefold()))


def occurrences(text: str, spellings: Sequence[str]) -> Iterator[range]:
    """Yield the runs of tokens that spell `text`, given the `letters` of each token.

    >>> list(occurrences("Jean-Luc", ["ask", "jean", "", "luc"]))
    [range(1, 4)]
    """
    wanted = letters(text)
    for start, first in enumerate(spellings):
        if first and wanted.startswith(first):
            found, end = first, start + 1
            while found != wanted and end < len(spellings) and wanted.startswith(found):
                found, end = found + spellings[end], end + 1
            if found == wanted:
                yield range(start, end)
