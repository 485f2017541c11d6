"""Learn which words express the concepts that they do not spell: *bought* `buy`, or 猫 `cat`.

The nodes and tokens that anchors and spelling leave over are aligned by EM. In the model a node
generates one token or none, no two generate the same, and the other tokens come from a background
distribution. The E-step is belief propagation, over all the pairs of the corpus at once.

Only a pair that keeps company takes part. A tense is in nearly every graph and a full stop in
nearly every sentence, so EM would gladly align the two; but the one makes the other no likelier.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from amtool.graphbanks.graphs.alignment import Alignment
from amtool.graphbanks.graphs.draft import Draft
from amtool.graphbanks.graphs.tokens import is_word

EPOCHS = 8
FIRST_ODDS = 20.0  # on a concept and a word that never occur apart
PUNCTUATION = 0.2  # scales the odds of a token that is no word
MIN_LINKS = 1.5  # that a pair needs to be listed
MIN_SHARE = 0.2  # of the uses of its word or of its concept, likewise
MANY_LINKS = 8  # that it needs if that is only its concept's share
# A word keeps company with a concept if it makes that so many times likelier, or by so much.
MIN_RATIO, MIN_RISE = 3.0, 0.3
MIN_SIGMAS = 3.0  # by which their meetings must exceed chance

Indices = NDArray[np.intp]
Numbers = NDArray[np.float64]


def learn_words(
    drafts: Sequence[Draft], alignments: Sequence[Alignment]
) -> dict[str, dict[str, float]]:
    """For each concept, find its words, with the share of each word's uses that express it.

    `alignments` has what is known of each draft. The most frequent concepts come first.
    """
    concepts: dict[str, int] = {}
    words: dict[str, int] = {}
    node_rows: list[tuple[int, int]] = []  # the sentence and the concept of each left-over node
    token_rows: list[tuple[int, int]] = []
    pairs: list[Indices] = []
    for number, (draft, alignment) in enumerate(zip(drafts, alignments, strict=True)):
        taken = alignment.taken()
        rows = {}
        for at, token in enumerate(draft.tokens):
            if at not in taken:
                rows[at] = len(token_rows)
                token_rows.append((number, words.setdefault(token.form.lower(), len(words))))
        own: list[tuple[int, int]] = []
        for node, name in enumerate(draft.concepts):
            if node not in alignment.tokens and node not in draft.named:
                own += ((len(node_rows), rows[t]) for t in draft.covered[node] or rows if t in rows)
                node_rows.append((number, concepts.setdefault(name, len(concepts))))
        if own:
            pairs.append(np.array(own))
    if not pairs:
        return {}
    sentence, concept_of = np.array(node_rows).T
    token_sentence, word_of = np.array(token_rows).T
    node, token = np.concatenate(pairs).T
    kinds, kind = np.unique(concept_of[node] * len(words) + word_of[token], return_inverse=True)
    concept, word = np.divmod(kinds, len(words))
    both, with_concept = _sentences(kind, sentence[node]), _sentences(concept_of, sentence)[concept]
    rise = _company(both, with_concept, _sentences(word_of, token_sentence)[word], len(drafts))
    kept = rise[kind] > 0
    weights = np.where([is_word(form) for form in words], 1, PUNCTUATION)[word]
    lengths = np.bincount(token_sentence)[token_sentence[token[kept]]]
    model = _Model(node[kept], token[kept], kind[kept], concept_of, word_of)
    # Of *I* and *am*, which both imply the speaker, the start favours the one that it implies.
    links = model.fit(FIRST_ODDS * rise * both / with_concept * weights, weights, lengths)
    shares = links / np.bincount(word_of)[word]
    enough = np.maximum(MIN_SHARE * np.bincount(concept_of)[concept], MANY_LINKS)
    is_usual = (shares >= MIN_SHARE) | (links >= enough)

    names, forms = list(concepts), list(words)
    found: dict[str, dict[str, float]] = {}
    for at in np.argsort(-links.round(3), kind="stable").tolist():
        if links[at] >= MIN_LINKS and is_usual[at] and shares[at] >= 0.01:
            found.setdefault(names[concept[at]], {})[forms[word[at]]] = round(shares.item(at), 2)
    return found


def silent_words(drafts: Sequence[Draft], alignments: Sequence[Alignment]) -> list[str]:
    """List the frequent words that mostly have no node of their own, the most frequent first."""
    uses, idle = Counter[str](), Counter[str]()
    for draft, alignment in zip(drafts, alignments, strict=True):
        # A word that only ends phrases, as a particle does, is silent. A surname is not.
        ends = (parts[-1][0] for parts in alignment.parts.values())
        taken = alignment.taken() - {at for at in ends if draft.tokens[at].form.islower()}
        for at, token in enumerate(draft.tokens):
            uses[token.form.lower()] += 1
            idle[token.form.lower()] += at not in taken
    least = max(3, uses.total() / 5000)
    return [w for w, n in idle.most_common() if n >= least and n > 0.6 * uses[w] and is_word(w)]


def _sentences(kinds: Indices, sentences: Indices) -> Indices:
    """Count the sentences in which each kind occurs."""
    size = int(sentences.max()) + 1
    return np.bincount(np.unique(kinds * size + sentences) // size)


def _company(both: Indices, concept: Indices, word: Indices, total: int) -> Numbers:
    """How much each word raises the chance of each concept, or 0 if that is too little.

    The arguments count the sentences that have both, the concept and the word, for each pair.
    """
    with_word, without = both / word, (concept - both) / np.maximum(total - word, 1)
    chance = concept / total
    sigmas = (both - word * chance) / np.sqrt(word * chance * (1 - chance) + 1e-9)
    is_strong = (with_word > MIN_RATIO * without) | (with_word - without > MIN_RISE)
    is_company = is_strong & (both > 1) & (sigmas > MIN_SIGMAS * np.sqrt(1 - word / total))
    return np.where(is_company & (word < total), with_word - without, 0)


class _Model:
    """The pairs that may be aligned, as parallel arrays of their node, token and kind.

    A kind is a concept with a word. `concept_of` and `word_of` have those of each node and token.
    """

    def __init__(
        self, node: Indices, token: Indices, kind: Indices, concept_of: Indices, word_of: Indices
    ) -> None:
        self.node, self.token, self.kind = node, token, kind
        self.concept, self.word = concept_of[node], word_of[token]
        self.nodes, self.tokens = np.bincount(concept_of), np.bincount(word_of)

    def fit(self, first_odds: Numbers, weights: Numbers, lengths: Indices) -> Numbers:
        """Return the expected links of each kind, given its odds at the start and its weight."""
        beliefs = self._beliefs(first_odds[self.kind])
        for _ in range(EPOCHS):
            links = np.bincount(self.kind, beliefs, len(weights))
            idle_nodes = self.nodes - np.bincount(self.concept, beliefs, len(self.nodes))
            idle_tokens = self.tokens - np.bincount(self.word, beliefs, len(self.tokens))
            # Each pair is judged without itself, so that no sentence is its own evidence.
            others = np.maximum(links[self.kind] - beliefs, 0) * weights[self.kind]
            background = (idle_tokens[self.word] + 1) / (idle_tokens.sum() + len(self.tokens))
            beliefs = self._beliefs(others / (idle_nodes[self.concept] + 1) / background / lengths)
        return np.bincount(self.kind, beliefs, len(weights)).astype(np.float64)

    def _beliefs(self, odds: Numbers) -> Numbers:
        """The chance of each pair, if no node has two tokens and no token two nodes."""

        def normaliser(groups: Indices, values: Numbers) -> Numbers:
            return 1 + np.maximum(np.bincount(groups, values)[groups] - values, 0)

        free = np.ones_like(odds)
        for _ in range(4):
            free = 1 / normaliser(self.token, odds / normaliser(self.node, odds * free))
        weighted = odds * free
        beliefs = weighted / (normaliser(self.node, weighted) + weighted)
        # With long odds, so few rounds may leave a token with more than one node.
        return beliefs / np.maximum(np.bincount(self.token, beliefs), 1)[self.token]
