"""From the lines of a CoNLL sentence to its text, its tokens and its tree."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from amtool.errors import AmtoolError
from amtool.formats.columns import NONE, columns, value
from amtool.formats.conll import enhanced
from amtool.formats.conll.rows import (
    COMMENTS,
    EMPTY_NODES,
    ENHANCED,
    MULTIWORDS,
    NO_SPACE,
    OWN_ID,
    PLACEHOLDER,
    PROJECTIVE,
    TAGS,
    Row,
)
from amtool.formats.conll.universal import OTHER
from amtool.formats.escapes import unescape
from amtool.formats.format import CUT_SHORT, HEADLESS_DEPS
from amtool.formats.records import Record
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import Attachment, in_a_cycle, tree_graph
from amtool.graphs.graph import Graph, Sentence, Span, Token
from amtool.util.files import Line

_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_HEAD = re.compile(r"[0-9]{1,9}")
_SPACE = re.compile(r"\s*")


@dataclass
class _Table:
    """`surface` has the tokens as the text spells them, each with the number of its words."""

    words: list[Row] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    surface: list[tuple[Row, int]] = field(default_factory=list)
    empty_nodes: dict[int, list[Row]] = field(default_factory=dict)


def decode(record: Record) -> Sentence | None:
    """Read a sentence in either dialect. With no heads it has no graph; mere comments give None."""
    lines = [Line(line.number, line.text.lstrip(" ")) for line in record.lines]
    start = next((at for at, line in enumerate(lines) if line.text[0] != "#"), len(lines))
    comments = [line.text for line in lines[:start]]
    record.id, text = comment("sent_id", comments), comment("text", comments)
    if own_id := comment(OWN_ID, comments):
        record.id = unescape(own_id)
    if start == len(lines) and record.id is None and text is None:
        return None
    table = _table(record, lines[start:])
    if table.words == [PLACEHOLDER]:
        kept = {COMMENTS: comments} if comments else {}
        return Sentence(record.id, text, (), Graph(), metadata=kept)
    metadata = {
        COMMENTS: comments,
        MULTIWORDS: [str(row) for row, size in table.surface if size > 1],
        TAGS: [row.tags for row in table.words],
    }
    text = _with_outer_space(text, _text(table))
    tokens = (
        Token(row.form, span, value(row.lemma), tag)
        for row, span, tag in zip(table.words, _spans(table, text), _tags(table), strict=True)
    )
    sentence = Sentence(record.id, text, tuple(tokens)).anchored()
    graph = _graph(record, table, sentence.tokens or ())
    kept_fields: dict[str, object] = {key: lines for key, lines in metadata.items() if lines}
    if graph is None:  # there are no nodes to hold the enhanced graph
        cells = [dict(_properties(table, at)) for at in range(len(table.words))]
        if any(cells):
            kept_fields[HEADLESS_DEPS] = cells
    is_labelled = graph is None and any(row.deprel != NONE for row in table.words)
    unread = ("relations that have no head",) if is_labelled else ()
    return replace(sentence, graph=graph, metadata=kept_fields, unread=unread)


def _tags(table: _Table) -> list[str | None]:
    """Each word's XPOS, or else its UPOS. Unless UPOS tags other words, X only fills the column."""
    is_universal = any(row.xpos == NONE and row.upos not in (OTHER, NONE) for row in table.words)
    return [
        value(row.xpos) or (value(row.upos) if is_universal or row.upos != OTHER else None)
        for row in table.words
    ]


def comment(key: str, comments: Sequence[str]) -> str | None:
    """Find the value of the first line `# key = value`, if there is one."""
    matches = (re.fullmatch(rf"#\s*{key}\s*=\s*(.+)", line) for line in comments)
    return next((match[1] for match in matches if match), None)


def _table(record: Record, lines: Sequence[Line]) -> _Table:
    """Sort the rows into words, multiword tokens (`1-2`) and empty nodes (`1.1`), checking ids."""
    table, covered = _Table(), 0
    for line in lines:
        row, count = _row(record, line), len(table.words)
        id = _ID.fullmatch(row.id)
        # An empty node has the number of the word before it.
        if not id or int(id[1]) != (count if id[2] == "." else count + 1):
            remedy = "number the words from 1, and put one blank line between sentences"
            raise record.error(f"expected word {count + 1}, found {row.id[:20]!r}", line, remedy)
        if id[2] == ".":
            table.empty_nodes.setdefault(max(count - 1, 0), []).append(row)
            continue
        if id[2] and (covered > count or int(id[3]) < count + 2):
            remedy = "give a multiword token two or more words of its own"
            raise record.error(f"the range {row.id} does not fit", line, remedy)
        if covered == count:
            covered = int(id[3] or id[1])
            table.surface.append((row, covered - count))
        if not id[2]:
            table.words.append(row)
            table.lines.append(line)
    if not table.words or covered > len(table.words):
        raise record.error(f"word {len(table.words) + 1} is missing", record.lines[-1], CUT_SHORT)
    return table


