import re
from pathlib import Path

import pytest

from amtool.errors import AmtoolError
from amtool.settings import flattened
from amtool.training.presets import assigned, settings_for


def test_single_values_override_the_file_which_overrides_the_preset(tmp_path):
    config = tmp_path / "my.toml"
    config.write_bytes(b"\xef\xbb\xbfepochs = 3\r\n[network]\r\ndropout = 0.4\r\n")
    settings = settings_for("fast", config, assigned(["training.epochs = 5"]))
    assert (settings.training.epochs, settings.network.dropout) == (5, 0.4)
    assert settings.parsing == settings_for("fast").parsing


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such file"),
        (b"seed = 1\nepochs: 3\n", "not valid TOML.*line 2"),
        (b"epoch = 3", "did you mean training.epochs"),
        ("# café".encode("latin-1"), "save it as UTF-8"),
        pytest.param(b"seed = " + b"[" * 5000, "nested too deeply", id="deep"),
    ],
)
def test_a_bad_config_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "my.toml").write_bytes(content)
    with pytest.raises(AmtoolError, match=rf"my.toml(:\d)?: .*{message}"):
        settings_for("fast", tmp_path / "my.toml")


def test_an_unknown_preset_lists_the_known():
    with pytest.raises(AmtoolError, match=r"no preset 'slow'; use .*fast"):
        settings_for("slow")


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs/reference/settings.md").read_text("utf-8")
    manual = manual[manual.index("## Every setting") :]
    tables = ("network", "training", "parsing")
    rows = re.findall(r"^\| `(\w+)` \| `?([\w.\"]+)`? \|", manual, re.MULTILINE)
    assert assigned(f"{key}={value}" for key, value in rows if key not in tables) == flattened(
        settings_for("fast")
    )


TABLE_6 = {
    "learning_rate": 0.001,
    "epochs": 40,
    "lemma_size": 64,
    "tag_size": 32,
    "entity_size": 16,
    "min_word_count": 7,
    "lstm_size": 256,
    "arc_size": 256,
    "label_size": 256,
    "supertag_size": 1024,
    "lexical_size": 1024,
    "dropout": 0.3,
    "recurrent_dropout": 0.4,
    "input_dropout": 0.3,
    "tagger_dropout": 0.4,
}
PLAIN_ADAM = {"beta1": 0.9, "beta2": 0.999, "weight_decay": 0, "schedule": "constant", "warmup": 0}
APPENDIX = {"architecture": "paper", "arc_loss": "hinge", "patience": 10, "word_dropout": 0}
BERT = {"encoder": "bert-large-uncased", "tuned_layers": 0, "pooling": "last", "layer_bands": 0}


@pytest.mark.parametrize(
    ("preset", "multitask", "particular"),
    [
        ("paper-glove", False, {"word_size": 100, "lstm_layers": 2, "batch_sentences": 48}),
        ("paper-bert", False, {"word_size": 0, "lstm_layers": 1, "batch_sentences": 64, **BERT}),
        ("paper-bert", True, {"batch_sentences": 48, "task_lstms": True}),
    ],
)
def test_the_paper_presets_have_the_papers_values(preset, multitask, particular):
    values = flattened(settings_for(preset, multitask=multitask))
    expected = TABLE_6 | PLAIN_ADAM | APPENDIX | particular
    assert {key: values[key] for key in expected} == expected
