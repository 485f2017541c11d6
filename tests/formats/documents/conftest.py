import pytest

from amtool import formats


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Saves a text under a name, with its line ends as they are, and reads its sentences."""
    monkeypatch.chdir(tmp_path)

    def read(name, text, *, faults=None, format=None, **fields):
        (tmp_path / name).write_bytes(text.encode())
        on_invalid = None if faults is None else faults.append
        options = formats.TextOptions(**fields)
        return list(formats.read(name, format=format, on_invalid=on_invalid, options=options))

    return read
