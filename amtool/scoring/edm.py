"""Elementary dependency match: EDS graphs compared through the spans of their nodes.

The characters that a node covers stand in for it, so no mapping is searched for. *Ada sang* has
among its items the name `4:8 _sing_v_1`, the argument `4:8 ARG1 0:3`, the constant `0:3 "Ada"` and
the top `4:8`.
"""

from collections.abc import Iterator

from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Graph
from amtool.scoring.anchors import AnchorKey, anchor_keys
from amtool.scoring.counts import Counts, overlap
from amtool.scoring.edm_compat import edm_compat
from amtool.scoring.metric import Metric, Options, Pairs, untrimmed_anchors


def edm(
    gold: Graph, system: Graph, gold_text: str | None = None, system_text: str | None = None
) -> Counts:
    """Compare multisets of names, arguments, constants and tops, with case folded.

    Anchors are trimmed of punctuation, if either text is given.
    """
    gold_key, system_key = anchor_keys(gold_text, system_text)
    return overlap(_items(gold, gold_key), _items(system, system_key))


def _items(graph: Graph, key: AnchorKey) -> Iterator[tuple[object, ...]]:
    spans = [key(node.anchors) for node in graph.nodes]
    for span, node in zip(spans, graph.nodes, strict=True):
        yield "name", span, (node.label or "").lower()
        for role, value in node.properties:
            if role.lower() == "carg" and value:
                yield "constant", span, value.lower()
    for source, target, label in graph.edges:
        yield "argument", spans[source], label.lower(), spans[target]
    for top in graph.tops:
        yield "top", spans[top]


def metrics(bank: Declaration) -> list[Metric]:
    """Return EDM for a graphbank of the kind "anchored", and nothing for the others."""
    return [Metric("edm", "EDM", _edm, notes=_notes)] if bank.kind == "anchored" else []


def _edm(pairs: Pairs, options: Options) -> list[Counts]:
    if options.edm_compat:
        return edm_compat(pairs)
    return [
        edm(gold.graph or Graph(), system.graph or Graph(), gold.text, system.text)
        for gold, system in pairs
    ]


def _notes(pairs: Pairs, options: Options) -> list[str]:
    return [] if options.edm_compat else untrimmed_anchors(pairs, options)
