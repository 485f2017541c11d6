"""An output never replaces another of the command's files, nor belies its suffix."""

import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main
from amtool.util import files


@pytest.fixture(autouse=True)
def corpus(fixtures, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copy(fixtures / "amr/dev.amr", "mine.amr"))


def test_the_file_behind_stdin_is_not_replaced(corpus):
    before = corpus.read_bytes()
    command = [sys.executable, "-m", "amtool", "convert", "-", "--to", "text", "-o", corpus]
    with corpus.open() as stdin:
        done = subprocess.run(command, stdin=stdin, capture_output=True, text=True, check=False)
    assert "-o would replace stdin" in done.stderr
    assert corpus.read_bytes() == before


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("decompose mine.amr -o new --report ./new", "would replace ./new"),
        ("decompose mine.amr -o new --aligner new", "would replace new"),
        ("decompose mine.amr --report new --aligner new", "would replace new"),
        ("diagnose mine.amr mine.amr -o new --html ./new", "would replace ./new"),
        ("evaluate mine.amr mine.amr --label-map new -o new", "would replace new"),
        ("decompose mine.amr -o new.json", "no corpus format ends in .json"),
        ("parse mine.amr -o new.html", "no corpus format ends in .html"),
        ("diagnose mine.amr mine.amr -o new.html", "give --html new.html"),
    ],
)
def test_a_mistaken_output_is_refused_before_any_is_written(command, message, corpus):
    result = CliRunner().invoke(main, command.split())
    assert (result.exit_code, list(Path().iterdir())) == (2, [corpus])
    assert message in result.stderr


@pytest.mark.parametrize("command", ["parse", "preprocess", "decompose", "convert"])
def test_an_output_is_claimed_before_any_input_is_read(command, corpus):
    with files.claim_output("new"), ThreadPoolExecutor() as thread:
        result = thread.submit(CliRunner().invoke, main, [command, "absent", "-o", "new"]).result()
    assert (result.exit_code, list(Path().iterdir())) == (1, [corpus])
    assert "new: another run is writing here" in result.stderr
