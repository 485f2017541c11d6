"""Find the word that expresses each node, with a model that is learned from the corpus by EM.

In the model a node is either unaligned or generates one token, and no two nodes generate the same
token. The other tokens come from a background distribution. Three things are learned: which words a
concept generates, with `matching` as the prior; how often it is unaligned; and, for each role, the
distance between the tokens of an edge's two ends. So `possible-01` finds *can*, and of two *the
boy*s a node takes the one beside its verb.

The E-step is a few rounds of belief propagation, and the final alignment solves an assignment
problem. A round costs O(edges × nodes × tokens). Matrices have the shape (nodes, tokens) unless a
docstring says otherwise.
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

EPOCHS = 4  # of EM
ROUNDS = 3  # of belief propagation, in each E-step
PRIOR_WEIGHT = 2.0  # a match weighs as much as this many observations
MISMATCH_PRIOR = 0.3  # the chance that a new concept generates a word that does not match it
FUNCTION_WORD_FACTOR = 0.003  # scales that chance for function words, pronouns and punctuation
VOCABULARY = 3000  # the words that a corpus is supposed to have beyond those seen
MAX_DISTANCE = 12  # longer distances count as this one
DISTANCE_WEIGHT = 0.8  # below 1, since the positions of a node's neighbours are not independent
GIVEN_ODDS = 1e9  # the odds on an alignment that the corpus brings
NEGLIGIBLE = 0.01  # a belief up to this adds nothing to the count of a concept with a word

_OFFSETS = np.arange(-MAX_DISTANCE, MAX_DISTANCE + 1)
_DECAY = 1 / (1 + np.abs(_OFFSETS)) ** 1.3
_DISTANCE_PRIOR = _DECAY / _DECAY.sum()


class Problem(NamedTuple):
    """One sentence and its graph, as the aligner sees them.

    Attributes:
        concepts: For each node, the key under which the model counts it.
        words: The same for each token: its lemma or, for a pronoun, its form.
        matches: The prior from `matching`, (nodes, tokens).
        has_host: Whether each node can share a neighbour's token (`Draft.hosts`). Such a node is
            aligned only to a word that matches it.
        ends: The origin and the target of each edge that is not a loop, (2, edges).
        roles: The label of each of those edges.
        given: The (node, token) pairs that the corpus aligns itself.
    """

    concepts: list[str]
    words: list[str]
    matches: Matrix
    has_host: NDArray[np.bool_]
    ends: NDArray[np.intp]
    roles: list[str]
    given: list[tuple[int, int]]

    @staticmethod
    def of(draft: Draft, tokens: Sequence[Token], lexicons: Lexicons) -> "Problem":
        """Build the aligner's input from a draft and its sentence's tokens."""
        table = matches(draft, tokens, lexicons)
        has_host = [bool(hosts) for hosts in draft.hosts()]
        concepts = []
        for node, label in enumerate(draft.labels):
            if node in draft.names:
                concepts.append(" ".join(draft.names[node].words) + " (name)")
            elif has_host[node]:
                concepts.append(label + " (bound)")
            else:
                concepts.append(label)
        edges = [edge for edge in draft.edges if edge.source != edge.target]
        return Problem(
            concepts,
            [_word(token) for token in tokens],
            table,
            np.array(has_host),
            np.array([edge[:2] for edge in edges], dtype=np.intp).reshape(-1, 2).T,
            [edge.label for edge in edges],
            [(node, token) for node, given in draft.given.items() for token in given],
        )


def _word(token: Token) -> str:
    form = token.form.lower()
    return form if form in PRONOUNS else (token.lemma or form).lower()


class Anchors(NamedTuple):
    """The aligner's result for one sentence.

    Attributes:
        tokens: The token of each aligned node.
        odds: The odds of each node on each token, against its being unaligned.
    """

    tokens: dict[int, int]
    odds: Matrix


@dataclass(frozen=True)
class Aligner:
    """The model, as expected counts. With none, it goes by its priors on words and distances.

    Attributes:
        said: By concept and then by word, how often the two were aligned.
        concepts: How often each concept was aligned, and how often unaligned.
        words: The same for each word.
        distances: By role, how often the target's token lay at each offset from the origin's, from
            -MAX_DISTANCE to MAX_DISTANCE.
    """

    said: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    concepts: Mapping[str, Sequence[float]] = field(default_factory=dict)
    words: Mapping[str, Sequence[float]] = field(default_factory=dict)
    distances: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @staticmethod
    def fit(problems: Sequence[Problem]) -> "Aligner":
        """Train an aligner on a corpus by EM."""
        frequencies = Counter(word for problem in problems for word in problem.words)
        aligner = Aligner(words={word: (0, count / 2) for word, count in frequencies.items()})
        for _ in range(EPOCHS):
            aligner = _m_step((p, aligner._beliefs(p)[0]) for p in problems)
        return aligner

    def anchors(self, problem: Problem) -> Anchors:
        """Find the likeliest one-to-one alignment of nodes and tokens.

        A node stays unaligned unless its odds on a token exceed 1. It takes a function word only
        with support: a match, a count above 1, or the corpus's own alignment. If no pair at all has
        support, no node is aligned.
        """
        _, odds = self._beliefs(problem)
        supported = (problem.matches > 0) | (self._pair_counts(problem) > 1)
        for node, token in problem.given:
            supported[node, token] = True
        is_function_word = np.array([_is_function_word(word) for word in problem.words])
        gains = np.log(np.maximum(odds, 1)) * (supported | ~is_function_word)
        nodes, tokens = scipy.optimize.linear_sum_assignment(gains, maximize=True)
        pairs = zip(nodes.tolist(), tokens.tolist(), strict=True)
        found = {node: token for node, token in pairs if gains[node, token]}
        return Anchors(found if supported.any() else {}, odds)

    def _beliefs(self, problem: Problem) -> tuple[Matrix, Matrix]:
        """Run the E-step on one sentence.

        Returns:
            The posterior probability that each node generates each token, and the odds of that if
            no other node competed for the token.
        """
        odds = lexical_odds = self._lexical_odds(problem)
        by_edge = [self._distance_distribution(role) for role in problem.roles]
        distances = np.array(by_edge).reshape(-1, len(_OFFSETS))
        # Each edge counts once from its origin, and once from its target with the offsets mirrored.
        distances = len(problem.words) * np.concatenate([distances, distances[:, ::-1]])
        free = np.ones_like(odds)
        for _ in range(ROUNDS):
            beliefs, free = _matching_beliefs(odds, free)
            odds = lexical_odds * _distance_factors(beliefs, problem.ends, distances)
        return _matching_beliefs(odds, free)[0], odds

    def _lexical_odds(self, problem: Problem) -> Matrix:
        """Compute each node's odds on each token against being unaligned, ignoring position."""
        concept_counts = np.array([self.concepts.get(c, (0, 0)) for c in problem.concepts])
        concept_aligned, concept_unaligned = concept_counts.T
        word_counts = np.array([self.words.get(w, (0, 0)) for w in problem.words])
        word_aligned, word_unaligned = word_counts.T
        word_prior = np.array(
            [FUNCTION_WORD_FACTOR if _is_function_word(word) else 1.0 for word in problem.words]
        )
        background = (word_unaligned + 0.5) / self._unaligned_total
        word_odds = (word_aligned + word_prior) / (word_unaligned + 1)
        mismatch = MISMATCH_PRIOR * np.minimum(word_odds, 3 * word_prior)
        smoothed = self._pair_counts(problem) + PRIOR_WEIGHT * problem.matches
        learned = smoothed / background + PRIOR_WEIGHT * mismatch
        learned[problem.has_host] *= problem.matches[problem.has_host] > 0
        concept_odds = (concept_aligned + 2) / (concept_unaligned + 0.5)
        weight = concept_odds / (concept_aligned + PRIOR_WEIGHT) / len(problem.words)
        odds: Matrix = learned * weight[:, None]
        for node, token in problem.given:
            odds[node, token] = GIVEN_ODDS * (1 + problem.matches[node, token])
        return odds

    def _pair_counts(self, problem: Problem) -> Matrix:
        """Look up how often each node's concept was aligned to each token's word."""
        table = np.zeros_like(problem.matches)
        for node, concept in enumerate(problem.concepts):
            if said := self.said.get(concept):
                table[node] = [said.get(word, 0.0) for word in problem.words]
        return table

    def _distance_distribution(self, role: str) -> Matrix:
        """Return the probability of each offset from a role's origin to its target."""
        if role not in self._distance_cache:
            counts = np.array(self.distances.get(role, 0)) + 20 * _DISTANCE_PRIOR
            distances = counts / counts.sum()
            distances[[0, -1]] /= MAX_DISTANCE  # these two stand for many distances
            self._distance_cache[role] = distances
        return self._distance_cache[role]

    @cached_property
    def _distance_cache(self) -> dict[str, Matrix]:
        return {}

    @cached_property
    def _unaligned_total(self) -> float:
        return VOCABULARY + round(sum(unaligned for _, unaligned in self.words.values()))


