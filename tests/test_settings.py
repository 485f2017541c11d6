from dataclasses import MISSING, dataclass, fields

import pytest

from amtool import settings as module
from amtool.errors import AmtoolError
from amtool.settings import ParsingSettings, Settings, checked, flattened
from amtool.training.presets import settings_for


def test_a_key_may_be_bare_dotted_or_in_its_table():
    spellings = [{"dropout": 0.5}, {"network.dropout": 0.5}, {"network": {"dropout": 0.5}}]
    assert [checked(spelling) for spelling in spellings] == [{"dropout": 0.5}] * 3


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"droput": 0.1}, "did you mean network.dropout"),
        ({"training.dropout": 0.1}, "did you mean network.dropout"),
        ({"zzz": 1}, "the settings are architecture"),
        ({"dropout": 1}, "below 1, not 1"),
        ({"epochs": 0}, "a whole number from 1"),
        ({"epochs": 2.5}, "a whole number"),
        ({"epochs": True}, "a whole number"),
        ({"learning_rate": float("nan")}, "a number above 0"),
        ({"learning_rate": "fast"}, "a number above 0"),
        ({"precision": "int8"}, "auto, float32 or bfloat16"),
    ],
)
def test_a_bad_setting_is_explained(values, message):
    with pytest.raises(AmtoolError, match=message):
        checked(values)


def test_only_the_settings_of_format_version_1_have_no_default():
    """A new setting needs a default, or the folders of earlier releases would not load."""
    required = [[f for f in fields(t.type) if f.default is MISSING] for t in fields(Settings)]
    assert list(map(len, required)) == [31, 20, 3]


def test_an_older_model_gets_the_default_of_a_newer_setting(monkeypatch):
    @dataclass(frozen=True)
    class Newer(ParsingSettings):
        beam: int = 4

    old = flattened(settings_for("fast"))
    monkeypatch.setitem(module._TABLES, "parsing", Newer)
    assert Settings.of(old).parsing.beam == 4


def test_settings_survive_flattening():
    settings = settings_for("fast", overrides={"seed": 9})
    assert Settings.of(flattened(settings)) == settings
