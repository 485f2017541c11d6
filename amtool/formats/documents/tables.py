"""CSV and TSV, with a text in each row.

The header is the first row that names the text's field, and it shows which delimiter the file has.
"""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, tee
from typing import NamedTuple

from amtool.errors import AmtoolError, Location
from amtool.formats.documents import fields
from amtool.formats.documents.prose import whole_lines
from amtool.formats.format import Fault, TextOptions
from amtool.graphs.graph import Sentence
from amtool.util.files import Line
from amtool.util.limits import MAX_CHARACTERS

_HEADER_WITHIN = 50  # lines
_QUOTING = "put the text in double quotes, and double each quote inside it"


def read_csv(name: str, lines: Iterable[Line], options: TextOptions) -> Iterator[Sentence | Fault]:
    return _read(name, whole_lines(name, lines), options, ",;\t|")


def read_tsv(name: str, lines: Iterable[Line], options: TextOptions) -> Iterator[Sentence | Fault]:
    return _read(name, whole_lines(name, lines), options, "\t,;|")


def _read(
    name: str, lines: Iterator[Line], options: TextOptions, delimiters: str
) -> Iterator[Sentence | Fault]:
    lines, (number, header, delimiter) = _header(lines, options, delimiters)
    try:
        text_field, id_field = fields.find_fields(header, options)
    except AmtoolError as error:
        raise AmtoolError(error.problem, Location(name, number), error.remedy) from None
    text_column, id_column = header.index(text_field), id_field and header.index(id_field)
    named, width = _filled(header), 0
    for number, cells in _Rows(lines, delimiter, named):
        location = Location(name, number)
        if isinstance(cells, str):
            yield Fault(AmtoolError(cells, location, _QUOTING))
            continue
        if not _filled(cells) or cells == header:
            continue
        # Some programs end every row with a delimiter. If only some rows do, a text was cut at one.
        is_uneven = width and len(cells) != width and max(len(cells), width) > len(header)
        if len(cells) < named or _filled(cells) > named or is_uneven:
            other = (
                f"the first row has {width}" if len(cells) == named else f"the header has {named}"
            )
            yield Fault(
                AmtoolError(f"{other} cells, and this row has {len(cells)}", location, _QUOTING)
            )
            continue
        width = width or len(cells)
        id = cells[id_column] if isinstance(id_column, int) else None
        yield from fields.sentences_of(cells[text_column], id, location, options)


class _Header(NamedTuple):
    line: int
    cells: list[str]
    delimiter: str


def _header(
    lines: Iterator[Line], options: TextOptions, delimiters: str
) -> tuple[Iterator[Line], _Header]:
    """Find the header, and return the lines after it too.

    If no row names the text's field, the result is the likeliest header, for a message to list.
    """
    above: list[_Header] = []
    while len(above) < _HEADER_WITHIN * len(delimiters) and (line := next(lines, None)):
        if not line.text:
            continue
        lines, *copies = tee(lines, 1 + len(delimiters))  # a quoted name may hold a line end
        named = []
        for delimiter, rest in zip(delimiters, copies, strict=True):
            texts = (each.text + each.tail for each in chain([line], islice(rest, _HEADER_WITHIN)))
            row = _Header(line.number, _cells(texts, delimiter, strict=False), delimiter)
            if fields.matching(row.cells, options.text_field or fields.TEXT):
                named.append((rest, row))
            else:
                above.append(row)
        if named:
            rest, row = max(named, key=lambda found: len(found[1].cells))
            return rest, _true_header(row, above, options)
    return lines, next((row for row in above if _filled(row.cells) > 1), above[0])


def _true_header(row: _Header, above: Sequence[_Header], options: TextOptions) -> _Header:
    """A row of data may have the value *text*. The header is then above it, and as wide."""
    if fields.matching(row.cells, options.id_field or fields.ID):
        return row
    alike = (each for each in above if each.delimiter == row.delimiter)
    return next((each for each in alike if 1 < _filled(each.cells) >= _filled(row.cells)), row)


def _filled(cells: Sequence[str]) -> int:
    """The number of cells, less the empty ones at the end."""
    return max((number for number, cell in enumerate(cells, 1) if cell.strip()), default=0)


def _cells(lines: Iterable[str], delimiter: str, *, strict: bool) -> list[str]:
    """Read one row. The limit on a cell's size is a setting of the process, so it is put back."""
    limit = csv.field_size_limit(MAX_CHARACTERS)
    try:
        return next(csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=True))
    finally:
        csv.field_size_limit(limit)


class _Rows:
    """Yields each row's line with its cells or, if its quotes are broken, with the problem.

    Reading then goes on at the next line, and not after the rows that an open quote took in.
    """

    def __init__(self, lines: Iterator[Line], delimiter: str, width: int) -> None:
        self._lines, self._delimiter, self._width = lines, delimiter, width
        self._put_back: deque[Line] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str] | str]]:
        while first := self._next_line():
            taken: list[Line] = []
            try:
                cells = _cells(self._texts(first, taken), self._delimiter, strict=True)
            except csv.Error:
                cells = None
            if cells is not None and not (taken and self._are_rows([first, *taken])):
                yield first.number, cells
                continue
            self._put_back.extendleft(reversed(taken))
            if self._delimiter == "\t" and cells is None:  # many programs write TSV with no quoting
                yield first.number, (first.text + first.tail).rstrip("\r\n").split("\t")
            elif cells is None:
                yield first.number, "a quote in this row is not closed at the end of its cell"
            else:
                yield first.number, f"a quote runs on to line {taken[-1].number}, over whole rows"

    def _next_line(self) -> Line | None:
        return self._put_back.popleft() if self._put_back else next(self._lines, None)

    def _texts(self, first: Line, taken: list[Line]) -> Iterator[str]:
        quotes = 0
        for line in chain([first], iter(self._next_line, None)):
            if line is not first:
                taken.append(line)
            # Spaces after the last closing quote are no part of the row.
            quotes += line.text.count('"')
            is_closed = line.text.endswith('"') and quotes % 2 == 0 and "\t" not in line.tail
            yield line.text + ("\n" if is_closed else line.tail)

    def _are_rows(self, lines: Sequence[Line]) -> bool:
        """Whether each of these lines has its own full set of tabs, which prose does not."""
        counts = ((line.text + line.tail).count("\t") + 1 for line in lines if line.text)
        return self._delimiter == "\t" and all(1 < count == self._width for count in counts)
