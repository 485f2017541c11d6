import os
import re
import signal
import subprocess
import sys

import pytest
from click.testing import CliRunner

from amtool import __version__, formats
from amtool.cli import main
from amtool.errors import AmtoolError, TerminatedError

PIPELINE = ["preprocess", "decompose", "train", "parse", "postprocess", "evaluate"]
PIPELINE += ["diagnose", "crossval", "convert", "import", "show"]
ECHO = [sys.executable, "-m", "amtool", "convert", "-", "--from", "text", "--to", "text"]


def echo(**options):
    pipe = subprocess.PIPE
    return subprocess.Popen(ECHO, stdin=pipe, stdout=pipe, stderr=pipe, bufsize=0, **options)


def test_help_lists_the_commands_in_pipeline_order():
    listing = CliRunner().invoke(main, ["--help"]).stdout.partition("Commands:")[2]
    assert re.findall(r"^  (\w+)", listing, re.MULTILINE) == PIPELINE


@pytest.mark.parametrize("command", [[], *([name] for name in PIPELINE)])
def test_every_help_has_an_example(command):
    result = CliRunner().invoke(main, [*command, "--help"])
    assert result.exit_code == 0
    assert re.search(r"Examples?:\s+.*amtool ", result.stdout)


def test_no_help_imports_torch_or_spacy():
    script = (
        "import sys; from amtool.cli import main\n"
        f"for name in ['--help', *{PIPELINE}]: main([name, '--help'], standalone_mode=False)\n"
        "assert not {'torch', 'spacy'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)


def test_a_plain_parse_imports_no_library_that_it_does_not_need(tmp_path):
    source, output = tmp_path / "owls.txt", tmp_path / "owls.mrp"
    source.write_text("Dr. Owl hoots. Mice run.\n")
    script = (
        "import sys; from amtool.cli import main\n"
        "main(['parse', '--split-sentences', *sys.argv[1:]], standalone_mode=False)\n"
        "print(*sys.modules)"
    )
    command = [sys.executable, "-c", script, source, "-o", output]
    modules = set(subprocess.check_output(command, text=True).split())
    assert len(output.read_text().splitlines()) == 2
    assert "torch" in modules
    assert not modules & {"spacy", "networkx", "scipy.optimize", "penman", "transformers", "rich"}


def test_the_version_is_printed():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"amtool {__version__}\n"


def test_an_unknown_command_is_bad_usage():
    assert CliRunner().invoke(main, ["options"]).exit_code == 2


def test_debug_lets_the_error_through():
    result = CliRunner().invoke(main, ["--debug", "convert", "absent.mrp", "--to", "eds"])
    assert isinstance(result.exception, AmtoolError)


def test_a_fault_of_the_system_is_one_line(monkeypatch):
    def refuse(*args, **options):
        raise PermissionError(13, "Permission denied", "a\nb")

    monkeypatch.setattr(formats, "read", refuse)
    result = CliRunner().invoke(main, ["convert", "a.mrp", "--to", "eds"])
    assert (result.exit_code, result.stderr) == (1, "amtool: error: a b: permission denied\n")


def test_output_is_utf8_in_the_c_locale():
    locale = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert echo(env=os.environ | locale).communicate("Zoë\n".encode()) == ("Zoë\n".encode(), b"")


def test_a_line_is_answered_at_once_and_ctrl_c_is_one_line():
    with echo(preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(b"One.\n")
        assert process.stdout.readline() == b"One.\n"
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read()) == (130, b"amtool: interrupted\n")


def test_a_closed_pipe_ends_the_command_quietly():
    with echo() as process:
        process.stdout.close()
        process.stdin.write(b"One.\n")
        process.stdin.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_a_job_that_sigterm_stops_ends_with_the_shells_status(monkeypatch):
    def stopped(*arguments, **options):
        raise TerminatedError("stopped by SIGTERM")

    monkeypatch.setattr("amtool.jobs.train.train", stopped)
    assert CliRunner().invoke(main, ["train", "-g", "eds"]).exit_code == 143


@pytest.mark.parametrize(
    ("arguments", "stream"),
    [
        ("--help", "stdout"),
        ("--version", "stdout"),
        ("convert --help", "stdout"),
        ("evaluate dm/dev.sdp dm/dev.sdp", "stdout"),
        ("nonsense", "stderr"),
        ("convert absent.mrp --to eds", "stderr"),
    ],
)
def test_a_pipe_that_is_closed_before_the_first_write_gives_141(fixtures, arguments, stream):
    reader, writer = os.pipe()
    os.close(reader)
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, stream: writer}
    command = [sys.executable, "-m", "amtool", *arguments.split()]
    done = subprocess.run(command, cwd=fixtures, **streams)
    os.close(writer)
    assert (done.returncode, done.stdout or done.stderr or b"") == (141, b"")
