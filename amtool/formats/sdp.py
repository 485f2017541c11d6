"""The tables of the SemEval tasks on Semantic Dependency Parsing: an id line, then a row a token.

The columns are ID, FORM, LEMMA, POS, TOP, PRED and, after a first line `#SDP 2015`, SENSE. Then
comes a column for each token with PRED `+`, with the labels of its edges in their targets' rows.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from amtool.errors import AmtoolError
from amtool.formats.columns import NONE, cell, columns, value
from amtool.formats.format import CUT_SHORT, GOLD_TREE, Format, is_parse, is_placeholder
from amtool.formats.records import END, Record, Split
from amtool.graphs.bilexical import FRAME, POS, PRED, places_of, word_node
from amtool.graphs.declarations import BANKS, GENERIC, declared
from amtool.graphs.graph import Edge, Graph, Sentence, Span, Token
from amtool.graphs.reserved import BLANK
from amtool.util.files import Line
from amtool.util.limits import MAX_EDGES, check_limit

ENOUGH_EDGES = 200  # to tell a file's graphbank by
TYPICAL_SHARE = 0.9  # of those, which leaves room for rare labels that a bank's pattern lacks

# Metadata, for the files that differ from what is written by default.
VERSION, OWN_ID = "sdp-version", "sdp-id"
_OLD, _NEW = "2014", "2015"
_HEADER = re.compile(r"#\s*SDP\s+(\d{4})", re.IGNORECASE)
_TOKEN_COLUMNS = 4  # all that the task's test input has
_FIXED_COLUMNS = {_OLD: 6, _NEW: 7}
_ID_DIGITS = 8
_PLACEHOLDER = ["1", BLANK, NONE, NONE, "-", "-"]


def recognises(opening: Sequence[str]) -> bool:
    row = re.match(r"1(\t[^\t]+){3}(\t[+-]){2}(\t|$)|1(\s+\S+){3}(\s+[+-]){2}(\s|$)", opening[-1])
    has_id = len(opening) > 1 or "\t" in opening[-1]
    return bool(_HEADER.fullmatch(opening[0].strip()) or (row and has_id))


def split(lines: Iterable[Line]) -> Split:
    """Split at blank lines, and start each record with an extra line that holds the SDP version."""
    version, inside = _OLD, False
    for line in lines:
        if not line.text:
            yield END
            inside = False
        elif inside:
            yield line
        elif header := _HEADER.fullmatch(line.text.strip()):
            version = header[1]
        else:
            yield from (Line(line.number, version), line)
            inside = True


def find_graphbank(records: Iterable[Record], named: str | None) -> str:
    """Tell the graphbank from the file's first edge labels, or else take the `named` one."""
    labels: list[str] = []
    for record in records:
        with suppress(AmtoolError):  # it is reported when its turn comes
            graph = decode(record).graph
            if graph is None and not labels:  # input for the parser has none
                break
            labels += (edge.label for edge in (graph or Graph()).edges)
        if len(labels) >= ENOUGH_EDGES:
            break
    return _graphbank_of_labels(labels, named)


def _graphbank_of_labels(labels: Sequence[str], named: str | None) -> str:
    """An SDP file does not name its graphbank, but its edge labels tell, or else its name."""
    for bank in BANKS.values():
        pattern = bank.typical_labels
        if labels and pattern:
            fitting = sum(bool(re.fullmatch(pattern, label, re.VERBOSE)) for label in labels)
            if fitting >= TYPICAL_SHARE * len(labels):
                return bank.name
    return named if named and declared(named).kind == "bilexical" else GENERIC


def decode(record: Record) -> Sentence:
    (_, version, *_), *lines = record.lines
    if version not in _FIXED_COLUMNS:
        raise AmtoolError(f"there is no SDP {version}", remedy=f"start the file with #SDP {_NEW}")
    first = lines[0].text.lstrip()
    if first.startswith("#"):
        record.id, lines = first[1:] or None, lines[1:]
    if not lines:
        raise AmtoolError("it has no tokens", remedy=f"put them right under the id, or {CUT_SHORT}")
    rows = [_cells(record, line, position) for position, line in enumerate(lines)]
    has_graph = any(len(row) != _TOKEN_COLUMNS for row in rows)
    if has_graph:
        _check_columns(record, lines, rows, version)
    metadata = {VERSION: version} if version == _OLD else {}
    if record.id and record.id != official_id(record.id):
        metadata[OWN_ID] = record.id
    if len(rows) == 1 and rows[0][: len(_PLACEHOLDER)] == _PLACEHOLDER:
        return Sentence(record.id, tokens=(), graph=Graph(), metadata=metadata)
    tokens = tuple(_tokens(rows))
    graph = _graph(rows, tokens, version) if has_graph else None
    return Sentence(record.id, " ".join(row[1] for row in rows), tokens, graph, metadata=metadata)


