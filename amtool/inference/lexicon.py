"""Restrict the network to what each word licenses: first its supertags, and then its label.

Before decoding, a word loses the supertags for which it has no lexical label, and ⊥ if it may not
stay unaligned. After decoding, it takes the likeliest label that it licenses for its supertag.

A *category* is a class of supertags that ask the same of their word: see `graphbanks.labelling`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np

from amtool.decoding.choices import Argmax, softmax
from amtool.decoding.heads import Indices, Scores
from amtool.decomposition.templates import expand, template_for
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.usage import Labels, pairs_around
from amtool.text.tables import IDIOMS
from amtool.text.words import CACHED_WORDS, REQUIRED_KINDS, Word

TOP_K = 8  # templates, among which those that give the same label add their probabilities
TRACE = 1e-5  # a template with less probability is not worth a look for a label's chance
MAX_TRIED = 200  # templates, before a word falls back on what the rules make of it
NEARBY = 4  # words on either side, among which the other words of a phrase must be
CACHED_CATEGORIES = 2048  # sets of categories, each with a row of penalties
BLOCK = 512  # rows whose penalties are gathered at once, so that the copy stays small

Categories = frozenset[str]
_ONLY_BOTTOM = frozenset({NO_NODE})


class Label(NamedTuple):
    """A licensed label, a template that gives it, and the words that must stand beside its own."""

    text: str
    template: str
    other_words: tuple[str, ...] = ()


class Lexicon:
    """The licensing rules of a graphbank, joined with what one task saw in training."""

    def __init__(self, outputs: OutputVocabulary, labelling: Labelling, seen_bonus: float) -> None:
        """Index the supertags by category.

        Args:
            outputs: The task's supertags and templates, and how training used each word.
            labelling: The graphbank's rules for which labels a word licenses.
            seen_bonus: Added to the logit of each template that was right for a word in training.
        """
        self.outputs, self.labelling, self.seen_bonus = outputs, labelling, seen_bonus
        self.categories = [
            labelling.category(constant) if constant and not at_root else NO_NODE
            for constant, at_root in outputs.supertags
        ]
        categories = np.array(self.categories)
        self._supertags_of = {
            category: np.flatnonzero(categories == category) for category in set(self.categories)
        }
        self._unrecorded_words = frozenset(outputs.usage.unrecorded_words)
        self._idioms = IDIOMS.union(outputs.usage.idioms)
        self._in_idioms = {idiom.partition("[")[2].rpartition("]")[0] for idiom in self._idioms}
        self._seen = lru_cache(CACHED_WORDS)(self._templates_seen)
        self._categories_of = lru_cache(CACHED_WORDS)(self._licensed_categories)
        self._penalties = lru_cache(CACHED_CATEGORIES)(self._penalties_of_categories)
        # Few sets differ, so words share them, which saves memory and makes comparing them quick.
        self._shared = lru_cache(CACHED_CATEGORIES)(lambda categories: categories)
        self._label = lru_cache(2 * CACHED_WORDS)(self._licensed_label)

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.outputs, self.labelling, self.seen_bonus)

    def mask_supertags(
        self, logits: Scores, sentences: Sequence[Sequence[Word]], artificial_root: bool
    ) -> None:
        """Set the logit of each supertag or ⊥ that a word does not license to -inf.

        Args:
            logits: The supertag logits (N, supertags), which are changed in place.
            sentences: The words of the batch.
            artificial_root: Whether each sentence has one more row, which is left as it is.
        """
        rows: list[Categories | None] = []
        for words in sentences:
            licensed = list(map(self._categories_of, words))
            for at, word in enumerate(words):
                if word.kind in REQUIRED_KINDS and self._is_in_idiom(words, at):
                    licensed[at] |= {NO_NODE}
            if all(categories == _ONLY_BOTTOM for categories in licensed):  # a graph needs a node
                licensed[0] |= {WORD}
            rows += licensed
            if artificial_root:
                rows.append(None)
        # Many rows license the same categories, and share one row of penalties.
        distinct = {categories: number for number, categories in enumerate(dict.fromkeys(rows))}
        table = np.stack(list(map(self._penalties, distinct)))
        numbers = np.array(list(map(distinct.__getitem__, rows)))
        for start in range(0, len(rows), BLOCK):
            logits[start : start + BLOCK] += table[numbers[start : start + BLOCK]]

    def choose(
        self,
        scores: Scores,
        words: Sequence[Word],
        rows: Indices,
        supertags: Indices,
        chances: Scores | None = None,
    ) -> list[str]:
        """Pick the lexical template of each token whose supertag has a lexical node.

        Args:
            scores: The template logits (L, templates) of those L tokens. They are overwritten.
            words: The word of every row of the batch, artificial roots included.
            rows: The indices of the L tokens in `words`.
            supertags: The index of each one's supertag (L,).
            chances: If given, it is filled with the probability of each chosen label (L,).

        Returns:
            L templates, each of which gives a label that its word licenses. Where the network
            proposes no such label, the template is made by rule.
        """
        positions = rows.tolist()
        own = list(map(words.__getitem__, positions))
        categories = list(map(self.categories.__getitem__, supertags.tolist()))
        if not self.outputs.templates:
            return list(map(self._fallback, own, categories))
        seen = list(map(self._seen, own))
        columns = np.fromiter(chain.from_iterable(seen), dtype=np.intp)
        scores[np.repeat(np.arange(len(own)), list(map(len, seen))), columns] += self.seen_bonus
        argmax = Argmax.of(scores)
        found = list(map(self._label, argmax.best.tolist(), own, categories))
        chosen = [label.template if label and not label.other_words else "" for label in found]
        # Mostly the best is licensed, and all the next best together cannot outweigh it.
        is_licensed = np.fromiter(map(bool, chosen), dtype=bool, count=len(chosen))
        unsure = np.flatnonzero(~(is_licensed & (argmax.margin > log(TOP_K - 1))))
        indices, top_probabilities = _top_k(scores[unsure], min(TOP_K, scores.shape[1]))
        if chances is not None:
            chances[:] = 1 / (1 + np.exp(-argmax.margin))
        top = zip(unsure.tolist(), indices.tolist(), top_probabilities.tolist(), strict=True)
        for at, templates, probabilities in top:
            word, category = own[at], categories[at]
            nearby = words[max(0, positions[at] - NEARBY) : positions[at] + NEARBY + 1]
            labels = (_if_complete(self._label(t, word, category), nearby) for t in templates)
            chosen[at] = likeliest(labels, probabilities) or self._best_licensed(
                scores[at], word, category, nearby
            )
            if chances is not None:
                text = expand(chosen[at], word.token)
                proposed = zip(templates, probabilities, strict=True)
                labelled = ((self._label(t, word, category), p) for t, p in proposed if p > TRACE)
                chances[at] = sum(p for label, p in labelled if label and label.text == text)
        return chosen

    def _is_in_idiom(self, words: Sequence[Word], at: int) -> bool:
        may_be = words[at].lower in self._in_idioms
        return may_be and not self._idioms.isdisjoint(pairs_around(words, at))

    def _licensed_categories(self, word: Word) -> Categories:
        """The categories that a word can fill, with NO_NODE if it may be ⊥."""
        seen = set(chain.from_iterable(self._usage(word)))
        if not self._unrecorded_words or word.lower in self._unrecorded_words:
            seen.update(self.outputs.usage.unrecorded)
        licensed = self.labelling.categories(word, seen)
        if not licensed:
            return _ONLY_BOTTOM
        categories = (self._supertags_of.keys() & licensed) - {NO_NODE}
        # A small corpus may have taught no supertag for numbers, or none for negation.
        categories = categories or self._supertags_of.keys() & {WORD}
        if not categories or self.labelling.may_be_ignored(word, seen):
            categories.add(NO_NODE)
        shared: Categories = self._shared(frozenset(categories))
        return shared

    def _penalties_of_categories(self, categories: Categories | None) -> Scores:
        """0 for each supertag of these categories, and -inf for the others. None allows all."""
        penalties = np.full(
            len(self.categories), 0 if categories is None else -np.inf, dtype=np.float32
        )
        for category in categories or ():
            penalties[self._supertags_of.get(category, [])] = 0
        return penalties

    def _licensed_label(self, template: int, word: Word, category: str) -> Label | None:
        """The label that a template stands for on this word, or None if it is not licensed."""
        written = self.outputs.templates[template]
        proposed = expand(written, word.token)
        label = self.labelling.label_by_rule(word, category)
        other_words: tuple[str, ...] = ()
        if label is None and proposed:
            label = self.labelling.licensed(
                proposed, word, category, frozenset(self._training_labels(word, category))
            )
            other_words = tuple(self.labelling.other_words(label, word)) if label else ()
        if label is None:
            return None
        exact = written if label == proposed else template_for(label, word.token)
        return Label(label, exact, other_words)

    def _best_licensed(
        self, scores: Scores, word: Word, category: str, nearby: Sequence[Word]
    ) -> str:
        """Look beyond the top-k for the best template that is licensed."""
        if self.labelling.label_by_rule(word, category):
            return self._fallback(word, category)
        for template in np.argsort(-scores, kind="stable")[:MAX_TRIED].tolist():
            label = _if_complete(self._licensed_label(template, word, category), nearby)
            if label:
                return label.template
        return self._fallback(word, category)

    def _fallback(self, word: Word, category: str) -> str:
        """Make a template without the network: by rule, from training, or from the word."""
        seen = (
            label
            for label in self._training_labels(word, category)
            if not self.labelling.other_words(label, word)
        )
        label = self.labelling.label_by_rule(word, category) or next(seen, None)
        return template_for(label or self.labelling.fallback(word, category), word.token)

    def _training_labels(self, word: Word, category: str) -> Sequence[str]:
        return [label for labels in self._usage(word) for label in labels.get(category, ())]

    def _usage(self, word: Word) -> list[Labels]:
        known = self.outputs.usage.labels
        return [known[key] for key in self.labelling.keys(word) if key in known]

    def _templates_seen(self, word: Word) -> tuple[int, ...]:
        return tuple(self.outputs.templates_seen(word.token))


def likeliest(labels: Iterable[Label | None], probabilities: Sequence[float]) -> str | None:
    """Sum the probabilities of each label, and return the first template of the likeliest.

    `probabilities` are in falling order, and add up to 1. A label of None stands for a template
    that is not licensed, and the result is None if all are. Here two templates agree on *cat*:

    >>> labels = [None, Label("dog", "dog"), Label("cat", "$LOWER$"), Label("cat", "cat")]
    >>> likeliest(labels, [0.4, 0.25, 0.2, 0.15])
    '$LOWER$'
    """
    pooled: dict[str, float] = defaultdict(float)
    first: dict[str, str] = {}
    for label, probability in zip(labels, probabilities, strict=True):
        if label:
            first.setdefault(label.text, label.template)
            pooled[label.text] += probability
            if pooled[label.text] > 0.5:
                return first[label.text]
    return first[max(pooled, key=pooled.__getitem__)] if pooled else None


def _top_k(logits: Scores, k: int) -> tuple[Indices, Scores]:
    """Each row's k best columns, the best first, and the softmax over those. Changes `logits`."""
    rows = np.arange(len(logits))
    columns = np.empty((len(logits), k), dtype=np.intp)
    best = np.empty((len(logits), k), dtype=logits.dtype)
    for rank in range(k):  # for so small a k, this is quicker than to partition
        columns[:, rank] = logits.argmax(axis=1)
        best[:, rank] = logits[rows, columns[:, rank]]
        logits[rows, columns[:, rank]] = -np.inf
    return columns, softmax(best)


def _if_complete(label: Label | None, nearby: Sequence[Word]) -> Label | None:
    """Keep a label only if the other words of its phrase are nearby.

    They may be inflected, so their first letters are enough.
    """
    for other in label.other_words if label else ():
        if not any(word.lower.startswith(other[:3]) for word in nearby):
            return None
    return label
