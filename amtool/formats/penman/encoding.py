"""Lay a graph out as one PENMAN tree, with comments for what its triples do not say."""

import re
from collections.abc import Sequence
from heapq import heappop, heappush
from itertools import count
from typing import Any

from amtool.formats import eds_graphs, json_values
from amtool.formats.escapes import quote
from amtool.formats.format import CONFIDENCE, GRAPH_EXTRAS
from amtool.formats.penman import alignments, amr, comments
from amtool.formats.penman.decoding import FRAGMENT, graph_in, likely_graphbank
from amtool.formats.penman.syntax import library
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Alignments, Graph, Node, Sentence
from amtool.graphs.reserved import CARG

_DEPTH = 200  # `penman` and `smatch` read by recursion
RESERVED_ROLES = frozenset({FRAGMENT, CARG, "lnk", "instance"})
_BARE = re.compile(r"[\w+'.-]+")
_NOT_INVERTED = frozenset({"consist", "prep-on-behalf", "prep-out"})  # with -of, roles of their own
_PLACEHOLDER = "(empty / empty)"  # `smatch` cannot read `()`

Branches = list[tuple[str, Any]]


def encode(sentence: Sentence) -> str:
    """Write a sentence's comments and graph: as AMR if its bank is unanchored, or else as EDS."""
    is_unanchored = declared(sentence.graphbank).kind == "unanchored"
    fields, body = _amr(sentence) if is_unanchored else _eds(sentence)
    own = json_values.without_nulls({comments.ID: sentence.id, comments.TEXT: sentence.text})
    if sentence.graph and sentence.graph.confidence:
        own[CONFIDENCE] = str(sentence.graph.confidence.graph)
    return "\n".join([*comments.format(own | fields), body]) + "\n\n"


def _eds(sentence: Sentence) -> tuple[dict[str, Any], str]:
    graph = eds_graphs.graph_of(sentence, "penman")
    for label in dict.fromkeys(edge.label for edge in graph.edges):
        if label.lower() in RESERVED_ROLES or label.endswith("-of"):
            raise eds_graphs.unfit("penman", f"the edge label {label!r}")
    names = eds_graphs.variables(graph)
    fields = json_values.without_nulls({comments.FRAMEWORK: sentence.graphbank})
    fields |= _other_fields(sentence) | _describe(graph, names)
    return fields, _lay_out(graph, names, is_amr=False)


def _amr(sentence: Sentence) -> tuple[dict[str, Any], str]:
    """A graph that was read with alignments keeps its text. A parse may have its own."""
    graph, fields = sentence.graph, _other_fields(sentence)
    assert graph is not None
    fields.pop(GRAPH_EXTRAS, None)
    if sentence.graphbank and likely_graphbank(graph) != sentence.graphbank:
        fields[comments.FRAMEWORK] = sentence.graphbank
    layout = alignments.layout_of(sentence.metadata)
    if layout and graph_in(layout) == graph:
        return fields, layout
    fields.pop(alignments.COMMENT, None)
    roles = [role for node in graph.nodes for role, _ in node.properties]
    for role in (*roles, *(edge.label for edge in graph.edges)):
        if role.lower() in RESERVED_ROLES or not eds_graphs.ROLE.fullmatch(role):
            raise eds_graphs.unfit("penman", f"the role {role!r}")
    names = amr.variables(graph)
    described = _describe(graph, names).items()
    fields |= {key: value for key, value in described if key in (comments.EMPTY, comments.TOPS)}
    if sentence.alignments is None:
        return fields, _lay_out(graph, names, is_amr=True)
    words, aligned = alignments.in_words(sentence)
    layout = _lay_out(graph, names, is_amr=True, aligned=aligned)
    listed = {alignments.TOKENS: " ".join(words), alignments.COMMENT: alignments.listed(layout)}
    return fields | listed, layout


def _other_fields(sentence: Sentence) -> dict[str, Any]:
    return {key: value for key, value in sentence.metadata.items() if key not in comments.OWN_KEYS}


