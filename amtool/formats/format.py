"""What a file format is made of.

A format splits a file's lines into records, decodes a record to a sentence, and encodes a
sentence to text. Opening files, choosing the format and reporting faults are the same for all.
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
    """A file format. It has no `decode` if it is only written, and no `encode` if only read.

    `needs` is the layer of a sentence that `encode` cannot do without. `recognises` sees a file's
    opening: its comment lines and the first other line. `decode` gives None for a mere comment.
    """

    name: str
    suffixes: tuple[str, ...]
    holds_graphs: bool
    needs: Literal["graph", "tokens"] | None = None
    recognises: Callable[[Sequence[str]], bool] | None = None
    split: Callable[[Iterable[Line]], Split] = single_lines
    decode: Callable[[Record], Sentence | None] | None = None
    encode: Callable[[Sentence], str] | None = None
    # The graphbank of a whole file, from as many records as it takes and the one in its name.
    find_graphbank: Callable[[Iterable[Record], str | None], str] | None = None
    # What `encode` cannot do for one sentence alone, and what comes before the first.
    prepare: Callable[[Iterable[Sentence]], Iterator[Sentence]] = iter
    header: Callable[[Sentence], str] | None = None


def graphbank_named(name: str | None) -> str | None:
    """The graphbank that a file names, in whatever case and spacing."""
    return (name or "").strip().lower() or None


def is_placeholder(sentence: Sentence) -> bool:
    """Whether a sentence only keeps a place: it has no word and no node, and awaits no parser."""
    graph, tree = sentence.graph, sentence.tree
    if sentence.tokens or tree or (graph and graph.nodes):
        return False
    return not sentence.text or graph is not None or tree is not None


def without_graph(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """The metadata that still holds once the sentence has another graph, or none."""
    return {key: value for key, value in metadata.items() if key not in _ABOUT_THE_GRAPH}


def check_version(found: object, newest: int) -> int:
    """Return the version `found` in a file of ours, or refuse one that is not 1 to `newest`."""
    version = int(str(found)) if re.fullmatch("[1-9][0-9]{0,8}", str(found)) else 0
    if not 1 <= version <= newest:
        problem = f"it has format version {found}, and this amtool reads versions 1 to {newest}"
        raise AmtoolError(problem, remedy="upgrade amtool" if version else None)
    return version
