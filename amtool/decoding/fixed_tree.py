"""The fixed-tree decoder: the best well-typed supertag types and edge labels for given heads.

A token that takes part scores its type and its label. An ignored token scores ⊥ alone, and
takes its subtree with it. Each source that stays open at the root costs a penalty.

Here a verb would like to be transitive, but has only a subject, and the root wants it whole:

>>> from amtool.algebra import parse_type
>>> types = [None, *map(parse_type, ["()", "(s)", "(s, o)", "(top)"])]
>>> table = TypeTable(types, ["APP_s", "APP_top", "IGNORE", "ROOT"])
>>> type_scores = -np.array([[9, 0, 9, 9, 9], [9, 9, 2, 1, 9], [9, 9, 9, 9, 0]], dtype=float)
>>> best_typing(table, [1, 2, NO_HEAD], 2, type_scores, np.zeros((3, 4)))
Typing(types=[1, 2, 4], labels=[0, 1, 3], heads=[1, 2, -1], dropped=0)

The search does as little as the scores allow. If every token can have its first choice, that
is the optimum. Otherwise any analysis falls short of those first choices by some slack, and a
type that alone loses more than this slack cannot be in a better one. So a cheap pass over the
likeliest types either proves itself optimal or bounds the next.
"""

from collections.abc import Sequence
from itertools import product
from math import inf
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from amtool.algebra import APP, MOD, NO_HEAD
from amtool.decoding.chart import Analysis, Candidate, Candidates, Problem, cheapest
from amtool.decoding.heads import Scores
from amtool.decoding.table import BOTTOM, TypeTable

# Less than it costs to drop one token that the tagger is fairly sure of.
OPEN_PENALTY = 3.0
# The slack that the first pass allows for. It bears on the speed, not on the best score.
_FIRST_SLACK = 5.0
_WIDENING = 8
# The cost of a forbidden ⊥. It is finite, so that there is always an analysis.
_LAST_RESORT = 1e6


class Typing(NamedTuple):
    """Indices into the table's types and labels, and the head, of each token.

    `dropped` counts the tokens that are ignored although their best type is not ⊥.
    """

    types: list[int]
    labels: list[int]
    heads: list[int]
    dropped: int


def best_typing(
    table: TypeTable,
    heads: Sequence[int] | NDArray[np.integer[Any]],
    root: int,
    type_scores: Scores,
    label_scores: Scores,
    k: int = 6,
    *,
    open_penalty: float = OPEN_PENALTY,
    artificial_root: bool = True,
) -> Typing:
    """Return the best well-typed analysis over each token's `k` best types and ⊥.

    Scores are log-probabilities, (n, types) and (n, labels), and -inf forbids. Where tokens
    would be dropped, they and their heads get more than `k` types. If nothing but an artificial
    `root` would be left, the word that is likeliest to have a graph is hung under it.
    """
    tree: list[int] = np.asarray(heads).tolist()
    tree[root] = NO_HEAD
    type_costs, label_costs = _costs(type_scores), _costs(label_scores)
    label_costs[:, [table.root_label, table.ignore_label]] = inf
    label_costs[root] = inf
    label_costs[root, table.root_label] = 0.0
    wanted = type_costs.argmin(axis=1).tolist()

    def search(tree: list[int], type_costs: Scores, label_costs: Scores) -> Typing:
        _, types, labels = _Search(table, tree, root, type_costs, label_costs, open_penalty).run(k)
        kept = [NO_HEAD if type == BOTTOM else head for type, head in zip(types, tree, strict=True)]
        dropped = sum(type == BOTTOM != best for type, best in zip(types, wanted, strict=True))
        return Typing(types, labels, kept, dropped)

    typing = search(tree, type_costs, label_costs)
    if artificial_root and root not in typing.heads and typing.types[root] != BOTTOM:
        # An argument of the root is a top, which a graph should have. A modifier is second best.
        for operation, word in product((APP, MOD), _likeliest_words(type_costs, root)):
            labels = [0.0 if label.startswith(operation) else inf for label in table.labels]
            forced = search(*_hung_under_root(word, labels, tree, root, type_costs, label_costs))
            if root in forced.heads:
                return forced
    return typing


def _costs(scores: Scores) -> Scores:
    """Negate the scores. One that is not a number forbids."""
    return np.fmin(-scores, inf)


def _likeliest_words(type_costs: Scores, root: int) -> list[int]:
    costs = type_costs[:, 1:].min(axis=1)
    return [w for w in costs.argsort(kind="stable").tolist() if w != root and costs[w] < inf]


def _hung_under_root(
    word: int,
    labels: list[float],
    tree: list[int],
    root: int,
    type_costs: Scores,
    label_costs: Scores,
) -> tuple[list[int], Scores, Scores]:
    """The heads and costs under which `word` takes part if it possibly can."""
    type_costs, label_costs = type_costs.copy(), label_costs.copy()
    type_costs[word, BOTTOM] = inf
    label_costs[word] = labels if tree[word] != root else label_costs[word] + labels
    return [*tree[:word], root, *tree[word + 1 :]], type_costs, label_costs


