import pytest

from amtool.errors import AmtoolError
from amtool.settings import Settings, checked, flattened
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


def test_settings_survive_flattening():
    settings = settings_for("fast", overrides={"seed": 9})
    assert Settings.of(flattened(settings)) == settings
