import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from amtool.errors import AmtoolError
from amtool.util import files, locks

BUSY = "another run is writing here"


def write(path, text):
    with files.open_output(path) as stream:
        stream.write(text)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@contextmanager
def another_process_in(block):
    """It stays inside `with BLOCK`, and is killed there."""
    script = f"from amtool.util import files, locks\nwith {block}: print(flush=True); input()"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", script], stdin=pipe, stdout=pipe) as other:
        assert other.stdout.readline()
        try:
            yield
        finally:
            other.kill()


def test_a_live_writer_is_left_alone_and_a_killed_one_is_cleared_away(tmp_path):
    a, b, c = (tmp_path / name for name in "abc")
    with another_process_in(f"files.open_output({str(a)!r}), files.open_output({str(b)!r})"):
        left = names(tmp_path)
        with pytest.raises(AmtoolError, match=f"a: {BUSY}"):
            write(a, "second")
        with files.claim_output(c):
            pass
        assert names(tmp_path) == left and len(left) == 4
    write(a, "third")
    assert names(tmp_path) == [".amtool-b.part", ".amtool-b.part.lock", "a"]
    with files.claim_output(c):
        write(c, "fourth")
    assert (names(tmp_path), a.read_text()) == (["a", "c"], "third")


@pytest.mark.parametrize("name", ["a", "é" * 127], ids=["short", "long"])
def test_a_file_has_one_writer_whatever_it_is_called(tmp_path, name):
    (tmp_path / "link").symlink_to(name)
    with files.open_output(tmp_path / name) as stream:
        stream.write("first")
        with pytest.raises(AmtoolError, match=BUSY):
            write(tmp_path / "link", "second")
    assert (tmp_path / "link").read_text() == "first"
    assert names(tmp_path) == sorted([name, "link"])


def test_a_claim_outlasts_the_writing_and_keeps_out_other_threads(tmp_path):
    with files.claim_output(tmp_path / "a"), ThreadPoolExecutor() as threads:
        write(tmp_path / "a", "first")
        assert BUSY in str(threads.submit(write, tmp_path / "a", "second").exception())
    assert [path.read_text() for path in tmp_path.iterdir()] == ["first"]


def test_writers_that_wait_for_a_folder_never_overlap(tmp_path):
    def enter(_):
        with locks.claim_folder(tmp_path, wait=True):
            (tmp_path / "inside").touch(exist_ok=False)
            (tmp_path / "inside").unlink()

    with ThreadPoolExecutor(4) as threads:
        list(threads.map(enter, range(100)))
    assert names(tmp_path) == []


def test_a_folder_that_was_made_only_for_its_lock_goes_again(tmp_path):
    with locks.claim_folder(tmp_path / "a/b"):
        assert names(tmp_path / "a/b") == [".amtool.lock"]
    assert names(tmp_path) == []


def test_a_file_cannot_be_claimed_as_a_folder(tmp_path):
    (tmp_path / "a").touch()
    with pytest.raises(AmtoolError, match="a: this is not a f"), locks.claim_folder(tmp_path / "a"):
        pass


def test_the_temporary_folder_of_a_killed_process_goes_with_the_next(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", None)
    with another_process_in("locks.scratch_folder()"):
        [left] = filter(Path.is_dir, tmp_path.iterdir())
        (left / "file").touch()
    with locks.scratch_folder() as folder:
        (folder / "file").touch()
    assert names(tmp_path) == []
