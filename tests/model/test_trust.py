"""A stranger's model folder. Each trap is harmless: at most it leaves a marker file."""

import json
import os
import shutil
import sys
from dataclasses import replace

import pytest
import spacy
import torch
import transformers

from amtool.errors import AmtoolError
from amtool.model import trust
from amtool.model.folder import load, save
from amtool.model.model import Model
from amtool.network.pretrained import Transformer
from amtool.training import presets

WORDS = [["The", "cats", "</s>", "sing"]]


@pytest.fixture(autouse=True)
def empty_list(private_cache, monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


@pytest.fixture
def with_encoder(tiny_model, tmp_path):
    def with_encoder(encoder, tuned_layers):
        old = load(tiny_model)
        network = replace(old.settings.network, encoder=str(encoder), tuned_layers=tuned_layers)
        settings, transformer = replace(old.settings, network=network), Transformer.load(network)
        save(Model.untrained("", settings, old.inputs, old.tasks, transformer), tmp_path / "model")
        return tmp_path / "model", transformer

    return with_encoder


def edit(path, *keys, **changes):
    whole = part = json.loads(path.read_text())
    for key in keys:
        part = part[key]
    part.update(changes)
    path.write_text(json.dumps(whole))


@pytest.fixture
def package(tmp_path, monkeypatch):
    """An installed package that leaves a marker when it is imported."""
    info = tmp_path / "site/marking-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: marking\nVersion: 1\n")
    (tmp_path / "site/marking.py").write_text(f"open({str(tmp_path / 'marker')!r}, 'w').close()")
    monkeypatch.syspath_prepend(tmp_path / "site")
    yield info
    sys.modules.pop("marking", None)


def test_a_package_must_declare_itself_a_spacy_pipeline(folder, package, tmp_path):
    edit(folder / "task-1.pipeline.json", spacy="marking")
    with pytest.raises(AmtoolError, match=r"pipeline.json: .*'marking'.*trusted.txt"):
        load(folder)
    assert not (tmp_path / "marker").exists()
    (package / "entry_points.txt").write_text("[spacy_models]\nmarking = marking\n")
    assert load(folder).tasks[0].pipeline.spacy == "marking"


def test_a_released_pipeline_that_is_missing_is_asked_for_by_name(folder):
    edit(folder / "task-1.pipeline.json", spacy="xx_none_web_sm")
    with pytest.raises(AmtoolError, match="spacy download xx_none_web_sm"):
        load(folder)


