"""Kill a tiny run at moments spread over its training, resume it, and compare it with a whole one.

    python benchmarks/kills.py train       20 kills of `train --force` over a model of another shape
    python benchmarks/kills.py crossval --kills 6
    python benchmarks/kills.py train --signal INT      Ctrl-C, which must print one line

Each life of the run is killed a moment after it has begun to train. Every other kill then waits
until a file is being saved, where few would fall by chance.
"""

import io
import multiprocessing
import os
import random
import signal
import sys
import time
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from amtool import cli
from amtool.model.parser import Parser

ROOT = Path(__file__).resolve().parents[1]
EPOCHS_PER_KILL = 2
OLD_SIZE = 8
DRAFTS = (".*.new", ".draft", ".next")


# Lives are forked from a process that has these, since importing takes longer than training.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["__main__", "amtool.training.run", "spacy", "torch._dynamo"])


class Life:
    """One command in a process of its own, and the lines of its stderr."""

    def __init__(self, arguments: list[object]) -> None:
        reading, writing = PROCESSES.Pipe(duplex=False)
        self.process = PROCESSES.Process(target=amtool, args=(list(map(str, arguments)), writing))
        self.process.start()
        writing.close()
        self.lines = os.fdopen(os.dup(reading.fileno()))

    def wait_for(self, *beginnings: str) -> None:
        log = []
        for line in self.lines:
            if line.startswith(beginnings):
                return
            log.append(line)
        raise click.ClickException("the run ended before its kill:\n" + "".join(log))

    def ends_with(self, status: int) -> list[str]:
        log = self.lines.read()
        self.process.join()
        if self.process.exitcode != status:
            raise click.ClickException(f"status {self.process.exitcode}, not {status}:\n{log}")
        return log.splitlines()


def amtool(arguments: list[str], stderr: Connection) -> None:
    os.dup2(stderr.fileno(), 2)
    sys.stdout, sys.stderr = io.StringIO(), os.fdopen(2, "w", buffering=1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # even in a background job
    cli.main(arguments)


def drafts(folder: Path) -> set[str]:
    """What is being saved. Folders come and go while they are searched."""
    try:
        return {path.name for pattern in DRAFTS for path in folder.rglob(pattern)}
    except FileNotFoundError:
        return set()


def kill(life: Life, number: int, folder: Path, how: signal.Signals) -> None:
    dice = random.Random(number)
    life.wait_for("training", "resuming")
    if number > 1:  # the first kill falls before there is an epoch to resume from
        began = time.monotonic()
        life.wait_for("epoch")
        epoch = time.monotonic() - began
        if number % 2:
            time.sleep(dice.uniform(0, epoch))
        else:
            # Only a best epoch saves the model, so after a while any file will do.
            wanted, deadline = dice.choice(["new", ".draft", ".next"]), time.monotonic() + epoch
            while life.process.is_alive() and not any(
                name.endswith(wanted) or time.monotonic() > deadline for name in drafts(folder)
            ):
                time.sleep(0.0002)
    assert life.process.pid
    os.kill(life.process.pid, how)
    status, expected = (130, ["amtool: interrupted"]) if how == signal.SIGINT else (-how, [])
    said = [line for line in life.ends_with(status) if not line.startswith("epoch")]
    if said != expected:
        raise click.ClickException(f"after {how.name} it said {said}")


def contents(folder: Path) -> dict[Path, bytes | None]:
    found = folder.rglob("*")
    return {at.relative_to(folder): at.read_bytes() if at.is_file() else None for at in found}


@click.command(help=__doc__)
@click.argument("command", type=click.Choice(["train", "crossval"]), default="train")
@click.option("--kills", default=20)
@click.option("--signal", "name", type=click.Choice(["KILL", "INT"]), default="KILL")
def main(command: str, kills: int, name: str) -> None:
    training = command == "train"
    epochs = EPOCHS_PER_KILL * kills // (1 if training else 2) + 2
    data = ["-g", "eds", "--data", ROOT / "fixtures"]
    run = [command, *(data if training else [ROOT / "fixtures/eds/train.mrp", "--folds", 3])]
    run += ["--config", ROOT / "tests/training/tiny.toml", "--device", "cpu"]
    run += ["--epochs", epochs, "--set", f"patience={epochs}"]
    with TemporaryDirectory() as scratch:
        whole, broken = Path(scratch, "whole"), Path(scratch, "broken")
        Life([*run, "-o", whole / "run"]).ends_with(0)
        run += ["-o", broken / "run"]
        if training:
            Life([*run, "--epochs", 1, "--set", f"lstm_size={OLD_SIZE}"]).ends_with(0)
        for number in range(1, kills + 1):
            flags = ["--force" if number == 1 else "--resume"] if training else []
            kill(Life([*run, *flags]), number, broken, signal.Signals[f"SIG{name}"])
            kept = []
            for folder in [broken / "run"] if training else broken.rglob("model/config.json"):
                parser = Parser.load(folder if training else folder.parent, device="cpu")
                parser.parse_text("The cat sleeps.")
                old = parser.model.settings.network.lstm_size == OLD_SIZE
                kept.append("the old model" if old else f"epoch {parser.model.epoch}")
            left = ", ".join(sorted(drafts(broken))) or "none"
            click.echo(f"kill {number:2}: {', '.join(kept) or 'no model yet'}; drafts left: {left}")
        Life([*run, *["--resume"] * training]).ends_with(0)
        wanted, found = contents(whole), contents(broken)
        if differing := [at for at in {*wanted, *found} if wanted.get(at, 0) != found.get(at, 0)]:
            raise click.ClickException(f"the runs differ in {sorted(map(str, differing))}")
        click.echo(f"{kills} kills, {kills} resumes: every file equals the unbroken run's")


if __name__ == "__main__":
    main()
