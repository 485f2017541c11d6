"""`amtool crossval`: k-fold runs, at one or several label granularities."""

import json
from typing import Any

import click

from amtool.cli import options, training_options
from amtool.cli.progress import TerminalProgress
from amtool.display.crossval import show_crossval
from amtool.graphs.labels.components import SIZES
from amtool.jobs.crossval import crossval
from amtool.util import files


def _sizes(ctx: click.Context, param: click.Parameter, given: str | None) -> list[int]:
    if given is None:
        return []
    sizes = {size.strip() for size in given.split(",")}
    if not sizes <= set(map(str, SIZES)):
        raise click.BadParameter("give 1, 2 or 3, or several of them, as in 1,2,3")
    return [int(size) for size in sorted(sizes)]


@click.command("crossval")
@click.argument("corpus", metavar="CORPUS...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--folds",
    metavar="N",
    type=click.IntRange(min=2),
    default=10,
    show_default=True,
    help="How many parts to divide the corpus into.",
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=options.PATH,
    default="crossval",
    show_default=True,
    help="The folder for the parses and the scores.",
)
@click.option(
    "--components",
    metavar="1,2,3",
    callback=_sizes,
    help="TUT: run once for each of these numbers of label components.",
)
@options.label_map
@click.option("--json", "as_json", is_flag=True, help="Write the summary as JSON.")
@training_options.preset
@training_options.config
@training_options.settings
@training_options.epochs
@click.option("--seed", metavar="N", type=click.IntRange(min=0), help="Seeds folds and training.")
@training_options.spacy
@options.device
@options.graphbank
@options.input_format
@options.encoding
@options.skip_invalid
@click.option("--force", is_flag=True, help="Start again, even if some folds are done.")
def command(as_json: bool, **given: Any) -> None:
    """Parse each sentence with a model trained on the other folds, and score them all.

    Every fold has its share of each CORPUS file. The epoch is chosen on a tenth of the training
    data. The same command resumes a run that was stopped.

    \b
    Examples:
      amtool crossval train.conllu dev.conllu --folds 5 -o runs/ud
      amtool crossval tut/*.tut --components 1,2,3 --skip-invalid -o runs/tut
    """
    study = crossval(**given, progress=TerminalProgress())
    with files.open_output(files.STANDARD_STREAM) as stream:
        if as_json:
            print(json.dumps(study.summary, indent=2), file=stream)
        else:
            show_crossval(study.outcomes, stream)
