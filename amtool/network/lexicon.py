"""Hold the network to what each word licenses: first its supertags, and then its label.

Before decoding, a word loses the supertags for which it has no label, and ⊥ if it may not vanish.
After decoding, it takes the likeliest label that it licenses in its supertag's slot.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain, islice
from math import log

import numpy as np
import torch

from amtool.decoding.choices import Favourites
from amtool.decoding.heads import Flags, Indices, Scores
from amtool.decoding.table import BOTTOM
from amtool.decomposition.templates import expand, templates_for
from amtool.graphbanks.labelling import SILENT, WORD, Labelling
from amtool.network.inputs import CACHED_WORDS
from amtool.network.outputs import OutputVocabulary
from amtool.network.usage import pairs_around
from amtool.text.tables import IDIOMS
from amtool.text.words import Word

TOP_K = 8  # the best templates, among which those that give one label pool their chances
MAX_TRIED = 200  # templates, before a word falls back on what the rules make of it


class Lexicon:
    """A template that was right for a word in training gets the `seen_bonus`."""

    def __init__(self, outputs: OutputVocabulary, labelling: Labelling, seen_bonus: float) -> None:
        self.outputs, self.labelling, self.seen_bonus = outputs, labelling, seen_bonus
        self.slots = [
            labelling.slot(constant) if constant and not at_root else SILENT
            for constant, at_root in outputs.supertags
        ]
        self._supertags_of: dict[str, list[int]] = defaultdict(list)
        for supertag, slot in enumerate(self.slots):
            self._supertags_of[slot].append(supertag)
        self._idioms = IDIOMS.union(outputs.usage.idioms)
        self._in_idioms = {word for idiom in self._idioms for word in idiom.split()}
        self._seen = lru_cache(CACHED_WORDS)(self._templates_seen)
        self._forbidden_to = lru_cache(CACHED_WORDS)(self._forbidden_to_word)
        self._mask = lru_cache(CACHED_WORDS)(self._mask_of_slots)
        self._label = lru_cache(2 * CACHED_WORDS)(self._licensed_label)

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.outputs, self.labelling, self.seen_bonus)

    def forbidden(self, sentences: Sequence[Sequence[Word]], artificial_root: bool) -> Flags:
        """Return (N, supertags): the supertags, ⊥ among them, that each row may not take."""
        rows, size = [], len(self.slots)
        for words in sentences:
            for at, word in enumerate(words):
                row = self._forbidden_to(word)
                if row[BOTTOM] and word.lower in self._in_idioms and self._is_idiom(words, at):
                    row = b"\0" + row[1:]
                rows.append(row)
            if artificial_root:
                rows.append(bytes(size))
        return np.ndarray((len(rows), size), np.bool_, bytearray().join(rows))

    def choose(self, scores: Scores, words: Sequence[Word], supertags: Indices) -> list[str]:
        """Pick the lexical template of each of L words, given its supertag.

        `scores` holds the templates' logits (L, templates), and is changed.
        """
        slots = [self.slots[supertag] for supertag in supertags.tolist()]
        if not self.outputs.templates:
            return list(map(self._fallback, words, slots))
        seen = list(map(self._seen, words))
        columns = np.fromiter(chain.from_iterable(seen), dtype=np.intp)
        scores[np.repeat(np.arange(len(words)), list(map(len, seen))), columns] += self.seen_bonus
        best, _, margin = Favourites.of(scores)
        found = list(map(self._label, best.tolist(), words, slots))
        chosen = [pair[1] if pair else "" for pair in found]
        # Mostly the best is licensed, and all the next best together cannot outweigh it.
        is_licensed = np.fromiter(map(bool, found), dtype=bool, count=len(found))
        unsure = np.flatnonzero(~(is_licensed & (margin > log(TOP_K - 1))))
        logits, indices = torch.from_numpy(scores[unsure]).topk(min(TOP_K, scores.shape[1]))
        top = zip(unsure.tolist(), indices.tolist(), logits.softmax(1).tolist(), strict=True)
        for row, templates, chances in top:
            word, slot = words[row], slots[row]
            labels = (self._label(template, word, slot) for template in templates)
            chosen[row] = likeliest(labels, chances) or self._first(scores[row], word, slot)
        return chosen

    def _is_idiom(self, words: Sequence[Word], at: int) -> bool:
        return not self._idioms.isdisjoint(pairs_around(words, at))

    def _forbidden_to_word(self, word: Word) -> bytes:
        usage = self.outputs.usage
        had = {*usage.labels.get(word.lower, ()), *usage.unrecorded}
        slots = (self._supertags_of.keys() & self.labelling.slots(word, had)) - {SILENT}
        # A small corpus may have taught no supertag for numbers, or none for negation.
        slots = slots or self._supertags_of.keys() & {WORD}
        if not slots or self.labelling.may_vanish(word, had):
            slots.add(SILENT)
        return self._mask(frozenset(slots))

    def _mask_of_slots(self, slots: frozenset[str]) -> bytes:
        forbidden = np.ones(len(self.slots), dtype=bool)
        for slot in slots:
            forbidden[self._supertags_of[slot]] = False
        return forbidden.tobytes()

    def _licensed_label(self, template: int, word: Word, slot: str) -> tuple[str, str] | None:
        """The label that a template stands for, and a template that gives exactly that."""
        written = self.outputs.templates[template]
        proposed = expand(written, word.token)
        label = self.labelling.ruled(word, slot)
        if label is None and proposed:
            label = self.labelling.licensed(proposed, word, slot, frozenset(self._had(word, slot)))
        if label is None:
            return None
        return label, written if label == proposed else templates_for(label, word.token)[0]

    def _first(self, scores: Scores, word: Word, slot: str) -> str:
        ranked = np.argsort(-scores, kind="stable").tolist()
        labels = (self._licensed_label(template, word, slot) for template in ranked)
        found = next(filter(None, islice(labels, MAX_TRIED)), None)
        return found[1] if found else self._fallback(word, slot)

    def _fallback(self, word: Word, slot: str) -> str:
        label = self.labelling.ruled(word, slot) or next(iter(self._had(word, slot)), None)
        return templates_for(label or self.labelling.fallback(word, slot), word.token)[0]

    def _had(self, word: Word, slot: str) -> Sequence[str]:
        return self.outputs.usage.labels.get(word.lower, {}).get(slot, ())

    def _templates_seen(self, word: Word) -> tuple[int, ...]:
        return tuple(self.outputs.templates_seen(word.token))


def likeliest(labels: Iterable[tuple[str, str] | None], chances: Sequence[float]) -> str | None:
    """The first template of the likeliest label. The chances fall, and add up to 1.

    Each of `labels` is a label with its template, or None for one that is not licensed. Here two
    templates agree on *cat*:

    >>> labels = [None, ("dog", "dog"), ("cat", "$LOWER$"), ("cat", "cat")]
    >>> likeliest(labels, [0.4, 0.25, 0.2, 0.15])
    '$LOWER$'
    """
    pooled: dict[str, float] = defaultdict(float)
    first: dict[str, str] = {}
    for found, chance in zip(labels, chances, strict=True):
        if found:
            label, template = found
            first.setdefault(label, template)
            pooled[label] += chance
            if pooled[label] > 0.5:
                return first[label]
    return first[max(pooled, key=pooled.__getitem__)] if pooled else None
