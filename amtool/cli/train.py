"""`amtool train`: from a corpus to a model folder."""

from itertools import chain
from pathlib import Path
from typing import Any

import click

from amtool.cli import options
from amtool.cli.corpus import lexicons_option
from amtool.errors import AmtoolError
from amtool.training import presets

PATH = click.Path(path_type=Path, readable=False)


def _assigned(ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    try:
        return presets.assigned(pairs)
    except AmtoolError as error:
        raise click.BadParameter(str(error)) from None


@click.command("train")
@click.option(
    "-g",
    "--graphbank",
    "names",
    metavar="NAME",
    type=str.lower,
    multiple=True,
    help="The corpus to learn: DATA/NAME, or else every DATA/NAME-*.",
)
@click.option(
    "--data", metavar="DIR", type=PATH, default="data", show_default=True, help="Where corpora lie."
)
@click.option(
    "--train",
    "train_files",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Train on this file instead: a raw corpus, jsonl or amconll. Repeats.",
)
@click.option(
    "--dev",
    "dev_files",
    metavar="FILE",
    type=PATH,
    multiple=True,
    help="Choose the epoch on this file instead. Repeats.",
)
@click.option(
    "-o", "--output", metavar="DIR", type=PATH, help="The model folder.  [default: models/NAME]"
)
@click.option(
    "--preset",
    type=click.Choice(presets.names()),
    default=presets.DEFAULT,
    show_default=True,
    help="The network and its settings.",
)
@click.option("--config", metavar="FILE", type=PATH, help="TOML settings that override the preset.")
@click.option(
    "--set",
    "overrides",
    metavar="KEY=VALUE",
    multiple=True,
    callback=_assigned,
    help="Override one setting. Repeats.",
)
@click.option("--epochs", metavar="N", type=click.IntRange(min=1), help="Short for --set epochs=N.")
@click.option("--seed", metavar="N", type=click.IntRange(min=0), help="Short for --set seed=N.")
@click.option("--spacy", metavar="NAME", help="Take tags and lemmas from this spaCy pipeline.")
@lexicons_option
@click.option("--device", default="auto", show_default=True, help="cpu, cuda, cuda:N or mps.")
@options.jobs
@options.input_format
@options.encoding
@click.option("--resume", is_flag=True, help="Continue the interrupted run, if there is one.")
@click.option("--force", is_flag=True, help="Replace a finished model or an interrupted run.")
def command(
    names: tuple[str, ...],
    data: Path,
    train_files: tuple[Path, ...],
    dev_files: tuple[Path, ...],
    output: Path | None,
    preset: str,
    config: Path | None,
    overrides: dict[str, Any],
    epochs: int | None,
    seed: int | None,
    input_format: str | None,
    encoding: str,
    **run: Any,
) -> None:
    """Train a parser, and write the epoch with the best dev score to a model folder.

    \b
    Examples:
      amtool train --graphbank eds --data data -o models/eds
      amtool train --train train.amconll --dev dev.mrp --epochs 30 --set dropout=0.3
    """
    from amtool.pipeline import graphbank_of
    from amtool.training import data as corpora

    if len(set(names)) > 1:
        raise click.UsageError("a model learns one task; give -g once")
    if not names and not (train_files and dev_files):
        raise click.UsageError("give -g NAME, or both --train FILE and --dev FILE")
    shorthands = {key: n for key, n in (("epochs", epochs), ("seed", seed)) if n is not None}
    settings = presets.settings_for(preset, config, overrides | shorthands)

    given = names[0] if names else None
    sentences, dev = (
        corpora.read(
            paths or corpora.find(data, names[0], split),
            given,
            format=input_format,
            encoding=encoding,
        )
        for split, paths in (("train", train_files), ("dev", dev_files))
    )
    first = next(sentences)
    name = given or graphbank_of(first).name
    folder = output or Path("models", name)

    from rich.console import Console

    from amtool.training.run import train

    best = train(
        name,
        chain([first], sentences),
        dev,
        folder,
        preset=preset,
        settings=settings,
        console=Console(stderr=True),
        **run,
    )
    click.echo(f"wrote {folder}: epoch {best.epoch}, dev score {100 * best.score:.2f}", err=True)
