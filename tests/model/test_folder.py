"""The model folder."""

import errno
import json
import os
import shutil

import pytest
import torch

from amtool.errors import AmtoolError
from amtool.model.folder import load, save
from amtool.model.parser import Parser

FILES = [
    "config.json",
    "inputs.json",
    "task-1.outputs.json",
    "task-1.pipeline.json",
    "weights.safetensors",
]


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "copy")


def contents(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.iterdir())}


def edit_config(folder, change):
    config = json.loads((folder / "config.json").read_text())
    change(config)
    (folder / "config.json").write_text(json.dumps(config))


def test_a_model_is_the_same_after_loading_and_saving(tiny_model, tmp_path):
    save(load(tiny_model), tmp_path / "again")
    assert contents(tmp_path / "again") == {name: contents(tiny_model)[name] for name in FILES}


def test_json_that_only_python_writes_is_read(folder):
    edit_config(folder, lambda config: config["tasks"][0].update(dev_score=float("inf")))
    assert load(folder).tasks[0].dev_score == float("inf")


def test_float16_weights_take_half_the_room_and_load_as_float32(tiny_model, tmp_path):
    model = load(tiny_model)
    save(model, tmp_path, float16=True)
    sizes = [(each / "weights.safetensors").stat().st_size for each in (tmp_path, tiny_model)]
    assert sizes[0] < 0.52 * sizes[1]
    rounded = {name: value.half().float() for name, value in model.network.state_dict().items()}
    torch.testing.assert_close(load(tmp_path).network.state_dict(), rounded, rtol=0, atol=0)
    trees = [Parser.load(each).parse_text("The cat sleeps.") for each in (tmp_path, tiny_model)]
    assert trees[0] == trees[1]


def test_a_weight_too_large_for_float16_is_kept_as_it_is(tiny_model, tmp_path):
    model = load(tiny_model)
    next(model.network.parameters()).data.fill_(1e6)
    save(model, tmp_path, float16=True)
    assert next(load(tmp_path).network.parameters()).eq(1e6).all()


def test_loading_draws_no_random_numbers(tiny_model):
    before = torch.get_rng_state()
    load(tiny_model)
    assert torch.get_rng_state().equal(before)


def test_the_config_says_how_the_model_was_made(tiny_model):
    config = json.loads((tiny_model / "config.json").read_text())
    assert (config["format_version"], config["preset"], config["seed"]) == (2, "fast", 1)
    assert config["settings"]["network"]["lstm_size"] == 32
    assert {"amtool", "torch", "spacy"} <= config["libraries"].keys()
    [task] = config["tasks"]
    assert (task["name"], task["graphbank"], task["tokenizer"]) == ("eds", "eds", "blank")
    assert 0.8 < task["dev_score"] <= 1


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_is_cut_short_or_missing_is_named(folder, name):
    file = folder / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(AmtoolError, match=f"{name}: .*cut short"):
        load(folder)
    file.unlink()
    with pytest.raises(AmtoolError, match=f"{name}: .*missing|has no {name}"):
        load(folder)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda config: config.update(format_version=3, tasks=0), "version 3.*upgrade amtool"),
        (lambda config: config["settings"]["network"].update(lstm_size=8), "do not fit"),
        (lambda config: config["settings"]["parsing"].update(seen_bonus=-1), "json: .*seen_bonus"),
        (lambda config: config.clear(), "not amtool's"),
    ],
)
def test_a_config_that_does_not_suit_is_explained(folder, change, message):
    edit_config(folder, change)
    with pytest.raises(AmtoolError, match=message):
        load(folder)


def test_the_folder_above_a_model_points_to_it(folder):
    with pytest.raises(AmtoolError, match=r"did you mean \S+copy\?"):
        load(folder.parent)


def test_a_full_disk_leaves_the_old_model_whole(folder, monkeypatch):
    def fail(descriptor):
        if (folder / ".draft/config.json").exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before, model = contents(folder), load(folder)
    next(model.network.parameters()).data.zero_()
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(AmtoolError, match="cannot write the model: No space left"):
        save(model, folder)
    assert contents(folder) == before
