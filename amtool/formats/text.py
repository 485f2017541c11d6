"""Plain text: a sentence a line, whose id is its line number."""

import re

from amtool.errors import AmtoolError
from amtool.formats.format import Format, is_placeholder
from amtool.formats.records import Record
from amtool.graphs.graph import Sentence
from amtool.graphs.reserved import BLANK


def decode(record: Record) -> Sentence:
    number, text = record.lines[0]
    record.id, text = str(number), text.lstrip()
    return Sentence(record.id, "" if text == BLANK else text)


def encode(sentence: Sentence) -> str:
    if sentence.text is None and not sentence.tokens and not is_placeholder(sentence):
        raise AmtoolError("it has no text", remedy="supply it with --text FILE")
    text = sentence.text or " ".join(token.form for token in sentence.tokens or ())
    line = re.sub(r"[\r\n\0]", " ", text)
    return (line if line.lstrip("\ufeff").strip() else BLANK) + "\n"


FORMAT = Format("text", (".txt",), holds_graphs=False, decode=decode, encode=encode)
