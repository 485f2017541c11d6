"""Which metrics each graphbank has. A metric turns pairs of sentences into their counts."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from amtool.errors import AmtoolError
from amtool.graph import Graph, Sentence
from amtool.scoring.amr import without_wiki
from amtool.scoring.counts import Counts
from amtool.scoring.edm import edm
from amtool.scoring.edm_compat import edm_compat
from amtool.scoring.smatch import EXACT, Budget, smatch
from amtool.scoring.triples import CARG

# Each gold sentence with the system's.
Pairs = Sequence[tuple[Sentence, Sentence]]


@dataclass(frozen=True, slots=True)
class Options:
    """The choices that change a score. A metric heeds those that concern it."""

    budget: Budget = EXACT
    edm_compat: bool = False
    wiki: bool = True


@dataclass(frozen=True, slots=True)
class Metric:
    """`key` is its name in JSON, and `title` its name in a table."""

    key: str
    title: str
    count: Callable[[Pairs, Options], list[Counts]]


def _smatch(pairs: Pairs, options: Options) -> list[Counts]:
    graphs = _graphs(pairs)
    if not options.wiki:
        graphs = [(without_wiki(gold), without_wiki(system)) for gold, system in graphs]
    return [smatch(*pair, budget=options.budget) for pair in graphs]


def _eds_smatch(pairs: Pairs, options: Options) -> list[Counts]:
    return [smatch(*pair, properties=CARG, budget=options.budget) for pair in _graphs(pairs)]


def _edm(pairs: Pairs, options: Options) -> list[Counts]:
    return edm_compat(pairs) if options.edm_compat else [edm(*pair) for pair in _graphs(pairs)]


def _graphs(pairs: Pairs) -> list[tuple[Graph, Graph]]:
    return [(gold.graph or Graph(), system.graph or Graph()) for gold, system in pairs]


# A graphbank's first metric is its main one: it selects an epoch, and compares two systems.
METRICS: Mapping[str, Sequence[Metric]] = {
    "eds": (Metric("smatch", "Smatch", _eds_smatch), Metric("edm", "EDM", _edm)),
    "amr": (Metric("smatch", "Smatch", _smatch),),
}


def metrics_of(graphbank: str) -> Sequence[Metric]:
    """The metrics of a corpus, whose graphbank is the part of its name before the first hyphen."""
    try:
        return METRICS[graphbank.partition("-")[0]]
    except KeyError:
        problem = f"there are no metrics for the graphbank {graphbank!r}"
        raise AmtoolError(problem, remedy=f"use one of: {', '.join(METRICS)}") from None
