"""The JSON Lines format of the shared tasks on Meaning Representation Parsing.

A node's name is its id, where that is not just its position. Keys that amtool has no use for go
into the sentence's metadata, so that they are written again. An inverse role of AMR, such as
`ARG0-of`, is read as the edge that it stands for; `mrp_amr` has the rest of AMR's conventions.
In a verbatim bank, a label is an inverse only where the edge's `normal` says so.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats import mrp_amr
from amtool.formats.conll import enhanced
from amtool.formats.format import CONFIDENCE, GOLD_TREE, GRAPH_EXTRAS, Format, graphbank_named
from amtool.formats.json_values import (
    Object,
    dump,
    items,
    load_record,
    optional,
    required,
    without_nulls,
)
from amtool.formats.penman import amr
from amtool.formats.records import Record
from amtool.graphs.declarations import Declaration, declared
from amtool.graphs.graph import Confidence, Edge, Graph, Node, Sentence, Span, spans_of_tokens
from amtool.graphs.reserved import CARG

VERSION = 1.0
# mtool drops a graph that has no date. Today's would make equal runs write different bytes.
TIME = "1970-01-01"
_DATE = re.compile(r"[0-9]{4}-[01][0-9]-[0-3][0-9]( \([0-2][0-9]:[0-5][0-9]\))?")
_MADE_UP_ID = "id-is-made-up"  # the key of a graph that has an id only because mtool needs one
_SENTENCE_KEYS = frozenset({"id", "framework", "input", "tops", "nodes", "edges"})
_NODE_KEYS = frozenset({"id", "label", "properties", "values", "anchors", mrp_amr.CONCEPT})
_EDGE_KEYS = frozenset({"source", "target", "label"})
# These only say how a file numbers an edge, and which way round it spells it.
_SPELLING_KEYS = frozenset({"id", "normal"})
_ID = re.compile(r"0|-?[1-9][0-9]{0,17}")


def recognises(opening: Sequence[str]) -> bool:
    line = opening[-1].lstrip()
    keys = set(re.findall(r'"(amtool|framework|input|nodes)"\s*:', line)) if line[0] == "{" else ()
    return bool(keys) and "amtool" not in keys


def decode(record: Record) -> Sentence:
    fields = load_record(record)
    id = fields.get("id")
    record.id = str(id) if type(id) is int else optional(id, str, '"id"')
    if "amtool" in fields or not fields.keys() & {"framework", "input", "nodes"}:
        raise AmtoolError("the object is not an MRP graph")
    if fields.pop(_MADE_UP_ID, None):
        record.id = None
    confidence = _take_confidence(fields)
    graphbank = graphbank_named(optional(fields.get("framework"), str, '"framework"'))
    bank = record.bank_to_read_as(graphbank)
    is_amr = bank.follows_amr
    graph, extras = _decode_graph(fields, bank)
    defaults = _default_fields(bank.name if bank.verbatim else graphbank, graph.nodes)
    metadata = {
        key: value
        for key, value in fields.items()
        if key not in _SENTENCE_KEYS and (key, value) not in defaults.items()
    }
    if confidence:
        graph = replace(graph, confidence=confidence)
    if is_amr and (constants := mrp_amr.constant_nodes(graph)):
        nodes = fields["nodes"]
        constants = {at for at in constants if not nodes[at].get(mrp_amr.CONCEPT)}
        graph = mrp_amr.as_properties(graph, constants, [node["id"] for node in nodes])
    if extras:
        metadata[GRAPH_EXTRAS] = extras
    text = optional(fields.get("input"), str, '"input"')
    tokens = enhanced.tokens_of(graph) if bank.enhanced else None
    return Sentence(record.id, text, tokens, graph, graphbank=graphbank, metadata=metadata)


def _take_confidence(fields: Object) -> Confidence | None:
    """Remove the confidence from the fields, if the graph and all its nodes and edges have one."""
    if CONFIDENCE not in fields:
        return None
    nodes, edges = (items(fields.get(key), dict, f'"{key}"') for key in ("nodes", "edges"))
    chances = (part.get(CONFIDENCE) for part in (fields, *nodes, *edges))
    if not all(isinstance(chance, float) and 0 <= chance <= 1 for chance in chances):
        return None
    of_nodes, of_edges = (tuple(part.pop(CONFIDENCE) for part in own) for own in (nodes, edges))
    return Confidence(fields.pop(CONFIDENCE), of_nodes, of_edges)


def _decode_graph(fields: Object, bank: Declaration) -> tuple[Graph, Object]:
    """The graph, and the keys of its nodes and edges that a `Graph` has no field for."""
    index: dict[int, int] = {}
    nodes, edges, extras = [], [], {}
    is_amr = bank.follows_amr
    for position, node in enumerate(items(fields.get("nodes"), dict, '"nodes"')):
        id = required(node.get("id"), int, 'a node\'s "id"')
        if index.setdefault(id, position) != position:
            raise AmtoolError(f"two nodes have the id {id}")
        decoded = _decode_node(node, None if id == position else str(id), bank.verbatim)
        if is_amr and decoded.properties:
            roles = tuple((mrp_amr.role(key), value) for key, value in decoded.properties)
            decoded = decoded._replace(properties=roles)
        nodes.append(decoded)
        if not node.keys() <= _NODE_KEYS:
            extras[_node_key(node)] = _other_keys(node, _NODE_KEYS)

    def find(id: object, role: str) -> int:
        if type(id) is int and id in index:
            return index[id]
        raise AmtoolError(f"{role} is {required(id, int, role)}, but no node has that id")

    for edge in items(fields.get("edges"), dict, '"edges"'):
        source = find(edge.get("source"), 'an edge\'s "source"')
        target = find(edge.get("target"), 'an edge\'s "target"')
        label = optional(edge.get("label"), str, 'an edge\'s "label"')
        if is_amr and label:
            label = edge["label"] = mrp_amr.role(label)
            if isinstance(edge.get("normal"), str):
                edge["normal"] = mrp_amr.role(edge["normal"])
        is_normalised = bank.verbatim and label == f"{edge.get('normal')}-of"
        if label and (is_normalised or (is_amr and amr.is_inverse(label))):
            source, target, label = target, source, label.removesuffix("-of")
            edge = _reversed_edge(edge, label)
        edges.append(Edge(source, target, label or ""))
        if not edge.keys() <= _EDGE_KEYS:
            extras[_edge_key(edge)] = _other_keys(edge, _EDGE_KEYS)
    tops = tuple(find(top, "a top") for top in items(fields.get("tops"), int, '"tops"'))
    return Graph(tuple(nodes), tuple(edges), tops), extras


def _decode_node(node: Object, name: str | None, verbatim: bool) -> Node:
    anchors = [
        Span(required(span.get("from"), int, '"from"'), required(span.get("to"), int, '"to"'))
        for span in items(node.get("anchors"), dict, '"anchors"')
    ]
    label = optional(node.get("label"), str, 'a node\'s "label"')
    has_properties = "properties" in node or "values" in node
    properties = _decode_properties(node, verbatim) if has_properties else ()
    return Node(label, tuple(anchors), properties, name)


def _decode_properties(node: Object, verbatim: bool) -> tuple[tuple[str, str], ...]:
    keys = items(node.get("properties"), str, '"properties"')
    values = optional(node.get("values"), list, '"values"') or []
    if len(keys) != len(values):
        raise AmtoolError(f"node {node['id']} has {len(keys)} properties and {len(values)} values")
    return tuple(
        (
            CARG if key.lower() == CARG and not verbatim else key,
            value if isinstance(value, str) else json.dumps(value),
        )
        for key, value in zip(keys, values, strict=True)
    )


def prepare(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Give a sentence with no id its number in the file, since mtool pairs graphs by id."""
    has_ids = False
    for number, sentence in enumerate(sentences, 1):
        if sentence.id is None:
            id = f"no-id-{number}" if has_ids else str(number)
            yield replace(sentence, id=id, metadata={**sentence.metadata, _MADE_UP_ID: True})
        else:
            has_ids = True
            yield sentence


