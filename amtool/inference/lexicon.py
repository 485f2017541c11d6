"""Restrict the network to what each word licenses: first its supertags, and then its label.

Before decoding, a word loses the supertags for which it has no lexical label, and ⊥ if it may not
stay unaligned. After decoding, it takes the likeliest label that it licenses for its supertag.
`licence` says what each word allows, and this module applies that to the scores of a batch.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from math import log

import numpy as np

from amtool.decoding.choices import Argmax, softmax
from amtool.decoding.heads import Indices, Scores
from amtool.decomposition.templates import expand
from amtool.graphbanks.labelling import NO_NODE, WORD, Labelling
from amtool.inference.licence import CACHED_CATEGORIES, ONLY_BOTTOM, Categories, Label, Licence
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.usage import pairs_around
from amtool.text.tables import IDIOMS
from amtool.text.words import CACHED_WORDS, REQUIRED_KINDS

TOP_K = 8  # templates, among which those that give the same label add their probabilities
TRACE = 1e-5  # a template with less probability is not worth a look for a label's chance
MAX_TRIED = 200  # templates, before a word falls back on what the rules make of it
NEARBY = 4  # words on either side, among which the other words of a phrase must be
BLOCK = 512  # rows whose penalties are gathered at once, so that the copy stays small


class Lexicon:
    """The licensing rules of a graphbank, joined with what one task saw in training.

    Attributes:
        licence: Gives a word's `Licence`.
    """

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
        self._idioms = IDIOMS.union(outputs.usage.idioms)
        self._in_idioms = {idiom.partition("[")[2].rpartition("]")[0] for idiom in self._idioms}
        self._penalties = lru_cache(CACHED_CATEGORIES)(self._penalties_of_categories)
        self.licence = lru_cache(CACHED_WORDS)(
            lambda word: Licence(word, outputs, labelling, self._supertags_of.keys())
        )

    def __reduce__(self) -> tuple[object, ...]:
        return Lexicon, (self.outputs, self.labelling, self.seen_bonus)

    def mask_supertags(
        self, logits: Scores, sentences: Sequence[Sequence[Licence]], artificial_root: bool
    ) -> None:
        """Set the logit of each supertag or ⊥ that a word does not license to -inf.

        Args:
            logits: The supertag logits (N, supertags), which are changed in place.
            sentences: The licences of the batch's words.
            artificial_root: Whether each sentence has one more row, which is left as it is.
        """
        rows: list[Categories | None] = []
        for licences in sentences:
            licensed = [licence.categories for licence in licences]
            for at, licence in enumerate(licences):
                if licence.word.kind in REQUIRED_KINDS and self._is_in_idiom(licences, at):
                    licensed[at] |= {NO_NODE}
            if all(categories == ONLY_BOTTOM for categories in licensed):  # a graph needs a node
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
        licences: Sequence[Licence],
        rows: Indices,
        supertags: Indices,
        chances: Scores | None = None,
    ) -> list[str]:
        """Pick the lexical template of each token whose supertag has a lexical node.

        Args:
            scores: The template logits (L, templates) of those L tokens. They are overwritten.
            licences: That of every row of the batch, artificial roots included.
            rows: The indices of the L tokens in `licences`.
            supertags: The index of each one's supertag (L,).
            chances: If given, it is filled with the probability of each chosen label (L,).

        Returns:
            L templates, each of which gives a label that its word licenses. Where the network
            proposes no such label, the template is made by rule.
        """
        positions = rows.tolist()
        own = list(map(licences.__getitem__, positions))
        categories = list(map(self.categories.__getitem__, supertags.tolist()))
        if not self.outputs.templates:
            return list(map(Licence.fallback, own, categories))
        seen = [licence.templates_seen for licence in own]
        columns = np.fromiter(chain.from_iterable(seen), dtype=np.intp)
        scores[np.repeat(np.arange(len(own)), list(map(len, seen))), columns] += self.seen_bonus
        argmax = Argmax.of(scores)
        found = list(map(Licence.label, own, argmax.best.tolist(), categories))
        chosen = [label.template if label and not label.other_words else "" for label in found]
        # Mostly the best is licensed, and all the next best together cannot outweigh it.
        is_licensed = np.fromiter(map(bool, chosen), dtype=bool, count=len(chosen))
        unsure = np.flatnonzero(~(is_licensed & (argmax.margin > log(TOP_K - 1))))
        indices, top_probabilities = _top_k(scores[unsure], min(TOP_K, scores.shape[1]))
        if chances is not None:
            chances[:] = 1 / (1 + np.exp(-argmax.margin))
        top = zip(unsure.tolist(), indices.tolist(), top_probabilities.tolist(), strict=True)
        for at, templates, probabilities in top:
            licence, category = own[at], categories[at]
            nearby = licences[max(0, positions[at] - NEARBY) : positions[at] + NEARBY + 1]
            labels = (_if_complete(licence.label(t, category), nearby) for t in templates)
            chosen[at] = likeliest(labels, probabilities) or _best_licensed(
                scores[at], licence, category, nearby
            )
            if chances is not None:
                text = expand(chosen[at], licence.word.token)
                proposed = zip(templates, probabilities, strict=True)
                labelled = ((licence.label(t, category), p) for t, p in proposed if p > TRACE)
                chances[at] = sum(p for label, p in labelled if label and label.text == text)
        return chosen

    def _is_in_idiom(self, licences: Sequence[Licence], at: int) -> bool:
        if licences[at].word.lower not in self._in_idioms:
            return False
        return not self._idioms.isdisjoint(pairs_around([each.word for each in licences], at))

    def _penalties_of_categories(self, categories: Categories | None) -> Scores:
        """0 for each supertag of these categories, and -inf for the others. None allows all."""
        penalties = np.full(
            len(self.categories), 0 if categories is None else -np.inf, dtype=np.float32
        )
        for category in categories or ():
            penalties[self._supertags_of.get(category, [])] = 0
        return penalties


def _best_licensed(
    scores: Scores, licence: Licence, category: str, nearby: Sequence[Licence]
) -> str:
    """Look beyond the top-k for the best template that is licensed."""
    if not licence.is_fixed_by_rule(category):
        for template in np.argsort(-scores, kind="stable")[:MAX_TRIED].tolist():
            if label := _if_complete(licence.label(template, category), nearby):
                return label.template
    return licence.fallback(category)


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


def _if_complete(label: Label | None, nearby: Sequence[Licence]) -> Label | None:
    """Keep a label only if the other words of its phrase are nearby.

    They may be inflected, so their first letters are enough.
    """
    for other in label.other_words if label else ():
        if not any(each.word.lower.startswith(other[:3]) for each in nearby):
            return None
    return label
