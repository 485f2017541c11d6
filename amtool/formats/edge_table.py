"""Graphs as a table for pandas or a spreadsheet, with a row for each edge.

A constant of AMR, such as `:polarity -`, is an edge in that notation, so it has a row too.
"""

import csv
import io
from collections.abc import Iterator, Sequence

from amtool.graphs.declarations import declared
from amtool.graphs.graph import Graph, Sentence

COLUMNS = (
    *("document", "start", "end", "sentence"),
    *("source_node", "source_words", "source_label", "role"),
    *("target_node", "target_words", "target_label", "confidence", "text"),
)
_FORMULA = ("=", "+", "-", "@")

Cell = str | float | None


def header(sentence: Sentence) -> str:
    return "\t".join(COLUMNS) + "\n"


def encode(sentence: Sentence) -> str:
    rows = io.StringIO()
    writer = csv.writer(rows, delimiter="\t", lineterminator="\n")
    place = (*(sentence.source or (None, None, None)), sentence.id)
    writer.writerows(map(_cell, (*place, *edge, sentence.text)) for edge in _edges(sentence))
    return rows.getvalue()


def _edges(sentence: Sentence) -> Iterator[Sequence[Cell]]:
    graph = sentence.graph or Graph()
    confidence = graph.confidence
    nodes = [(at, sentence.words(at), node.label) for at, node in enumerate(graph.nodes)]
    for at, (source, target, role) in enumerate(graph.edges):
        yield *nodes[source], role, *nodes[target], confidence and confidence.edges[at]
    if declared(sentence.graphbank).kind == "unanchored":
        for at, node in enumerate(graph.nodes):
            for position, (role, value) in enumerate(node.properties):
                constant = None, sentence.words(at, position), value
                yield *nodes[at], role, *constant, confidence and confidence.nodes[at]


def _cell(value: Cell) -> Cell:
    """Keep a text on one line, and keep a spreadsheet from taking it for a formula."""
    if not isinstance(value, str):
        return value
    text = " ".join(value.split())
    return f"'{text}" if text.startswith(_FORMULA) else text
