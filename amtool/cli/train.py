"""`amtool train`: from a corpus to a model folder."""

from collections.abc import Sequence
from typing import Any

import click

from amtool.cli import options, training_options
from amtool.cli.options import COUNT, PATH
from amtool.cli.progress import TerminalProgress
from amtool.graphs.declarations import DERIVED_BANKS
from amtool.settings import PRECISIONS


@click.command("train")
@click.option(
    "-g",
    "--graphbank",
    metavar="NAME",
    type=str.lower,
    multiple=True,
    help="A task: the corpus DATA/NAME, or else every DATA/NAME-*. Repeats.",
)
@click.option(
    "--data", metavar="DIR", type=PATH, default="data", show_default=True, help="Where corpora lie."
)
@click.option(
    "--train",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Train on this file instead: a raw corpus, jsonl or amconll. Repeats.",
)
@click.option(
    "--silver",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Also train on these graphs of a parser's, but for the last epochs. Repeats.",
)
@click.option(
    "--dev",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Choose the epoch on this file instead. Repeats.",
)
@click.option(
    "--weight",
    metavar="NAME=N",
    multiple=True,
    help="An epoch sees this task N times, such as 0.25 or 4. Repeats.",
)
@click.option(
    "--select",
    metavar="NAME",
    type=str.lower,
    help="The task whose dev score picks the epoch.  [default: the mean of all]",
)
@click.option(
    "--derive",
    type=click.Choice(DERIVED_BANKS, case_sensitive=False),
    multiple=True,
    help="Let the model parse DM too, by reducing its EDS graphs.",
)
@click.option(
    "-o", "--output", metavar="DIR", type=PATH, help="The model folder.  [default: models/NAME]"
)
@training_options.preset
@training_options.config
@training_options.settings
@training_options.epochs
@click.option("--seed", metavar="N", type=click.IntRange(min=0), help="Short for --set seed=N.")
@click.option("--encoder", metavar="NAME", help="A Hugging Face encoder, by name or folder.")
@click.option("--vectors", metavar="FILE", help="GloVe or word2vec text, or a spaCy pipeline.")
@training_options.spacy
@click.option(
    "--rules",
    metavar="[NAME=]FILE",
    multiple=True,
    help="A rule table in TOML, in place of the graphbank's own or for a new bilexical bank.",
)
@options.random_rules
@options.lexicons
@click.option("--init", metavar="MODEL", help="Continue from a folder, a Hub id or `bundled`.")
@click.option(
    "--cache",
    metavar="DIR",
    type=PATH,
    help="Where trees and a frozen encoder's features are kept.  [default: ~/.cache/amtool]",
)
@options.device
@click.option("--devices", metavar="N", type=COUNT, default=1, help="Devices on each machine.")
@click.option("--num-nodes", metavar="N", type=COUNT, default=1, help="Machines.")
@click.option("--precision", type=click.Choice(PRECISIONS), help="Short for --set precision=.")
@click.option("--accumulate", metavar="N", type=COUNT, help="Batches in each update.")
@options.jobs
@options.input_format
@options.encoding
@options.skip_invalid
@options.components
@options.label_map
@click.option("--resume", is_flag=True, help="Continue the interrupted run, if there is one.")
@click.option("--force", is_flag=True, help="Replace a finished model or an interrupted run.")
def command(**given: Any) -> None:
    """Train a parser, and write the epoch with the best dev score to a model folder.

    Several tasks train one multi-task model.

    \b
    Examples:
      amtool train --graphbank eds --data data -o models/eds
      amtool train --train train.amconll --dev dev.mrp --epochs 30 --set dropout=0.3
      amtool train -g dm -g eds -g amr --preset frozen --weight amr=4 -o models/all
    """
    from amtool.jobs.train import train

    for option in ("train", "silver", "dev", "weight", "rules"):
        given[option] = _by_task(f"--{option}", given[option], given["graphbank"])
    train(**given, progress=TerminalProgress())


def _by_task(flag: str, values: Sequence[str], tasks: Sequence[str]) -> object:
    """Sort the values of an option by their tasks. With several tasks, each is NAME=VALUE."""
    found: dict[str, list[str]] = {}
    for value in values:
        task, equals, rest = value.partition("=")
        if equals and task.lower() in tasks:
            found.setdefault(task.lower(), []).append(rest)
        elif len(set(tasks)) == 1:
            found.setdefault(tasks[0], []).append(value)
        elif tasks:
            names = ", ".join(tasks)
            raise click.UsageError(f"with several tasks, give {flag} NAME=..., for {names}")
    return found if tasks else values
