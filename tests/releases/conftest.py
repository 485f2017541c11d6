import pytest

from tests.cli.test_decompose import run


@pytest.fixture
def target(tmp_path):
    return tmp_path / "my data"


@pytest.fixture
def do_import(target):
    return lambda release, *flags: run("import", release, "--data", target, *flags)
