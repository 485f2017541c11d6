"""The score of EDS properties, such as TENSE and NUM, on the nodes that Smatch pairs.

An item is a node, a name and a value, with case folded. The constant is Smatch's to count, and
the sort is no item, since only native EDS states it.

Smatch is blind to these properties, so its mapping may cross two nodes that differ in nothing
else, as in *dogs and a dog* without anchors. If a gold node shares more properties with some
system node of the same label than with its partner, a second search counts the properties too. Its
mapping is taken if it matches as many of Smatch's own triples.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from amtool.formats.eds_graphs import SORT
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Graph
from amtool.scoring.counts import Counts
from amtool.scoring.metric import Metric, Options, Pairs
from amtool.scoring.smatch import Budget, best_mapping
from amtool.scoring.smatch.growth import count_matched
from amtool.scoring.smatch_metric import searches
from amtool.scoring.triples import ONLY_CARG, Triples, normalised, triples

PropertySet = frozenset[tuple[str, str]]  # the items of one node
_NOT_COUNTED = ONLY_CARG | {SORT}


def property_sets(graph: Graph) -> list[PropertySet]:
    """List, for each node of an EDS, the (name, value) pairs that are scored, in lower case."""
    found = []
    for node in graph.nodes:
        folded = ((name.lower(), value.lower()) for name, value in node.properties)
        found.append(frozenset((name, value) for name, value in folded if name not in _NOT_COUNTED))
    return found


def count_properties(
    gold: Graph, system: Graph, mapping: Mapping[int, int], budget: Budget
) -> Counts:
    """Count the properties of each graph, and those that paired nodes share.

    `mapping` is Smatch's, from gold nodes to the system's. `budget` is for a second search.
    """
    expected, found = property_sets(gold), property_sets(system)
    sizes = sum(map(len, expected)), sum(map(len, found))
    if not all(sizes):
        return Counts(*sizes)
    ours, theirs = (normalised(triples(graph, ONLY_CARG)) for graph in (gold, system))

    def shared(pairs: Mapping[int, int]) -> dict[int, int]:
        return {a: len(expected[a] & found[pairs[a]]) for a in _matched_nodes(ours, theirs, pairs)}

    by_node = shared(mapping)
    correct = sum(by_node.values())
    candidates = _sets_by_label(system, found)
    if any(
        len(expected[at] & items) > by_node.get(at, 0)
        for at, node in enumerate(gold.nodes)
        for items in candidates[(node.label or "").lower()]
    ):
        names = ONLY_CARG | {name for items in expected for name, _ in items}
        other = best_mapping(gold, system, properties=names, budget=budget)
        if count_matched(ours, theirs, other) >= count_matched(ours, theirs, mapping):
            correct = max(correct, sum(shared(other).values()))
    return Counts(*sizes, correct)


def _matched_nodes(gold: Triples, system: Triples, mapping: Mapping[int, int]) -> set[int]:
    """Find the gold nodes with a matched triple. The partner of any other node is arbitrary."""
    facts, edges = set(system.facts), set(system.edges)
    nodes = {node for node, fact in gold.facts if (mapping.get(node), fact) in facts}
    for source, target, label in gold.edges:
        if (mapping.get(source), mapping.get(target), label) in edges:
            nodes.update((source, target))
    return nodes


def _sets_by_label(graph: Graph, own: Sequence[PropertySet]) -> Mapping[str, set[PropertySet]]:
    found = defaultdict(set)
    for node, items in zip(graph.nodes, own, strict=True):
        found[(node.label or "").lower()].add(items)
    return found


def metrics(bank: Declaration) -> list[Metric]:
    """Return the score of properties for a graphbank of the kind "anchored", or else nothing."""
    is_wanted = bank.kind == "anchored"
    return [Metric("properties", "Properties", _properties, optional=True)] if is_wanted else []


def _properties(pairs: Pairs, options: Options) -> list[Counts]:
    """A gold corpus with no properties at all cannot tell whether a system's are right."""
    if not any(any(property_sets(gold.graph)) for gold, _ in pairs if gold.graph):
        return [Counts()] * len(pairs)
    return [
        count_properties(search.gold, search.system, search.mapping, options.budget)
        for search in searches(pairs, options, ONLY_CARG)
    ]
