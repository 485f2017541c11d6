"""One row of amconll: a token, and what the tree says of it.

The columns are id, form, replacement, lemma, part of speech, entity, supertag, lexical label,
type, head, edge label, `true`, and the optional `key=value` pairs. Ids count from 1.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from amtool.algebra import (
    Constant,
    Entry,
    format_graph,
    parse_constant,
    parse_type,
    split_label,
    variable,
)
from amtool.errors import AmtoolError
from amtool.formats.amconll.properties import decode_properties, encode_properties
from amtool.formats.columns import NONE
from amtool.formats.escapes import escape, unescape
from amtool.formats.format import CUT_SHORT
from amtool.graphs.graph import Span, Token
from amtool.graphs.reserved import ART_ROOT
from amtool.util.limits import MAX_TYPE, check_limit

ORIGINAL = 0  # stands for the format version in the original parser's files, which state none
_FIRST_WITH_PROPERTIES = 2  # before this version, `Properties` is a key like any unknown one
_ARTIFICIAL_COLUMNS = [ART_ROOT, NONE, ART_ROOT, ART_ROOT, ART_ROOT]
# Values that would be taken for something else get a backslash in front.
_RESERVED = {value: "\\" + value for value in ("", NONE, ART_ROOT)}
_RANGE = re.compile(r"([0-9]{1,9}):([0-9]{1,9})")
_USUAL_PAIRS = re.compile(
    r"(?:Spans=([^|]*)\|)?(?:Properties=([^|]*)\|)?TokenRange=([0-9]{1,9}):([0-9]{1,9})"
)
_BY_TABS = "separate the columns by tabs, since supertags hold spaces"
_NODE_SPAN = re.compile(r"([^:]+):([0-9]{1,9})-([0-9]{1,9})")


class Row(NamedTuple):
    """The artificial root has no token, and an unannotated row has no entry.

    `unread` names what else the row's line held.
    """

    token: Token | None
    entry: Entry | None
    unread: tuple[str, ...] = ()


def decode_row(text: str, position: int, length: int, *, version: int, plain: bool) -> Row:
    """Read one row.

    Args:
        text: The row's line.
        position: Its position in the sentence, from 0.
        length: The number of rows in the sentence.
        version: The sentence's format version, or ORIGINAL.
        plain: Whether the tree is a treebank's, whose edge labels need not be AM operations.

    Raises:
        AmtoolError: If the row is malformed. The caller adds the location.
    """
    escaped = version != ORIGINAL
    if text.startswith("#"):
        raise AmtoolError("a header follows a token", remedy="end each sentence with a blank line")
    columns = text.split("\t")
    if " \t" in text or "\t " in text or text[0] == " ":
        columns = [column.strip(" ") for column in columns]
    if len(columns) not in (12, 13):
        spaced = len(columns) < 12 <= len(text.split())
        raise AmtoolError(
            f"expected 12 or 13 columns, found {len(columns)}",
            remedy=_BY_TABS if spaced and len(columns) == 1 else None,
        )
    if columns[0] != str(position + 1):
        raise AmtoolError(
            f"expected token {position + 1}, found {columns[0][:20]!r}",
            remedy="number the tokens from 1, and put blank lines only between sentences",
        )
    if columns[11].lower() not in ("true", "false", NONE):
        raise AmtoolError(f"column 12 is {columns[11][:20]!r}, not true", remedy=CUT_SHORT)
    spans, properties, span, unread = _decode_last(columns[12] if len(columns) > 12 else NONE)
    if version < _FIRST_WITH_PROPERTIES:
        properties = None
    entry = _decode_entry(columns[6:11], spans, properties, length, escaped, plain)
    if entry is None and (columns[6] != NONE or columns[9] not in ("0", NONE)):
        unread += ("supertags or heads that have no edge label",)
    if columns[1] == columns[4] == ART_ROOT and position == length - 1:
        return Row(None, entry, unread)
    if escaped and "\\" in text:
        values = [_decode_value(column, escaped) for column in columns[1:6]]
    else:
        values = [None if column == NONE else column for column in columns[1:6]]
    form, replacement, lemma, pos, entity = values
    token = Token(NONE if form is None else form, span, lemma, pos, entity, replacement)
    return Row(token, entry, unread)


def _decode_value(column: str, escaped: bool) -> str | None:
    if column == NONE:
        return None
    if not escaped or "\\" not in column:
        return column
    return column[1:] if column in _RESERVED.values() else unescape(column)


def _decode_last(column: str) -> tuple[str | None, str | None, Span | None, tuple[str, ...]]:
    """The text of the nodes' spans and of their properties, the token's range, and other keys."""
    if usual := _USUAL_PAIRS.fullmatch(column):
        return usual[1], usual[2], Span(int(usual[3]), int(usual[4])), ()
    pairs = _decode_pairs(column)
    spans, properties = pairs.pop("Spans", None), pairs.pop("Properties", None)
    span = _decode_range(pairs.pop("TokenRange", None))
    return spans, properties, span, tuple(f"the key {key} of column 13" for key in pairs)


def _decode_pairs(column: str) -> dict[str, str]:
    if column == NONE:
        return {}
    if "=" not in column:
        return {"TokenRange": column}
    pairs = [pair.partition("=") for pair in column.split("|")]
    if not all(equals for _, equals, _ in pairs):
        raise AmtoolError(f"column 13 is {column[:40]!r}, not key=value pairs")
    return {key: value for key, _, value in pairs}


def _decode_range(text: str | None) -> Span | None:
    if text is None:
        return None
    match = _RANGE.fullmatch(text)
    if not match:
        raise AmtoolError(f"the token's range is {text[:40]!r}, not from:to")
    return Span(int(match[1]), int(match[2]))


def _decode_entry(
    columns: list[str],
    spans: str | None,
    properties: str | None,
    length: int,
    escaped: bool,
    plain: bool,
) -> Entry | None:
    graph, lexical_label, type, head, label = columns
    # Some tools leave heads in their input for a parser. With no supertag, those say nothing.
    is_bare = graph == NONE and head.isdecimal() and not plain
    if label == NONE and (head in ("0", NONE) or is_bare):
        return None
    if not (head.isascii() and head.isdigit() and len(head) < 10):
        raise AmtoolError(f"the head is {head[:20]!r}, not a token's number")
    if int(head) > length:
        raise AmtoolError(f"the head is {head}, but there are {length} rows", remedy=CUT_SHORT)
    supertag, nodes, label = _decode_analysis(graph, type, label, escaped, plain)
    covered = []
    if spans:
        covered = sorted([_decode_span(span, nodes, length) for span in spans.split(",")])
    template = _decode_value(lexical_label, escaped)
    by_node = decode_properties(properties, nodes) if properties else ()
    return Entry(supertag, template, int(head) - 1, label, tuple(covered), by_node)


@lru_cache(maxsize=1 << 14)
def _decode_analysis(
    graph: str, type: str, label: str, escaped: bool, plain: bool
) -> tuple[Constant | None, Mapping[str, int], str]:
    """The supertag, the node of each of its variables, and the edge label."""
    label = _decode_value(label, escaped) or NONE
    if not plain:
        split_label(label)
    if type not in (NONE, "NULL"):
        check_limit(len(type), MAX_TYPE, "characters in a type")
        return *parse_constant(graph, parse_type(type)), label
    if escaped and graph != NONE:
        raise AmtoolError("the supertag has no type")
    return None, {}, label


def _decode_span(text: str, nodes: Mapping[str, int], length: int) -> tuple[int, int, int]:
    match = _NODE_SPAN.fullmatch(text)
    if not (match and match[1] in nodes and 1 <= int(match[2]) <= int(match[3]) <= length):
        raise AmtoolError(
            f"the span {text[:40]!r} does not fit the supertag and the sentence",
            remedy=f"write VARIABLE:FIRST-LAST with tokens from 1 to {length}, or {CUT_SHORT}",
        )
    return nodes[match[1]], int(match[2]) - 1, int(match[3])


def encode_row(row: Row, position: int, *, escaped: bool) -> str:
    """Write the row at `position`, from 0. `escaped` is False for the original parser's dialect."""
    token, entry = row.token, row.entry
    columns, pairs = [str(position + 1)], []
    if token is None:
        columns += _ARTIFICIAL_COLUMNS
    else:
        values = (token.form, token.replacement, token.lemma, token.pos, token.entity)
        columns += [NONE if value is None else _encode_value(value, escaped) for value in values]
    if entry is None:
        columns += (NONE, NONE, NONE, "0", NONE)
    else:
        columns += (
            format_graph(entry.supertag) if entry.supertag else NONE,
            _encode_value(entry.lexical_label, escaped),
            str(entry.supertag.type) if entry.supertag else NONE,
            str(entry.head + 1),
            _encode_value(entry.label, escaped),
        )
    if entry and entry.spans:
        spans = (f"{variable(node)}:{start + 1}-{end}" for node, start, end in entry.spans)
        pairs.append("Spans=" + ",".join(spans))
    if entry and entry.properties:
        pairs.append("Properties=" + encode_properties(entry.properties))
    if token and token.span:
        pairs.append(f"TokenRange={token.span.start}:{token.span.end}")
    columns.append("true")
    if pairs or escaped:
        columns.append("|".join(pairs) or NONE)
    return "\t".join(columns)


def _encode_value(value: str | None, escaped: bool) -> str:
    if value is None:
        return NONE
    if not escaped:
        return value
    return _RESERVED.get(value) or escape(value)
