"""Find the word that expresses each node, with a model that is learned from the corpus by EM.

In the model a node is either *silent* or says one word, and no two nodes say the same token. The
other tokens come from a distribution of their own. Three things are learned: which words a concept
says, starting from `matching`; how often it is silent; and how far from its neighbour a word tends
to be, for each role. So `possible-01` finds *can*, and of two *the boy*s a node takes the one
beside its verb.

Expectations come from a few rounds of belief propagation, and the final choice from an assignment
problem. A round costs O(edges × nodes × tokens).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy  # Its submodules are slow to import, and load on first use.
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from amtool.graphbanks.amr.draft import Draft
from amtool.graphbanks.amr.english import FUNCTION_WORDS, PRONOUNS
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.amr.matching import Matrix, matches
from amtool.graphs.graph import Token

EPOCHS, ROUNDS = 4, 3
PRIOR = 2.0  # a match weighs as much as this many observations
STRAY = 0.3  # the chance that a new concept says a word that does not match it
SLIGHT = 0.003  # how much less likely that word is to be a function word or a punctuation mark
VOCABULARY = 3000  # the words that a corpus is supposed to have beyond those seen
REACH = 12  # longer distances count as this one
CLOSENESS = 0.8  # how much the neighbours' places count, since they are not independent
GIVEN = 1e9  # the odds on an alignment that the corpus brings
NEGLIGIBLE = 0.01

_OFFSETS = np.arange(-REACH, REACH + 1)
_USUAL_DISTANCES = (weights := 1 / (1 + np.abs(_OFFSETS)) ** 1.3) / weights.sum()


class Problem(NamedTuple):
    """One sentence. A `bound` node has a host, so it takes only a word that matches it."""

    concepts: list[str]
    words: list[str]
    matches: Matrix
    bound: NDArray[np.bool_]
    ends: NDArray[np.intp]  # (2, edges)
    roles: list[str]
    given: list[tuple[int, int]]

    @staticmethod
    def of(draft: Draft, tokens: Sequence[Token], lexicons: Lexicons) -> "Problem":
        table = matches(draft, tokens, lexicons)
        bound = [bool(hosts) for hosts in draft.hosts()]
        concepts = [
            " ".join(draft.names[node].words) + " (name)"
            if node in draft.names
            else label + " (bound)" * bound[node]
            for node, label in enumerate(draft.labels)
        ]
        edges = [edge for edge in draft.edges if edge.source != edge.target]
        return Problem(
            concepts,
            [_word(token) for token in tokens],
            table,
            np.array(bound),
            np.array([edge[:2] for edge in edges], dtype=np.intp).reshape(-1, 2).T,
            [edge.label for edge in edges],
            [(node, token) for node, given in draft.given.items() for token in given],
        )


def _word(token: Token) -> str:
    form = token.form.lower()
    return form if form in PRONOUNS else (token.lemma or form).lower()


class Anchors(NamedTuple):
    """The token of each node that is not silent, and the odds of each node on each token."""

    tokens: dict[int, int]
    odds: Matrix


@dataclass(frozen=True)
class Aligner:
    """Expected counts. With none, it goes by matches and closeness alone."""

    said: Mapping[str, Mapping[str, float]] = field(default_factory=dict)  # by concept, then word
    concepts: Mapping[str, Sequence[float]] = field(default_factory=dict)  # times spoken, silent
    words: Mapping[str, Sequence[float]] = field(default_factory=dict)  # times aligned, not aligned
    distances: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by role

    @staticmethod
    def fit(problems: Sequence[Problem]) -> "Aligner":
        frequencies = Counter(word for problem in problems for word in problem.words)
        aligner = Aligner(words={word: (0, count / 2) for word, count in frequencies.items()})
        for _ in range(EPOCHS):
            aligner = _counted((p, aligner._beliefs(p)[0]) for p in problems)
        return aligner

    def anchors(self, problem: Problem) -> Anchors:
        """The likeliest alignment. It is empty if nothing speaks for any node's word."""
        _, odds = self._beliefs(problem)
        supported = (problem.matches > 0) | (self._counts(problem) > 1)
        for node, token in problem.given:
            supported[node, token] = True
        slight = np.array([_is_slight(word) for word in problem.words])
        gains = np.log(np.maximum(odds, 1)) * (supported | ~slight)
        nodes, tokens = scipy.optimize.linear_sum_assignment(gains, maximize=True)
        pairs = zip(nodes.tolist(), tokens.tolist(), strict=True)
        found = {node: token for node, token in pairs if gains[node, token]}
        return Anchors(found if supported.any() else {}, odds)

    def _beliefs(self, problem: Problem) -> tuple[Matrix, Matrix]:
        """The chance that each node says each token, and the odds if no other node wanted it."""
        odds = alone = self._odds(problem)
        steps = np.array([self._steps(role) for role in problem.roles]).reshape(-1, len(_OFFSETS))
        steps = len(problem.words) * np.concatenate([steps, steps[:, ::-1]])  # there, and back
        free = np.ones_like(odds)
        for _ in range(ROUNDS):
            beliefs, free = _compete(odds, free)
            odds = alone * _closeness(beliefs, problem.ends, steps)
        return _compete(odds, free)[0], odds

    def _odds(self, problem: Problem) -> Matrix:
        """How much likelier a node is to say a token than to be silent, wherever the token is."""
        spoken, silent = np.array([self.concepts.get(c, (0, 0)) for c in problem.concepts]).T
        aligned, unaligned = np.array([self.words.get(w, (0, 0)) for w in problem.words]).T
        usual = np.array([SLIGHT if _is_slight(word) else 1.0 for word in problem.words])
        background = (unaligned + 0.5) / self._unaligned
        stray = STRAY * np.minimum((aligned + usual) / (unaligned + 1), 3 * usual)
        learned = (self._counts(problem) + PRIOR * problem.matches) / background + PRIOR * stray
        learned[problem.bound] *= problem.matches[problem.bound] > 0
        weight = (spoken + 2) / (silent + 0.5) / (spoken + PRIOR) / len(problem.words)
        odds: Matrix = learned * weight[:, None]
        for node, token in problem.given:
            odds[node, token] = GIVEN * (1 + problem.matches[node, token])
        return odds

    def _counts(self, problem: Problem) -> Matrix:
        table = np.zeros_like(problem.matches)
        for node, concept in enumerate(problem.concepts):
            if said := self.said.get(concept):
                table[node] = [said.get(word, 0.0) for word in problem.words]
        return table

    def _steps(self, role: str) -> Matrix:
        """The chance of each distance from a role's origin to its target."""
        if role not in self._known_steps:
            counts = np.array(self.distances.get(role, 0)) + 20 * _USUAL_DISTANCES
            steps = counts / counts.sum()
            steps[[0, -1]] /= REACH  # these two stand for many distances
            self._known_steps[role] = steps
        return self._known_steps[role]

    @cached_property
    def _known_steps(self) -> dict[str, Matrix]:
        return {}

    @cached_property
    def _unaligned(self) -> float:
        return VOCABULARY + round(sum(unaligned for _, unaligned in self.words.values()))


