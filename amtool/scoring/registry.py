"""Which metrics each graphbank has."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from amtool.errors import AmtoolError
from amtool.graphs.declarations import ANY_GRAPHS, BANKS, GENERIC, bank_name, declared
from amtool.scoring import amr, mrp, node_properties, smatch_metric
from amtool.scoring.metric import Metric

# Each has a function `metrics`, from a bank's declaration to those of its metrics that suit it.
_MODULES = ("smatch_metric", "edm", "node_properties", "sdp", "attachment")


@cache
def metrics_of(corpus: str) -> Sequence[Metric]:
    """Return the metrics of a corpus's graphbank, given a name such as "eds" or "amr-2017".

    The first is the main metric, which selects an epoch and compares two systems.
    """
    bank = BANKS.get(bank_name(corpus))
    if bank is None:
        remedy = (
            f"use one of: {', '.join(BANKS)}; -g {ANY_GRAPHS} takes any graphs, "
            f"and a bank with your own rule table is {GENERIC}"
        )
        raise AmtoolError(f"there are no metrics for the graphbank {corpus!r}", remedy=remedy)
    modules = (import_module(f"amtool.scoring.{name}") for name in _MODULES)
    return tuple(metric for module in modules for metric in module.metrics(bank))


def chosen_metrics(corpus: str, *, with_mrp: bool, different_sentences: bool) -> Sequence[Metric]:
    """Return `metrics_of` a corpus, and after them the MRP metric if that is wanted.

    For `different_sentences`, they give way to those that do not identify a node by its words.
    """
    metrics, bank = metrics_of(corpus), declared(bank_name(corpus))
    if different_sentences:
        metrics = [smatch_metric.metric(bank), *node_properties.metrics(bank)]
    return [*metrics, mrp.metric(bank)] if with_mrp else metrics


def breakdown_of(corpus: str) -> Sequence[Metric]:
    """Return the fine-grained scores of a corpus's graphbank, or raise if it is not like AMR."""
    if not declared(bank_name(corpus)).follows_amr:
        suitable = ", ".join(name for name, bank in BANKS.items() if bank.follows_amr)
        problem = f"there is no breakdown for the graphbank {corpus!r}"
        raise AmtoolError(problem, remedy=f"use one of: {suitable}")
    return amr.BREAKDOWN
