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
        (None, "No such file"),
        (b"seed = 1\nepochs: 3\n", "not TOML.*line 2"),
        (b"epoch = 3", "did you mean training.epochs"),
        ("# café".encode("latin-1"), "not UTF-8"),
    ],
)
def test_a_bad_config_file_is_named(tmp_path, content, message):
    if content:
        (tmp_path / "my.toml").write_bytes(content)
    with pytest.raises(AmtoolError, match=f"my.toml: .*{message}"):
        settings_for("fast", tmp_path / "my.toml")


def test_an_unknown_preset_lists_the_known():
    with pytest.raises(AmtoolError, match=r"no preset 'slow'; use .*fast"):
        settings_for("slow")


def test_the_manual_gives_every_setting_with_its_default():
    manual = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8")
    rows = re.findall(r"^\| `(\w+)` \| `?(auto|[\d.]+)`? \|", manual, re.MULTILINE)
    assert assigned(f"{key}={value}" for key, value in rows) == flattened(settings_for("fast"))
