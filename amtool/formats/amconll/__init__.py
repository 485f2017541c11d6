"""AM dependency trees: `#key:value` headers, a row for each token, then a blank line.

A sentence of ours has the header `#amtool:VERSION` and escapes its values. One without that
header is the original parser's: its values are literal, and its trees follow that parser's
conventions.
"""

import re
from collections.abc import Sequence

from amtool.algebra import IGNORED, Entry
from amtool.errors import AmtoolError
from amtool.formats import json_values
from amtool.formats.amconll.rows import ORIGINAL, Row, decode_row, encode_row
from amtool.formats.escapes import escape, unescape
from amtool.formats.format import (
    CUT_SHORT,
    GOLD_TREE,
    Format,
    check_version,
    graphbank_named,
    without_graph,
)
from amtool.formats.records import Record, paragraphs
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence
from amtool.util.files import Line

VERSION = 2
_OWN_HEADERS = frozenset({"amtool", "id", "raw", "framework", "tokens", "json"})
_ROW = re.compile(
    r"\d+(\t[^\t]*){10}\t(true|false)\b | \d+(\t[^\t]*){5}(\t_){3}\t(\d+|_)\t_\t_(\t|$)",
    re.IGNORECASE | re.VERBOSE,
)


class _OriginalTree(tuple[Entry, ...]):
    """A tree of the original parser. The type marks it, so a new parse does not inherit that."""


def is_original(sentence: Sentence) -> bool:
    """Tell whether the sentence's tree comes from the original parser."""
    return isinstance(sentence.tree, _OriginalTree)


def recognises(opening: Sequence[str]) -> bool:
    return bool(_ROW.match(opening[-1])) or any(line.startswith("#amtool:") for line in opening)


def decode(record: Record) -> Sentence | None:
    lines = record.lines
    start = next((at for at, line in enumerate(lines) if line.text[0] != "#"), len(lines))
    pairs = (line.text[1:].partition(":") for line in lines[:start])
    headers = {key: value for key, colon, value in pairs if colon}
    if start == len(lines) and not headers.keys() & _OWN_HEADERS:
        return None
    unread = ["comments or repeated headers"] if len(headers) < start else []
    ours = "amtool" in headers
    if ours:
        headers = {key: unescape(value) for key, value in headers.items()}
    record.id = headers.pop("id", None)
    version = check_version(headers.pop("amtool"), VERSION) if ours else ORIGINAL
    stated = headers.pop("tokens", None) if ours else None
    graphbank = graphbank_named(headers.pop("framework", None))
    rows = _decode_rows(record, lines[start:], stated, version, declared(graphbank).is_treebank)
    others = json_values.load(headers.pop("json")) if ours and "json" in headers else {}
    return Sentence(
        id=record.id,
        text=headers.pop("raw", None),
        tokens=tuple(row.token for row in rows if row.token),
        tree=_tree(rows, ours),
        graphbank=graphbank,
        metadata=headers | others,
        unread=tuple(dict.fromkeys([*unread, *(name for row in rows for name in row.unread)])),
    )


def _decode_rows(
    record: Record, lines: Sequence[Line], stated: str | None, version: int, plain: bool
) -> list[Row]:
    """`stated` is the header's count of tokens, which shows whether the file was cut short."""
    rows = []
    for position, line in enumerate(lines):
        try:
            rows.append(decode_row(line.text, position, len(lines), version=version, plain=plain))
        except AmtoolError as error:
            raise record.error(error.problem, line, error.remedy) from error
    count = sum(row.token is not None for row in rows)
    if (not rows and stated is None) or stated not in (None, str(count)):
        problem = f"it has {count} tokens" + (f", but its header says {stated}" if stated else "")
        raise record.error(problem, record.lines[-1], CUT_SHORT)
    if stated and lines and lines[-1].text.count("\t") < lines[0].text.count("\t"):
        raise record.error("the last row lacks its last column", lines[-1], CUT_SHORT)
    return rows


def _tree(rows: Sequence[Row], ours: bool) -> tuple[Entry, ...] | None:
    entries = tuple(row.entry or IGNORED for row in rows)
    if ours:
        return entries if not rows or any(row.entry for row in rows) else None
    annotated = any((entry.head, entry.label) != (IGNORED.head, IGNORED.label) for entry in entries)
    return _OriginalTree(entries) if annotated else None


def encode(sentence: Sentence) -> str:
    assert sentence.tokens is not None
    ours = not is_original(sentence)
    tokens = sentence.tokens
    entries = (None,) * len(tokens) if sentence.tree is None else sentence.tree
    assert len(entries) - len(tokens) in (0, 1), "a tree has an entry for each token"
    lines = [
        f"#{key}:{escape(value) if ours else value}"
        for key, value in _headers(sentence, ours).items()
        if value is not None
    ]
    for position, (token, entry) in enumerate(zip((*tokens, None), entries, strict=False)):
        lines.append(encode_row(Row(token, entry), position, escaped=ours))
    return "\n".join(lines) + "\n\n"


def _headers(sentence: Sentence, ours: bool) -> dict[str, str | None]:
    headers = {"id": sentence.id, "raw": sentence.text, "framework": sentence.graphbank}
    if not ours:
        return headers | {key: str(value) for key, value in sentence.metadata.items()}
    headers = {"amtool": str(VERSION), **headers, "tokens": str(len(sentence.tokens or ()))}
    if sentence.tree is not None and GOLD_TREE in sentence.metadata:
        headers[GOLD_TREE] = "true"
    others = {}
    for key, value in without_graph(sentence.metadata).items():
        if isinstance(value, str) and key not in _OWN_HEADERS and re.fullmatch(r"[\w .-]+", key):
            headers[key] = value
        else:
            others[key] = value
    return headers | {"json": json_values.dump(others) if others else None}


FORMAT = Format(
    "amconll",
    (".amconll",),
    holds_graphs=False,
    needs="tokens",
    recognises=recognises,
    split=paragraphs,
    decode=decode,
    encode=encode,
)
