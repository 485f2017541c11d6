"""Running text, cut into sentences. A blank line ends a paragraph, and a line end is a space."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby
from typing import NamedTuple

from amtool.errors import AmtoolError, Location
from amtool.formats.format import Fault, TextOptions
from amtool.graphs.graph import Sentence, Source
from amtool.text.sentences import sentence_spans
from amtool.util.files import CUT, Line, line_too_long_error
from amtool.util.limits import MAX_TEXT

_WINDOW = 20_000  # characters of a paragraph that are split at a time
_LINE_END = re.compile(r"\r\n?|\n")
_PARAGRAPH = re.compile(r"\S.*?(?=\n[^\S\n]*\n|\Z)", re.DOTALL)


class Stretch(NamedTuple):
    """Some text of a document, with the offset and the line at which it starts."""

    text: str
    start: int
    line: int

    def cut(self, start: int, end: int | None = None) -> "Stretch":
        line = self.line + self.text.count("\n", 0, start)
        return Stretch(self.text[start:end], self.start + start, line)


Paragraph = Iterable[Stretch]  # each starts where the one before it ends


def read(name: str, lines: Iterable[Line], options: TextOptions) -> Iterator[Sentence | Fault]:
    """Yield the sentences of a file of prose."""
    runs = groupby(whole_lines(name, lines), key=lambda line: bool(line.text))
    paragraphs = (map(stretch_of, run) for has_text, run in runs if has_text)
    return sentences_of_file(name, paragraphs)


def whole_lines(name: str, lines: Iterable[Line]) -> Iterator[Line]:
    """Pass lines on, but raise AmtoolError at one that was too long to read."""
    for line in lines:
        if line.text.endswith(CUT):
            raise line_too_long_error(Location(name, line.number))
        yield line


def stretch_of(line: Line) -> Stretch:
    return Stretch(line.text + _LINE_END.sub("\n", line.tail), line.start, line.number)


def sentences_of_file(name: str, paragraphs: Iterable[Paragraph]) -> Iterator[Sentence | Fault]:
    """Yield the sentences of a file that is one document, with the ids `name.1`, `name.2`, ..."""
    for number, found in enumerate(chain.from_iterable(map(_split, paragraphs)), 1):
        yield _sentence(found, f"{name}.{number}", name, Location(name, found.line))


def sentences_of_record(id: str, text: str, location: Location) -> list[Sentence | Fault]:
    """Split a record's text. One sentence takes the record's `id`, and several get a number too."""
    paragraphs = ([Stretch(match[0], match.start(), 0)] for match in _PARAGRAPH.finditer(text))
    found = list(chain.from_iterable(map(_split, paragraphs)))
    if not found:
        problem = f"record {id}: its text is empty"
        remedy = "fill it in, or pass over it with --skip-invalid"
        return [Fault(AmtoolError(problem, location, remedy), id, Source(id, 0, 0))]
    return [
        _sentence(stretch, id if len(found) == 1 else f"{id}.{number}", id, location)
        for number, stretch in enumerate(found, 1)
    ]


def split_further(sentence: Sentence) -> list[Sentence]:
    """Split a text that may be a paragraph. The parts of 7 are 7.1, 7.2 and so on."""
    if sentence.tokens or not sentence.text:
        return [sentence]
    parts, source = list(_split([Stretch(sentence.text, 0, 0)])), sentence.source
    if len(parts) < 2:
        return [sentence]
    return [
        replace(sentence, id=sentence.id and f"{sentence.id}.{number}", text=text).with_source(
            source and Source(source.id, source.start + start, source.start + start + len(text))
        )
        for number, (text, start, _) in enumerate(parts, 1)
    ]


def _sentence(found: Stretch, id: str, document: str, location: Location) -> Sentence | Fault:
    source = Source(document, found.start, found.start + len(found.text))
    if len(found.text) > MAX_TEXT:
        problem = f"no sentence ends within {MAX_TEXT:,} characters, which is the limit"
        remedy = "end it with a full stop or a blank line, or pass over it with --skip-invalid"
        return Fault(AmtoolError(problem, location, remedy), id, source)
    return Sentence(id, _LINE_END.sub(" ", found.text), location=location).with_source(source)


def _split(paragraph: Paragraph) -> Iterator[Stretch]:
    """Yield a paragraph's sentences, and hold only a window of it however long it is.

    If what is held has the sentences A, B and C, then A is yielded, and B and C are the `rest` to
    which the next window is added. Of a sentence that outgrows the limit, only the beginning is
    yielded, which is past the limit too. Its last character is kept, to find where it ends.
    """
    rest: Stretch | None = None
    is_overlong = False  # whether `rest` is the tail of such a sentence
    for window, is_last in _windows(paragraph):
        held = rest._replace(text=rest.text + window.text) if rest else window
        spans = sentence_spans(held.text)
        # What follows may yet change where the last two sentences meet.
        settled = spans if is_last else spans[:-2]
        if not settled and len(held.text) > MAX_TEXT + _WINDOW:
            settled = spans[:1]
        for start, end in settled:
            if not is_overlong:
                yield held.cut(start, end)
            is_overlong = not is_last and (start, end) == spans[-1]
        if not spans:
            rest = None
        elif len(settled) < len(spans):
            rest = held.cut(spans[len(settled)].start)
        else:
            rest = held.cut(spans[-1].end - 1)


def _windows(paragraph: Paragraph) -> Iterator[tuple[Stretch, bool]]:
    """Regroup a paragraph into stretches of `_WINDOW` characters, and tell which is the last."""
    held: Stretch | None = None
    for stretch in paragraph:
        for start in range(0, len(stretch.text), _WINDOW):
            text = stretch.text[start : start + _WINDOW]
            if held is None:
                held = stretch._replace(text=text)
            elif len(held.text) < _WINDOW:
                held = held._replace(text=held.text + text)
            else:
                yield held, False
                held = held.cut(len(held.text))._replace(text=text)
    if held:
        yield held, True