def encode(sentence: Sentence) -> str:
    graph = sentence.graph
    assert graph is not None
    bank = declared(sentence.graphbank)
    is_amr = bank.follows_amr
    ids, anchored = _node_ids(graph), _anchored(sentence)
    if is_amr:
        anchored = tuple(map(mrp_amr.without_wiki, anchored))
    nodes = [_encode_node(id, node) for id, node in zip(ids, anchored, strict=True)]
    edges: list[Object] = [
        {"source": ids[source], "target": ids[target], "label": label}
        if label
        else {"source": ids[source], "target": ids[target]}
        for source, target, label in graph.edges
    ]
    metadata = _other_fields(sentence)
    extras = metadata.pop(GRAPH_EXTRAS, None)
    if isinstance(extras, dict):
        nodes = [_with_extras(node, extras.get(_node_key(node))) for node in nodes]
        edges = [_with_extras(edge, extras.get(_edge_key(edge))) for edge in edges]
    if is_amr:
        edges = [_amr_edge(edge) for edge in edges]
        for at in mrp_amr.constant_nodes(replace(graph, nodes=tuple(anchored))):
            nodes[at][mrp_amr.CONCEPT] = True
    elif bank.verbatim:
        edges = [_as_it_was_read(edge) for edge in edges]
    if graph.confidence:
        metadata[CONFIDENCE] = graph.confidence.graph
        chances = (*graph.confidence.nodes, *graph.confidence.edges)
        for part, chance in zip((*nodes, *edges), chances, strict=True):
            part[CONFIDENCE] = chance
    head = {
        "id": sentence.id,
        "framework": sentence.graphbank,
        **_default_fields(sentence.graphbank, anchored),
    }
    body = {"input": sentence.text, "tops": [ids[top] for top in graph.tops]}
    fields = without_nulls(head) | metadata | without_nulls(body)
    return dump(fields | {"nodes": nodes, "edges": edges}) + "\n"


