"""What keeps a score honest: no training on held-out sentences, and a score without gold tags."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence
from amtool.text.repeats import wording

# A shorter sentence, such as "Thank you.", is in another task's corpus by chance.
MIN_SHARED_WORDS = 6


@dataclass(frozen=True)
class HeldOut:
    """The sentences that one task must not train on, by the key of their `wording`.

    Attributes:
        dev: Those of its own dev set.
        test: Those of its own test sets.
        shared: Those of every task's dev and test sets, since graphbanks share their text.
    """

    dev: frozenset[str]
    test: frozenset[str]
    shared: frozenset[str]

    @staticmethod
    def of_tasks(
        splits: Iterable[tuple[Iterable[Sentence], Iterable[Sentence]]],
    ) -> list["HeldOut"]:
        """Make one for each task, from its dev and its test sentences."""
        keys = [(_keys(dev), _keys(test)) for dev, test in splits]
        shared = frozenset[str]().union(*chain(*keys))
        return [HeldOut(dev, test, shared) for dev, test in keys]

    def __contains__(self, sentence: Sentence) -> bool:
        key, words = wording(sentence)
        is_own = key in self.dev or key in self.test
        return is_own or (words >= MIN_SHARED_WORDS and key in self.shared)

    def is_all_dev(self, sentences: Iterable[Sentence]) -> bool:
        """Whether the task's dev set has every one of these sentences."""
        return all(wording(sentence).key in self.dev for sentence in sentences)


def _keys(sentences: Iterable[Sentence]) -> frozenset[str]:
    return frozenset(wording(sentence).key for sentence in sentences) - {""}


def without_corpus_tags(sentences: Sequence[Sentence], pipeline: Pipeline) -> list[Sentence] | None:
    """Give a corpus's sentences the lemmas and tags that their words would get in raw text.

    The tokens stay, since dependencies can be scored only on the same ones.

    Returns:
        The sentences with their graphs and new tags, or None if that changes no sentence.
    """
    tokens = chain.from_iterable(sentence.tokens or () for sentence in sentences)
    if not any(token.lemma or token.pos or token.entity for token in tokens):
        return None
    retagged, is_changed = [], False
    for sentence in sentences:
        bare = sentence.tokens and tuple(
            token._replace(lemma=None, pos=None, entity=None) for token in sentence.tokens
        )
        own = pipeline.tokenize(replace(sentence, tokens=bare)).tokens
        is_changed = is_changed or own != pipeline.tokenize(sentence).tokens
        retagged.append(replace(sentence, tokens=own))
    return retagged if is_changed else None
