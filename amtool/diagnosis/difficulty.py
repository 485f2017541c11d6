"""Whether a hard relation is as hard in the whole treebank as it is in the test set.

Cross-validation parses the whole treebank, perhaps at several granularities. A relation is scored
with all the labels that refine it, so INDOBJ takes in VERB-INDOBJ and NOUN-INDOBJ-THEME. An edge
is still correct only if its whole label is.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from amtool.diagnosis.arcs import Scheme
from amtool.diagnosis.relations import Relation
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence
from amtool.graphs.labels.components import reduced, size_of
from amtool.scoring import Counts
from amtool.scoring.labels import count_labels
from amtool.scoring.pairing import pair
from amtool.scoring.registry import metrics_of
from amtool.util.progress import Progress


class Run(NamedTuple):
    """A treebank and its out-of-fold parses. `components` is None for the labels as given."""

    name: str
    components: int | None
    gold: Sequence[Sentence]
    parsed: Sequence[Sentence]


@dataclass(frozen=True, slots=True)
class Setting:
    """A run's counts over all its edges, and for each hard relation."""

    name: str
    components: int | None
    sentences: int
    overall: Counts
    relations: Mapping[str, Counts]


def difficulty(
    hard: Sequence[Relation], test: Sequence[Relation], run: Run, scheme: Scheme, progress: Progress
) -> Setting:
    """Score the hard relations on the whole treebank, in one run of a cross-validation.

    `test` has all the relations of the test set. Labels that have components are grouped at the
    coarser of two granularities: that of the test set, and that of the run.
    """
    pairs = list(zip(run.gold, pair(run.gold, run.parsed), strict=True))
    edges = metrics_of(scheme.graphbank)[0].edges
    assert edges, "a main metric scores edges"
    tracked = progress.track(pairs, f"Scoring {run.name}")
    by_label = count_labels(sides for each in tracked for sides in edges([each], scheme.options))
    size = min(
        _granularity(by_label), _granularity(relation.label for relation in test if relation.gold)
    )

    def coarse(label: str) -> str:
        return reduced(label, size) if declared(scheme.graphbank).label_components else label

    def total(wanted: str) -> Counts:
        return sum(
            (c for label, c in by_label.items() if coarse(label) == coarse(wanted)), Counts()
        )

    relations = {relation.label: total(relation.label) for relation in hard}
    overall = sum(by_label.values(), Counts())
    return Setting(run.name, run.components, len(run.gold), overall, relations)


def _granularity(labels: Iterable[str]) -> int:
    return max(map(size_of, labels), default=1)
