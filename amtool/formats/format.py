"""What a file format is made of.

A format splits a file's lines into records, decodes a record to a sentence, and encodes a
sentence to text. Opening files, choosing the format and reporting faults are the same for all.

    reading   lines --split--> records --decode--> sentences
    writing   sentences --prepare--> sentences --encode--> text, after the header

`text.py` is the smallest complete example.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from amtool.errors import AmtoolError
from amtool.formats.records import Record, Split, single_lines
from amtool.graphs.graph import Sentence
from amtool.util.files import Line

CUT_SHORT = "check whether the file is cut short"
GRAPH_EXTRAS = "graph-extras"  # metadata: what a file says of nodes and edges beyond a Graph
# AMR's aligners list a graph's alignments, and JAMR the graph itself, in comments.
_ABOUT_THE_GRAPH = frozenset({GRAPH_EXTRAS, "alignments", "node", "edge", "root"})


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
        prepare: Adjusts the stream of sentences before they are encoded, for what depends on more
            than one of them, such as unique ids.
        header: Makes the text that opens the file, given the first sentence.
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
    prepare: Callable[[Iterable[Sentence]], Iterator[Sentence]] = iter
    header: Callable[[Sentence], str] | None = None


def graphbank_named(name: str | None) -> str | None:
    """Normalise the case and spacing of a graphbank's name in a file. A blank one gives None."""
    return (name or "").strip().lower() or None


def is_placeholder(sentence: Sentence) -> bool:
    """Tell whether a sentence only keeps the place of one that was skipped or refused.

    It has no tokens and no nodes. Raw text that is yet to be parsed does not count.
    """
    graph, tree = sentence.graph, sentence.tree
    if sentence.tokens or tree or (graph and graph.nodes):
        return False
    return not sentence.text or graph is not None or tree is not None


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
