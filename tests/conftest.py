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
