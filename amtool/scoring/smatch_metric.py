"""Smatch as the main metric of the banks whose nodes are not words."""

from amtool.graphs.declarations import Declaration
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled, mapped_edges
from amtool.scoring.metric import Metric, Options, Pairs, Search, SharedPairs, scored_graphs
from amtool.scoring.smatch import search


def metrics(bank: Declaration) -> list[Metric]:
    """Return Smatch, over the graphbank's constants, unless its nodes are words."""
    return [] if bank.nodes_are_words else [_smatch(bank.constants)]


def searches(pairs: Pairs, options: Options, properties: frozenset[str] | None) -> list[Search]:
    """Run Smatch on each pair, or reuse the results if `pairs` is a `SharedPairs` that has them.

    `properties` names, in lower case, the node properties that count; None counts all.
    """
    known = pairs.searches if isinstance(pairs, SharedPairs) else {}
    if (properties, options) not in known:
        known[properties, options] = [
            Search(gold, system, *search(gold, system, properties, options.budget))
            for gold, system in scored_graphs(pairs, options)
        ]
    return known[properties, options]


def _smatch(properties: frozenset[str] | None) -> Metric:
    def count(pairs: Pairs, options: Options) -> list[Counts]:
        return [each.counts for each in searches(pairs, options, properties)]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        found = searches(pairs, options, properties)
        return [mapped_edges(each.gold, each.system, each.mapping) for each in found]

    return Metric("smatch", "Smatch", count, edges=edges)
