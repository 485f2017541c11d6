"""A frozen encoder from the Hub, whose publisher goes on changing it. The Hub is a filled cache."""

import json
import shutil
from dataclasses import replace

import huggingface_hub
import pytest
from click.testing import CliRunner

from amtool.cli import main
from amtool.errors import AmtoolError
from amtool.model import trust
from amtool.model.folder import load
from amtool.network import pinned_encoder
from amtool.network.pinned_encoder import LOCAL_COPY
from amtool.network.pretrained import Transformer
from amtool.training.presets import settings_for
from amtool.training.selection import Selection
from tests.encoders import retrain_top_layer

FIRST, SECOND = "1" * 40, "2" * 40
WORDS = [["The", "cats", "sing"]]


@pytest.fixture
def publish(encoders, tmp_path, monkeypatch):
    monkeypatch.delenv(LOCAL_COPY, raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)

    def publish(name, commit):
        repository = tmp_path / "hub" / f"models--{name.replace('/', '--')}"
        snapshot = shutil.copytree(encoders["wordpiece"], repository / "snapshots" / commit)
        (repository / "refs").mkdir(exist_ok=True)
        (repository / "refs/main").write_text(commit)
        return snapshot

    return publish


@pytest.fixture
def train(fixtures, tiny_config, tmp_path):
    def train(*arguments, status=0):
        dev = fixtures / "dm/dev.sdp"
        given = ["train", "-g", "dm", "--train", dev, "--dev", dev, "--config", tiny_config]
        given += ["--device=cpu", "--epochs=1", "-o", tmp_path / "model", *arguments]
        result = CliRunner().invoke(main, list(map(str, given)))
        assert result.exit_code == status, result.exception or result.stderr
        return result.stderr

    return train


def vectors(folder):
    return load(folder).network.embeddings.mix.transformer(WORDS)


@pytest.mark.parametrize("name", ["owls/encoder", "bert-large-uncased"])
def test_a_model_stays_with_the_commit_that_it_learned_on(
    name, publish, train, encoders, tmp_path, monkeypatch
):
    monkeypatch.setenv(LOCAL_COPY, str(encoders["bpe"]))  # which is there for another model
    publish(name, FIRST)
    train("--encoder", name)
    before = vectors(tmp_path / "model")
    retrain_top_layer(publish(name, SECOND))
    assert load(tmp_path / "model").settings.network.encoder == f"{name}@{FIRST}"
    assert vectors(tmp_path / "model").equal(before)


def test_training_does_not_take_another_model_s_local_copy(encoders, monkeypatch):
    def offline(*arguments):
        raise ConnectionError

    monkeypatch.setenv(LOCAL_COPY, str(encoders["bpe"]))
    monkeypatch.setattr(pinned_encoder, "_download", offline)
    settings = replace(settings_for().network, encoder=f"owls/absent@{FIRST}")
    with pytest.raises(AmtoolError, match=r"cannot download.*--encoder DIR"):
        Transformer.load(settings)
    assert Transformer.load(settings, or_copy=True).size


def test_a_model_with_no_pin_opens_and_going_on_from_it_pins(publish, train, tmp_path):
    publish("owls/encoder", FIRST)
    train("--encoder", "owls/encoder")
    expected, old = vectors(tmp_path / "model"), (tmp_path / "model").rename(tmp_path / "old")
    config = json.loads((old / "config.json").read_text())
    config["settings"]["network"]["encoder"] = "owls/encoder"
    config["encoder"] = config["encoder"][:16]
    (old / "config.json").write_text(json.dumps(config))
    trust.list_path().write_text("owls/encoder\n")
    assert vectors(old).equal(expected)
    train("--init", old)
    assert load(tmp_path / "model").settings.network.encoder == f"owls/encoder@{FIRST}"
    for key, value in ("encoder", "owls/other"), ("pooling", "last"):
        said = train("--init", old, "--force", "--set", f"{key}={value}", status=1)
        assert f"change the --init model's {key}" in said


def test_a_run_does_not_resume_over_changed_weights(publish, train, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    arguments = ["--encoder", "owls/encoder", "--epochs=2"]
    publish("owls/encoder", FIRST)
    with monkeypatch.context() as patch:
        patch.setattr(Selection, "keep", interrupt)
        train(*arguments, status=130)
    retrain_top_layer(publish("owls/encoder", SECOND))
    assert "not the one that this run began with" in train(*arguments, "--resume", status=1)
    publish("owls/encoder", "3" * 40)  # the first weights again
    assert "resuming" in train(*arguments, "--resume")


def test_a_listed_commit_does_not_stand_for_another(publish):
    trust.trust(f"owls/encoder@{FIRST}")
    trust.check_encoder(f"owls/encoder@{FIRST}")
    with pytest.raises(AmtoolError, match="outside its folder"):
        trust.check_encoder(f"owls/encoder@{SECOND}")
