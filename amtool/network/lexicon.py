"""Lexical labels: for each word, the best template of the likeliest label that it can have."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import log

import numpy as np
import torch

from amtool.decoding.choices import Favourites
from amtool.decoding.heads import Scores
from amtool.decomposition.templates import expand
from amtool.graph import Token
from amtool.network.inputs import CACHED_WORDS
from amtool.network.outputs import OutputVocabulary

COPY = "$FORM$"  # the lexical label of a word that no known template fits
RIVALS = 8  # the best templates, among which those that give one label pool their chances


class Lexicon:
    """A template that was right for a word in training gets the `seen_bonus`."""

    def __init__(self, outputs: OutputVocabulary, seen_bonus: float) -> None:
        self.outputs, self.seen_bonus = outputs, seen_bonus
        self._seen = lru_cache(CACHED_WORDS)(self._templates_seen)

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.outputs, self.seen_bonus)

    def choose(self, scores: Scores, tokens: Sequence[Token]) -> list[str]:
        """`scores` holds the logits (L, templates), and is changed."""
        templates = self.outputs.templates
        if not templates:
            return [COPY] * len(tokens)
        seen = [self._seen(token.form, token.lemma) for token in tokens]
        rows = np.arange(len(tokens))
        columns = np.fromiter(chain.from_iterable(seen), dtype=np.intp)
        scores[np.repeat(rows, list(map(len, seen))), columns] += self.seen_bonus
        best, _, margin = Favourites.of(scores)
        chosen = [templates[index] for index in best.tolist()]
        fits = np.array(list(map(bool, map(expand, chosen, tokens))), dtype=bool)
        # Mostly the best fits, and all its rivals together cannot outweigh it.
        unsure = np.flatnonzero(~(fits & (margin > log(RIVALS - 1))))
        logits, indices = torch.from_numpy(scores[unsure]).topk(min(RIVALS, len(templates)))
        rivals = zip(unsure.tolist(), indices.tolist(), logits.softmax(1).tolist(), strict=True)
        for row, own, chances in rivals:
            pooled = best_of([templates[index] for index in own], chances, tokens[row])
            chosen[row] = pooled or self._first_that_fits(scores[row], tokens[row])
        return chosen

    def _first_that_fits(self, scores: Scores, token: Token) -> str:
        ranked = map(self.outputs.templates.__getitem__, np.argsort(-scores, kind="stable"))
        return next((template for template in ranked if expand(template, token)), COPY)

    def _templates_seen(self, form: str, lemma: str | None) -> tuple[int, ...]:
        return tuple(self.outputs.templates_seen(Token(form, lemma=lemma)))


def best_of(templates: Sequence[str], chances: Sequence[float], token: Token) -> str | None:
    """The first template of the likeliest label, if any fits. The chances fall, and add up to 1.

    Here the token has no part of speech to copy, and two templates agree on *cat*:

    >>> best_of(["$POS$", "dog", "$LOWER$", "cat"], [0.4, 0.25, 0.2, 0.15], Token("Cat"))
    '$LOWER$'
    """
    pooled: dict[str, float] = defaultdict(float)
    first: dict[str, str] = {}
    for template, chance in zip(templates, chances, strict=True):
        if label := expand(template, token):
            first.setdefault(label, template)
            pooled[label] += chance
            if pooled[label] > 0.5:
                return first[label]
    return first[max(pooled, key=pooled.__getitem__)] if pooled else None
