"""Dependency treebanks in ten columns: CoNLL-U, and CoNLL-X, from which it grew.

Files are often named for the one and written in the other, so both are read alike. The graph holds
the whole analysis, enhanced dependencies included, and the metadata holds only what a parser may
pass on: comments, multiword tokens, tags and MISC.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from amtool.dependencies import TREEBANKS
from amtool.files import Line
from amtool.formats.conll.decoding import decode
from amtool.formats.conll.encoding import encode_conll, encode_conllu
from amtool.formats.conll.rows import COMMENTS
from amtool.formats.format import Format, Record, paragraphs
from amtool.graph import Sentence

_ROW = re.compile(r"\s*(1|1-\d+|0\.1)(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}")
_TUT_ROOT = re.compile(r"\t0\tTOP\b")
_LOOK_AHEAD = 100  # sentences


def recognises(opening: Sequence[str]) -> bool:
    return bool(_ROW.fullmatch(opening[-1]))


def find_graphbank(runs: Iterable[Sequence[Line]], named: str | None) -> str:
    """TUT calls its roots TOP. Any other treebank is parsed and scored as UD is."""
    lines = chain.from_iterable(islice(runs, _LOOK_AHEAD))
    if any(_TUT_ROOT.search(line.text) for line in lines):
        return "tut"
    return named if named in TREEBANKS else "ud"


def _decode_conllu(record: Record) -> Sentence | None:
    """Note even that there are no comments, so that none are added in writing."""
    sentence = decode(record)
    return sentence and replace(sentence, metadata={COMMENTS: [], **sentence.metadata})


CONLLU = Format(
    "conllu",
    (".conllu",),
    holds_graphs=True,
    needs="tokens",
    recognises=recognises,
    split=paragraphs,
    decode=_decode_conllu,
    encode=encode_conllu,
    find_graphbank=find_graphbank,
)
CONLL = replace(CONLLU, name="conll", suffixes=(".conll",), decode=decode, encode=encode_conll)
