import weakref

import pytest
import torch
from click.testing import CliRunner

from amtool.cli import main
from amtool.network.memory import in_parts_that_fit, is_out_of_memory
from amtool.network.model import Network
from amtool.network.pretrained import Transformer
from amtool.training.feature_cache import FeatureCache
from amtool.training.presets import settings_for
from amtool.util.progress import NO_PROGRESS


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, list(map(str, arguments)), input=stdin, catch_exceptions=False)


def limit(monkeypatch, owner, fits):
    """Have a module run out of memory on any batch that `fits` rejects."""
    forward = owner.forward

    def limited(module, batch, *rest):
        if not fits(batch):
            raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB")
        return forward(module, batch, *rest)

    monkeypatch.setattr(owner, "forward", limited)


def test_a_want_of_memory_is_told_from_other_errors():
    with pytest.raises(RuntimeError) as raised:
        torch.empty(1 << 60, dtype=torch.uint8)
    texts = ["MPS backend out of memory", "CUDA error: CUBLAS_STATUS_ALLOC_FAILED"]
    assert all(map(is_out_of_memory, [raised.value, *map(RuntimeError, texts)]))
    assert not is_out_of_memory(RuntimeError("CUDA error: device-side assert triggered"))


def test_a_failed_attempts_tensors_are_freed_before_the_next():
    made = []

    def attempt(batch):
        assert not any(tensor() is not None for tensor in made)
        made.append(weakref.ref(states := torch.tensor(batch)))
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return states.tolist()

    assert in_parts_that_fit(attempt, [1, 2, 3, 4, 5], None) == [1, 2, 3, 4, 5]


def test_parsing_halves_its_batches_and_gives_the_same(tiny_model, fixtures, monkeypatch):
    arguments = "parse", fixtures / "eds/dev.mrp", "-m", tiny_model, "--device=cpu"
    expected = run(*arguments)
    limit(monkeypatch, Network, lambda inputs: len(inputs.lengths) < 3)
    assert run(*arguments).output == expected.output


def test_a_sentence_that_does_not_fit_alone_is_named(tiny_model, monkeypatch):
    limit(monkeypatch, Network, lambda inputs: inputs.lengths.max() < 20)
    result = run("parse", "-m", tiny_model, "--device=cpu", stdin="Owls sing.\n" + "owl " * 30)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "<stdin>:2: cpu is out of memory for this sentence of 30 tokens" in line


def test_a_frozen_encoder_halves_its_batches(encoders, tmp_path, monkeypatch):
    encoder = Transformer.load(settings_for(overrides={"encoder": str(encoders["bpe"])}).network)
    sentences = [["cat"] * length for length in range(1, 6)]
    expected, cache = encoder(sentences), FeatureCache(encoder, tmp_path, "float32")
    limit(monkeypatch, Transformer, lambda batch: len(batch) < 3)
    cache.fill(sentences, NO_PROGRESS)
    torch.testing.assert_close(cache(sentences), expected.half(), atol=0.01, rtol=0)
    cache.close()


def test_training_ends_with_one_line_whose_remedy_works(
    fixtures, tiny_config, tmp_path, monkeypatch
):
    dev = fixtures / "dm/dev.sdp"
    arguments = ["train", "-g", "dm", "--train", dev, "--dev", dev, "--config", tiny_config]
    arguments += ["--epochs=1", "--device=cpu", "-o", tmp_path / "model"]
    arguments += ["--set=batch_sentences=4", "--set=min_batches=1"]
    limit(monkeypatch, Network, lambda inputs: len(inputs.lengths) < 3)
    line = run(*arguments).stderr.splitlines()[-1]
    assert line.startswith("amtool: error: cpu is out of memory for training")
    assert line.endswith(remedy := "--force --set batch_sentences=2 --accumulate 2")
    assert run(*arguments, *remedy.split()).exit_code == 0