def _other_fields(sentence: Sentence) -> Object:
    """The sentence's metadata, with those keys that MRP's tools read in the form that they need."""
    unwritten = _SENTENCE_KEYS | {"amtool", GOLD_TREE}
    fields = {key: value for key, value in sentence.metadata.items() if key not in unwritten}
    for key in ("flavor", "version", CONFIDENCE):  # formats without numbers have made strings
        value = fields.get(key)
        if isinstance(value, str) and re.fullmatch(r"[0-9](\.[0-9]+)?", value):
            fields[key] = json.loads(value)
    if not _DATE.fullmatch(str(fields.get("time", TIME))):
        fields["original-time"] = fields.pop("time")
    return fields


def _anchored(sentence: Sentence) -> Sequence[Node]:
    """The nodes. With alignments and no anchors, each gets those of its concept and constants."""
    nodes = (sentence.graph or Graph()).nodes
    if sentence.alignments is None or any(node.anchors for node in nodes):
        return nodes
    positions: list[set[int]] = [set() for _ in nodes]
    for (node, _), own in sentence.alignments.items():
        positions[node].update(own)
    return [
        node._replace(anchors=tuple(spans_of_tokens(sentence.tokens or (), own)))
        for node, own in zip(nodes, positions, strict=True)
    ]


