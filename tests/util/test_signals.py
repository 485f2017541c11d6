"""Each script signals itself, inside a command that is writing a file."""

import signal
import subprocess
import sys
from textwrap import indent

import pytest

SCRIPT = """
import sys, time
from signal import *
from amtool import __main__, cli
from amtool.util import files, signals

def command():
    with files.open_output(output):
{body}

output, sys.argv[1:] = sys.argv[1], ["job"]
cli.main.get_command = lambda *_: cli.click.command()(command)
signal(SIGINT, default_int_handler)
{before}
__main__.run()
"""
TWICE = """
try:
    raise_signal(SIGINT)
finally:
    raise_signal(SIGINT)
    raise_signal(SIGTERM)
    print("tidied", file=sys.stderr)
"""
DISGUISED = """
try:
    raise_signal(SIGINT)
except KeyboardInterrupt:
    raise ImportError from None
"""
LOST = """
type("Garbage", (), {"__del__": lambda _: raise_signal(SIGINT)})()
while True:
    time.sleep(0.01)
"""
STUCK = """
try:
    raise_signal(SIGTERM)
finally:
    time.sleep(600)
"""
needs_sighup = pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="there is no SIGHUP")


@pytest.fixture
def run(tmp_path):
    def run(body, before=""):
        script = SCRIPT.format(body=indent(body, " " * 8), before=before)
        command = [sys.executable, "-c", script, tmp_path / "out"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=120)
        return done.returncode, done.stderr, [path.name for path in tmp_path.iterdir()]

    return run


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        (TWICE, 130, "tidied\namtool: interrupted\n"),
        (DISGUISED, 130, "amtool: interrupted\n"),
        (LOST, 130, "amtool: interrupted\n"),
        ("raise_signal(SIGTERM)", 143, "amtool: stopped by SIGTERM\n"),
    ],
    ids=["twice", "disguised", "lost", "SIGTERM"],
)
def test_a_signal_is_one_line_and_leaves_no_file(run, body, status, said):
    assert run(body) == (status, said, [])


@needs_sighup
def test_a_hangup_stops_a_command_unless_it_runs_under_nohup(run):
    hang_up = "raise_signal(SIGHUP)"
    assert run(hang_up, "signal(SIGHUP, SIG_DFL)") == (129, "amtool: stopped by SIGHUP\n", [])
    assert run(hang_up, "signal(SIGHUP, SIG_IGN)") == (0, "", ["out"])


def test_a_command_that_hangs_as_it_tidies_up_ends_all_the_same(run):
    status, _, left = run(STUCK, "signals.GRACE = 1")
    assert status == 143 and "out" not in left
