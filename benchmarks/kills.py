"""Stop tiny runs with signals, and check what they leave. It needs Linux or macOS.

\b
    python benchmarks/kills.py parse                  20 kills of `parse --jobs 2`
    python benchmarks/kills.py crossval --signal INT  20 times Ctrl-C, every other one twice
    python benchmarks/kills.py train --kills 6        of `train --force`, over another model

`parse` and `crossval` get the signal at a random time of their run. `train` gets it within an
epoch, and every other time while it saves a file, where few would fall by chance. After each
signal, every process must end, and each output must be the old one or whole. In the end, a run that
nothing stops must leave exactly the files of one that was never stopped.
"""

import multiprocessing
import os
import random
import shutil
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory

import click

from amtool.__main__ import run

ROOT = Path(__file__).resolve().parents[1]
TINY = ["--config", ROOT / "tests/training/tiny.toml", "--device", "cpu"]
TRAIN = ["train", "-g", "eds", "--data", ROOT / "fixtures", *TINY]
CROSSVAL = ["crossval", ROOT / "fixtures/eds/dev.mrp", *TINY, "--folds", 2, "--epochs", 2]
EPOCHS_PER_KILL = 2
OLD_SIZE = 8
OLD_OUTPUT = b"what an earlier run wrote\n"
SENTENCES = 1500  # with these, parsing takes about as long as starting the workers
DRAFTS = (".*.new", ".draft", ".next", ".amtool*")
SILENCE = 120  # seconds with no line on stderr that count as a hang
ENDING = 30  # seconds in which all processes must be gone after a signal
PROGRESS = ("epoch", "eds:", "training", "resuming", "wrote", "parsed")

# Commands are forked from a process that has these, since importing takes longer than their work.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["amtool.training.run", "spacy", "torch._dynamo"])

Files = dict[Path, bytes | None]  # by path in a folder; a subfolder has None


class Command:
    """A run of amtool in a process group of its own. With `cold`, it imports everything anew.

    Its workers share its stderr, so the end of that pipe shows that no process is left.
    """

    def __init__(self, arguments: Sequence[object], *, cold: bool = False) -> None:
        reading, writing = PROCESSES.Pipe(duplex=False)
        given = (list(map(str, arguments)), writing, cold)
        self.process = PROCESSES.Process(target=_amtool, args=given)
        self.process.start()
        writing.close()
        self.pid: int = reading.recv()
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._is_gone = threading.Event()
        threading.Thread(target=self._read, args=(reading,), daemon=True).start()

    def __enter__(self) -> "Command":
        return self

    def __exit__(self, *_: object) -> None:
        if not self._is_gone.is_set():
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)

    def ends_within(self, seconds: float) -> bool:
        """Wait at most so long for the command and its workers to end, and say if they did."""
        return self._is_gone.wait(seconds)

    def wait_for(self, *beginnings: str) -> None:
        """Wait for a line of stderr that starts with one of the `beginnings`."""
        log = []
        for line in self._log(SILENCE):
            if line.startswith(beginnings):
                return
            log.append(line)
        raise click.ClickException("the run ended before its kill:\n" + "\n".join(log))

    def finish(self) -> None:
        """Wait for the command to succeed."""
        log = list(self._log(SILENCE))
        self.process.join()
        if self.process.exitcode:
            raise click.ClickException(f"status {self.process.exitcode}:\n" + "\n".join(log))

    def stop(self, how: signal.Signals, *, twice: bool = False) -> bool:
        """Send a signal, and check how the command ends. Return False if it had finished first."""
        send = os.killpg if how == signal.SIGINT else os.kill  # a terminal tells the workers too
        with suppress(ProcessLookupError):
            send(self.pid, how)
            if twice and not self.ends_within(random.uniform(0, 0.05)):
                send(self.pid, how)
        said = [line for line in self._log(ENDING) if not _is_progress(line)]
        self.process.join()
        status = self.process.exitcode
        if how == signal.SIGKILL:
            is_right = status == -how
        else:
            word = "interrupted" if how == signal.SIGINT else f"stopped by {how.name}"
            is_right = status == 128 + how and len(said) == 1 and word in said[0]
        if status and not is_right:
            raise click.ClickException(f"after {how.name}, status {status}:\n" + "\n".join(said))
        return bool(status)

    def _log(self, patience: float) -> Iterator[str]:
        try:
            yield from iter(lambda: self._lines.get(timeout=patience), None)
        except Empty:
            problem = "the command hangs" if self.process.is_alive() else "a worker lives on"
            raise click.ClickException(problem) from None

    def _read(self, pipe: Connection) -> None:
        with pipe, os.fdopen(pipe.fileno(), encoding="utf-8", closefd=False) as stream:
            for line in stream:
                self._lines.put(line.rstrip())
        self._is_gone.set()
        self._lines.put(None)


