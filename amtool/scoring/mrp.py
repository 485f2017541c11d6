"""The metric of the shared tasks on Meaning Representation Parsing, with an exact search.

It is an F score over six kinds of tuple, under the mapping of nodes that matches the most. That is
Smatch's problem with more triples, so Smatch's search solves it. Tops, labels, properties and
anchors are facts about a node, and an edge's attribute is one more edge, with a label of its own.

The tuples are taken from the MRP that amtool would write for a graph, whatever format it came in.
So mtool, the official scorer, sees the same tuples in a converted file.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats import mrp
from amtool.formats.eds_graphs import SORT
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Edge, Graph, Sentence, Span
from amtool.graphs.reserved import CARG
from amtool.scoring.anchors import AnchorKey, anchor_keys
from amtool.scoring.counts import Counts
from amtool.scoring.metric import (
    Count,
    Metric,
    Options,
    Pairs,
    once,
    property_names,
    scored_graphs,
    untrimmed_anchors,
)
from amtool.scoring.smatch import match
from amtool.scoring.smatch.growth import count_matched
from amtool.scoring.triples import Fact, Triples

KINDS = ("tops", "labels", "properties", "anchors", "edges", "attributes")

Object = Mapping[str, Any]
# A tuple: its kind, its two nodes (the same one twice, unless it is on an edge), and its content.
Item = tuple[str, int, int, object]


def metric(bank: Declaration) -> Metric:
    """Return the MRP metric for a graphbank, with a part for each kind of tuple."""

    def by_kind(pairs: Pairs, options: Options) -> list[dict[str, Counts]]:
        return once(pairs, ("mrp", options), lambda: [_compare(*p, bank, options) for p in pairs])

    def count(key: str) -> Count:
        return lambda pairs, options: [counts[key] for counts in by_kind(pairs, options)]

    def notes(pairs: Pairs, options: Options) -> list[str]:
        untrimmed = [] if options.different_sentences else untrimmed_anchors(pairs, options)
        return [*untrimmed, *_one_sided(pairs, options, bank)]

    parts = tuple(Metric(kind, f"MRP {kind}", count(kind)) for kind in KINDS)
    return Metric("mrp", "MRP", count("all"), parts=parts, notes=notes)


def _one_sided(pairs: Pairs, options: Options, bank: Declaration) -> Iterator[str]:
    """Make a note of each layer of annotation that one file lacks, since mtool counts it too."""
    graphs = list(scored_graphs(pairs, options))
    anchored = [any(node.anchors for pair in graphs for node in pair[at].nodes) for at in (0, 1)]
    if anchored[0] != anchored[1] and not options.different_sentences:
        yield "Only one of the files has anchors, and MRP counts them all as mistakes."
    gold, system = property_names(pairs, options)
    if bank.kind == "anchored" and (extra := sorted(system - gold - {SORT, CARG})):
        yield f"Gold has no property {', '.join(extra)}, so MRP counts the system's as mistakes."


def _compare(
    gold: Sentence, system: Sentence, bank: Declaration, options: Options
) -> dict[str, Counts]:
    """Count the tuples of each kind under the best mapping, and under "all" their total."""
    keys = (None, None) if options.different_sentences else anchor_keys(gold.text, system.text)
    expected, found = _tuples(gold, bank, keys[0]), _tuples(system, bank, keys[1])
    total, mapping = match(_joined(expected), _joined(found), options.budget)
    counts = {"all": total}
    for kind in KINDS:
        ours, theirs = expected[kind], found[kind]
        counts[kind] = Counts(len(ours), len(theirs), count_matched(ours, theirs, mapping))
    return counts


def _tuples(sentence: Sentence, bank: Declaration, key: AnchorKey | None) -> dict[str, Triples]:
    """Lay out a graph's tuples of each kind as triples. With no `key`, anchors are left out."""
    facts: dict[str, set[tuple[int, Fact]]] = {kind: set() for kind in KINDS}
    edges: dict[str, set[Edge]] = {kind: set() for kind in KINDS}
    sentence = replace(sentence, graph=sentence.graph or Graph(), graphbank=bank.name)
    try:
        graph = json.loads(mrp.encode(sentence))
        index = {node["id"]: at for at, node in enumerate(graph["nodes"])}
        items = [*_node_items(graph, index, bank, key), *_edge_items(graph, index, bank)]
    except AmtoolError as error:
        raise AmtoolError(error.problem, sentence.location, error.remedy) from None
    for kind, source, target, content in items:
        if source == target:
            facts[kind].add((source, (kind, "", repr(content))))
        else:
            edges[kind].add(Edge(source, target, repr(content)))
    return {
        kind: Triples(len(index), tuple(sorted(facts[kind])), tuple(sorted(edges[kind])))
        for kind in KINDS
    }


def _node_items(
    graph: Object, index: Mapping[int, int], bank: Declaration, key: AnchorKey | None
) -> Iterator[Item]:
    # MRP's AMR has no links to Wikipedia, and only native EDS states a node's sort.
    left_out = "wiki" if bank.follows_amr else {"anchored": SORT}.get(bank.kind or "")
    for top in graph.get("tops", ()):
        yield "tops", index[top], index[top], None
    for at, node in enumerate(graph["nodes"]):
        if "label" in node:
            yield "labels", at, at, _folded(node["label"])
        for name, value in zip(node.get("properties", ()), node.get("values", ()), strict=True):
            if _folded(name) != left_out:
                yield "properties", at, at, (_folded(name), _folded(value))
        if key and node.get("anchors"):
            yield "anchors", at, at, key(Span(span["from"], span["to"]) for span in node["anchors"])


def _edge_items(graph: Object, index: Mapping[int, int], bank: Declaration) -> Iterator[Item]:
    for edge in graph["edges"]:
        source, target = index[edge["source"]], index[edge["target"]]
        label = _folded(edge.get("label", ""))
        # A parser of a verbatim bank gives no `normal`, so only the plain inverses can count.
        if edge.get("normal") and (not bank.verbatim or label == f"{_folded(edge['normal'])}-of"):
            source, target, label = target, source, _folded(edge["normal"])
        if bank.follows_amr and (normal := _normal_role(label)):
            source, target, label = target, source, normal
        yield "edges", source, target, label
        for name, value in _attributes(edge):
            if value != "false":  # the default of every attribute
                yield "attributes", source, target, (label, name, value)


def _normal_role(label: str) -> str | None:
    """The `normal` of an AMR role that a file may leave unsaid, so that all formats score alike."""
    if label == "mod":
        return "domain"
    is_inverse = label.endswith("-of") and not label.startswith("prep-")
    return label.removesuffix("-of") if is_inverse else None


def _attributes(edge: Object) -> list[tuple[str, str]]:
    """An edge lists the names of its `values` as `attributes`, or in 2019 as `properties`."""
    names = edge.get("attributes") or edge.get("properties") or []
    values = edge.get("values") or []
    if not (isinstance(names, list) and isinstance(values, list) and len(names) == len(values)):
        problem = f"the edge from node {edge['source']} to {edge['target']} has faulty attributes"
        raise AmtoolError(problem, remedy='give "attributes" and "values" as lists of one length')
    return [(_folded(name), _folded(value)) for name, value in zip(names, values, strict=True)]


def _folded(value: object) -> str:
    return str(value).lower()


def _joined(kinds: Mapping[str, Triples]) -> Triples:
    facts = chain.from_iterable(each.facts for each in kinds.values())
    edges = chain.from_iterable(each.edges for each in kinds.values())
    return Triples(kinds["tops"].nodes, tuple(sorted(facts)), tuple(sorted(edges)))
