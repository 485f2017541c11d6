"""Lay a graph out as one PENMAN tree, with comments for what its triples do not say."""

import re
from collections import deque
from collections.abc import Sequence
from typing import Any

import penman

from amtool.formats import eds_graphs, json_values
from amtool.formats.escapes import quote
from amtool.formats.format import CONSTANT
from amtool.formats.penman import comments
from amtool.graph import Graph, Sentence

FRAGMENT = "fragment"
MAX_DEPTH = 200  # `penman` reads and writes by recursion
_RESERVED_ROLES = frozenset({FRAGMENT, CONSTANT, "lnk", "instance"})
_BARE = re.compile(r"[\w+'.-]+")
_PLACEHOLDER = "(empty / empty)"  # `smatch` cannot read `()`

Branches = list[tuple[str, Any]]


def encode(sentence: Sentence) -> str:
    graph = eds_graphs.graph_of(sentence, "penman")
    for _, _, label in graph.edges:
        if label.lower() in _RESERVED_ROLES or label.endswith("-of"):
            raise eds_graphs.unfit("penman", f"the edge label {label!r}")
    names = eds_graphs.variables(graph)
    own = {
        comments.ID: sentence.id,
        comments.TEXT: sentence.text,
        comments.FRAMEWORK: sentence.graphbank,
    }
    others = {k: v for k, v in sentence.metadata.items() if k not in comments.OWN_KEYS}
    fields = json_values.without_nulls(own) | others | _describe(graph, names)
    body = penman.format(_lay_out(graph, names), indent=4) if graph.nodes else _PLACEHOLDER
    return "\n".join([*comments.format(fields), body]) + "\n\n"


def _describe(graph: Graph, names: Sequence[str]) -> dict[str, str]:
    if not graph.nodes:
        return {comments.EMPTY: ""}
    named = list(zip(names, graph.nodes, strict=True))
    anchors = (name + eds_graphs.format_anchors(node.anchors) for name, node in named)
    fields = {comments.ANCHORS: " ".join(anchors)}
    if len(graph.tops) != 1:
        fields[comments.TOPS] = " ".join(names[top] for top in graph.tops)
    properties = {
        name: others
        for name, node in named
        if (others := [pair for pair in node.properties if pair[0] != CONSTANT])
    }
    if properties:
        fields[comments.PROPERTIES] = json_values.dump(properties)
    return fields


def _lay_out(graph: Graph, names: Sequence[str]) -> penman.Tree:
    """Nest the nodes breadth first. What that does not reach hangs from the top as a fragment."""
    branches: list[Branches] = []
    for node in graph.nodes:
        if node.label is None:
            raise eds_graphs.unfit("penman", "a node with no label")
        concept = node.label if _BARE.fullmatch(node.label) else _string(node.label)
        constants = [(f":{key}", _string(x)) for key, x in node.properties if key == CONSTANT]
        branches.append([("/", concept), *constants])
    parents = _spanning_forest(graph)
    nested = set(parents.values())
    inverted: list[Branches] = [[] for _ in names]
    for index, (source, target, label) in enumerate(graph.edges):
        if index not in nested:
            branches[source].append((f":{label}", names[target]))
        elif parents[target] == index:
            branches[source].append((f":{label}", (names[target], branches[target])))
        else:
            inverted[target].append((f":{label}-of", (names[source], branches[source])))
    for own, incoming in zip(branches, inverted, strict=True):
        own.extend(incoming)
    top, *fragments = (node for node, edge in parents.items() if edge is None)
    branches[top].extend((f":{FRAGMENT}", (names[node], branches[node])) for node in fragments)
    return penman.Tree((names[top], branches[top]))


def _spanning_forest(graph: Graph) -> dict[int, int | None]:
    """For each node, the index of the edge that nests it, or None. The top comes first."""
    around: list[list[tuple[int, int]]] = [[] for _ in graph.nodes]
    for index, (source, target, _) in enumerate(graph.edges):
        around[source].append((target, index))
        around[target].append((source, index))
    parents: dict[int, int | None] = {}
    for root in (*graph.tops, *range(len(graph.nodes))):
        if root in parents:
            continue
        parents[root] = None
        queue = deque([(root, 0)])
        while queue:
            node, depth = queue.popleft()
            for other, index in around[node]:
                if other not in parents and depth < MAX_DEPTH:
                    parents[other] = index
                    queue.append((other, depth + 1))
    return parents


def _string(text: str) -> str:
    return quote(text, mark=r"\u0022")  # `smatch` takes even an escaped quote for the string's end
