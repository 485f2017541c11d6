"""Smatch as the main metric of the banks whose nodes are not words."""

from amtool.graphs.declarations import Declaration
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled, mapped_edges
from amtool.scoring.metric import Metric, Options, Pairs, Search, SharedPairs, scored_graphs
from amtool.scoring.smatch import search


def metrics(bank: Declaration) -> list[Metric]:
    """Smatch, which counts the properties that are the bank's constants."""
    return [] if bank.nodes_are_words else [_smatch(bank.constants)]


def searches(pairs: Pairs, options: Options, properties: frozenset[str] | None) -> list[Search]:
    """Each pair's best mapping of nodes, which `SharedPairs` keep for the next metric."""
    known = pairs.searches if isinstance(pairs, SharedPairs) else {}
    if (properties, options) not in known:
        known[properties, options] = [
            (gold, system, *search(gold, system, properties, options.budget))
            for gold, system in scored_graphs(pairs, options)
        ]
    return known[properties, options]


def _smatch(properties: frozenset[str] | None) -> Metric:
    def count(pairs: Pairs, options: Options) -> list[Counts]:
        return [counts for _, _, counts, _ in searches(pairs, options, properties)]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        found = searches(pairs, options, properties)
        return [mapped_edges(gold, system, mapping) for gold, system, _, mapping in found]

    return Metric("smatch", "Smatch", count, edges=edges)
