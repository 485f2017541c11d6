"""Plain text: a sentence a line, whose id is its line number."""

import re
from collections.abc import Iterable, Iterator

from amtool.errors import AmtoolError, Location
from amtool.formats.format import Fault, Format, TextOptions, is_placeholder
from amtool.graphs.graph import Sentence, Source
from amtool.graphs.reserved import BLANK
from amtool.util.files import CUT, STDIN, Line, line_too_long_error


def read(name: str, lines: Iterable[Line], options: TextOptions) -> Iterator[Sentence | Fault]:
    """Yield a sentence for each line that is not blank. Those of a file have it as their source."""
    for line in (line for line in lines if line.text):
        location, text = Location(name, line.number), line.text.lstrip()
        id, end = options.id_of_line(location), line.start + len(line.text)
        if text.endswith(CUT):
            yield Fault(line_too_long_error(location), id)
        elif text == BLANK:
            yield Sentence(id, "", location=location)
        elif name == STDIN:
            yield Sentence(id, text, location=location)
        else:
            metadata = Source(name, end - len(text), end).as_metadata()
            yield Sentence(id, text, metadata=metadata, location=location)


def encode(sentence: Sentence) -> str:
    if sentence.text is None and not sentence.tokens and not is_placeholder(sentence):
        raise AmtoolError("it has no text", remedy="supply it with --text FILE")
    text = sentence.text or " ".join(token.form for token in sentence.tokens or ())
    line = re.sub(r"[\r\n\0]", " ", text)
    return (line if line.lstrip("\ufeff").strip() else BLANK) + "\n"


FORMAT = Format("text", (".txt",), holds_graphs=False, read_text=read, encode=encode)
