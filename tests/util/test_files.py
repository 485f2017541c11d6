import gzip
import os
from pathlib import Path

import pytest

from amtool.errors import AmtoolError
from amtool.util import files
from amtool.util.limits import MAX_CHARACTERS


def write(path, text):
    with files.open_output(path) as stream:
        stream.write(text)


def test_a_decoding_error_names_its_own_line(tmp_path):
    (tmp_path / "a").write_bytes(b"plain text\n" * 5000 + b"caf\xe9\n" + b"more\n" * 10)
    with pytest.raises(AmtoolError, match=r"a:5001: the file is not utf-8 text"):
        list(files.read_lines(tmp_path / "a"))


@pytest.mark.parametrize("end", [2, 15, -1])
def test_cut_gzip_data_is_refused(tmp_path, end):
    (tmp_path / "a.gz").write_bytes(gzip.compress(b"one\ntwo\n")[:end])
    with pytest.raises(AmtoolError, match=r"a\.gz:\d: the gzip data is cut short"):
        list(files.read_lines(tmp_path / "a.gz"))


def test_a_line_past_the_limit_is_refused_or_cut(tmp_path):
    (tmp_path / "a").write_text("ten letter\n" + "long" * 10 + "\nlast")
    with pytest.raises(AmtoolError, match="a:2: the line has more than 10 characters"):
        list(files.read_lines(tmp_path / "a", limit=10))
    lines = files.read_lines(tmp_path / "a", limit=10, cut=True)
    assert [line[:2] for line in lines] == [
        (1, "ten letter"),
        (2, "longlonglong" + files.CUT),
        (3, "last"),
    ]


def test_a_file_that_is_read_whole_may_have_longer_lines(tmp_path):
    line = "x" * (MAX_CHARACTERS + 1)
    (tmp_path / "a").write_text(line)
    assert files.read_text(tmp_path / "a") == line + "\n"


@pytest.mark.parametrize(("name", "reason"), [("absent", "no such file"), ("", "is a directory")])
def test_an_unreadable_input_says_why(tmp_path, name, reason):
    with pytest.raises(AmtoolError, match=f"{name}: cannot read it: {reason}"):
        list(files.read_lines(tmp_path / name))


@pytest.mark.parametrize("fault", [KeyboardInterrupt(), FileNotFoundError(2, "absent", "other")])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, fault):
    (tmp_path / "a").write_text("old")
    with pytest.raises(type(fault)), files.open_output(tmp_path / "a") as stream:
        stream.write("new")
        raise fault
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_link_and_its_files_mode_are_kept(tmp_path):
    (tmp_path / "file").touch(0o600)
    (tmp_path / "link").symlink_to("file")
    write(tmp_path / "link", "é\n")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "file").read_bytes() == b"\xc3\xa9\n"
    assert (tmp_path / "file").stat().st_mode & 0o777 == 0o600


def test_a_named_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write(tmp_path / "pipe", "hello")
        assert reader.read() == b"hello"


def test_equal_text_gives_equal_gzip_files(tmp_path):
    write(tmp_path / "a.gz", "text")
    write(tmp_path / "b.GZ", "text")
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == b"text"
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "b.GZ").read_bytes()


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [("absent/a", "", "create its folder"), ("", "", "is a directory"), ("a", "\ud800", "ud800")],
)
def test_an_unwritable_output_says_why(tmp_path, name, text, message):
    with pytest.raises(AmtoolError, match=f"{name}: cannot write .*{message}"):
        write(tmp_path / name, text)
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_a_full_disk_is_reported():
    with pytest.raises(AmtoolError, match="cannot write it: no space left"):
        write("/dev/full", "text")


@pytest.mark.parametrize("name", ["a", "a.gz"])
def test_a_disk_that_fills_up_leaves_the_old_file_whole(tmp_path, name):
    (tmp_path / name).write_text("old")
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(AmtoolError, match=f"{name}: cannot write it: file too large"):
            write(tmp_path / name, " ".join(map(str, range(20_000))))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_file_may_be_rewritten_while_it_is_read(tmp_path):
    (tmp_path / "a").write_text("line\n" * 10_000)
    with files.open_output(tmp_path / "a") as stream:
        stream.writelines(line.text.upper() + "\n" for line in files.read_lines(tmp_path / "a"))
    assert (tmp_path / "a").read_text() == "LINE\n" * 10_000


@pytest.mark.parametrize("path", ["/dev/stdout", "/dev/fd/1"])
def test_a_descriptor_is_written_even_if_it_leads_to_a_file(capfd, path):
    os.write(1, b"before ")
    write(path, "after")
    assert capfd.readouterr().out == "before after"
