import pytest

import amtool


@pytest.fixture(scope="session")
def parser():
    return amtool.load(device="cpu")
