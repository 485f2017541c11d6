"""`amtool train`: from a corpus to a model folder."""

from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from amtool import collector
from amtool.cli import options, training_options
from amtool.cli.corpus import lexicons_option, random_rules_option
from amtool.cli.training_options import COUNT, PATH
from amtool.settings import PRECISIONS
from amtool.training import presets

SHORTHANDS = ("epochs", "seed", "encoder", "vectors", "precision", "accumulate")


@click.command("train")
@click.option(
    "-g",
    "--graphbank",
    "names",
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
    "train_files",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Train on this file instead: a raw corpus, jsonl or amconll. Repeats.",
)
@click.option(
    "--silver",
    "silver_files",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Also train on these graphs of a parser's, but for the last epochs. Repeats.",
)
@click.option(
    "--dev",
    "dev_files",
    metavar="[NAME=]FILE",
    multiple=True,
    help="Choose the epoch on this file instead. Repeats.",
)
@click.option(
    "--weight",
    "weights",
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
    type=click.Choice(["dm"], case_sensitive=False),
    multiple=True,
    help="Let the model parse DM too, by reducing its EDS graphs.",
)
@click.option(
    "-o", "--output", metavar="DIR", type=PATH, help="The model folder.  [default: models/NAME]"
)
@training_options.preset
@training_options.config
@training_options.overrides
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
@random_rules_option
@lexicons_option
@click.option("--init", metavar="MODEL", help="Continue from a folder, a Hub id or `bundled`.")
@click.option(
    "--cache",
    metavar="DIR",
    type=PATH,
    help="Where trees and a frozen encoder's features are kept.  [default: ~/.cache/amtool]",
)
@options.device
@click.option("--devices", metavar="N", type=COUNT, default=1, help="Devices on each machine.")
@click.option("--num-nodes", "nodes", metavar="N", type=COUNT, default=1, help="Machines.")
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
def command(
    output: Path | None,
    preset: str | None,
    config: Path | None,
    overrides: dict[str, Any],
    init: str | None,
    **given: Any,
) -> None:
    """Train a parser, and write the epoch with the best dev score to a model folder.

    Several tasks train one multi-task model.

    \b
    Examples:
      amtool train --graphbank eds --data data -o models/eds
      amtool train --train train.amconll --dev dev.mrp --epochs 30 --set dropout=0.3
      amtool train -g dm -g eds -g amr --preset frozen --weight amr=4 -o models/all
    """
    from amtool.cli.tasks import TaskOptions

    tasks = TaskOptions(**{field.name: given.pop(field.name) for field in fields(TaskOptions)})
    several = len(set(tasks.names)) > 1
    if several and output is None:
        raise click.UsageError("with several tasks, name the model folder with -o")
    if init and (preset or given["encoder"] or given["vectors"]):
        raise click.UsageError("--init brings its own preset, encoder and vectors")
    overrides |= {key: value for key in SHORTHANDS if (value := given.pop(key)) is not None}
    preset = preset or presets.DEFAULT
    settings = presets.settings_for(preset, config, overrides, multitask=several)
    if preset == "paper-glove" and not settings.network.vectors:
        raise click.UsageError("paper-glove needs --vectors FILE; the paper's is glove.6B.200d.txt")
    corpora = tasks.corpora()

    with collector.loading():
        from rich.console import Console

        from amtool.locating import find_model
        from amtool.model import load
        from amtool.training.run import train

    old = load(find_model(init)) if init else None
    if old:
        settings = presets.settings_for(old.settings, config, overrides)
        corpora = [tasks.continuing(corpus, old) for corpus in corpora]
    folder, console = output or Path("models", corpora[0].name), Console(stderr=True)
    train(corpora, folder, preset=preset, settings=settings, init=old, console=console, **given)
