"""Whether a test set has each relation as often as a reference corpus, and what that is worth.

Edges are not independent: one list brings a dozen conjuncts. Fisher's exact test ignores that, and
would find skew in a fair sample. So a relation must also pass a test that samples whole sentences,
which rests on a normal approximation and could not be trusted alone on rare relations. The larger
of the two p-values is corrected for the number of relations, after Benjamini and Hochberg.

Reweighting shows what the skew does to a score. Let a parser get 100% of one relation right and 20%
of another. A test set that has them 9 to 1 gives it 92%. If the reference has them 1 to 1, the
reweighted score is 60%.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from amtool.diagnosis.relations import Relation

LEVEL = 0.05
Corpus = Sequence[Counter[str]]  # the labels of each sentence


class Representation(StrEnum):
    """How a relation's share of the test set compares with its share of the reference."""

    OVER = "over"
    UNDER = "under"
    EVEN = "even"
    ABSENT = "absent"  # from the test set
    NEW = "new"  # only in the test set


@dataclass(frozen=True, slots=True)
class Frequency:
    """A relation's number of edges in each corpus, and its share of that corpus's edges.

    `p` is the corrected p-value of the difference between the two shares.
    """

    label: str
    test: int
    reference: int
    test_share: float
    reference_share: float
    p: float

    @property
    def significant(self) -> bool:
        return self.p < LEVEL

    @property
    def ratio(self) -> float | None:
        """The test share over the reference share, or None if the reference lacks the relation."""
        return self.test_share / self.reference_share if self.reference else None

    @property
    def representation(self) -> Representation:
        if not self.test or not self.reference:
            return Representation.NEW if self.test else Representation.ABSENT
        if not self.significant:
            return Representation.EVEN
        over = self.test_share > self.reference_share
        return Representation.OVER if over else Representation.UNDER


@dataclass(frozen=True, slots=True)
class Skew:
    """A test set compared with a reference corpus.

    Attributes:
        reference: The name of the reference.
        sentences: The number of sentences in the reference.
        scores: Each system's score on the edges of the test set.
        reweighted: The same, had the test set its relations in the reference's proportions.
    """

    reference: str
    sentences: int
    frequencies: Sequence[Frequency]
    scores: Sequence[float]
    reweighted: Sequence[float]

    @property
    def coverage(self) -> float:
        """The share of the reference's edges whose relation the test set has."""
        return sum(each.reference_share for each in self.frequencies if each.test)


def skew(
    test: Corpus, reference: Corpus, name: str, relations: Sequence[Relation], *, trees: bool
) -> Skew:
    """Compare the frequencies of relations in two corpora, and reweight the systems' scores.

    Args:
        test: The label counts of each gold sentence of the test set.
        reference: The same for the reference, which must share a relation with the test set.
        name: The name of the reference.
        relations: The systems' counts on the test set.
        trees: Score by recall, which for trees is the LAS, instead of by F1.
    """
    found = frequencies(test, reference)
    # A relation that the gold test set lacks has only spurious edges, which count as they did.
    shared = [each for each in found if each.test and each.reference]
    scale = sum(each.test for each in found) / sum(each.reference for each in shared)
    weights = {each.label: scale * each.reference / each.test for each in found if each.test}
    # (relations, systems, 3)
    counts = np.array([[(c.gold, c.system, c.correct) for c in r.counts] for r in relations])

    def scores(weight: Sequence[float]) -> list[float]:
        gold, system, correct = np.tensordot(weight, counts, axes=1).T
        return list(map(float, correct / gold if trees else 2 * correct / (gold + system)))

    reweighted = scores([weights.get(relation.label, 1.0) for relation in relations])
    return Skew(name, len(reference), found, scores([1.0] * len(relations)), reweighted)


def frequencies(test: Corpus, reference: Corpus) -> list[Frequency]:
    """Test each relation of either corpus for skew, and list them by rising p-value."""
    sentences = [*test, *reference]
    labels = sorted({label for sentence in sentences for label in sentence})
    column = {label: at for at, label in enumerate(labels)}
    table = np.zeros((len(sentences), len(labels)), dtype=np.int64)
    for row, sentence in zip(table, sentences, strict=True):
        row[[column[label] for label in sentence]] = list(sentence.values())
    ours, theirs = table[: len(test)].sum(axis=0), table[len(test) :].sum(axis=0)
    by_edge = [
        stats.fisher_exact([[a, ours.sum() - a], [b, theirs.sum() - b]]).pvalue
        for a, b in zip(ours, theirs, strict=True)
    ]
    p = stats.false_discovery_control(np.maximum(by_edge, _p_by_sentence(table, len(test))))
    columns = (ours, theirs, ours / ours.sum(), theirs / theirs.sum(), p)
    found = map(Frequency, labels, *(column.tolist() for column in columns))
    return sorted(found, key=lambda each: (each.p, -each.reference, each.label))


def _p_by_sentence(table: NDArray[np.int64], drawn: int) -> NDArray[np.float64]:
    """Compute each label's two-sided p-value, were the first `drawn` sentences a random sample.

    `table` is (sentences, labels). A sentence's excess is what it has of a label beyond the share
    of the pooled corpora, and the sum of a sample without replacement has a known variance.
    """
    excess = table - np.outer(table.sum(axis=1), table.sum(axis=0) / table.sum())
    total = len(table)
    variance = drawn * (total - drawn) / (total * (total - 1)) * (excess**2).sum(axis=0)
    z = abs(excess[:drawn].sum(axis=0)) / np.sqrt(np.maximum(variance, np.finfo(float).eps))
    return np.asarray(2 * stats.norm.sf(z))
