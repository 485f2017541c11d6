"""The score of EDS properties, such as TENSE and NUM, on the nodes that Smatch pairs.

An item is a node, a name and a value, with case folded. The constant is Smatch's to count, and
the sort is no item, since only native EDS states it.

Smatch is blind to these properties, so its mapping may cross two nodes that differ in nothing
else, as in *dogs and a dog* without anchors. Where a node has a namesake that would suit it better
than its partner, a second search counts the properties too. Its mapping is taken if it is as good
by Smatch's own measure.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from amtool.formats.eds_graphs import SORT
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Graph
from amtool.scoring.counts import Counts
from amtool.scoring.metric import Metric, Options, Pairs
from amtool.scoring.smatch import Budget, best_mapping
from amtool.scoring.smatch.growth import matched
from amtool.scoring.smatch_metric import searches
from amtool.scoring.triples import CARG, Triples, normalised, triples

Bundle = frozenset[tuple[str, str]]  # the items of one node
_NOT_COUNTED = CARG | {SORT}


def bundles(graph: Graph) -> list[Bundle]:
    """For each node of an EDS, the (name, value) pairs that are scored, in lower case."""
    folded = (((k.lower(), v.lower()) for k, v in node.properties) for node in graph.nodes)
    return [frozenset(pair for pair in pairs if pair[0] not in _NOT_COUNTED) for pairs in folded]


def count_properties(
    gold: Graph, system: Graph, mapping: Mapping[int, int], budget: Budget
) -> Counts:
    """Count the properties of each graph, and those that paired nodes share.

    `mapping` is Smatch's, from gold nodes to the system's. `budget` is for a second search.
    """
    expected, found = bundles(gold), bundles(system)
    sizes = sum(map(len, expected)), sum(map(len, found))
    if not all(sizes):
        return Counts(*sizes)
    ours, theirs = (normalised(triples(graph, CARG)) for graph in (gold, system))

    def shared(pairs: Mapping[int, int]) -> dict[int, int]:
        return {a: len(expected[a] & found[pairs[a]]) for a in _earning(ours, theirs, pairs)}

    by_node = shared(mapping)
    correct = sum(by_node.values())
    on_offer = _bundles_by_label(system, found)
    if any(
        len(expected[at] & bundle) > by_node.get(at, 0)
        for at, node in enumerate(gold.nodes)
        for bundle in on_offer[(node.label or "").lower()]
    ):
        names = CARG | {name for bundle in expected for name, _ in bundle}
        other = best_mapping(gold, system, properties=names, budget=budget)
        if matched(ours, theirs, other) >= matched(ours, theirs, mapping):
            correct = max(correct, sum(shared(other).values()))
    return Counts(*sizes, correct)


def _earning(gold: Triples, system: Triples, mapping: Mapping[int, int]) -> set[int]:
    """The gold nodes that share a triple with their partner. Any others are paired by chance."""
    facts, edges = set(system.facts), set(system.edges)
    nodes = {node for node, fact in gold.facts if (mapping.get(node), fact) in facts}
    for source, target, label in gold.edges:
        if (mapping.get(source), mapping.get(target), label) in edges:
            nodes.update((source, target))
    return nodes


def _bundles_by_label(graph: Graph, own: Sequence[Bundle]) -> Mapping[str, set[Bundle]]:
    found = defaultdict(set)
    for node, bundle in zip(graph.nodes, own, strict=True):
        found[(node.label or "").lower()].add(bundle)
    return found


def metrics(bank: Declaration) -> list[Metric]:
    """The score of properties, for a bank whose nodes have more of them than constants."""
    is_wanted = bank.kind == "anchored"
    return [Metric("properties", "Properties", _properties, optional=True)] if is_wanted else []


def _properties(pairs: Pairs, options: Options) -> list[Counts]:
    """A gold corpus with no properties at all cannot tell whether a system's are right."""
    if not any(any(bundles(gold.graph)) for gold, _ in pairs if gold.graph):
        return [Counts()] * len(pairs)
    return [
        count_properties(gold, system, mapping, options.budget)
        for gold, system, _, mapping in searches(pairs, options, CARG)
    ]
