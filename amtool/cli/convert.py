"""`amtool convert`: the same sentences in another format."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress
from amtool.graphs.declarations import DERIVED_BANKS
from amtool.jobs.convert import convert


@click.command("convert")
@click.argument("corpus", type=options.FILE)
@options.output
@options.input_format
@options.output_format
@options.graphbank
@options.text
@options.text_field
@options.id_field
@options.encoding
@options.skip_invalid
@options.components
@options.label_map
@click.option(
    "--derive",
    type=click.Choice(DERIVED_BANKS, case_sensitive=False),
    help="Reduce EDS graphs to DM's edges between words.",
)
def command(**given: Any) -> None:
    """Write CORPUS in another format, which --to or the suffix of -o names.

    It only respells what the input holds: `decompose` turns graphs into trees, and
    `postprocess` turns trees into graphs.

    \b
    Examples:
      amtool convert dev.mrp.gz --to penman
      amtool convert gold.eds --text gold.txt -o gold.mrp
      amtool convert eds/dev.mrp.gz --derive dm -o dm-derived/dev.sdp
      amtool convert news.tut --components 1 --skip-invalid -o news.conll
    """
    convert(**given, progress=TerminalProgress(given["output"]))