def _is_slight(word: str) -> bool:
    return word in FUNCTION_WORDS or word in PRONOUNS or not word[:1].isalnum()


def _compete(odds: Matrix, free: Matrix) -> tuple[Matrix, Matrix]:
    """Belief propagation for a matching. `free` is the chance that no other node takes a token."""
    for _ in range(2):
        wanted = odds * free
        bids = odds / (1 + np.maximum(wanted.sum(axis=1, keepdims=True) - wanted, 0))
        free = 1 / (1 + np.maximum(bids.sum(axis=0) - bids, 0))
    wanted = odds * free
    return wanted / (1 + wanted.sum(axis=1, keepdims=True)), free


def _closeness(beliefs: Matrix, ends: NDArray[np.intp], steps: Matrix) -> Matrix:
    """How the places of a node's neighbours change the odds of each token."""
    near, far = np.concatenate([ends, ends[::-1]], axis=1)
    incidence = np.equal.outer(np.arange(len(beliefs)), near).astype(float)
    # A silent neighbour is taken to be where its own other neighbours are.
    others = np.maximum((incidence @ beliefs[far])[far] - beliefs[near], 0)
    others /= np.maximum(others.sum(axis=1, keepdims=True), 1)
    places = beliefs[far] + (1 - beliefs.sum(axis=1, keepdims=True))[far] * others
    pulls = _spread(places, steps) + np.maximum(1 - places.sum(axis=1, keepdims=True), 0)
    closeness: Matrix = np.exp(np.clip(CLOSENESS * incidence @ np.log(pulls), -9, 6))
    return closeness


def _spread(places: Matrix, steps: Matrix) -> Matrix:
    """For each row and token, the expected weight of the step from there to the row's place."""
    rows, size = places.shape
    padded = np.zeros((rows, size + 2 * REACH))
    padded[:, REACH:-REACH] = places
    windows = sliding_window_view(padded, len(_OFFSETS), axis=1)
    before = padded.cumsum(axis=1)
    far_left = before[:, :size] - padded[:, :size]
    far_right = before[:, -1:] - before[:, -size:]
    weights: Matrix = np.einsum("rtk,rk->rt", windows, steps)
    weights += steps[:, :1] * far_left + steps[:, -1:] * far_right
    return weights


def _counted(expectations: Iterable[tuple[Problem, Matrix]]) -> Aligner:
    """The M-step. Counts are rounded, so that a saved aligner is the same as a fresh one."""
    pairs: dict[tuple[str, str], list[float]] = defaultdict(list)
    concepts: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    words: dict[str, list[float]] = defaultdict(lambda: [0.0, 0.0])
    distances: dict[str, list[float]] = defaultdict(lambda: [0.0] * len(_OFFSETS))
    for problem, beliefs in expectations:
        for node, token in np.argwhere(beliefs > NEGLIGIBLE).tolist():
            pairs[problem.concepts[node], problem.words[token]].append(beliefs.item(node, token))
        for table, keys, axis in ((concepts, problem.concepts, 1), (words, problem.words, 0)):
            for key, chance in zip(keys, beliefs.sum(axis).clip(0, 1).tolist(), strict=True):
                table[key][0] += chance
                table[key][1] += 1 - chance
        place, sure = beliefs.argmax(axis=1).tolist(), beliefs.max(axis=1).tolist()
        for role, origin, target in zip(problem.roles, *problem.ends.tolist(), strict=True):
            offset = max(-REACH, min(REACH, place[target] - place[origin]))
            distances[role][offset + REACH] += sure[origin] * sure[target]
    said: dict[str, dict[str, float]] = {}
    for (concept, word), chances in pairs.items():
        # Without its strongest case, so that no sentence is evidence for itself.
        if count := round(sum(chances) - max(chances), 2):
            said.setdefault(concept, {})[word] = count
    return Aligner(
        said,
        *(
            {key: [round(count, 2) for count in counts] for key, counts in table.items()}
            for table in (concepts, words, distances)
        ),
    )
