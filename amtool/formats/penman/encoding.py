"""Lay a graph out as one PENMAN tree, with comments for what its triples do not say."""

import re
from collections.abc import Callable, Container, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from amtool.formats import eds_graphs, json_values
from amtool.formats.escapes import quote
from amtool.formats.format import CONFIDENCE, GRAPH_EXTRAS
from amtool.formats.penman import alignments, amr, comments, quoting
from amtool.formats.penman.decoding import FRAGMENT, graph_in, likely_graphbank
from amtool.formats.penman.syntax import library
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Alignments, Graph, Node, Sentence
from amtool.graphs.reserved import CARG

_DEPTH = 200  # `penman` and `smatch` read by recursion
RESERVED_ROLES = frozenset({FRAGMENT, CARG, "lnk", "instance"})
_ANY_ROLE = re.compile(r'[^\s\x00-\x1f"()/:~]*')
_NOT_INVERTED = frozenset({"consist", "prep-on-behalf", "prep-out"})  # with -of, roles of their own
_UNWRITTEN = comments.OWN_KEYS | {quoting.QUOTING}
_PLACEHOLDER = "(empty / empty)"  # `smatch` cannot read `()`

Branches = list[tuple[str, Any]]


class _Style(NamedTuple):
    """How a kind of bank spells its graphs.

    Attributes:
        attributes: Gives the branches of a node's concept and constants.
        inverse: Spells a role for an edge that is followed backwards.
        cost: That of following an edge backwards, given its label. None forbids it.
        joiner: The role that hangs a further component from the top.
    """

    attributes: Callable[[Node], Branches]
    inverse: Callable[[str], str]
    cost: Callable[[str], int | None]
    joiner: str = FRAGMENT


def encode(sentence: Sentence) -> str:
    """Write a sentence's comments and graph: verbatim or as AMR if its bank is, or else as EDS."""
    bank = declared(sentence.graphbank)
    is_unanchored = bank.kind == "unanchored"
    fields, body = _unanchored(sentence, bank.verbatim) if is_unanchored else _eds(sentence)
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
    fields |= _other_fields(sentence) | _anchors(graph, names)
    fields |= _tops(graph, names) | _properties(graph, names)
    return fields, _lay_out(graph, names, _EDS)


def _unanchored(sentence: Sentence, verbatim: bool) -> tuple[dict[str, Any], str]:
    """A graph that was read with alignments keeps its text. A parse may have its own."""
    graph, fields = sentence.graph, _other_fields(sentence)
    assert graph is not None
    fields.pop(GRAPH_EXTRAS, None)
    if sentence.graphbank and likely_graphbank(graph) != sentence.graphbank:
        fields[comments.FRAMEWORK] = sentence.graphbank
    layout = alignments.layout_of(sentence.metadata)
    if layout and graph_in(layout, verbatim=verbatim) == graph:
        return fields, layout
    fields.pop(alignments.COMMENT, None)
    roles = {role for node in graph.nodes for role, _ in node.properties}
    roles.update(edge.label for edge in graph.edges)
    for role in sorted(roles):
        is_amr_role = role.lower() not in RESERVED_ROLES and eds_graphs.ROLE.fullmatch(role)
        if not (_ANY_ROLE.fullmatch(role) if verbatim else is_amr_role):
            raise eds_graphs.unfit("penman", f"the role {role!r}")
    names = amr.variables(graph)
    style = _verbatim_style(sentence, roles, names) if verbatim else _AMR
    if verbatim and any(node.anchors for node in graph.nodes):
        fields |= _anchors(graph, names)
    fields |= _tops(graph, names)
    words, aligned = ([], None) if sentence.alignments is None else alignments.in_words(sentence)
    layout = _lay_out(graph, names, style, aligned)
    if verbatim and f":{style.joiner} (" in layout:
        fields[comments.JOINER] = style.joiner
    if sentence.alignments is None:
        return fields, layout
    listed = {alignments.TOKENS: " ".join(words), alignments.COMMENT: alignments.listed(layout)}
    return fields | listed, layout


def _verbatim_style(sentence: Sentence, roles: Container[str], names: Sequence[str]) -> _Style:
    habits = quoting.habits_of(sentence.metadata)

    def attributes(node: Node) -> Branches:
        concept = [] if node.label is None else [("/", spelled(quoting.CONCEPT, node.label))]
        return concept + [(f":{role}", spelled(role, value)) for role, value in node.properties]

    def spelled(role: str, value: str) -> str:
        is_variable = role != quoting.CONCEPT and value in names
        return _string(value) if is_variable or quoting.is_quoted(role, value, habits) else value

    joiner = FRAGMENT
    while joiner in roles:
        joiner += "_"
    return _Style(attributes, _with_of, lambda label: 0 if label.endswith("-of") else 1, joiner)


