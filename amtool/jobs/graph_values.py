"""Graphs that a program gives to `evaluate` or `diagnose` as values, in place of a file."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from amtool.errors import AmtoolError, Location
from amtool.formats.penman import FORMAT, syntax
from amtool.formats.penman.decoding import decode
from amtool.formats.penman.not_amr import doubt
from amtool.formats.reading import NOT_AMR
from amtool.formats.records import Record, records
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import Corpus, File, is_file
from amtool.jobs.reading import Skip
from amtool.util.files import Line


class GraphView(Protocol):
    """An `amtool.Graph`, as the Python API hands them out."""

    @property
    def _source(self) -> Sentence: ...


class PenmanGraph(Protocol):
    """A `penman.Graph`. That library is imported only when one is given."""

    triples: list[Any]


# A file, some sentences, or one or several graphs. A string may be a graph in PENMAN notation.
Graphs = Corpus | GraphView | PenmanGraph | Iterable[str | GraphView | PenmanGraph]

_OPENS_A_GRAPH = re.compile(r"\s*+(?:#.*+\s*+)*+\(")


@dataclass(frozen=True, eq=False)
class Values:
    """A corpus of sentences, graphs or strings. Errors give its `name` and an item's number."""

    name: str
    items: Sequence[Any]

    def first(self) -> Sentence | None:
        """Return the first item's sentence, as it is read when no graphbank is named."""
        return next(replace(self, items=self.items[:1]).read(None, None), None)

    def read(self, on_invalid: Skip, graphbank: str | None) -> Iterator[Sentence]:
        """Yield a sentence for each item. If `on_invalid` takes a fault, a blank is yielded.

        Strings are read by the conventions of `graphbank`. With none, they must not be plainly
        other than AMR.
        """
        if graphbank is None and (reason := doubt(_records_of_all(self.items))):
            raise AmtoolError(reason, Location(self.name, 1), NOT_AMR)
        for number, item in enumerate(self.items, 1):
            if hasattr(item, "_sentence"):
                yield item._sentence
            elif hasattr(item, "_source"):
                yield item._source
            else:
                yield _decoded(item, graphbank, Location(self.name, number), on_invalid)


def corpus_of(given: Graphs, name: str) -> File | Values:
    """Tell a file from values, which get the `name`. A string is a graph if it opens like one."""
    value: Any = given
    if isinstance(value, str) and _is_graph(value):
        return Values(name, list(_graphs_in(value)))
    if is_file(value):
        return value
    return Values(name, [value] if _is_graph(value) else list(value))


def corpora_of(given: Graphs | Sequence[Graphs], role: str) -> list[File | Values]:
    """Find the corpora in an argument that takes one or a list. A list of graphs is one corpus.

    Those that are no files are named for their `role` and number, such as "system 1".
    """
    value: Any = given
    is_several = isinstance(value, list | tuple) and value and not any(map(_is_graph, value))
    corpora = value if is_several else [value]
    return [corpus_of(each, f"{role} {number}") for number, each in enumerate(corpora, 1)]


def _is_graph(value: object) -> bool:
    if isinstance(value, str):
        # `Path.exists` would raise for a graph that is too long to be a file's name.
        return bool(_OPENS_A_GRAPH.match(value)) and not os.path.exists(value)  # noqa: PTH110
    return hasattr(value, "_sentence") or hasattr(value, "_source") or _is_from_penman(value)


def _is_from_penman(value: object) -> bool:
    """It goes by the class's module, so that scoring files need not import that library."""
    return any(base.__module__.startswith("penman.") for base in type(value).__mro__)


def _records_of_all(items: Iterable[object]) -> Iterator[Record]:
    for item in items:
        if isinstance(item, str) or _is_from_penman(item):
            with suppress(AmtoolError):  # it is reported when its turn comes
                yield from _records(item if isinstance(item, str) else _encoded(item, None))


def _decoded(item: object, graphbank: str | None, location: Location, on_invalid: Skip) -> Sentence:
    found: list[Record] = []
    try:
        found = _records(item if isinstance(item, str) else _encoded(item, graphbank))
        for record in found:
            record.graphbank, record.is_requested = graphbank, bool(graphbank)
            if record.fault:
                raise record.fault
        sentences = [sentence for sentence in map(decode, found) if sentence]
        if len(sentences) != 1:
            problem = f"the item holds {len(sentences) or 'no'} graphs"
            raise AmtoolError(problem, remedy="give one graph an item")
    except AmtoolError as error:
        fault = AmtoolError(error.problem, location, error.remedy or "give a graph in PENMAN")
        if on_invalid is None:
            raise fault from error
        on_invalid(fault)
        return Sentence(found[0].id if found else None, location=location)
    return replace(sentences[0], location=location)


def _encoded(item: object, graphbank: str | None) -> str:
    """Write one of the `penman` library's graphs or trees as text."""
    from penman.models.amr import model

    penman = syntax.library()
    if isinstance(item, penman.Tree):
        return str(penman.format(item))
    if not isinstance(item, penman.Graph):
        kind = type(item).__name__
        raise TypeError(f"expected sentences, graphs or strings in PENMAN notation, not {kind}")
    try:
        # AMR's model inverts `:consist-of` rightly, and all other roles as the default one does.
        return str(penman.encode(item, model=None if declared(graphbank).verbatim else model))
    except penman.PenmanError as error:
        problem = f"penman cannot write the graph: {error}"
        raise AmtoolError(problem, remedy="give a connected graph with a top") from error


def _records(text: str) -> list[Record]:
    lines = (Line(at, line.rstrip()) for at, line in enumerate(re.split(r"\r\n?|\n", text), 1))
    return list(records("", FORMAT.split(lines)))


def _graphs_in(text: str) -> Iterator[str]:
    """Split a text into its graphs, and leave out comments that stand alone."""
    for record in _records(text):
        if record.fault:
            raise AmtoolError(record.fault.problem, remedy=record.fault.remedy)
        if not all(line.text.lstrip().startswith("#") for line in record.lines):
            yield "\n".join(line.text for line in record.lines)
