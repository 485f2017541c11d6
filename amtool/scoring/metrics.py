"""Which metrics each graphbank has."""

from collections.abc import Sequence
from functools import cache
from importlib import import_module

from amtool.errors import AmtoolError
from amtool.graphs.declarations import BANKS, GENERIC, bank_name, declared
from amtool.scoring import amr
from amtool.scoring.metric import Metric

# Each has a function `metrics`, from a bank's declaration to those of its metrics that suit it.
_MODULES = ("smatch_metric", "edm", "node_properties", "sdp", "attachment")


@cache
def metrics_of(corpus: str) -> Sequence[Metric]:
    """The metrics of a corpus's graphbank. The first selects an epoch, and compares two systems."""
    if (bank := BANKS.get(bank_name(corpus))) is None:
        remedy = f"use one of: {', '.join(BANKS)}; a bank with your own rule table is {GENERIC}"
        raise AmtoolError(f"there are no metrics for the graphbank {corpus!r}", remedy=remedy)
    modules = (import_module(f"amtool.scoring.{name}") for name in _MODULES)
    return tuple(metric for module in modules for metric in module.metrics(bank))


def breakdown_of(corpus: str) -> Sequence[Metric]:
    """The fine-grained scores of a corpus's graphbank. Only unanchored graphs have them."""
    if declared(bank_name(corpus)).kind != "unanchored":
        suitable = ", ".join(name for name, bank in BANKS.items() if bank.kind == "unanchored")
        problem = f"there is no breakdown for the graphbank {corpus!r}"
        raise AmtoolError(problem, remedy=f"use one of: {suitable}")
    return amr.BREAKDOWN
