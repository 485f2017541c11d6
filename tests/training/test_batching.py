from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from amtool.network.inputs import InputVocabulary, Words
from amtool.training.batching import Batches, Source, scaled_to
from amtool.training.compact import Example, PackedExamples
from amtool.training.presets import settings_for

LENGTHS = [*np.random.default_rng(0).integers(1, 12, size=200).tolist(), 90]


def batches_of(weights=(1,), silver=(), **overrides):
    """`silver` lists the tasks whose examples are silver."""
    examples = PackedExamples(Example(Words(np.zeros(n, int), ("a",) * n), ()) for n in LENGTHS)
    settings = settings_for(overrides={"batch_tokens": 40, **overrides}).training
    sources = [
        Source(task, examples, weight, settings, is_silver=task in silver)
        for task, weight in enumerate(weights)
    ]
    return Batches(sources, InputVocabulary({}), settings)


def members(epoch, **overrides):
    batches = batches_of(**overrides)
    batches.shuffle(epoch)
    return [batch.tolist() for _, batch in batches.members]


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


@pytest.mark.parametrize(("tokens", "size"), [(800_000, 1500), (150_000, 750), (1_000, 375)])
def test_only_a_small_run_gets_smaller_batches(tokens, size):
    settings = settings_for(overrides={"batch_tokens": 1500}).training
    assert scaled_to(tokens, settings) == replace(settings, batch_tokens=size)


def test_batches_may_be_counted_in_sentences():
    assert sorted(map(len, members(0, batch_sentences=20, length_noise=0.1))) == [1] + [20] * 10


def test_a_weight_says_how_often_an_epoch_sees_a_task():
    batches = batches_of(weights=(1, 3, 0.5))
    seen = Counter((source.task, index) for source, batch in batches.members for index in batch)
    assert {seen[0, index] for index in range(len(LENGTHS))} == {1}
    assert {seen[1, index] for index in range(len(LENGTHS))} == {3}
    steps = Counter(source.task for source, _ in batches.members)
    assert abs(2 * steps[2] - steps[0]) <= 1


def test_processes_share_each_batch():
    batches = batches_of(weights=(1, 1))
    whole, shares = batches.members, []
    for rank in range(3):
        batches.shuffle(0, rank, processes=3)
        shares.append(batches.members)
    for (task, batch), *parts in zip(whole, *shares, strict=True):
        assert {owner for owner, _ in parts} == {task}
        assert sorted(index for _, part in parts for index in part) == sorted(batch)


@pytest.mark.parametrize(("epochs", "with_silver"), [(5, 3), (2, 1), (1, 1)])
def test_the_last_epochs_leave_out_silver(epochs, with_silver):
    batches = batches_of(weights=(1, 1), silver=[1], epochs=epochs, gold_epochs=2)
    for epoch in range(epochs):
        batches.shuffle(epoch)
        tasks = {source.task for source, _ in batches.members}
        assert tasks == ({0, 1} if epoch < with_silver else {0})
        assert len(batches) == batches.steps[epoch]
