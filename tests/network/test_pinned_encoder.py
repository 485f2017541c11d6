import json
import shutil

import huggingface_hub
import pytest
from click.testing import CliRunner
from huggingface_hub.utils import filter_repo_objects

from amtool.cli import main
from amtool.errors import AmtoolError
from amtool.model import trust
from amtool.model.folder import load
from amtool.network.pinned_encoder import FILES, LOCAL_COPY, folder_of, is_pinned

COMMIT = "0123456789" * 4
NAME = f"owls/encoder@{COMMIT}"
SHARD = "model-00001-of-00001.safetensors"


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    """Where an empty Hugging Face cache would keep the encoder, on a machine with no network."""
    monkeypatch.delenv(LOCAL_COPY, raising=False)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    return tmp_path / "hub/models--owls--encoder/snapshots" / COMMIT


def fill(folder, files):
    folder.mkdir(parents=True)
    for file in files:
        (folder / file).write_text("{}")
    return folder


def test_only_a_whole_commit_pins():
    assert is_pinned(NAME) and is_pinned(trust.BUNDLED_ENCODER)
    assert not any(map(is_pinned, ["owls/encoder", "owls/encoder@main", NAME[:-1]]))


def test_a_cached_encoder_asks_the_hub_nothing(snapshot, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "snapshot_download", None)
    fill(snapshot, FILES)
    assert folder_of(NAME) == snapshot


@pytest.mark.parametrize("arrived", [(), FILES[:1], FILES[1:]])
def test_offline_a_missing_or_cut_off_download_gets_one_line_with_both_remedies(snapshot, arrived):
    if arrived:
        fill(snapshot, arrived)
    with pytest.raises(AmtoolError, match="cannot download the encoder owls/encoder") as raised:
        folder_of(NAME)
    (line,) = str(raised.value).splitlines()
    assert f"--revision {COMMIT}" in line and f"{LOCAL_COPY}=DIR" in line


def test_a_local_copy_must_be_whole(snapshot, tmp_path, monkeypatch):
    monkeypatch.setenv(LOCAL_COPY, str(fill(tmp_path / "whole", FILES)))
    assert folder_of(NAME) == tmp_path / "whole"
    monkeypatch.setenv(LOCAL_COPY, str(fill(tmp_path / "part", FILES[:1])))
    with pytest.raises(AmtoolError, match=f"part: .*has no {FILES[1]}"):
        folder_of(NAME)


def test_a_model_refuses_another_encoder_of_the_same_shape(
    fixtures, tiny_config, encoders, tmp_path
):
    from safetensors.torch import load_file, save_file

    encoder = shutil.copytree(next(iter(encoders.values())), tmp_path / "encoder")
    arguments = ["train", "-g", "eds", "--data", fixtures, "--config", tiny_config, "--epochs=1"]
    arguments += ["--encoder", encoder, "-o", tmp_path / "model"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    assert load(tmp_path / "model").names == ["eds"]

    weights = encoder / "model.safetensors"
    save_file({key: 2 * value for key, value in load_file(weights).items()}, weights)
    with pytest.raises(AmtoolError, match="is not the one that the model learned on"):
        load(tmp_path / "model")


@pytest.mark.parametrize(
    ("wanted", "unwanted"),
    [
        (list(FILES), ["pytorch_model.bin", "modeling.py", "onnx/model.onnx", "training_args.bin"]),
        (["config.json", "vocab.txt", "pytorch_model.bin"], ["tf_model.h5"]),
        (
            ["config.json", "spiece.model", "model.safetensors.index.json", SHARD],
            ["pytorch_model-00001-of-00001.bin"],
        ),
    ],
    ids=["usual", "old", "sharded"],
)
def test_only_data_is_fetched_and_the_weights_in_one_form(snapshot, monkeypatch, wanted, unwanted):
    def download(repository, *, revision, allow_patterns):
        snapshot.mkdir(parents=True, exist_ok=True)
        for file in filter_repo_objects(wanted + unwanted, allow_patterns=allow_patterns):
            (snapshot / file).write_text(json.dumps({"weight_map": {"weight": SHARD}}))
        return snapshot

    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    assert {file.name for file in folder_of(NAME).iterdir()} == set(wanted)
