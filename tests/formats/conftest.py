from pathlib import Path

import pytest

from amtool import formats


@pytest.fixture(scope="session")
def samples():
    """The same two sentences, in each format that is read."""
    return Path(__file__).parent / "samples"


@pytest.fixture
def load(tmp_path):
    """Read the sentences of a file with this name and content."""

    def load(name, content, **options):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(formats.read(path, **options))

    return load


@pytest.fixture
def dump(tmp_path):
    """The text that a format writes for these sentences."""

    def dump(sentences, format):
        formats.write(sentences, tmp_path / "written", format=format)
        return (tmp_path / "written").read_bytes().decode()

    return dump
