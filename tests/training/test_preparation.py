"""A corpus is tokenised, aligned and decomposed once, and kept in little memory."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from amtool import formats
from amtool.graphbanks.pipeline import Pipeline
from amtool.network.inputs import Words
from amtool.network.targets import Target
from amtool.training import tree_cache
from amtool.training.compact import CompressedSentences, Example, PackedExamples
from amtool.training.corpus import Corpus
from amtool.training.presets import settings_for
from amtool.training.tasks import prepare
from amtool.util.progress import Progress

BANKS = ["eds", "dm", "amr", "ud"]


@pytest.fixture
def corpus(fixtures):
    return lambda bank: list(formats.read(next((fixtures / bank).glob("train.*"))))[:12]


@pytest.fixture
def prepared(tmp_path, monkeypatch):
    """Prepare a task, and return it with what was said."""
    monkeypatch.setattr(tree_cache, "MIN_SENTENCES", 1)

    def prepared(sentences, pipeline, cache=tmp_path):
        log = []
        dev = [replace(sentences[0], text="Held out.", tokens=None)]
        given = Corpus("task", pipeline, iter(sentences[:8]), dev, silver=sentences[8:])
        [task] = prepare(
            [given], settings_for().training, jobs=1, cache=cache, progress=Progress(log.append)
        )
        return task, "\n".join(log)

    return prepared


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)

    def recording(*args):
        calls.append(args)
        return original(*args)

    monkeypatch.setattr(owner, name, recording)
    return calls


@pytest.mark.parametrize("bank", ["eds", "amr"])
def test_each_sentence_is_tokenised_and_aligned_once(bank, corpus, prepared, monkeypatch):
    sentences = [replace(s, tokens=None) for s in corpus(bank)[:8]]
    pipeline = Pipeline(bank)
    tokenised = count_calls(monkeypatch, type(pipeline.graphbank), "tokenize")
    aligned = count_calls(monkeypatch, type(pipeline.graphbank), "preprocess")
    prepared(sentences, pipeline)
    assert [sum(call[1] == s.text for call in tokenised) for s in sentences[1:]] == [1] * 7
    assert len(aligned) == 8


@pytest.mark.parametrize("bank", BANKS)
def test_a_second_run_gets_the_same_trees_from_the_cache(bank, corpus, prepared, monkeypatch):
    first, said_first = prepared(corpus(bank), Pipeline(bank))
    decomposed = count_calls(monkeypatch, Pipeline, "decompose")
    second, said = prepared(corpus(bank), Pipeline(bank))
    assert not decomposed and "reusing" in said and said.endswith(said_first)
    assert (second.gold, second.silver, second.dev) == (first.gold, first.silver, first.dev)
    assert json.dumps(second.pipeline.to_dict()) == json.dumps(first.pipeline.to_dict())


def test_other_sentences_rules_or_code_get_trees_of_their_own(corpus, prepared, monkeypatch):
    sentences = corpus("eds")
    prepared(sentences, Pipeline("eds"))
    edited = [*sentences[:-1], replace(sentences[-1], text=sentences[-1].text.upper())]
    assert "reusing" not in prepared(edited, Pipeline("eds"))[1]
    assert "reusing" not in prepared(sentences, Pipeline("eds", random_rules=1))[1]
    assert "reusing" in prepared(sentences, Pipeline("eds"))[1]
    monkeypatch.setattr(tree_cache, "_code_digest", lambda: "another release")
    assert "reusing" not in prepared(sentences, Pipeline("eds"))[1]


def test_a_damaged_file_is_made_again(corpus, prepared, tmp_path):
    first, _ = prepared(corpus("dm"), Pipeline("dm"))
    [file] = (tmp_path / "trees").iterdir()
    file.write_bytes(file.read_bytes()[:-20])
    second, said = prepared(corpus("dm"), Pipeline("dm"))
    assert "reusing" not in said and second.gold == first.gold
    assert "reusing" in prepared(corpus("dm"), Pipeline("dm"))[1]


def test_the_cache_is_private_and_keeps_only_the_latest(corpus, prepared, tmp_path, monkeypatch):
    monkeypatch.setattr(tree_cache, "MAX_FILES", 2)
    for size in (4, 5, 6):
        prepared(corpus("dm")[:size], Pipeline("dm"))
    assert (tmp_path / "trees").stat().st_mode & 0o077 == 0
    assert len(list((tmp_path / "trees").iterdir())) == 2
    assert "reusing" in prepared(corpus("dm")[:6], Pipeline("dm"))[1]


def test_a_cache_that_cannot_be_written_does_not_stop_a_run(corpus, prepared, tmp_path):
    (tmp_path / "file").touch()
    task, said = prepared(corpus("dm"), Pipeline("dm"), cache=tmp_path / "file")
    assert len(task.gold.trees) == 8 and "warning: cannot keep the trees" in said


def test_equal_tokens_and_entries_are_one_object(corpus, prepared):
    task, _ = prepared(corpus("eds"), Pipeline("eds"))
    for column in zip(*task.gold.trees, strict=True):
        items = [item for sentence in column for item in sentence]
        assert len(set(map(id, items))) == len(set(items)) < len(items)


def test_compressed_sentences_can_be_read_twice(corpus):
    sentences = corpus("eds") * 50
    kept = CompressedSentences(iter(sentences))
    assert list(kept) == list(kept) == sentences and len(kept) == 600


def test_packed_examples_come_back_as_they_went_in():
    random = np.random.default_rng(0)

    def example(n, m):
        shapes = [(n, 2), (1,), (n,), (n,), (n,), (n, 3), (m, 2), (m, 2), (m,)]
        features, *target = (random.integers(-1, 100_000, shape) for shape in shapes)
        return Example(Words(features, ("a",) * n), Target(*target))

    examples = [example(3, 4), example(1, 0), example(3, 4)]
    packed = PackedExamples(examples)
    for at, given in enumerate(examples):
        np.testing.assert_equal(packed[at], given)


def test_trees_have_the_same_digest_in_every_process():
    path = Path(__file__).parents[1] / "promises/format-1/trees/eds.amconll"
    code = (
        "import hashlib, pickle, sys; from amtool import formats;"
        "print(hashlib.sha256(pickle.dumps(list(formats.read(sys.argv[1])))).hexdigest())"
    )
    digests = {
        subprocess.check_output(
            [sys.executable, "-c", code, path], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "123"
    }
    assert len(digests) == 1