def name_extras(graph: Graph, metadata: Mapping[str, Any]) -> list[str]:
    """Name what an MRP file says of the nodes and edges of `graph` that a `Graph` does not hold.

    `metadata` is that of the graph's sentence. The result has a phrase for each attribute, such
    as "the attribute remote of the edge _go_v_1 :ARG1 pron". Keys that say nothing are left out.
    """
    extras = metadata.get(GRAPH_EXTRAS)
    if not isinstance(extras, Mapping):
        return []
    ids, labels = _node_ids(graph), [node.label for node in graph.nodes]
    owners = {}
    for id, label in zip(ids, labels, strict=True):
        owners[_node_key({"id": id, "label": label})] = f"node {label or id}"
    names = [label or f"node {id}" for id, label in zip(ids, labels, strict=True)]
    for source, target, role in graph.edges:
        edge = {"source": ids[source], "target": ids[target], "label": role or None}
        owners[_edge_key(edge)] = f"edge {names[source]} :{role} {names[target]}"
    return [
        f"the attribute {name} of the {owners.get(key, key)}"
        for key, fields in extras.items()
        if isinstance(fields, Mapping)
        for name in _extra_names(fields)
    ]


def _extra_names(fields: Mapping[str, Any]) -> list[str]:
    """An edge lists the names of its `values` as `attributes`, or in 2019 as `properties`."""
    said = {
        key: value
        for key, value in fields.items()
        if key not in _SPELLING_KEYS and value not in (None, [], {})
    }
    for key in ("attributes", "properties"):
        if isinstance(said.get(key), list):
            said.pop("values", None)
            return [*map(str, said.pop(key)), *said]
    return list(said)


def _amr_edge(edge: Object) -> Object:
    """MRP's tools take two of AMR's own roles for inverses."""
    label = edge.get("label")
    if label in mrp_amr.NORMAL and edge.get("normal") != label:
        return {**edge, "normal": mrp_amr.NORMAL[label]}
    return _as_it_was_read(edge)


def _as_it_was_read(edge: Object) -> Object:
    """An edge that was read inverted is written so."""
    label = edge.get("label")
    return _reversed_edge(edge, f"{label}-of") if label and edge.get("normal") == label else edge


def _reversed_edge(edge: Object, label: str) -> Object:
    return {**edge, "source": edge["target"], "target": edge["source"], "label": label}


def _node_ids(graph: Graph) -> Sequence[int]:
    if not any(node.name for node in graph.nodes):
        return range(len(graph.nodes))
    names = [node.name or str(position) for position, node in enumerate(graph.nodes)]
    if len(set(names)) == len(names) and all(map(_ID.fullmatch, names)):
        return [int(name) for name in names]
    return range(len(names))


def _encode_node(id: int, node: Node) -> Object:
    fields: Object = {"id": id}
    if node.label is not None:
        fields["label"] = node.label
    if node.properties:
        fields["properties"], fields["values"] = zip(*node.properties, strict=True)
    if node.anchors:
        fields["anchors"] = [{"from": start, "to": end} for start, end in node.anchors]
    return fields


def _default_fields(graphbank: str | None, nodes: Sequence[Node]) -> Object:
    """The keys that are written by default, and so need not be kept."""
    bank = declared(graphbank)
    flavor = bank.mrp_flavor
    if bank.verbatim:
        flavor = 1 if any(node.anchors for node in nodes) else 2
    return without_nulls({"flavor": flavor, "version": VERSION, "time": TIME})


def _node_key(node: Object) -> str:
    return f"node {node['id']} {node.get('label')}"


def _edge_key(edge: Object) -> str:
    return f"edge {edge['source']} {edge['target']} {edge.get('label')}"


def _other_keys(fields: Object, known: frozenset[str]) -> Object:
    return {key: value for key, value in fields.items() if key not in known}


def _with_extras(fields: Object, extras: object) -> Object:
    """Add the extra keys after the object's own, whose values win where a key is in both."""
    return {**fields, **extras, **fields} if isinstance(extras, Mapping) else fields


FORMAT = Format(
    "mrp",
    (".mrp",),
    holds_graphs=True,
    holds_confidence=True,
    needs="graph",
    recognises=recognises,
    decode=decode,
    encode=encode,
    prepare=prepare,
    mixes_graphbanks=True,
)
