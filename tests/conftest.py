import json
import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that ask for it are skipped without one."""
    if not os.environ.get("AMTOOL_DATA"):
        pytest.skip("AMTOOL_DATA is not set")
    return Path(os.environ["AMTOOL_DATA"]).resolve()


@pytest.fixture(scope="session")
def tiny_config():
    return Path(__file__).parent / "training" / "tiny.toml"


@pytest.fixture(scope="session")
def tiny_model(fixtures, tiny_config, tmp_path_factory):
    """The folder of a small EDS model, trained once. Copy it before changing it."""
    from click.testing import CliRunner

    from amtool.cli import main

    folder = tmp_path_factory.mktemp("models") / "eds"
    arguments = ["train", "-g", "eds", "--data", fixtures, "--config", tiny_config, "-o", folder]
    arguments += ["--epochs", 30, "--set", "patience=30", "--device", "cpu"]
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return folder


@pytest.fixture(scope="session")
def bundled_large():
    """Its name. It needs its encoder, so with no network and no cached copy its tests skip."""
    from amtool.errors import AmtoolError
    from amtool.model.locating import find_model
    from amtool.network.pinned_encoder import folder_of

    config = json.loads((find_model("bundled-large") / "config.json").read_text("utf-8"))
    try:
        folder_of(config["settings"]["network"]["encoder"])
    except AmtoolError as error:
        pytest.skip(str(error))
    return "bundled-large"


@pytest.fixture(autouse=True)
def private_cache(monkeypatch, tmp_path_factory):
    """Training keeps an encoder's features in the user's cache, which tests leave alone."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / "cache"))


@pytest.fixture(scope="session")
def encoders(tmp_path_factory):
    """Folders of tiny random encoders, by the kind of their vocabulary. A window is 16 pieces."""
    from tests.encoders import KINDS, build

    return {kind: build(kind, tmp_path_factory.mktemp(kind)) for kind in KINDS}