def _row(record: Record, line: Line) -> Row:
    if line.text.startswith("#"):
        raise record.error("a comment follows a word", line, "end each sentence with a blank line")
    cells = columns(line.text)
    if len(cells) != len(Row._fields):
        spaced = " " in line.text and len(line.text.split()) >= len(Row._fields)
        by_tabs = "separate the columns by tabs, since a space may be part of a word"
        remedy = by_tabs if spaced and cells[0][:1].isdigit() else None
        raise record.error(f"expected 10 columns, found {len(cells)}", line, remedy)
    if "" in cells:
        raise record.error(f"column {cells.index('') + 1} is empty", line, f"write {NONE} there")
    return Row(*cells)


def _text(table: _Table) -> str:
    spaced = (
        row.form if NO_SPACE in row.misc.split("|") else row.form + " " for row, _ in table.surface
    )
    return "".join(spaced).rstrip(" ")


def _with_outer_space(text: str | None, spelled: str) -> str:
    """A comment cannot start or end in white space, as a word may with a no-break space."""
    if not text:
        return spelled
    return spelled.removesuffix(spelled.lstrip()) + text + spelled[len(spelled.rstrip()) :]


def _spans(table: _Table, text: str) -> Sequence[Span | None]:
    """Where each word lies, or None for all if the text spells them otherwise."""
    spans: list[Span] = []
    end = 0
    for row, size in table.surface:
        start = text.find(row.form, end)
        if start < 0 or not _SPACE.fullmatch(text, end, start):
            return [None] * len(table.words)
        end = start + len(row.form)
        spans += _word_spans(Span(start, end), table.words[len(spans) : len(spans) + size])
    if rest := text[end:].strip():
        raise AmtoolError(f"no word stands for the text's end, {rest[:20]!r}", remedy=CUT_SHORT)
    return spans


def _word_spans(token: Span, words: Sequence[Row]) -> Iterator[Span]:
    """Divide a token among its words, even where they do not spell it, as in *du* for *de le*."""
    start = token.start
    for at, word in enumerate(words[:-1], 1):
        end = max(start, min(start + len(word.form), token.end - len(words) + at))
        yield Span(start, end)
        start = end
    yield Span(start, token.end)


def _graph(record: Record, table: _Table, tokens: Sequence[Token]) -> Graph | None:
    tree = _tree(record, table)
    if declared(record.graphbank).enhanced:
        return _enhanced_graph(record, table, tokens, tree)
    if tree is None:
        return None
    graph = tree_graph(tokens, tree)
    nodes = (
        node._replace(properties=(*node.properties, *_properties(table, at)))
        for at, node in enumerate(graph.nodes)
    )
    return replace(graph, nodes=tuple(nodes))


def _enhanced_graph(
    record: Record, table: _Table, tokens: Sequence[Token], tree: Sequence[Attachment] | None
) -> Graph | None:
    """A sentence with no DEPS has no graph. That is a fault only if one was asked for."""
    if any(row.deps != NONE and not row.is_projective for row in table.words):
        rows = list(zip(table.words, table.lines, strict=True))
        return enhanced.graph_of_rows(record, rows, tokens, tree, table.empty_nodes)
    if record.is_requested:
        problem = f"its DEPS column is empty, and {record.graphbank} is the graph in that column"
        remedy = "give a treebank with enhanced dependencies, or -g ud for the basic tree"
        raise record.error(problem, table.lines[0], remedy)
    return None


def _tree(record: Record, table: _Table) -> list[Attachment] | None:
    if all(row.head == NONE for row in table.words):
        return None
    size = len(table.words)
    for row, line in zip(table.words, table.lines, strict=True):
        if not _HEAD.fullmatch(row.head) or int(row.head) > size:
            problem = f"the head is {row.head[:20]!r}, not a number from 0 to {size}"
            raise record.error(problem, line, f"mend it, or {CUT_SHORT}")
    tree = [Attachment(int(row.head) - 1, row.deprel) for row in table.words]
    word = in_a_cycle([head for head, _ in tree])
    if word is not None:
        remedy = "mend the heads, so that each word leads to 0"
        raise record.error(f"word {word + 1} is its own ancestor", table.lines[word], remedy)
    return tree


def _properties(table: _Table, word: int) -> Iterator[tuple[str, str]]:
    row = table.words[word]
    if row.is_projective:
        yield PROJECTIVE, f"{row.deps}\t{row.misc}"
    elif row.deps != NONE:
        yield ENHANCED, row.deps
    if word in table.empty_nodes:
        yield EMPTY_NODES, "\n".join(map(str, table.empty_nodes[word]))
