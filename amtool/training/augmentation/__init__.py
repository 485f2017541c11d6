"""Variants of gold sentences, which teach the structure of text that the corpus lacks.

A treebank of news has no *5 mg*, no *£20* and no `i cant go`. Rules give such words their labels,
but the network must still attach them. So training also sees gold trees in which values, units,
names and nouns are swapped (`swaps`), and which are typed as people type (`styles`). The edits are
made on trees, so they serve every graphbank, and amconll as well as a raw corpus.
"""

from collections.abc import Iterator, Sequence
from random import Random

from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.outputs import TrainingSentence
from amtool.text.words import words_of
from amtool.training.augmentation.styles import restyle
from amtool.training.augmentation.swaps import Swaps
from amtool.training.augmentation.variant import Variant

SHORT = 12  # tokens: sentences are drawn less often the more they exceed this, as they cost more
# What a sentence's sampling weight gains, from 1, for having a word of such a kind.
_KIND_WEIGHTS = {"negator": 2, "number": 2, "currency": 1}


def augment(
    gold: Sequence[TrainingSentence], pipeline: Pipeline, share: float, seed: int
) -> Iterator[TrainingSentence]:
    """Draw sentences with replacement, edit them at random, and yield those that changed.

    Args:
        gold: The trees to draw from. A treebank with no supertags gets no variants.
        pipeline: Its graphbank decides which words may take which supertags and labels.
            Text that is not English gets no variants.
        share: The number of draws for each sentence in `gold`. It may be above 1.
        seed: The same seed gives the same variants.
    """
    count = round(share * len(gold))
    bank = pipeline.graphbank
    if not count or not bank.is_english or bank.declaration.enhanced:  # edits break UD's rules
        return
    if not any(entry.supertag for entry in gold[0].tree):  # a treebank has no labels
        return
    random = Random(seed)
    swaps = Swaps(gold, pipeline.graphbank, random)
    for sentence in random.choices(gold, list(map(_weight, gold)), k=count):
        variant = Variant(sentence, pipeline.graphbank)
        swaps.apply(variant)
        restyle(variant, random)
        if variant.is_changed:
            yield variant.finished()


def _weight(sentence: TrainingSentence) -> float:
    """Return a sentence's sampling weight, which favours short ones with negations or values."""
    kinds = {word.kind for word in words_of(sentence.tokens)}
    by_kinds = 1 + sum(_KIND_WEIGHTS.get(kind, 0) for kind in kinds)
    return by_kinds * min(1.0, SHORT / len(sentence.tokens)) ** 2
