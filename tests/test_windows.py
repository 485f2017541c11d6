"""What a simulation can show of Windows: that amtool does without what only POSIX has."""

import ast
import errno
import io
import subprocess
import sys
from pathlib import Path

import pytest

from amtool.util import files

ROOT = Path(__file__).parent.parent
MODULES = "fcntl grp pty pwd resource syslog termios tty"
NAMES = {
    "os": "O_DIRECTORY O_NOFOLLOW O_NONBLOCK chown fchmod fchown fdatasync fork getegid geteuid "
    "getloadavg getpgid getuid killpg lockf mkfifo nice register_at_fork sched_getaffinity setsid "
    "statvfs sync sysconf uname wait4",
    "signal": "SIGALRM SIGCHLD SIGHUP SIGKILL SIGPIPE SIGQUIT SIGUSR1 SIGUSR2 alarm pause "
    "pthread_kill setitimer",
}
WITHOUT_POSIX = f"""
import os, signal, sys
import filelock, multiprocessing.resource_tracker, numpy, subprocess  # these ask sys.platform
sys.modules.update(dict.fromkeys({MODULES!r}.split()))
for module, names in {NAMES!r}.items():
    for name in set(names.split()) - {{"O_NONBLOCK"}}:  # which filelock needs on this system
        vars(sys.modules[module]).pop(name, None)
del signal.pthread_sigmask
multiprocessing.resource_tracker._HAVE_SIGMASK = False
import scripts.reproduce.store
from amtool.__main__ import run
run()
"""


def test_no_module_names_what_windows_lacks():
    lacking = {f"{module}.{name}" for module, names in NAMES.items() for name in names.split()}
    found = []
    for path in [*ROOT.glob("amtool/**/*.py"), *ROOT.glob("scripts/**/*.py")]:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            match node:
                case ast.Import(names=names):
                    used = [alias.name for alias in names]
                case ast.ImportFrom(module=module, names=names):
                    used = [module, *(f"{module}.{alias.name}" for alias in names)]
                case ast.Attribute(value=ast.Name(id=module), attr=name):
                    used = [f"{module}.{name}"]
                case _:
                    continue
            found += [(path.name, name) for name in used if name in lacking | {*MODULES.split()}]
    assert found == []


def test_a_command_with_workers_and_a_lock_runs_without_posix(fixtures, tmp_path):
    arguments = ["decompose", fixtures / "dm/dev.sdp", "--jobs", "2", "-o", tmp_path / "a.amconll"]
    subprocess.run([sys.executable, "-c", WITHOUT_POSIX, *arguments], check=True, cwd=ROOT)
    assert [path.name for path in tmp_path.iterdir()] == ["a.amconll"]


def test_a_lock_file_that_cannot_be_removed_while_it_is_open_is_no_fault(tmp_path, monkeypatch):
    unlink = Path.unlink

    def refusing(path, **options):
        if path.suffix == ".lock":
            raise PermissionError(errno.EACCES, "it is being used by another process")
        unlink(path, **options)

    monkeypatch.setattr(Path, "unlink", refusing)
    for text in "first", "second":
        with files.open_output(tmp_path / "a") as stream:
            stream.write(text)
    assert (tmp_path / "a").read_text() == "second"


def test_an_invalid_argument_on_stdout_is_a_closed_pipe(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.StringIO())
    with pytest.raises(BrokenPipeError), monkeypatch.context() as patch, files.open_output("-"):
        patch.setattr(sys, "platform", "win32")
        raise OSError(errno.EINVAL, "Invalid argument")
