"""Train the bundled model, put it in the package, and print the table for its card.

It resumes where it was stopped, from what it finds in --work.
"""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import click

from amtool import model
from amtool.errors import AmtoolError
from amtool.locating import BUNDLED, find_model
from amtool.network.usage import Usage
from amtool.training.checkpoints import is_finished
from scripts import lay_out_data
from scripts.bundle.corpora import lay_out
from scripts.bundle.scores import table

PATH = click.Path(path_type=Path)
SETTINGS = Path(__file__).with_name("settings.toml")
OTHERS = "extra/redwoods-*.mrp.gz"
DM_WEIGHT = 0.35  # the encoder learns most of what DM needs from EDS
CONTINUED = ("--epochs=7", "--set=learning_rate=0.002")  # for weights that are trained already


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.option(
    "--data", type=PATH, default="data", help=f"Holds eds/ or corpora/eds/, and {OTHERS}."
)
@click.option("--work", type=PATH, default="runs/bundle", show_default=True)
@click.option("-o", "--output", type=PATH, default=BUNDLED, help="[default: in the package]")
@click.option("--init", metavar="MODEL", help="Go on from these weights, such as `bundled`.")
@click.argument("train_options", nargs=-1, type=click.UNPROCESSED)
def main(
    data: Path, work: Path, output: Path, init: str | None, train_options: tuple[str, ...]
) -> None:
    others = sorted(data.glob(OTHERS), reverse=True)
    if not others:
        raise click.ClickException(
            f"found no {data / OTHERS}; make it from a clone of the English Resource Grammar: "
            f"amtool import CLONE --data {data}"
        )
    corpora, trained = work / "data", work / "model"
    try:
        with_eds = (found.parent for found in lay_out_data.corpora(data) if found.name == "eds")
        lay_out(next(with_eds, data), others, corpora)
        if not is_finished(trained):
            if init:
                start = _without_usage(find_model(init), work / "start")
                train_options = (f"--init={start}", *CONTINUED, *train_options)
            _train(corpora, trained, train_options)
        model.save(model.load(trained), output, float16=True)
        for line in table(output, corpora):
            click.echo(line)
    except AmtoolError as error:
        raise click.ClickException(str(error)) from None


def _without_usage(folder: Path, copy: Path) -> Path:
    """Copy a model, less its memory of words, so that only these corpora license labels."""
    old = model.load(folder)
    tasks = [
        replace(task, vocabulary=replace(task.vocabulary, seen={}, usage=Usage()))
        for task in old.tasks
    ]
    model.save(replace(old, tasks=tasks), copy)
    return copy


def _train(corpora: Path, folder: Path, options: tuple[str, ...]) -> None:
    command: list[str | Path] = [sys.executable, "-m", "amtool", "train", "-g", "eds"]
    command += ["-g", "dm-derived", "--data", corpora, "--config", SETTINGS]
    command += [f"--weight=dm-derived={DM_WEIGHT}"]
    if status := subprocess.call([*command, "-o", folder, "--resume", *options]):
        sys.exit(status)


if __name__ == "__main__":
    main()
