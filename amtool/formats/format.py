"""What a file format is made of.

A format splits a file's lines into records, decodes a record to a sentence, and encodes a
sentence to text. Opening files, choosing the format and reporting faults are the same for all.

    reading   lines --split--> records --decode--> sentences
    writing   sentences --prepare--> sentences --encode--> text, after the header

`edm.py` is a small example. The readers of `documents/` go from lines to sentences in one step.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from amtool.errors import AmtoolError, Location
from amtool.formats.records import Record, Split, single_lines
from amtool.graphs.graph import Sentence, Source
from amtool.util.files import Line

CUT_SHORT = "check whether the file is cut short"
GRAPH_EXTRAS = "graph-extras"  # metadata: what a file says of nodes and edges beyond a Graph
CONFIDENCE = "confidence"
GOLD_TREE = "gold-tree"  # metadata: the tree was made from a corpus's graph, and is no parse
HEADLESS_DEPS = "conll-deps"  # metadata: the enhanced graph of a CoNLL-U sentence with no heads
# AMR's aligners list a graph's alignments, and JAMR the graph itself, in comments.
GRAPH_COMMENTS = frozenset({"alignments", "node", "edge", "root"})
_ABOUT_THE_GRAPH = GRAPH_COMMENTS | {GRAPH_EXTRAS, CONFIDENCE, GOLD_TREE, HEADLESS_DEPS}


class Fault(NamedTuple):
    """Why a sentence or a record cannot be read, with what is known of it."""

    error: AmtoolError
    id: str | None = None
    source: Source | None = None
    start: Location | None = None  # its first line, if the error points at another


@dataclass(frozen=True, slots=True)
class Encoded(Sentence):
    """A sentence that `writing.encoded` has turned into text, and that has only its id beside.

    Attributes:
        record: What is to stand in the file.
        losses: What the format dropped of its graph, as `Losses` names that.
    """

    record: str = ""
    losses: tuple[str, ...] = ()


@dataclass(frozen=True)
class TextOptions:
    """How to read plain text and documents. The files of one call share one.

    Attributes:
        text_field: The field of a record that holds its text, if that is not `text`.
        id_field: The field that holds its id, if that is not `id`.
        several_files: Whether a line's number alone would be an ambiguous id.
        ids: Takes each record's location and number of sentences by its id, to find repeats.
    """

    text_field: str | None = None
    id_field: str | None = None
    several_files: bool = False
    ids: dict[str, tuple[str, int]] = field(default_factory=dict)

    def id_of_line(self, location: Location) -> str:
        return str(location if self.several_files else location.line)


TextReader = Callable[[str, Iterable[Line], TextOptions], Iterator[Sentence | Fault]]


@dataclass(frozen=True, slots=True)
class Format:
    """A file format: a name, and the functions that read and write it.

    `decode` and `encode` raise AmtoolError for a sentence that they cannot handle. The caller adds
    the sentence's id and location, so the message need only say what is wrong.

    Attributes:
        name: What `--from` and `--to` call it.
        suffixes: The file suffixes that select it, such as `.mrp`. Gzip is handled elsewhere.
        holds_graphs: Whether it is a format for graphs. If so, a sentence with a tree and no graph
            is refused before `encode` sees it.
        needs: The field of a sentence that `encode` cannot do without. It is checked beforehand.
        recognises: Tells whether a file is in this format, given its leading comment lines and its
            first other line. None of those is blank.
        split: Yields the lines that belong to records, with `records.END` between records. It must
            yield no blank line. By default, each line is a record.
        decode: Turns a record into a sentence, or into None if it is only a comment. It should set
            `record.id` early, so that errors can name it. A write-only format has none.
        encode: Turns a sentence into text, with its final line breaks. It must accept a placeholder
            (see `is_placeholder`). A read-only format has none.
        find_graphbank: Names the graphbank of a whole file, for a format that does not state it.
            It gets the first records, and the bank that the file's path suggests, if any.
        doubt: Says why a file that names no graphbank is plainly not of the one that `decode`
            would take it for, given its first records. Otherwise it returns None.
        prepare: Adjusts the stream of sentences before they are encoded, for what depends on more
            than one of them, such as unique ids. Unless there is a `header`, it must leave a
            sentence that has an id as it is.
        header: Makes the text that opens the file, given the first sentence.
        read_text: Reads documents, in place of `split` and `decode`, given the file's name and
            lines. A format that has both uses this for a file that it does not recognise.
        holds_confidence: Whether `encode` writes a graph's confidence.
        mixes_graphbanks: Whether a file may hold graphs of several banks, each of which names its
            own, so that `-g` selects among them.
    """

    name: str
    suffixes: tuple[str, ...]
    holds_graphs: bool
    needs: Literal["graph", "tokens"] | None = None
    recognises: Callable[[Sequence[str]], bool] | None = None
    split: Callable[[Iterable[Line]], Split] = single_lines
    decode: Callable[[Record], Sentence | None] | None = None
    encode: Callable[[Sentence], str] | None = None
    find_graphbank: Callable[[Iterable[Record], str | None], str] | None = None
    doubt: Callable[[Iterable[Record]], str | None] | None = None
    prepare: Callable[[Iterable[Sentence]], Iterator[Sentence]] = iter
    header: Callable[[Sentence], str] | None = None
    read_text: TextReader | None = None
    holds_confidence: bool = False
    mixes_graphbanks: bool = False


def graphbank_named(name: str | None) -> str | None:
    """Normalise the case and spacing of a graphbank's name in a file. A blank one gives None."""
    return (name or "").strip().lower() or None


def is_placeholder(sentence: Sentence) -> bool:
    """Tell whether a sentence only keeps the place of one that was skipped or refused.

    It has no tokens and no nodes. Raw text that is yet to be parsed does not count.
    """
    graph, tree = sentence.graph, sentence.tree
    if sentence.tokens or tree or (graph and graph.nodes) or isinstance(sentence, Encoded):
        return False
    return not sentence.text or graph is not None or tree is not None


def is_parse(sentence: Sentence) -> bool:
    """Tell whether a sentence's graph is known to be a parser's.

    Only then may a writer fill the columns of lemmas and tags from the graph. With a gold graph,
    they would give it away to the next parser that reads them.
    """
    return sentence.tree is not None and GOLD_TREE not in sentence.metadata


def without_graph(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """Copy a sentence's metadata, less the keys that describe its present graph."""
    return {key: value for key, value in metadata.items() if key not in _ABOUT_THE_GRAPH}


def check_version(found: object, newest: int) -> int:
    """Return the version `found` in a file of ours, or refuse one that is not 1 to `newest`."""
    version = int(str(found)) if re.fullmatch("[1-9][0-9]{0,8}", str(found)) else 0
    if not 1 <= version <= newest:
        problem = f"it has format version {found}, and this amtool reads versions 1 to {newest}"
        raise AmtoolError(problem, remedy="upgrade amtool" if version else None)
    return version
