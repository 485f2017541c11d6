"""Elementary dependency match: EDS graphs compared through the spans of their nodes.

A span stands in for its node, so no mapping is searched for. *Ada sang* has among its items the
name `4:8 _sing_v_1`, the argument `4:8 ARG1 0:3`, the constant `0:3 "Ada"` and the top `4:8`.
"""

from collections.abc import Iterator

from amtool.graphs.bilexical import hull
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Graph, Node, Span
from amtool.scoring.counts import Counts, overlap
from amtool.scoring.edm_compat import edm_compat
from amtool.scoring.metric import Metric, Options, Pairs, scored_graphs

NO_SPAN = Span(-1, -1)


def edm(gold: Graph, system: Graph) -> Counts:
    """Compare multisets of names, arguments, constants and tops, with case folded."""
    return overlap(_items(gold), _items(system))


def _items(graph: Graph) -> Iterator[tuple[object, ...]]:
    spans = [_span(node) for node in graph.nodes]
    for span, node in zip(spans, graph.nodes, strict=True):
        yield "name", span, (node.label or "").lower()
        for role, value in node.properties:
            if role.lower() == "carg" and value:
                yield "constant", span, value.lower()
    for source, target, label in graph.edges:
        yield "argument", spans[source], label.lower(), spans[target]
    for top in graph.tops:
        yield "top", spans[top]


def _span(node: Node) -> Span:
    return hull(node) if node.anchors else NO_SPAN


def metrics(bank: Declaration) -> list[Metric]:
    """Return EDM for a graphbank of the kind "anchored", and nothing for the others."""
    return [Metric("edm", "EDM", _edm)] if bank.kind == "anchored" else []


def _edm(pairs: Pairs, options: Options) -> list[Counts]:
    if options.edm_compat:
        return edm_compat(pairs)
    return [edm(*pair) for pair in scored_graphs(pairs, options)]
