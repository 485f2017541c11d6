"""What transformers does by default, and must not do here."""

import os
import re
import shutil
from pathlib import Path

import pytest
import safetensors.torch
import torch
import transformers

from amtool.errors import AmtoolError
from amtool.network import pretrained
from amtool.network.encoder_loading import FETCH_KERNELS
from amtool.network.pretrained import Transformer
from amtool.training.presets import settings_for
from tests.encoders import build_as, edit_config, edit_weights, retrain_top_layer

WORDS = [["The", "cats", "sing"]]
T5 = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 2}
BART = {"d_model": 16, "encoder_layers": 2, "encoder_ffn_dim": 32, "decoder_ffn_dim": 32}


def settings(folder, **overrides):
    return settings_for(overrides={"encoder": str(folder), **overrides}).network


def load(folder, **overrides):
    return Transformer.load(settings(folder, **overrides))


@pytest.fixture
def folder(encoders, tmp_path):
    return shutil.copytree(encoders["wordpiece"], tmp_path / "encoder")


def test_no_layer_is_swapped_for_a_kernel(folder):
    assert not getattr(load(folder).model, "use_kernels", False)


@pytest.mark.parametrize("key", ["attn_implementation", "_attn_implementation"])
def test_a_kernel_that_the_config_names_is_passed_over(folder, key):
    expected = load(folder)(WORDS)
    edit_config(folder, **{key: "no_such_kernel"})
    assert load(folder)(WORDS).equal(expected)


def test_quantised_weights_are_refused(folder):
    edit_config(folder, quantization_config={"quant_method": "fp8"})
    with pytest.raises(AmtoolError, match="quantised"):
        load(folder)


def test_a_class_that_fetches_its_own_kernel_is_refused_where_there_is_a_gpu(folder, monkeypatch):
    edit_config(folder, model_type="yoso")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(transformers.AutoModel, "from_pretrained", None)
    with pytest.raises(AmtoolError, match="yoso runs code from the Hub"):
        load(folder)


def test_all_such_classes_of_the_installed_transformers_are_known():
    sources = (Path(transformers.__file__).parent / "models").glob("*/modeling_*.py")
    calls = re.compile(rb"get_kernel\(|lazy_load_kernel\(")
    fetching = {source.parent.name for source in sources if calls.search(source.read_bytes())}
    assert fetching - {"sam3_video"} <= set(FETCH_KERNELS)  # which encodes no text


def test_of_weights_in_torchs_format_only_tensors_are_read(folder, tmp_path):
    class Marking:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "marker"),)

    expected = load(folder)(WORDS)
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").unlink()
    assert load(folder)(WORDS).equal(expected)
    with pytest.raises(AmtoolError, match=r"model\.safetensors"):
        Transformer.load(settings(folder), safetensors_only=True)
    torch.save(weights | {"more": Marking()}, folder / "pytorch_model.bin")
    with pytest.raises(AmtoolError, match="cannot load the encoder"):
        load(folder)
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize(
    "changes",
    [{"num_hidden_layers": 4}, {"intermediate_size": 48}, {"model_type": "mpnet"}],
    ids=str,
)
def test_weights_that_do_not_fit_the_config_are_refused(folder, changes):
    edit_config(folder, **changes)
    with pytest.raises(AmtoolError, match=r"do not fit \w+Model: \d+ missing or of another shape"):
        load(folder)


def test_only_a_weight_that_is_never_used_may_be_missing(folder):
    def drop(part):
        edit_weights(folder, lambda old: {k: w for k, w in old.items() if part not in k})

    whole = load(folder)
    drop("pooler")
    assert load(folder)(WORDS).equal(whole(WORDS))
    assert load(folder).matches(whole.fingerprint())
    drop("layer.2.output.dense.bias")
    with pytest.raises(
        AmtoolError, match=r"1 missing .* such as encoder.layer.2.output.dense.bias"
    ):
        load(folder)
    assert load(folder, encoder_layers=2).size == 16


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("T5ForConditionalGeneration", T5 | {"num_decoder_layers": 8}),
        ("T5EncoderModel", T5 | {"vocab_size": 20_000}),
        ("BartModel", BART),
    ],
)
def test_the_tuned_encoder_of_an_encoder_decoder_loads_again(
    kind, sizes, encoders, tmp_path, monkeypatch
):
    monkeypatch.setattr("amtool.network.empty_weights._SPARE", 0)  # which would hold a tiny one
    network = settings(build_as(kind, tmp_path, encoders["bpe"], **sizes), tuned_layers=99)
    saved = Transformer.load(network)
    saved.check_trainable(network)
    loaded = Transformer.from_files(saved.files(), network, saved.state_dict())
    loaded.load_state_dict(saved.state_dict())
    assert loaded(WORDS).equal(saved(WORDS))


def test_an_encoder_whose_tuned_copy_would_differ_is_refused_before_training(folder, monkeypatch):
    write = pretrained.write_plain_copy

    def lossy(files, target):
        write(files, target)
        edit_config(target, layer_norm_eps=1.0)

    monkeypatch.setattr(pretrained, "write_plain_copy", lossy)
    load(folder).check_trainable(settings(folder))
    with pytest.raises(AmtoolError, match="had tuned it would not load"):
        load(folder).check_trainable(settings(folder, tuned_layers=1))


def test_a_fingerprint_tells_a_change_in_any_layer_and_an_old_one_still_matches(folder):
    fingerprint = load(folder).fingerprint()
    assert load(folder).matches(fingerprint) and load(folder).matches(fingerprint[:16])
    retrain_top_layer(folder)
    assert not load(folder).matches(fingerprint)