def _is_function_word(word: str) -> bool:
    """Pronouns and punctuation count as function words here."""
    return word in FUNCTION_WORDS or word in PRONOUNS or not word[:1].isalnum()


def _matching_beliefs(odds: Matrix, free: Matrix) -> tuple[Matrix, Matrix]:
    """Run belief propagation for the constraint that no two nodes share a token.

    Args:
        odds: Each node's odds on each token.
        free: The messages so far: the probability that no other node takes the token.

    Returns:
        The probability of each node on each token, and the new `free`.
    """
    for _ in range(2):
        weighted = odds * free
        messages = odds / (1 + np.maximum(weighted.sum(axis=1, keepdims=True) - weighted, 0))
        free = 1 / (1 + np.maximum(messages.sum(axis=0) - messages, 0))
    weighted = odds * free
    return weighted / (1 + weighted.sum(axis=1, keepdims=True)), free


def _distance_factors(beliefs: Matrix, ends: NDArray[np.intp], distances: Matrix) -> Matrix:
    """Compute the factor by which the positions of a node's neighbours change its odds.

    Args:
        beliefs: The probability of each node on each token.
        ends: The origin and the target of each edge, (2, edges).
        distances: The weight of each offset, (2 × edges, offsets): first from the origins, then
            from the targets.
    """
    near, far = np.concatenate([ends, ends[::-1]], axis=1)
    incidence = np.equal.outer(np.arange(len(beliefs)), near).astype(float)
    # An unaligned neighbour is taken to be where its own other neighbours are.
    others = np.maximum((incidence @ beliefs[far])[far] - beliefs[near], 0)
    others /= np.maximum(others.sum(axis=1, keepdims=True), 1)
    positions = beliefs[far] + (1 - beliefs.sum(axis=1, keepdims=True))[far] * others
    edge_factors = _expected_weights(positions, distances) + np.maximum(
        1 - positions.sum(axis=1, keepdims=True), 0
    )
    factors: Matrix = np.exp(np.clip(DISTANCE_WEIGHT * incidence @ np.log(edge_factors), -9, 6))
    return factors


