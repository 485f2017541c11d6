"""What a file format is made of.

A format splits a file's lines into records, decodes a record to a sentence, and encodes a
sentence to text. Opening files, choosing the format and reporting faults are the same for all.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal

from amtool.errors import AmtoolError, Location
from amtool.files import Line
from amtool.graph import Sentence

CUT_SHORT = "check whether the file is cut short"
CONSTANT = "carg"  # the property that holds a node's constant
GRAPH_EXTRAS = "graph-extras"  # metadata: what a file says of nodes and edges beyond a Graph
# AMR's aligners list a graph's alignments, and JAMR the graph itself, in comments.
_ABOUT_THE_GRAPH = frozenset({GRAPH_EXTRAS, "alignments", "node", "edge", "root"})


@dataclass(slots=True)
class Record:
    """The lines of one sentence. A decoder notes the `id` early, so that errors can name it."""

    path: str
    lines: Sequence[Line]
    id: str | None = None

    @property
    def location(self) -> Location:
        return Location(self.path, self.lines[0].number)

    def error(self, problem: str, line: Line, remedy: str | None = None) -> AmtoolError:
        return AmtoolError(problem, Location(self.path, line.number), remedy)


def single_lines(lines: Iterable[Line]) -> Iterator[Sequence[Line]]:
    """Each line that is not blank is a record."""
    return ([line] for line in lines if line.text)


def paragraphs(lines: Iterable[Line]) -> Iterator[Sequence[Line]]:
    """Blank lines separate the records."""
    return (list(run) for filled, run in groupby(lines, lambda line: bool(line.text)) if filled)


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
    split: Callable[[Iterable[Line]], Iterator[Sequence[Line]]] = single_lines
    decode: Callable[[Record], Sentence | None] | None = None
    encode: Callable[[Sentence], str] | None = None
    # The graphbank of a whole file, from as many records as it takes and the one in its name.
    find_graphbank: Callable[[Iterable[Sequence[Line]], str | None], str] | None = None
    # What `encode` cannot do for one sentence alone, and what comes before the first.
    prepare: Callable[[Iterable[Sentence]], Iterator[Sentence]] = iter
    header: Callable[[Sentence], str] | None = None


def without_graph(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """The metadata that still holds once the sentence has another graph, or none."""
    return {key: value for key, value in metadata.items() if key not in _ABOUT_THE_GRAPH}


def check_version(found: object, known: int) -> None:
    """Refuse a file of ours whose version this release does not know."""
    if str(found) != str(known):
        newer = re.fullmatch("[0-9]{1,9}", str(found)) and int(str(found)) > known
        problem = f"it has format version {found}, and this amtool reads version {known}"
        raise AmtoolError(problem, remedy="upgrade amtool" if newer else None)