def _amtool(arguments: list[str], stderr: Connection, cold: bool) -> None:
    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even in a background job
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(stderr.fileno(), 2)
    stderr.send(os.getpid())
    if cold:
        os.execv(sys.executable, [sys.executable, "-m", "amtool", *arguments])
    sys.stdout, sys.stderr = (os.fdopen(at, "w", 1, closefd=False) for at in (1, 2))
    sys.argv = ["amtool", *arguments]
    run()


def _is_progress(line: str) -> bool:
    return line.startswith(PROGRESS) or ": fold " in line


def complete(arguments: Sequence[object], *, cold: bool = False) -> float:
    """Run a command to its end, and return its seconds."""
    with Command(arguments, cold=cold) as command:
        began = time.monotonic()
        command.finish()
        return time.monotonic() - began


def drafts(folder: Path) -> set[str]:
    """Name the drafts and locks under a folder. Folders come and go while they are searched."""
    try:
        return {path.name for pattern in DRAFTS for path in folder.rglob(pattern)}
    except FileNotFoundError:
        return set()


def contents(folder: Path) -> Files:
    """Read all that is under a folder."""
    found = folder.rglob("*")
    return {at.relative_to(folder): at.read_bytes() if at.is_file() else None for at in found}


def check_equal(wanted: Files, folder: Path) -> None:
    """Fail unless the folder holds exactly the `wanted` files."""
    found = contents(folder)
    if differing := [at for at in {*wanted, *found} if wanted.get(at, 0) != found.get(at, 0)]:
        raise click.ClickException(f"the runs differ in {sorted(map(str, differing))}")


def check_stopped(wanted: Files, folder: Path, how: signal.Signals) -> str:
    """Fail if a stopped run has left what looks whole and is not. Return what it has left."""
    from amtool.model.parser import Parser

    kept = []
    for at, content in contents(folder).items():
        if content is None or any(part.startswith(".") for part in at.parts):
            continue
        if at in wanted and content not in (wanted[at], OLD_OUTPUT):
            raise click.ClickException(f"{at} is there, and is not whole")
        if at in wanted:
            kept.append(f"the old {at.name}" if content == OLD_OUTPUT else at.name)
        elif at.name == "config.json":  # of the fold that was being trained
            Parser.load(folder / at.parent, device="cpu").parse_text("The cat sleeps.")
            kept.append("a fold's model")
    return f"{', '.join(sorted(kept)) or 'nothing yet'}; {_drafts_left(folder, how)}"


def _drafts_left(folder: Path, how: signal.Signals) -> str:
    left = drafts(folder)
    if how != signal.SIGKILL and left - {".next"}:  # which holds a save that is whole
        raise click.ClickException(f"after {how.name}, {sorted(left)} stayed")
    return f"drafts left: {', '.join(sorted(left)) or 'none'}"


def stop_at_random(
    arguments: Callable[[Path], Sequence[object]],
    scratch: Path,
    kills: int,
    how: signal.Signals,
    cold: bool,
) -> None:
    """Stop a command `kills` times. Each run finds what the one before it has left."""
    whole, broken = scratch / "whole", scratch / "broken"
    whole.mkdir()
    seconds, wanted = complete(arguments(whole), cold=cold), contents(whole)
    number, is_fresh = 0, True
    while number < kills:
        if is_fresh:
            shutil.rmtree(broken, ignore_errors=True)
            broken.mkdir()
            if len(wanted) == 1:  # a file, which the run is to replace
                (broken / next(iter(wanted))).write_bytes(OLD_OUTPUT)
        delay = random.uniform(0, seconds)
        with Command(arguments(broken), cold=cold) as command:
            command.ends_within(delay)
            is_fresh = not command.stop(how, twice=how == signal.SIGINT and number % 2 == 1)
        if is_fresh:
            check_equal(wanted, broken)
        else:
            number += 1
            click.echo(f"{number:2}, after {delay:4.1f} s: {check_stopped(wanted, broken, how)}")
    complete(arguments(broken), cold=cold)
    check_equal(wanted, broken)


