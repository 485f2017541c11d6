"""Plain text: a sentence a line, whose id is its line number."""

import re

from amtool.errors import AmtoolError
from amtool.formats.format import Format, Record
from amtool.graph import Sentence


def decode(record: Record) -> Sentence:
    number, text = record.lines[0]
    return Sentence(id=str(number), text=text.lstrip())


def encode(sentence: Sentence) -> str:
    text = sentence.text or " ".join(token.form for token in sentence.tokens or ())
    if not text.strip():
        raise AmtoolError("it has no text", remedy="supply it with --text FILE")
    return re.sub(r"[\r\n]", " ", text) + "\n"


FORMAT = Format("text", (".txt",), holds_graphs=False, decode=decode, encode=encode)