def _describe(graph: Graph, names: Sequence[str]) -> dict[str, str]:
    if not graph.nodes:
        return {comments.EMPTY: ""}
    named = list(zip(names, graph.nodes, strict=True))
    anchors = (name + eds_graphs.format_anchors(node.anchors) for name, node in named)
    fields = {comments.ANCHORS: " ".join(anchors)}
    if len(graph.tops) != 1:
        fields[comments.TOPS] = " ".join(names[top] for top in graph.tops)
    properties = {}
    for name, node in named:
        others = [pair for pair in node.properties if pair[0] != CARG]
        if others:
            properties[name] = others
    if properties:
        fields[comments.PROPERTIES] = json_values.dump(properties)
    return fields


def _lay_out(
    graph: Graph, names: Sequence[str], *, is_amr: bool, aligned: Alignments | None = None
) -> str:
    """Nest the nodes breadth first. What that does not reach hangs from the top as a fragment."""
    if not graph.nodes:
        return _PLACEHOLDER
    branches = [_attributes(node, is_amr) for node in graph.nodes]
    for (node, constant), words in (aligned or {}).items():
        at = 0 if constant is None else constant + 1
        role, value = branches[node][at]
        branches[node][at] = role, value + alignments.marker(words)
    parents = _spanning_forest(graph, forwards_first=is_amr)
    nested = set(parents.values())
    inverted: list[Branches] = [[] for _ in names]
    for index, (source, target, label) in enumerate(graph.edges):
        if index not in nested:
            branches[source].append((f":{label}", names[target]))
        elif parents[target] == index:
            branches[source].append((f":{label}", (names[target], branches[target])))
        else:
            role = amr.inverse(label) if is_amr else f"{label}-of"
            inverted[target].append((f":{role}", (names[source], branches[source])))
    for own, incoming in zip(branches, inverted, strict=True):
        own.extend(incoming)
    top, *fragments = (node for node, edge in parents.items() if edge is None)
    branches[top].extend((f":{FRAGMENT}", (names[node], branches[node])) for node in fragments)
    return str(library().format((names[top], branches[top]), indent=4))


def _attributes(node: Node, is_amr: bool) -> Branches:
    if node.label is None:
        raise eds_graphs.unfit("penman", "a node with no label")
    constants = [
        (f":{key}", value if is_amr and amr.is_symbol(node.label, key, value) else _string(value))
        for key, value in node.properties
        if is_amr or key == CARG
    ]
    return [("/", node.label if _BARE.fullmatch(node.label) else _string(node.label)), *constants]


def _spanning_forest(graph: Graph, *, forwards_first: bool) -> dict[int, int | None]:
    """Choose the edge under which each node is nested, by a best-first search from the top.

    In *the boy who sings*, with `boy` on top, the ARG0 edge from `sing-01` is the only way to that
    node, so it is followed backwards and written `:ARG0-of`. The time is O(E log E) for E edges.

    Args:
        graph: The graph to lay out.
        forwards_first: Whether to follow an edge backwards only when none is left to follow
            forwards, and a `mod` edge last of all. Otherwise the search is breadth first.

    Returns:
        For each node, the index of its edge, or None if it starts a tree. The top comes first.
    """
    around: list[list[tuple[int, int, int]]] = [[] for _ in graph.nodes]
    for index, (source, target, label) in enumerate(graph.edges):
        around[source].append((0, target, index))
        if label not in _NOT_INVERTED:
            cost = 0
            if forwards_first:
                cost = 2 if label == "mod" else 1
            around[target].append((cost, source, index))
    parents: dict[int, int | None] = {}
    arrivals = count()
    for root in (*graph.tops, *range(len(graph.nodes))):
        if root in parents:
            continue
        # An entry is the cost of inverting its edge, a depth, a tie-break, a node and its edge.
        agenda: list[tuple[int, int, int, int, int | None]] = [(0, 0, 0, root, None)]
        while agenda:
            _, depth, _, node, edge = heappop(agenda)
            if node not in parents and depth <= _DEPTH:
                parents[node] = edge
                for cost, other, index in around[node]:
                    if other not in parents:
                        heappush(agenda, (cost, depth + 1, next(arrivals), other, index))
    return parents


def _string(text: str) -> str:
    return quote(text, mark=r"\u0022")  # `smatch` takes even an escaped quote for the string's end