def stop_training(scratch: Path, kills: int, how: signal.Signals, cold: bool) -> None:
    """Stop one run of `train` `kills` times, and resume it each time."""
    from amtool.model.parser import Parser

    epochs = EPOCHS_PER_KILL * kills + 2
    whole, broken = scratch / "whole", scratch / "broken"
    arguments = [*TRAIN, "--epochs", epochs, "--set", f"patience={epochs}"]
    complete([*arguments, "-o", whole / "run"], cold=cold)
    arguments += ["-o", broken / "run"]
    complete([*arguments, "--epochs", 1, "--set", f"lstm_size={OLD_SIZE}"], cold=cold)
    for number in range(1, kills + 1):
        with Command([*arguments, "--force" if number == 1 else "--resume"], cold=cold) as command:
            _wait_for_moment(command, number, broken)
            if not command.stop(how):
                raise click.ClickException("the run ended before its kill")
        parser = Parser.load(broken / "run", device="cpu")
        parser.parse_text("The cat sleeps.")
        is_old = parser.model.settings.network.lstm_size == OLD_SIZE
        kept = "the old model" if is_old else f"epoch {parser.model.epoch}"
        click.echo(f"{number:2}: {kept}; {_drafts_left(broken, how)}")
    complete([*arguments, "--resume"], cold=cold)
    check_equal(contents(whole), broken)


def _wait_for_moment(command: Command, number: int, folder: Path) -> None:
    command.wait_for("training", "resuming")
    if number == 1:  # the first kill falls before there is an epoch to resume from
        return
    began = time.monotonic()
    command.wait_for("epoch")
    epoch = time.monotonic() - began
    if number % 2:
        time.sleep(random.uniform(0, epoch))
        return
    # Only a best epoch saves the model, so after a while any moment will do.
    wanted, deadline = random.choice(["new", ".draft", ".next"]), time.monotonic() + epoch
    while time.monotonic() < deadline and not any(n.endswith(wanted) for n in drafts(folder)):
        time.sleep(0.0002)


def parsing(scratch: Path) -> Callable[[Path], list[object]]:
    """Make a tiny model and a text, and return the arguments that parse it into a folder."""
    from amtool import formats

    model, text = scratch / "model", scratch / "text.txt"
    complete([*TRAIN, "--epochs", 3, "-o", model])
    lines = (f"{sentence.text}\n" for sentence in formats.read(ROOT / "fixtures/eds/train.mrp"))
    text.write_text("".join(islice(cycle(lines), SENTENCES)), "utf-8")
    arguments = ["parse", text, "-m", model, "--device", "cpu", "--jobs", 2, "--batch-size", 8]
    return lambda folder: [*arguments, "-o", folder / "graphs.mrp"]


@click.command(help=__doc__)
@click.argument("command", type=click.Choice(["train", "crossval", "parse"]), default="train")
@click.option("--kills", default=20, show_default=True)
@click.option("--signal", "name", type=click.Choice(["KILL", "INT", "TERM"]), default="KILL")
@click.option("--cold", is_flag=True, help="Start Python anew, so that imports are hit too.")
@click.option("--seed", default=1, help="Seeds the times of the signals.")
def main(command: str, kills: int, name: str, cold: bool, seed: int) -> None:
    random.seed(f"{command} {name} {seed}")
    how = signal.Signals[f"SIG{name}"]
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        if command == "train":
            stop_training(scratch, kills, how, cold)
        elif command == "parse":
            stop_at_random(parsing(scratch), scratch, kills, how, cold)
        else:
            stop_at_random(lambda at: [*CROSSVAL, "-o", at / "run"], scratch, kills, how, cold)
    click.echo(f"{kills} × {how.name}: no process left, no hang, and every file as if unbroken")


if __name__ == "__main__":
    main()