@pytest.mark.parametrize("name", ["model/tagger", "xx_none_web_sm"])
def test_a_spacy_folder_must_be_on_the_list(folder, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    spacy.blank("en").to_disk(name)
    edit(folder / "task-1.pipeline.json", spacy=name)
    with pytest.raises(AmtoolError, match="outside its folder"):
        load(folder)
    trust.list_path().parent.mkdir(parents=True)
    trust.list_path().write_text(f"{tmp_path / name}\r\n", "utf-8-sig")
    assert load(folder).tasks[0].pipeline.spacy == name


def test_a_frozen_encoder_is_opened_only_if_it_is_on_the_list(with_encoder, encoders):
    folder, _ = with_encoder(encoders["bpe"], tuned_layers=0)
    with pytest.raises(AmtoolError, match=r"config.json: .*the encoder .*outside its folder"):
        load(folder)
    trust.trust(str(encoders["bpe"]))
    assert load(folder).network.embeddings.mix.size == 16


def test_a_presets_encoder_is_trusted_unless_a_folder_takes_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    networks = [presets.settings_for(name).network for name in presets.names()]
    for name in {each.encoder for each in networks if each.encoder and not each.tuned_layers}:
        trust.check_encoder(name)
        (tmp_path / name).mkdir(parents=True)
        with pytest.raises(AmtoolError, match="outside its folder"):
            trust.check_encoder(name)
    with pytest.raises(AmtoolError, match="outside its folder"):
        trust.check_encoder("stranger/encoder")


@pytest.mark.parametrize("kind", ["wordpiece", "bpe", "sentencepiece"])
def test_a_tuned_encoder_loads_as_it_was_saved(with_encoder, encoders, kind):
    folder, saved = with_encoder(encoders[kind], tuned_layers=1)
    assert load(folder).network.embeddings.mix.tuned(WORDS).equal(saved(WORDS))


def test_a_tuned_encoders_configs_lead_nowhere(with_encoder, encoders, tmp_path):
    folder, saved = with_encoder(encoders["wordpiece"], tuned_layers=1)
    (folder / "encoder/code.py").write_text(f"open({str(tmp_path / 'marker')!r}, 'w').close()")
    outside = tmp_path / "tokenizer.1.json"
    outside.write_text("not JSON, so to read it is to fail")
    (folder / "encoder/config.1.json").write_text(outside.read_text())
    auto = {"AutoConfig": "code.A", "AutoModel": "code.B", "AutoTokenizer": ["code.C", "code.C"]}
    edit(folder / "encoder/config.json", auto_map=auto, configuration_files=["config.1.json"])
    edit(folder / "encoder/config.json", attn_implementation="no_such_kernel")
    edit(folder / "encoder/tokenizer_config.json", auto_map=auto, vocab=str(outside))
    edit(folder / "encoder/tokenizer_config.json", fast_tokenizer_files=[str(outside)])
    with pytest.raises(OSError, match=r"config.1.json"):  # the trap works
        transformers.AutoTokenizer.from_pretrained(folder / "encoder", trust_remote_code=False)
    assert load(folder).network.embeddings.mix.tuned(WORDS).equal(saved(WORDS))
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("size", ["vocab_size", "num_hidden_layers", "max_position_embeddings"])
def test_a_huge_encoder_is_refused_before_it_is_built(with_encoder, encoders, size):
    folder, _ = with_encoder(encoders["bpe"], tuned_layers=1)
    edit(folder / "encoder/config.json", **{size: 10**7})
    with pytest.raises(AmtoolError, match=r"encoder: .*(larger than its weights|over 1,000)"):
        load(folder)


@pytest.mark.parametrize(
    "sizes",
    [{"word_size": 10**9}, {"arc_size": 10**30}, {"lstm_layers": 10**9, "lstm_size": 1}],
    ids=str,
)
def test_a_huge_network_is_refused_before_it_is_built(folder, sizes):
    edit(folder / "config.json", "settings", "network", **sizes)
    with pytest.raises(AmtoolError, match="do not fit"):
        load(folder)


def test_pickled_weights_are_not_read(folder, tmp_path):
    class Marking:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "marker"),)

    torch.save(Marking(), folder / "weights.safetensors")
    with pytest.raises(AmtoolError, match="damaged"):
        load(folder)
    assert not (tmp_path / "marker").exists()


@pytest.mark.parametrize("name", ["inputs.json", "encoder", "encoder/tokenizer.json"])
def test_a_link_may_not_leave_the_folder(with_encoder, encoders, tmp_path, name):
    folder, _ = with_encoder(encoders["bpe"], tuned_layers=1)
    (folder / name).symlink_to((folder / name).rename(tmp_path / "model-outside"))
    with pytest.raises(AmtoolError, match=f"{name}: this link leads out"):
        load(folder)


def test_a_pipe_is_not_waited_for(folder):
    (folder / "inputs.json").unlink()
    os.mkfifo(folder / "inputs.json")
    with pytest.raises(AmtoolError, match="not a plain file"):
        load(folder)


def test_a_hugging_face_snapshot_loads_through_its_links(folder, tmp_path):
    repository, shared = tmp_path / "hub/models--owner--name", tmp_path / "hub/blobs/ab"
    snapshot = repository / "snapshots/1234"
    for each in (snapshot, repository / "blobs", shared):
        each.mkdir(parents=True)
    for number, file in enumerate(sorted(folder.iterdir())):
        blob = repository / "blobs" / str(number)
        if file.suffix == ".safetensors":
            blob.symlink_to(file.rename(shared / "abcd"))
        else:
            file.rename(blob)
        (snapshot / file.name).symlink_to(f"../../blobs/{number}")
    (tmp_path / "link").symlink_to(snapshot)
    assert load(snapshot).tasks[0].name == load(tmp_path / "link").tasks[0].name == "eds"
