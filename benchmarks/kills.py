"""Kill a tiny run at moments spread over its training, resume it, and compare it with a whole one.

    python benchmarks/kills.py train       20 kills of `train --force` over a model of another shape
    python benchmarks/kills.py crossval --kills 6
    python benchmarks/kills.py train --signal INT      Ctrl-C, which must print one line

Each life of the run is killed a moment after it has begun to train. Every other kill then waits
until a file is being saved, where few would fall by chance. Each life has its own PYTHONHASHSEED.
"""

import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from amtool.parser import Parser

ROOT = Path(__file__).resolve().parents[1]
EPOCHS_PER_KILL = 3
OLD_SIZE = 8
DRAFTS = (".*.new", ".draft", ".next")


def start(arguments: list[object], hash_seed: int) -> subprocess.Popen[str]:
    return subprocess.Popen(
        [sys.executable, "-m", "amtool", *map(str, arguments)],
        env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even in the background
    )


def finish(arguments: list[object]) -> None:
    process = start(arguments, hash_seed=0)
    log = process.communicate()[1]
    if process.returncode:
        raise click.ClickException(log)


def wait_for(process: subprocess.Popen[str], *beginnings: str) -> None:
    assert process.stderr
    log = []
    for line in process.stderr:
        if line.startswith(beginnings):
            return
        log.append(line)
    raise click.ClickException("the run ended before its kill:\n" + "".join(log))


def drafts(folder: Path) -> set[str]:
    """What is being saved. Folders come and go while they are searched."""
    try:
        return {path.name for pattern in DRAFTS for path in folder.rglob(pattern)}
    except FileNotFoundError:
        return set()


def kill(process: subprocess.Popen[str], number: int, folder: Path, how: signal.Signals) -> None:
    dice = random.Random(number)
    wait_for(process, "training", "resuming")
    if number > 1:  # the first kill falls before there is an epoch to resume from
        began = time.monotonic()
        wait_for(process, "epoch")
        epoch = time.monotonic() - began
        if number % 2:
            time.sleep(dice.uniform(0, epoch))
        else:
            # Only a best epoch saves the model, so after a while any file will do.
            wanted, deadline = dice.choice(["new", ".draft", ".next"]), time.monotonic() + epoch
            while process.poll() is None and not any(
                name.endswith(wanted) or time.monotonic() > deadline for name in drafts(folder)
            ):
                time.sleep(0.0002)
    process.send_signal(how)
    lines = [line for line in process.communicate()[1].splitlines() if not line.startswith("epoch")]
    expected = (130, ["amtool: interrupted"]) if how == signal.SIGINT else (-how, [])
    if (process.returncode, lines) != expected:
        raise click.ClickException(f"{how.name} gave status {process.returncode} and {lines}")


def contents(folder: Path) -> dict[Path, bytes | None]:
    found = folder.rglob("*")
    return {at.relative_to(folder): at.read_bytes() if at.is_file() else None for at in found}


@click.command(help=__doc__)
@click.argument("command", type=click.Choice(["train", "crossval"]), default="train")
@click.option("--kills", default=20)
@click.option("--signal", "name", type=click.Choice(["KILL", "INT"]), default="KILL")
def main(command: str, kills: int, name: str) -> None:
    training = command == "train"
    epochs = EPOCHS_PER_KILL * kills // (1 if training else 2)
    data = ["-g", "eds", "--data", ROOT / "fixtures"]
    run = [command, *(data if training else [ROOT / "fixtures/eds/train.mrp", "--folds", 3])]
    run += ["--config", ROOT / "tests/training/tiny.toml", "--device", "cpu"]
    run += ["--epochs", epochs, "--set", f"patience={epochs}", "--set", "min_batches=24"]
    with TemporaryDirectory() as scratch:
        whole, broken = Path(scratch, "whole"), Path(scratch, "broken")
        finish([*run, "-o", whole / "run"])
        run += ["-o", broken / "run"]
        if training:
            finish([*run, "--epochs", 1, "--set", f"lstm_size={OLD_SIZE}"])
        for number in range(1, kills + 1):
            flags = ["--force" if number == 1 else "--resume"] if training else []
            kill(start([*run, *flags], number), number, broken, signal.Signals[f"SIG{name}"])
            kept = []
            for folder in [broken / "run"] if training else broken.rglob("model/config.json"):
                parser = Parser.load(folder if training else folder.parent, device="cpu")
                parser.parse_text("The cat sleeps.")
                old = parser.model.settings.network.lstm_size == OLD_SIZE
                kept.append("the old model" if old else f"epoch {parser.model.epoch}")
            left = ", ".join(sorted(drafts(broken))) or "none"
            click.echo(f"kill {number:2}: {', '.join(kept) or 'no model yet'}; drafts left: {left}")
        finish([*run, *["--resume"] * training])
        wanted, found = contents(whole), contents(broken)
        if differing := [at for at in {*wanted, *found} if wanted.get(at, 0) != found.get(at, 0)]:
            raise click.ClickException(f"the runs differ in {sorted(map(str, differing))}")
        click.echo(f"{kills} kills, {kills} resumes: every file equals the unbroken run's")


if __name__ == "__main__":
    main()
