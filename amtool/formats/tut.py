"""The native format of the Turin University Treebank, which amtool only reads.

A header `*** Frase ID ***` is followed by lines `ID FORM (LEMMA POS FEATURES) [HEAD;RELATION]`.
Both halves of a contraction, such as `4` and `4.1`, are words. A null element, such as
`2.10 t [1p] (…)`, is not in the text, so it is left out as in the treebank's CoNLL release: its
dependents move to its head.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from amtool.algebra import NO_HEAD
from amtool.errors import AmtoolError
from amtool.formats.columns import NONE
from amtool.formats.conll.rows import TAGS
from amtool.formats.format import CUT_SHORT, Format
from amtool.formats.records import END, Record, Split
from amtool.graphs.dependencies import Attachment, in_a_cycle, tree_graph
from amtool.graphs.graph import Sentence, Token
from amtool.util.files import Line

_HEADER = re.compile(r"\s*+\*++\s*+Frase\s++(\S{1,200}?)\s*+\*++", re.IGNORECASE)
_ROW = re.compile(
    r"""\s*(?P<id>[0-9]+(?:\.[0-9]+)?) \s+
    (?: (?:t\s*)? \[(?P<antecedent>[^\s\]]*)\] \s* | (?P<form>\S+) \s+ )
    \( (?P<lemma>\S+) \s+ (?P<tags>\S.*) \) \s*
    \[ (?P<head>[0-9]+(?:\.[0-9]+)?) ; (?P<relation>[^\s;\[\]]+) \]""",
    re.VERBOSE,
)
_ROOT = "0"
_VISITOR = "VISITOR"
_OR_SKIP = "or pass over the sentence with --skip-invalid"


class _Row(NamedTuple):
    """`antecedent` is None for a word. For a null element it is such as `1f`, or empty."""

    line: Line
    id: str
    antecedent: str | None
    form: str
    lemma: str
    tags: str
    head: str
    relation: str

    @property
    def is_null(self) -> bool:
        return self.antecedent is not None


def recognises(opening: Sequence[str]) -> bool:
    return bool(_HEADER.fullmatch(opening[-1]))


def split(lines: Iterable[Line]) -> Split:
    """A header starts a sentence, even with no blank line before it."""
    for line in lines:
        if _HEADER.fullmatch(line.text):
            yield END
        if line.text:
            yield line


def decode(record: Record) -> Sentence:
    first, *lines = record.lines
    header = _HEADER.fullmatch(first.text)
    if not header:
        raise AmtoolError("expected a header such as *** Frase A-1 ***")
    record.id = header[1]
    rows = _with_visitors_reattached([_row(record, line) for line in lines])
    words = [row for row in rows if not row.is_null]
    if not words:
        raise AmtoolError("it has no words", remedy=CUT_SHORT)
    heads = {row.head for row in rows}
    words_and_heads = [row for row in rows if row.id in heads or not row.is_null]
    tree = _tree(words, _checked(record, words_and_heads))
    tokens = tuple(Token(row.form, None, row.lemma, row.tags.split()[0]) for row in words)
    metadata = {TAGS: [_conll_tags(*row.tags.split()) for row in words]}
    sentence = Sentence(record.id, tokens=tokens, graphbank="tut", metadata=metadata).anchored()
    unread = ("null elements",) if len(words) < len(rows) else ()
    return replace(sentence, graph=tree_graph(sentence.tokens or (), tree), unread=unread)


def _row(record: Record, line: Line) -> _Row:
    match = _ROW.fullmatch(line.text)
    if not match:
        problem = "expected ID FORM (LEMMA POS FEATURES) [HEAD;RELATION]"
        raise record.error(problem, line, f"mend the line, {_OR_SKIP}")
    return _Row(line, **match.groupdict("") | {"antecedent": match["antecedent"]})


def _with_visitors_reattached(rows: Sequence[_Row]) -> list[_Row]:
    """A displaced word is a VISITOR, and its trace has the word's real head and relation."""
    traces = {row.antecedent.rstrip("fpw"): row for row in reversed(rows) if row.antecedent}
    return [
        row._replace(head=traces[row.id].head, relation=traces[row.id].relation)
        if row.relation == _VISITOR and row.id in traces
        else row
        for row in rows
    ]


def _checked(record: Record, rows: Sequence[_Row]) -> dict[str, _Row]:
    """The rows by their ids, if they form a tree."""
    place = {_ROOT: NO_HEAD}
    for at, row in enumerate(rows):
        if place.setdefault(row.id, at) != at:
            raise record.error(f"the id {row.id} is taken", row.line, f"mend the id, {_OR_SKIP}")
    remedy = f"mend the head, {_OR_SKIP}"
    for row in rows:
        if row.head not in place:
            raise record.error(f"no line has the id {row.head}", row.line, remedy)
    word = in_a_cycle([place[row.head] for row in rows])
    if word is not None:
        raise record.error(f"word {rows[word].id} is its own ancestor", rows[word].line, remedy)
    return {row.id: row for row in rows}


def _tree(words: Sequence[_Row], rows: Mapping[str, _Row]) -> list[Attachment]:
    """A null root has no head to pass its dependents to, so the first of them takes its place."""
    place = {row.id: at for at, row in enumerate(words)}
    tree = []
    for at, word in enumerate(words):
        child = word
        while child.head not in place and child.head != _ROOT:
            child = rows[child.head]
        if child.head != _ROOT:
            tree.append(Attachment(place[child.head], word.relation))
        else:
            place[child.id] = at
            tree.append(Attachment(NO_HEAD, child.relation))
    return tree


def _conll_tags(pos: str, *features: str) -> str:
    return "\t".join((pos, pos, "|".join(features) or NONE, NONE))


FORMAT = Format(
    "tut", (".tut",), holds_graphs=True, recognises=recognises, split=split, decode=decode
)
