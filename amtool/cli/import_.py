"""`amtool import`: from a corpus release to the data layout."""

from pathlib import Path

import click

from amtool import releases
from amtool.cli import options
from amtool.errors import AmtoolError, plural

_PATH = click.Path(path_type=Path, readable=False)


@click.command("import")
@click.argument("release", type=_PATH)
@click.option(
    "--data", metavar="DIR", type=_PATH, default="data", show_default=True, help="Where corpora go."
)
@click.option("--force", is_flag=True, help="Replace corpora of the same names.")
@options.skip_invalid
@options.jobs
def command(release: Path, data: Path, force: bool, skip: options.Skip, jobs: int) -> None:
    """Write the corpora of the folder RELEASE to DATA/NAME, in their standard splits.

    RELEASE is SemEval 2015 (DM, PAS, PSD), an AMR release of the LDC, a clone of the English
    Resource Grammar (EDS), or a UD treebank. It may also be a folder that holds several.

    \b
    Examples:
      amtool import erg --data data --jobs 4
      amtool import UD_English-EWT
    """
    found = releases.find(release)
    for each in found:
        _say(f"found {each.title} in {each.folder}")
        for note in each.notes:
            _say(f"  {note}")
    releases.check_targets(found, data, force=force)
    unconverted = []

    def report(error: AmtoolError) -> None:
        unconverted.append(error)
        _say(str(error))

    reading = releases.Reading(report, skip, options.progress, jobs)
    for path, count in releases.write(found, data, reading):
        _say(f"wrote {path}: {plural(count, 'sentence')}" if count else f"no sentences for {path}")
    if unconverted:
        _say(f"left out {plural(len(unconverted), 'item')}, listed above")


def _say(message: str) -> None:
    click.echo(message, err=True)
