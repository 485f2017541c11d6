"""Smatch as the main metric of the banks whose nodes are not words."""

from dataclasses import replace

from amtool.graphs.declarations import Declaration
from amtool.scoring.counts import Counts, as_one_item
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
    """Return Smatch, over the graphbank's constants, unless its nodes are words.

    A verbatim bank also has the mean of its sentences' scores, which some corpora report instead.
    """
    if bank.nodes_are_words:
        return []
    mean = Metric(
        "smatch_mean", "Mean Smatch", _mean, accuracy=True, is_mean=True, notes=_mean_note
    )
    return [metric(bank), mean] if bank.verbatim else [metric(bank)]


def searches(
    pairs: Pairs, options: Options, properties: frozenset[str] | None, verbatim: bool = False
) -> list[Search]:
    """Run Smatch on each pair, or reuse the results if `pairs` is a `SharedPairs` that has them.

    `properties` names, in lower case, the node properties that count; None counts all.
    `verbatim` leaves out AMR's conventions, so `:wiki` is a role like any other.
    """

    def search_all() -> list[Search]:
        return [
            Search(gold, system, *search(gold, system, properties, options.budget, verbatim))
            for gold, system in scored_graphs(
                pairs, replace(options, wiki=options.wiki or verbatim)
            )
        ]

    return once(pairs, ("smatch", properties, options), search_all)


def metric(bank: Declaration) -> Metric:
    """Return Smatch over a graphbank's labels, edges and constants, whatever its nodes are."""

    def count(pairs: Pairs, options: Options) -> list[Counts]:
        return [each.counts for each in searches(pairs, options, bank.constants, bank.verbatim)]

    def edges(pairs: Pairs, options: Options) -> list[tuple[Labelled, Labelled]]:
        found = searches(pairs, options, bank.constants, bank.verbatim)
        return [mapped_edges(s.gold, s.system, s.mapping, bank.verbatim) for s in found]

    notes = (lambda pairs, options: [_TOP]) if bank.verbatim else _notes
    return Metric("smatch", "Smatch", count, edges=edges, notes=notes)


def _mean(pairs: Pairs, options: Options) -> list[Counts]:
    """Each sentence's F1 without tops. The best mapping may differ, so it is searched anew."""
    means = []
    for found in searches(pairs, options, None, verbatim=True):
        counts = found.counts
        if counts.f1 != 1:
            gold, system = (replace(graph, tops=()) for graph in (found.gold, found.system))
            counts, _ = search(gold, system, None, options.budget, verbatim=True)
        means.append(as_one_item(counts))
    return means


def _mean_note(pairs: Pairs, options: Options) -> list[str]:
    return ["Mean Smatch is the mean of the sentences' F1, with no triple for the top."]


def _notes(pairs: Pairs, options: Options) -> list[str]:
    gold, system = property_names(pairs, options)
    if ("wiki" in gold) == ("wiki" in system):
        return [_TOP]
    return [_TOP, "Only one of the files has :wiki, which counts. --no-wiki leaves it out."]
