"""`amtool parse`: from text to AM trees or graphs."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress
from amtool.jobs.parse import parse
from amtool.settings import BATCH_SIZE


@click.command("parse")
@click.argument("sources", metavar="[INPUT]...", type=options.FILE, nargs=-1)
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="bundled, bundled-large, a model folder, or a Hub id.  [default: bundled]",
)
@click.option(
    "-g",
    "--graphbank",
    metavar="NAME",
    type=str.lower,
    help="The model's task.  [default: eds for the bundled models]",
)
@options.output
@options.output_format
@options.input_format
@options.encoding
@options.skip_invalid
@options.text
@click.option("--split-sentences", is_flag=True, help="A line may hold several sentences.")
@options.text_field
@options.id_field
@click.option("--pretokenized", is_flag=True, help="Spaces separate the tokens, which are kept.")
@options.confidence
@click.option("--alignments", is_flag=True, help="AMR: write the tokens of each concept.")
@click.option(
    "--batch-size",
    metavar="N",
    type=click.IntRange(min=1),
    default=BATCH_SIZE,
    show_default=True,
    help="Sentences in a batch. The output is the same.",
)
@options.device
@click.option(
    "--precision",
    type=click.Choice(["float32", "bfloat16", "int8"], case_sensitive=False),
    default="float32",
    show_default=True,
    help="Fewer bits are faster on hardware that has them, and change a few parses.",
)
@options.jobs
def command(sources: tuple[str, ...], **given: Any) -> None:
    """Parse each INPUT: text with a sentence a line, a document, or any corpus.

    Documents are prose (--from prose), Markdown, and records in CSV, TSV or JSON Lines. It writes
    AM trees as amconll, or graphs if --to or the suffix of -o names a graph format.

    \b
    Examples:
      echo "The shy cat wants to eat." | amtool parse --to penman
      amtool parse book.txt --from prose -g amr -o book.amr
      amtool parse notes/*.md -m bundled-large --confidence -o notes.mrp
      amtool parse reviews.csv --text-field body -o edges.tsv
      amtool parse test.mrp.gz -m models/eds -o parsed.mrp
      amtool parse corpus.txt -g dm --jobs 8 --skip-invalid -o corpus.sdp.gz
    """
    parse(sources or ["-"], **given, progress=TerminalProgress(given["output"]))
