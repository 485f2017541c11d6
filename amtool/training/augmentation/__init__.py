"""Variants of gold sentences, which teach the structure of text that the corpus lacks.

A treebank of news has no *5 mg*, no *£20* and no `i cant go`. Rules give such words their labels,
but the network must still attach them. So training also sees gold trees in which values, units,
names and nouns are swapped (`swaps`), and which are typed as people type (`styles`). The edits are
made on trees, so they serve every graphbank, and amconll as well as a raw corpus.
"""

from collections.abc import Iterator, Sequence
from random import Random

from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.outputs import Annotated
from amtool.text.words import words_of
from amtool.training.augmentation.styles import restyle
from amtool.training.augmentation.swaps import Swaps
from amtool.training.augmentation.variant import Variant

SHORT = 12  # tokens: sentences are drawn less often the more they exceed this, as they cost more
# How much more often a sentence is drawn for having a word of such a kind.
_INTEREST = {"negator": 2, "number": 2, "currency": 1}


def augment(
    gold: Sequence[Annotated], pipeline: Pipeline, share: float, seed: int
) -> Iterator[Annotated]:
    """Make up to `share` variants for each gold sentence. The same seed gives the same ones."""
    count = round(share * len(gold))
    if not count or not any(entry.supertag for entry in gold[0].tree):  # a treebank has no labels
        return
    random = Random(seed)
    swaps = Swaps(gold, pipeline.graphbank, random)
    for sentence in random.choices(gold, list(map(_weight, gold)), k=count):
        variant = Variant(sentence, pipeline.graphbank)
        swaps.apply(variant)
        restyle(variant, random)
        if variant.is_changed:
            yield variant.finished()


def _weight(sentence: Annotated) -> float:
    kinds = {word.kind for word in words_of(sentence.tokens)}
    interest = 1 + sum(_INTEREST.get(kind, 0) for kind in kinds)
    return interest * min(1.0, SHORT / len(sentence.tokens)) ** 2