def _tokens(rows: Sequence[list[str]]) -> Iterator[Token]:
    """The text is the forms, joined by spaces."""
    start = 0
    for row in rows:
        end = start + len(row[1])
        yield Token(row[1], Span(start, end), value(row[2]), value(row[3]))
        start = end + 1


def _cells(record: Record, line: Line, position: int) -> list[str]:
    cells = columns(line.text)
    if cells[0].startswith("#"):
        remedy = "give each sentence one id line, after a blank line"
        raise record.error(f"expected token {position + 1}, found an id or a comment", line, remedy)
    if cells[0] != str(position + 1):
        remedy = "number the tokens from 1, and put blank lines only between sentences"
        if record.id is None:
            remedy += ", or give --from if the file is not sdp"
        raise record.error(f"expected token {position + 1}, found {cells[0][:20]!r}", line, remedy)
    if "" in cells:
        raise record.error(f"column {cells.index('') + 1} is empty", line, f"write {NONE} there")
    return cells


def _check_columns(
    record: Record, lines: Sequence[Line], rows: Sequence[list[str]], version: str
) -> None:
    def error(problem: str, line: Line, remedy: str) -> AmtoolError:
        if " " in line.text.strip():
            remedy = "separate the columns by tabs, since a space may be part of a word"
        return record.error(problem, line, remedy)

    fixed = _FIXED_COLUMNS[version]
    for line, row in zip(lines, rows, strict=True):
        if len(row) < _FIXED_COLUMNS[_OLD]:
            problem = f"expected at least {fixed} columns, found {len(row)}"
            raise error(problem, line, f"complete the row, or {CUT_SHORT}")
        for name, flag in (("TOP", row[4]), ("PRED", row[5])):
            if flag not in ("+", "-"):
                raise error(f"{name} is {flag[:20]!r}", line, "write + or - there")
    predicates = sum(row[5] == "+" for row in rows)
    for line, row in zip(lines, rows, strict=True):
        if len(row) != fixed + predicates:
            remedy = f"give each token with PRED + one argument column, or {CUT_SHORT}"
            if {len(row) - predicates for row in rows} == {*_FIXED_COLUMNS.values()} - {fixed}:
                remedy += f"; a file has senses if and only if its first line is #SDP {_NEW}"
            problem = f"expected {fixed} columns and {predicates} for arguments, found {len(row)}"
            raise error(problem, line, remedy)
        if " " in line.text:
            for label in row[fixed:]:
                if " " in label:
                    problem = f"the edge label {label[:20]!r} has a space"
                    raise record.error(problem, line, "remove it")


def _graph(rows: Sequence[list[str]], tokens: Sequence[Token], version: str) -> Graph:
    """Make a node of each token that is a predicate, an argument or a top, or that has a sense."""
    predicates = [position for position, row in enumerate(rows) if row[5] == "+"]
    fixed = _FIXED_COLUMNS[version]
    edges: list[tuple[int, int, str]] = []
    for target, row in enumerate(rows):
        edges += [
            (source, target, "" if label == BLANK else label)
            for source, label in zip(predicates, row[fixed:], strict=True)
            if label != NONE
        ]
        check_limit(len(edges), MAX_EDGES, "edges")
    edges.sort()
    tops = [position for position, row in enumerate(rows) if row[4] == "+"]
    senses = {at: row[6] for at, row in enumerate(rows) if version == _NEW and row[6] != NONE}
    bare = dict.fromkeys(set(predicates).difference(edge[0] for edge in edges), "+")
    used = sorted({*predicates, *tops, *senses, *(edge[1] for edge in edges)})
    index = {position: node for node, position in enumerate(used)}
    return Graph(
        tuple(word_node(at, tokens[at], senses.get(at), bare.get(at)) for at in used),
        tuple(Edge(index[source], index[target], label) for source, target, label in edges),
        tuple(index[top] for top in tops),
    )


def official_id(id: str) -> str | None:
    """Pad an id to the eight digits that the SemEval toolkit expects. Any other id gives None.

    >>> [official_id(id) for id in ("#20001001", "17", "owls")]
    ['20001001', '00000017', None]
    """
    number = re.fullmatch(rf"#?([0-9]{{1,{_ID_DIGITS}}})", id)
    return number[1].zfill(_ID_DIGITS) if number else None


