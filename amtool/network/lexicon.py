"""Lexical labels: for each word, the best template of the likeliest label that it can have."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from math import exp, log

import numpy as np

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
        sure = (margin > log(RIVALS - 1)).tolist()  # all its rivals together cannot outweigh it
        return [
            templates[index]
            if sure[row] and expand(templates[index], token)
            else best_template(templates, scores[row], token)
            for row, (index, token) in enumerate(zip(best.tolist(), tokens, strict=True))
        ]

    def _templates_seen(self, form: str, lemma: str | None) -> tuple[int, ...]:
        return tuple(self.outputs.templates_seen(Token(form, lemma=lemma)))


def best_template(templates: Sequence[str], scores: Scores, token: Token) -> str:
    """Here the token has no part of speech to copy, and two templates agree on *cat*:

    >>> scores = np.log([0.4, 0.25, 0.2, 0.15])
    >>> best_template(["$POS$", "dog", "$LOWER$", "cat"], scores, Token("Cat"))
    '$LOWER$'
    """
    rivals: dict[str, list[int]] = defaultdict(list)
    order = scores.argsort()[::-1]
    for rank, index in enumerate(map(int, order), 1):
        if label := expand(templates[index], token):
            rivals[label].append(index)
        if rivals and rank >= RIVALS:
            break
    if not rivals:
        return COPY
    most = scores.item(order[0])
    best = max(rivals.values(), key=lambda same: sum([exp(scores.item(at) - most) for at in same]))
    return templates[best[0]]
