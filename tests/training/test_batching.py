import numpy as np

from amtool.network.inputs import InputVocabulary, Words
from amtool.training.batching import Batches, Example
from amtool.training.presets import settings_for

LENGTHS = [*np.random.default_rng(0).integers(1, 12, size=200).tolist(), 90]


def members(epoch, **overrides):
    examples = [Example(Words(None, ("a",) * length), None) for length in LENGTHS]
    settings = settings_for(overrides={"batch_tokens": 40, **overrides}).training
    batches = Batches(examples, InputVocabulary({}), settings)
    batches.shuffle(epoch)
    return [batch.tolist() for batch in batches.members]


def test_an_epoch_has_each_sentence_once_in_batches_that_fit():
    batches = members(epoch=3)
    assert sorted(index for batch in batches for index in batch) == list(range(len(LENGTHS)))
    for batch in batches:
        assert len(batch) == 1 or len(batch) * max(LENGTHS[index] for index in batch) <= 40


def test_the_order_depends_on_the_seed_and_the_epoch_but_the_count_does_not():
    assert members(1) == members(1)
    assert members(2) != members(1) != members(1, seed=2)
    assert len(members(1)) == len(members(2))


def test_a_small_corpus_still_gets_several_updates_an_epoch():
    assert len(members(0, batch_tokens=100_000, min_batches=10)) >= 10