def _expected_weights(positions: Matrix, distances: Matrix) -> Matrix:
    """Compute, for each row and token, the expected weight of the offset to the row's neighbour.

    Args:
        positions: The probability that the neighbour is on each token, (rows, tokens).
        distances: The weight of each offset, (rows, offsets). The outermost two also apply to all
            longer offsets.
    """
    rows, size = positions.shape
    padded = np.zeros((rows, size + 2 * MAX_DISTANCE))
    padded[:, MAX_DISTANCE:-MAX_DISTANCE] = positions
    windows = sliding_window_view(padded, len(_OFFSETS), axis=1)
    before = padded.cumsum(axis=1)
    far_left = before[:, :size] - padded[:, :size]
    far_right = before[:, -1:] - before[:, -size:]
    weights: Matrix = np.einsum("rtk,rk->rt", windows, distances)
    weights += distances[:, :1] * far_left + distances[:, -1:] * far_right
    return weights


def _m_step(expectations: Iterable[tuple[Problem, Matrix]]) -> Aligner:
    """Sum the beliefs about each sentence into a new aligner.

    Counts are rounded, so that a saved aligner is the same as a fresh one.
    """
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
        position = beliefs.argmax(axis=1).tolist()
        confidence = beliefs.max(axis=1).tolist()
        for role, origin, target in zip(problem.roles, *problem.ends.tolist(), strict=True):
            offset = max(-MAX_DISTANCE, min(MAX_DISTANCE, position[target] - position[origin]))
            distances[role][offset + MAX_DISTANCE] += confidence[origin] * confidence[target]
    said: dict[str, dict[str, float]] = {}
    for (concept, word), chances in pairs.items():
        # Without its strongest case, so that no sentence is evidence for itself.
        if count := round(sum(chances) - max(chances), 2):
            said.setdefault(concept, {})[word] = count
    return Aligner(said, _rounded(concepts), _rounded(words), _rounded(distances))


def _rounded(table: Mapping[str, Sequence[float]]) -> dict[str, list[float]]:
    return {key: [round(count, 2) for count in counts] for key, counts in table.items()}
