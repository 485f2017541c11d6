"""Hold the network to what each word licenses: first its supertags, and then its label.

Before decoding, a word loses the supertags for which it has no label, and ⊥ if it may not vanish.
After decoding, it takes the likeliest label that it licenses in its supertag's slot.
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
from amtool.decomposition.templates import expand, templates_for
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.usage import Labels, pairs_around
from amtool.text.tables import IDIOMS
from amtool.text.words import CACHED_WORDS, ESSENTIAL, Word

TOP_K = 8  # the best templates, among which those that give one label pool their chances
MAX_TRIED = 200  # templates, before a word falls back on what the rules make of it
NEARBY = 4  # words on either side, among which the other words of a phrase must be
CACHED_SLOTS = 2048  # sets of slots, each with a row of penalties
BLOCK = 64  # rows, whose penalties stay in the processor's cache until they are added

Slots = frozenset[str]
_ONLY_SILENT = frozenset({NO_NODE})


class Label(NamedTuple):
    """A licensed label, a template that gives it, and the words that must stand beside its own."""

    text: str
    template: str
    companions: tuple[str, ...] = ()


class Lexicon:
    """A template that was right for a word in training gets the `seen_bonus`."""

    def __init__(self, outputs: OutputVocabulary, labelling: Labelling, seen_bonus: float) -> None:
        self.outputs, self.labelling, self.seen_bonus = outputs, labelling, seen_bonus
        self.slots = [
            labelling.slot(constant) if constant and not at_root else NO_NODE
            for constant, at_root in outputs.supertags
        ]
        slots = np.array(self.slots)
        self._supertags_of = {slot: np.flatnonzero(slots == slot) for slot in set(self.slots)}
        self._unrecorded_words = frozenset(outputs.usage.unrecorded_words)
        self._idioms = IDIOMS.union(outputs.usage.idioms)
        self._in_idioms = {idiom.partition("[")[2].rpartition("]")[0] for idiom in self._idioms}
        self._seen = lru_cache(CACHED_WORDS)(self._templates_seen)
        self._slots_of = lru_cache(CACHED_WORDS)(self._licensed_slots)
        self._penalties = lru_cache(CACHED_SLOTS)(self._penalties_of_slots)
        self._label = lru_cache(2 * CACHED_WORDS)(self._licensed_label)

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.outputs, self.labelling, self.seen_bonus)

    def forbid(
        self, logits: Scores, sentences: Sequence[Sequence[Word]], artificial_root: bool
    ) -> None:
        """In `logits` (N, supertags), give -inf to each supertag or ⊥ that a row may not take."""
        rows: list[Slots | None] = []
        for words in sentences:
            licensed = list(map(self._slots_of, words))
            for at, word in enumerate(words):
                if word.kind in ESSENTIAL and self._is_in_idiom(words, at):
                    licensed[at] |= {NO_NODE}
            if all(slots == _ONLY_SILENT for slots in licensed):  # a graph needs a node
                licensed[0] |= {WORD}
            rows += licensed
            if artificial_root:
                rows.append(None)
        distinct = {slots: number for number, slots in enumerate(dict.fromkeys(rows))}
        table = np.stack(list(map(self._penalties, distinct)))
        numbers = np.array(list(map(distinct.__getitem__, rows)))
        for start in range(0, len(rows), BLOCK):
            logits[start : start + BLOCK] += table[numbers[start : start + BLOCK]]

    def choose(
        self, scores: Scores, words: Sequence[Word], rows: Indices, supertags: Indices
    ) -> list[str]:
        """Pick a lexical template for L `rows` of a batch's `words`, given their `supertags`.

        `scores` holds the templates' logits (L, templates), and is changed.
        """
        places = rows.tolist()
        own = list(map(words.__getitem__, places))
        slots = list(map(self.slots.__getitem__, supertags.tolist()))
        if not self.outputs.templates:
            return list(map(self._fallback, own, slots))
        seen = list(map(self._seen, own))
        columns = np.fromiter(chain.from_iterable(seen), dtype=np.intp)
        scores[np.repeat(np.arange(len(own)), list(map(len, seen))), columns] += self.seen_bonus
        best, _, margin = Argmax.of(scores)
        found = list(map(self._label, best.tolist(), own, slots))
        chosen = [label.template if label and not label.companions else "" for label in found]
        # Mostly the best is licensed, and all the next best together cannot outweigh it.
        is_licensed = np.fromiter(map(bool, chosen), dtype=bool, count=len(chosen))
        unsure = np.flatnonzero(~(is_licensed & (margin > log(TOP_K - 1))))
        indices, shares = _top_k(scores[unsure], min(TOP_K, scores.shape[1]))
        top = zip(unsure.tolist(), indices.tolist(), shares.tolist(), strict=True)
        for at, templates, chances in top:
            word, slot = own[at], slots[at]
            nearby = words[max(0, places[at] - NEARBY) : places[at] + NEARBY + 1]
            labels = (_if_complete(self._label(t, word, slot), nearby) for t in templates)
            chosen[at] = likeliest(labels, chances) or self._first(scores[at], word, slot, nearby)
        return chosen

    def _is_in_idiom(self, words: Sequence[Word], at: int) -> bool:
        may_be = words[at].lower in self._in_idioms
        return may_be and not self._idioms.isdisjoint(pairs_around(words, at))

    def _licensed_slots(self, word: Word) -> Slots:
        had = set(chain.from_iterable(self._usage(word)))
        if not self._unrecorded_words or word.lower in self._unrecorded_words:
            had.update(self.outputs.usage.unrecorded)
        licensed = self.labelling.slots(word, had)
        if not licensed:
            return _ONLY_SILENT
        slots = (self._supertags_of.keys() & licensed) - {NO_NODE}
        # A small corpus may have taught no supertag for numbers, or none for negation.
        slots = slots or self._supertags_of.keys() & {WORD}
        if not slots or self.labelling.may_vanish(word, had):
            slots.add(NO_NODE)
        return frozenset(slots)

    def _penalties_of_slots(self, slots: Slots | None) -> Scores:
        """An artificial root, which has None, is not held to any."""
        penalties = np.full(len(self.slots), 0 if slots is None else -np.inf, dtype=np.float32)
        for slot in slots or ():
            penalties[self._supertags_of.get(slot, [])] = 0
        return penalties

    def _licensed_label(self, template: int, word: Word, slot: str) -> Label | None:
        written = self.outputs.templates[template]
        proposed = expand(written, word.token)
        label = self.labelling.ruled(word, slot)
        companions: tuple[str, ...] = ()
        if label is None and proposed:
            label = self.labelling.licensed(proposed, word, slot, frozenset(self._had(word, slot)))
            companions = tuple(self.labelling.companions(label, word)) if label else ()
        if label is None:
            return None
        exact = written if label == proposed else templates_for(label, word.token)[0]
        return Label(label, exact, companions)

    def _first(self, scores: Scores, word: Word, slot: str, nearby: Sequence[Word]) -> str:
        if self.labelling.ruled(word, slot):
            return self._fallback(word, slot)
        for template in np.argsort(-scores, kind="stable")[:MAX_TRIED].tolist():
            if label := _if_complete(self._licensed_label(template, word, slot), nearby):
                return label.template
        return self._fallback(word, slot)

    def _fallback(self, word: Word, slot: str) -> str:
        had = (
            label for label in self._had(word, slot) if not self.labelling.companions(label, word)
        )
        label = self.labelling.ruled(word, slot) or next(had, None)
        return templates_for(label or self.labelling.fallback(word, slot), word.token)[0]

    def _had(self, word: Word, slot: str) -> Sequence[str]:
        return [label for labels in self._usage(word) for label in labels.get(slot, ())]

    def _usage(self, word: Word) -> list[Labels]:
        known = self.outputs.usage.labels
        return [known[key] for key in self.labelling.keys(word) if key in known]

    def _templates_seen(self, word: Word) -> tuple[int, ...]:
        return tuple(self.outputs.templates_seen(word.token))


def likeliest(labels: Iterable[Label | None], chances: Sequence[float]) -> str | None:
    """The first template of the likeliest label. The chances fall, and add up to 1.

    None stands for a template that is not licensed. Here two of the others agree on *cat*:

    >>> labels = [None, Label("dog", "dog"), Label("cat", "$LOWER$"), Label("cat", "cat")]
    >>> likeliest(labels, [0.4, 0.25, 0.2, 0.15])
    '$LOWER$'
    """
    pooled: dict[str, float] = defaultdict(float)
    first: dict[str, str] = {}
    for label, chance in zip(labels, chances, strict=True):
        if label:
            first.setdefault(label.text, label.template)
            pooled[label.text] += chance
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
    """A phrase's words may be inflected, so their first letters are enough."""
    for companion in label.companions if label else ():
        if not any(word.lower.startswith(companion[:3]) for word in nearby):
            return None
    return label