class _Search:
    """Chooses the candidates that the chart gets to see, for one tree."""

    def __init__(
        self,
        table: TypeTable,
        heads: list[int],
        root: int,
        type_costs: Scores,
        label_costs: Scores,
        open_penalty: float,
    ) -> None:
        children: list[list[int]] = [[] for _ in heads]
        for token, head in enumerate(heads):
            if head != NO_HEAD:
                children[head].append(token)
        order = [root]
        for token in order:
            order += children[token]
        bottom_costs = np.minimum(type_costs[:, BOTTOM], _LAST_RESORT).tolist()
        bottom_costs[root] = inf
        self.problem = Problem(
            table, heads, children, order, bottom_costs, label_costs.tolist(), open_penalty
        )
        self.type_costs = type_costs.copy()
        self.type_costs[:, BOTTOM] = inf
        self.ideal = self._first_choices(label_costs.argmin(axis=1).tolist())

    def run(self, k: int) -> Analysis:
        if self.ideal.cost == inf or self._well_typed(self.ideal):
            return self.ideal
        candidates = _best_types(self.type_costs, k)
        first = _within(candidates, _FIRST_SLACK)
        best = cheapest(self.problem, first)
        if self._slack(best) > _FIRST_SLACK:
            best = self._improved(best, first, candidates)
        while k < len(self.problem.table.types) - 1 and (stakes := self._stakes(best)):
            k *= _WIDENING
            tried = list(candidates)
            for token, wider in zip(
                stakes, _best_types(self.type_costs[[*stakes]], k), strict=True
            ):
                candidates[token] = max(tried[token], _near_best(wider, stakes[token]), key=len)
            best = self._improved(best, tried, candidates)
        return best

    def _first_choices(self, best_labels: list[int]) -> Analysis:
        """What each token would choose on its own. No analysis costs less."""
        problem, size = self.problem, len(best_labels)
        best_types = self.type_costs.argmin(axis=1).tolist()
        total, types, labels = 0.0, [BOTTOM] * size, [problem.table.ignore_label] * size
        for token in problem.order:
            type, label = best_types[token], best_labels[token]
            cost = self.type_costs.item(token, type) + problem.label_costs[token][label]
            if cost < problem.bottom_costs[token]:
                types[token], labels[token] = type, label
                total += cost
            elif token == problem.order[0]:
                return Analysis(inf, types, labels)
            else:
                total += problem.bottom_costs[token]
        return Analysis(total, types, labels)

    def _well_typed(self, analysis: Analysis) -> bool:
        """Whether an analysis is well-typed, with no source open at the root."""
        table, heads, order = self.problem.table, self.problem.heads, self.problem.order
        _, types, labels = analysis
        filled = [0] * len(heads)
        for token in order[:0:-1]:
            if types[token] == BOTTOM:
                continue
            head, term = heads[token], table.remainder(types[token], filled[token])
            if term is None or types[head] == BOTTOM:
                return False
            if slot := table.slots(types[head]).get(labels[token]):
                if term != slot.request or filled[head] & slot.bit:
                    return False
                filled[head] |= slot.bit
            elif not table.can_modify(term, labels[token], types[head]):
                return False
        return filled[order[0]].bit_count() == len(table.sources[types[order[0]]])

    def _slack(self, analysis: Analysis) -> float:
        return analysis.cost - self.ideal.cost

    def _improved(self, best: Analysis, tried: Candidates, candidates: Candidates) -> Analysis:
        """Search again, unless every candidate that could beat `best` has been tried."""
        slack = max(self._slack(best), _FIRST_SLACK)
        hopeful = _within(candidates, slack)
        if hopeful == _within(tried, slack):
            return best
        return min(best, cheapest(self.problem, hopeful))

    def _stakes(self, analysis: Analysis) -> dict[int, float]:
        """For dropped tokens and their heads, what mending the clash there would win back.

        A clash is a token that takes part, with all that is ignored directly beneath it.
        """
        heads, order = self.problem.heads, self.problem.order
        clash: dict[int, int] = {}
        losses = [0.0] * len(heads)
        troubled: list[int] = []
        for token in order:
            ignored = analysis.types[token] == BOTTOM
            clash[token] = clash[heads[token]] if ignored else token
            losses[clash[token]] += self._cost(analysis, token) - self._cost(self.ideal, token)
            if ignored and self.ideal.types[token] != BOTTOM:
                troubled += token, heads[token]
        return {token: losses[clash[token]] for token in troubled}

    def _cost(self, analysis: Analysis, token: int) -> float:
        type, label = analysis.types[token], analysis.labels[token]
        if type == BOTTOM:
            return self.problem.bottom_costs[token]
        return self.type_costs.item(token, type) + self.problem.label_costs[token][label]


def _best_types(costs: Scores, k: int) -> list[list[Candidate]]:
    """The `k` cheapest (cost, type) of each row, in order."""
    types = costs.argpartition(min(k, costs.shape[1]) - 1, axis=1)[:, :k]
    rows = zip(np.take_along_axis(costs, types, axis=1).tolist(), types.tolist(), strict=True)
    return [sorted(zip(*row, strict=True)) for row in rows]


def _within(candidates: Candidates, slack: float) -> Candidates:
    return [_near_best(of_token, slack) for of_token in candidates]


def _near_best(ranked: Sequence[Candidate], slack: float) -> list[Candidate]:
    """The candidates that are allowed, and cost at most `slack` more than the first."""
    return [(cost, type) for cost, type in ranked if cost < inf and cost <= ranked[0][0] + slack]
