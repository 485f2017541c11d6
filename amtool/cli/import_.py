"""`amtool import`: from a corpus release to the data layout."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.options import PATH
from amtool.cli.progress import TerminalProgress
from amtool.jobs.import_release import import_release


@click.command("import")
@click.argument("release", type=PATH)
@click.option(
    "--data", metavar="DIR", type=PATH, default="data", show_default=True, help="Where corpora go."
)
@click.option("--force", is_flag=True, help="Replace corpora of the same names.")
@options.skip_invalid
@options.jobs
def command(**given: Any) -> None:
    """Write the corpora of the folder RELEASE to DATA/NAME, in their standard splits.

    RELEASE is SemEval 2015 (DM, PAS, PSD), an AMR release of the LDC, a clone of the English
    Resource Grammar (EDS), or a UD treebank. It may also be a folder that holds several.

    \b
    Examples:
      amtool import erg --data data --jobs 4
      amtool import UD_English-EWT
    """
    import_release(**given, progress=TerminalProgress())