def prepare(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give all sentences the version of the first, and an id.

    A number is padded as the toolkit expects. Any other id, such as `7.2`, is kept, since it leads
    back to the sentence's source. From the first sentence with no id, numbers are counted on from
    the highest, so none repeats. A placeholder that has lost its id takes one from the far end,
    and so shifts no other.
    """
    version, highest, counting = None, 0, False
    spare = count(10**_ID_DIGITS - 1, -1)
    for sentence in sentences:
        version = version or _version(sentence)
        id = sentence.id or None
        if id is None and not counting and is_placeholder(sentence):
            id = str(next(spare))
        elif id is None or (official_id(id) and id != sentence.metadata.get(OWN_ID)):
            counting = counting or id is None
            number = highest + 1 if counting or id is None else int(id.removeprefix("#"))
            id, highest = f"{number:0{_ID_DIGITS}}", max(highest, number)
        elif _HEADER.fullmatch(f"#{id}".strip()):
            id = "_".join(id.split())
        metadata = {VERSION: version}
        if GOLD_TREE in sentence.metadata:
            metadata[GOLD_TREE] = sentence.metadata[GOLD_TREE]
        yield replace(sentence, id=id, metadata=metadata)


def header(first: Sentence) -> str:
    return f"#SDP {_NEW}\n" if _version(first) == _NEW else ""


def encode(sentence: Sentence) -> str:
    senses = _version(sentence) == _NEW
    placeholder = [*_PLACEHOLDER, NONE] if senses else _PLACEHOLDER
    rows = [placeholder] if is_placeholder(sentence) else _rows(sentence, senses)
    id = re.sub(r"[\r\n\0]", " ", str(sentence.id))
    return "\n".join([f"#{id}", *map("\t".join, rows)]) + "\n\n"


def _rows(sentence: Sentence, senses: bool) -> Iterator[list[str]]:
    sentence = sentence.anchored()
    graph, tokens = sentence.graph or Graph(), sentence.tokens or ()
    place = _places(sentence)
    labels: dict[tuple[int, int], str] = {}
    for source, target, label in graph.edges:
        pair = place[source], place[target]
        if label in ("", NONE):
            label = BLANK
        if labels.setdefault(pair, label) != label or not label.isprintable() or " " in label:
            ends = " to ".join(repr(tokens[at].form) for at in pair)
            problem = f"sdp needs exactly one label, with no space, for the edge from {ends}"
            raise AmtoolError(problem, remedy="write mrp instead")
    lemmas = {at: node.label for at, node in zip(place, graph.nodes, strict=True)}
    properties = {at: dict(node.properties) for at, node in zip(place, graph.nodes, strict=True)}
    predicates = sorted({at for at, _ in labels} | {at for at in place if PRED in properties[at]})
    column = {predicate: at for at, predicate in enumerate(predicates)}
    arguments = [[NONE] * len(predicates) for _ in tokens]
    for (source, target), label in labels.items():
        arguments[target][column[source]] = label
    tops = {place[top] for top in graph.tops}
    is_predicted = is_parse(sentence)
    for at, token in enumerate(tokens):
        own = properties.get(at, {})
        lemma, pos = token.lemma, token.pos
        if is_predicted:
            lemma, pos = lemmas.get(at) or lemma, own.get(POS, pos)
        word = map(cell, (token.form, lemma, pos))
        sense = [cell(own.get(FRAME))] if senses else []
        top_flag = "+" if at in tops else "-"
        predicate_flag = "+" if at in column else "-"
        yield [str(at + 1), *word, top_flag, predicate_flag, *sense, *arguments[at]]


def _places(sentence: Sentence) -> list[int]:
    if declared(sentence.graphbank).kind in ("anchored", "unanchored"):
        remedy = "write mrp or penman; for words, parse with -g dm, or convert with --derive dm"
        raise AmtoolError(f"the nodes of {sentence.graphbank} are not words", remedy=remedy)
    if not sentence.tokens:
        raise AmtoolError("it has no tokens, which sdp needs", remedy="give it a text")
    places = places_of((sentence.graph or Graph()).nodes, sentence.tokens)
    if places is None:
        raise AmtoolError("its nodes are not anchored to one word each", remedy="write mrp instead")
    return places


def _version(sentence: Sentence) -> str:
    return _OLD if sentence.metadata.get(VERSION) == _OLD else _NEW


FORMAT = Format(
    "sdp",
    (".sdp",),
    holds_graphs=True,
    needs="graph",
    recognises=recognises,
    split=split,
    decode=decode,
    encode=encode,
    find_graphbank=find_graphbank,
    prepare=prepare,
    header=header,
)