def _other_fields(sentence: Sentence) -> dict[str, Any]:
    return {key: value for key, value in sentence.metadata.items() if key not in _UNWRITTEN}


def _anchors(graph: Graph, names: Sequence[str]) -> dict[str, str]:
    named = zip(names, graph.nodes, strict=True)
    anchors = [name + eds_graphs.format_anchors(node.anchors) for name, node in named]
    return {comments.ANCHORS: " ".join(anchors)} if anchors else {}


def _tops(graph: Graph, names: Sequence[str]) -> dict[str, str]:
    """PENMAN has exactly one top. A comment says so if the graph has none or several."""
    if not graph.nodes:
        return {comments.EMPTY: ""}
    if len(graph.tops) == 1:
        return {}
    return {comments.TOPS: " ".join(names[top] for top in graph.tops)}


def _properties(graph: Graph, names: Sequence[str]) -> dict[str, str]:
    properties = {}
    for name, node in zip(names, graph.nodes, strict=True):
        others = [pair for pair in node.properties if pair[0] != CARG]
        if others:
            properties[name] = others
    return {comments.PROPERTIES: json_values.dump(properties)} if properties else {}


def _lay_out(
    graph: Graph, names: Sequence[str], style: _Style, aligned: Alignments | None = None
) -> str:
    """Nest the nodes breadth first. What that does not reach hangs from the top as a fragment."""
    if not graph.nodes:
        return _PLACEHOLDER
    branches = [style.attributes(node) for node in graph.nodes]
    for (node, constant), words in (aligned or {}).items():
        has_concept = graph.nodes[node].label is not None
        if has_concept or constant is not None:
            at = 0 if constant is None else constant + has_concept
            role, value = branches[node][at]
            branches[node][at] = role, value + alignments.marker(words)
    parents = _spanning_forest(graph, style)
    nested = set(parents.values())
    inverted: list[Branches] = [[] for _ in names]
    for index, (source, target, label) in enumerate(graph.edges):
        is_nested = index in nested
        if parents[source] == index or _only_backwards(label, style):
            below = (names[source], branches[source]) if is_nested else names[source]
            inverted[target].append((f":{style.inverse(label)}", below))
        else:
            below = (names[target], branches[target]) if is_nested else names[target]
            branches[source].append((f":{label}", below))
    for own, incoming in zip(branches, inverted, strict=True):
        own.extend(incoming)
    top, *fragments = (node for node, edge in parents.items() if edge is None)
    branches[top].extend((f":{style.joiner}", (names[node], branches[node])) for node in fragments)
    return str(library().format((names[top], branches[top]), indent=4))


def _only_backwards(label: str, style: _Style) -> bool:
    """A label such as `part-of` would be read as an inverse, so it is written `part-of-of`."""
    return style is not _AMR and label.endswith("-of")


def _attributes(node: Node, is_amr: bool) -> Branches:
    if node.label is None:
        raise eds_graphs.unfit("penman", "a node with no label")
    constants = [
        (f":{key}", value if is_amr and amr.is_symbol(node.label, key, value) else _string(value))
        for key, value in node.properties
        if is_amr or key == CARG
    ]
    concept = node.label if quoting.BARE.fullmatch(node.label) else _string(node.label)
    return [("/", concept), *constants]


def _with_of(label: str) -> str:
    return f"{label}-of"


def _amr_cost(label: str) -> int | None:
    return None if label in _NOT_INVERTED else 1 + (label == "mod")


_AMR = _Style(partial(_attributes, is_amr=True), amr.inverse, _amr_cost)
_EDS = _Style(
    partial(_attributes, is_amr=False),
    _with_of,
    lambda label: None if label in _NOT_INVERTED else 0,
)


def _spanning_forest(graph: Graph, style: _Style) -> dict[int, int | None]:
    """Choose the edge under which each node is nested, by a best-first search from the top.

    In *the boy who sings*, with `boy` on top, the ARG0 edge from `sing-01` is the only way to that
    node, so it is followed backwards and written `:ARG0-of`. The time is O(E log E) for E edges.

    Args:
        graph: The graph to lay out.
        style: If its costs are above 0, an edge is followed backwards only when none is left to
            follow forwards. Otherwise the search is breadth first.

    Returns:
        For each node, the index of its edge, or None if it starts a tree. The top comes first.
    """
    around: list[list[tuple[int, int, int]]] = [[] for _ in graph.nodes]
    for index, (source, target, label) in enumerate(graph.edges):
        if not _only_backwards(label, style):
            around[source].append((0, target, index))
        if (backwards := style.cost(label)) is not None:
            around[target].append((backwards, source, index))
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
