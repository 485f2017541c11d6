"""A case is a sentence, and what its graph must hold for some of its characters.

The TOML files mark those characters as `[text|role|value]`, and so do the fillers:

>>> case = marked("Add [two|number|2] eggs.")
>>> case.text, case.wants
('Add two eggs.', (Want(role='number', value='2', span=(4, 7)),))

| Role | Value |
|---|---|
| number, ordinal, day, year | the number: `2`, `-0.5`, `11/2` |
| unit, currency | the nouns that it may become, with `,` between them |
| time | the hour as written in digits, then any `am` or `pm`: `9:30 pm` |
| month, weekday | the full name |
| date | an ISO date |
| name | the name; for a state's abbreviation, the state |
| address | the address |
| word, noun, verb | the lemma. A `word` may be of any class, and may keep its inflection |
| silent | none: these characters mean nothing |
| negation | none |

A value that is left out is the text itself.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from benchmarks.meaning.graphs import Span

_MARK = re.compile(r"\[([^|\]]+)\|(\w+)(?:\|([^\]]+))?\]")


class Want(NamedTuple):
    """What must come out for the characters of `span`."""

    role: str
    value: str
    span: Span


class Case(NamedTuple):
    """A sentence as it is typed, and all that is wanted of it."""

    text: str
    wants: tuple[Want, ...]

    def describe(self) -> str:
        """Return what is wanted, in a few words."""
        return "; ".join(f"{want.role} {want.value}" for want in self.wants) or "no negation"

    def retyped(self, replace: Callable[[int, str], str]) -> "Case":
        """Return the case with `replace(index, character)` for each character; spans follow."""
        pieces = [replace(index, character) for index, character in enumerate(self.text)]

        def moved(offset: int) -> int:
            return sum(map(len, pieces[:offset]))

        wants = (w._replace(span=(moved(w.span[0]), moved(w.span[1]))) for w in self.wants)
        return Case("".join(pieces), tuple(wants))


def marked(markup: str) -> Case:
    """Return the case that `markup` describes."""
    text, wants, done = "", [], 0
    for match in _MARK.finditer(markup):
        text += markup[done : match.start()]
        written, role, value = match.groups()
        wants.append(Want(role, value or written, (len(text), len(text) + len(written))))
        text += written
        done = match.end()
    return Case(text + markup[done:], tuple(wants))
