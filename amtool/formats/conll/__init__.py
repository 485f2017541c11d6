"""Dependency treebanks in ten columns: CoNLL-U, and CoNLL-X, from which it grew.

Files are often named for the one and written in the other, so both are read alike. The graph holds
the whole analysis, enhanced dependencies included, and the metadata holds only what a parser may
pass on: comments, multiword tokens, tags and MISC. For a bank that is `enhanced`, the graph is that
of the DEPS column instead.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from amtool.formats.columns import NONE, columns
from amtool.formats.conll.decoding import comment, decode
from amtool.formats.conll.encoding import encode_conll, encode_conllu, numbered
from amtool.formats.conll.rows import COMMENTS, ENHANCED, FRAMEWORK, PROJECTIVE, Row
from amtool.formats.format import Format
from amtool.formats.records import Record, paragraphs
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import attachments
from amtool.graphs.graph import Graph, Sentence

_ROW = re.compile(r"\s*(1|1-\d+|0\.1)(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}")
# Without tabs, a blank cell or a second head tells a row from a sentence that starts with 1.
_SPACED_ROW = re.compile(
    r"(?=.* (_( |$)|\d+ +\S+$)) *+(1|1-\d+|0\.1)( ++\S++){5} ++(\d+|_)( ++\S++){3}"
)


def without_repeated_heads(tree: Graph) -> Graph:
    """Drop from a dependency tree the DEPS and PHEAD cells that only repeat their word's head."""
    nodes = []
    for node, (head, label) in zip(tree.nodes, attachments(tree), strict=True):
        repeats = (ENHANCED, f"{head + 1}:{label}"), (PROJECTIVE, f"{head + 1}\t{label}")
        others = tuple(pair for pair in node.properties if pair not in repeats)
        nodes.append(node if others == node.properties else node._replace(properties=others))
    return replace(tree, nodes=tuple(nodes))


def recognises(opening: Sequence[str]) -> bool:
    return bool(_ROW.fullmatch(opening[-1]) or _SPACED_ROW.fullmatch(opening[-1]))


def find_graphbank(records: Iterable[Record], named: str | None) -> str:
    """Tell TUT, which calls its roots TOP, from other treebanks, which are treated as UD is.

    The search ends at the first root that is labelled as in either, or at a word with no head.
    Unless it found TOP, the result is `named` if that comes in CoNLL, and otherwise `ud`. Our own
    enhanced graphs name their bank in a comment.
    """
    for line in (line for record in records for line in record.lines):
        if declared(stated := comment(FRAMEWORK, [line.text])).enhanced:
            return str(stated)
        if len(cells := columns(line.text)) != len(Row._fields):
            continue
        row = Row(*cells)
        if row.head == "0" and re.match(r"TOP\b", row.deprel):
            return "tut"
        if row.id.isdecimal() and (row.head == NONE or row.deprel == "root"):
            break
    bank = declared(named)
    return bank.name if bank.is_treebank or bank.enhanced else "ud"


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
    prepare=numbered,
)
CONLL = replace(CONLLU, name="conll", suffixes=(".conll",), decode=decode, encode=encode_conll)
