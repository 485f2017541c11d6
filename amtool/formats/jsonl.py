"""Our own JSON Lines, which holds every layer of a sentence but its tree.

Keys are the fields of the values in `amtool.graphs.graph`. What is not known is left out.
Other people's JSON Lines hold documents.
"""

import re
from collections.abc import Sequence

from amtool.errors import AmtoolError
from amtool.formats.documents.fields import read_json_lines
from amtool.formats.format import Format, check_version, graphbank_named
from amtool.formats.json_values import (
    Object,
    dump,
    items,
    load_record,
    optional,
    required,
    string_pairs,
    without_nulls,
)
from amtool.formats.records import Record
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Node, Sentence, Span, Token

VERSION = 2


def recognises(opening: Sequence[str]) -> bool:
    return bool(re.match(r'\s*\{(.*[ ,])?"amtool"\s*:', opening[-1]))


def decode(record: Record) -> Sentence:
    fields = load_record(record)
    if "amtool" not in fields:
        raise AmtoolError('the object has no "amtool" key, so amtool did not write it')
    check_version(fields["amtool"], VERSION)
    record.id = _string(fields, "id")
    tokens = tuple(map(_token, items(fields.get("tokens"), dict, '"tokens"')))
    graph = optional(fields.get("graph"), dict, '"graph"')
    aligned = optional(fields.get("aligned"), dict, '"aligned"')
    return Sentence(
        id=record.id,
        text=_string(fields, "text"),
        tokens=None if fields.get("tokens") is None else tokens,
        graph=None if graph is None else _graph(graph),
        aligned=None if aligned is None else _aligned(aligned, len(tokens)),
        graphbank=graphbank_named(_string(fields, "graphbank")),
        metadata=optional(fields.get("metadata"), dict, '"metadata"') or {},
    )


def _token(fields: Object) -> Token:
    return Token(
        required(fields.get("form"), str, '"form"'),
        None if fields.get("span") is None else _span(fields["span"]),
        *(_string(fields, key) for key in ("lemma", "pos", "entity", "replacement")),
    )


def _graph(fields: Object) -> Graph:
    nodes = tuple(map(_node, items(fields.get("nodes"), dict, '"nodes"')))
    tops = (_index(top, len(nodes), "a top") for top in items(fields.get("tops"), int, '"tops"'))
    return Graph(nodes, _edges(fields, len(nodes)), tuple(tops))


def _node(fields: Object) -> Node:
    properties = string_pairs(fields.get("properties"), '"properties"')
    anchors = tuple(map(_span, items(fields.get("anchors"), list, '"anchors"')))
    return Node(_string(fields, "label"), anchors, properties, _string(fields, "name"))


def _aligned(fields: Object, tokens: int) -> AlignedGraph:
    nodes = []
    for node in items(fields.get("nodes"), dict, '"nodes"'):
        span = None if node.get("span") is None else _span(node["span"])
        if span and not 0 <= span.start < span.end <= tokens + 1:
            raise AmtoolError(f"the span {list(span)} does not fit {tokens} tokens")
        label = required(node.get("label"), str, '"label"')
        token = _index(node.get("token"), tokens + 1, '"token"')  # the artificial root comes last
        lexical = optional(node.get("lexical"), bool, '"lexical"')
        properties = string_pairs(node.get("properties"), '"properties"')
        nodes.append(AlignedNode(label, token, bool(lexical), span, properties))
    root = _index(fields.get("root"), max(len(nodes), 1), '"root"')
    return AlignedGraph(tuple(nodes), _edges(fields, len(nodes)), root)


def _edges(fields: Object, nodes: int) -> tuple[Edge, ...]:
    return tuple(
        Edge(
            _index(edge.get("source"), nodes, '"source"'),
            _index(edge.get("target"), nodes, '"target"'),
            required(edge.get("label"), str, '"label"'),
        )
        for edge in items(fields.get("edges"), dict, '"edges"')
    )


def _span(value: object) -> Span:
    ends = items(value, int, "a span")
    if len(ends) != 2:
        raise AmtoolError("a span must be [start, end]")
    return Span(*ends)


def _index(value: object, size: int, name: str) -> int:
    index = required(value, int, name)
    if not 0 <= index < size:
        raise AmtoolError(f"{name} is {index}, which is not from 0 to {size - 1}")
    return index


def _string(fields: Object, key: str) -> str | None:
    return optional(fields.get(key), str, f'"{key}"')


def encode(sentence: Sentence) -> str:
    tokens, graph, aligned = sentence.tokens, sentence.graph, sentence.aligned
    fields = {
        "amtool": VERSION,
        "id": sentence.id,
        "graphbank": sentence.graphbank,
        "text": sentence.text,
        "tokens": None if tokens is None else _objects(tokens),
        "graph": graph and _nodes_and_edges(graph) | {"tops": graph.tops},
        "aligned": aligned and _nodes_and_edges(aligned) | {"root": aligned.root},
        "metadata": dict(sentence.metadata) or None,
    }
    return dump(without_nulls(fields)) + "\n"


def _nodes_and_edges(graph: Graph | AlignedGraph) -> Object:
    return {"nodes": _objects(graph.nodes), "edges": _objects(graph.edges)}


def _objects(values: Sequence[Token | Node | AlignedNode | Edge]) -> list[Object]:
    return [
        {key: item for key, item in value._asdict().items() if item not in (None, ())}
        for value in values
    ]


FORMAT = Format(
    "jsonl",
    (".jsonl",),
    holds_graphs=True,
    recognises=recognises,
    decode=decode,
    encode=encode,
    read_text=read_json_lines,
)
