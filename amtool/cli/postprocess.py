"""`amtool postprocess`: from AM trees to graphs."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress


@click.command("postprocess")
@click.argument("trees", type=options.FILE, default="-")
@options.output
@options.output_format
@options.graphbank
@options.encoding
@options.skip_invalid
def command(**given: Any) -> None:
    """Evaluate the AM trees of an amconll file, and write their graphs.

    It needs no model. The default format is the graphbank's usual one.

    \b
    Examples:
      amtool postprocess dev.amconll -o dev.mrp
      amtool parse text.txt | amtool postprocess - --to penman
    """
    from amtool.jobs.decompose import postprocess

    postprocess(**given, progress=TerminalProgress(given["output"]))
