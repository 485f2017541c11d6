"""Smatch as the main metric of the banks whose nodes are not words."""

from amtool.graphs.declarations import Declaration
from amtool.scoring.counts import Counts
from amtool.scoring.labels import Labelled, mapped_edges
from amtool.scoring.metric import (
    Metric,
    Options,
    Pairs,
    Search,
    once,
    property_names,
    scored_graphs,
)
from amtool.scoring.smatch import search

# Other scorers put the concept into the top's triple, or have no such triple.
_TOP = (
    "Smatch counts the top as smatch.py 1.0.4 does: one triple, which matches if the two top nodes "
    "are paired, whatever their concepts."
)


def metrics(bank: Declaration) -> list[Metric]:
    """Return Smatch, over the graphbank's constants, unless its nodes are words."""
    return [] if bank.nodes_are_words else [metric(bank)]


def searches(pairs: Pairs, options: Options, properties: frozenset[str] | None) -> list[Search]:
    """Run Smatch on each pair, or reuse the results if `pairs` is a `SharedPairs` that has them.

    `properties` names, in lower case, the node properties that count; None counts all.
    """

    def search_all() -> list[Search]:
        return [
            Search(gold, system, *search(gold, system, properties, options.budget))
            for gold, system in scored_graphs(pairs, options)
        ]

    return once(pairs, ("smatch", properties, options), search_all)


def metric(bank: Declaration) -> Metric:
    """Return Smatch over a graphbank's labels, edges and constants, whatever its nodes are."""

    def count(pairs: Pairs, options: Options) -> list[Counts]:
        return [each.counts for each in searches(pairs, options, bank.constants)]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        found = searches(pairs, options, bank.constants)
        return [mapped_edges(each.gold, each.system, each.mapping) for each in found]

    return Metric("smatch", "Smatch", count, edges=edges, notes=_notes)


def _notes(pairs: Pairs, options: Options) -> list[str]:
    gold, system = property_names(pairs, options)
    if ("wiki" in gold) == ("wiki" in system):
        return [_TOP]
    return [_TOP, "Only one of the files has :wiki, which counts. --no-wiki leaves it out."]
