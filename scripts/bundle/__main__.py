"""Rebuild the bundled models, put them in the package, and print the tables for their cards.

Name the stages to run, or none for all. Each resumes from what it finds in --work.
"""

import shlex
from pathlib import Path

import click

from amtool.errors import AmtoolError
from amtool.model.locating import BUNDLED
from scripts.bundle.stages import LESSONS, STAGES, Build

PATH = click.Path(path_type=Path)


@click.command(help=__doc__)
@click.argument("stages", nargs=-1, type=click.Choice(list(STAGES)))
@click.option(
    "--data", type=PATH, default="data", help="The corpora that docs/reference/model.md lists."
)
@click.option("--work", type=PATH, default="runs/bundle", show_default=True)
@click.option("-o", "--output", type=PATH, default=BUNDLED.parent, help="[default: the package]")
@click.option("--lessons", default=LESSONS, show_default=True, help="Of 500 raw sentences each.")
@click.option("-j", "--jobs", default=2, show_default=True, help="Processes that parse them.")
@click.option("--init", metavar="MODEL", help="A model to use in place of the stage base.")
@click.option("--train", "options", default="", metavar="OPTIONS", help="More for `amtool train`.")
def main(
    stages: tuple[str, ...],
    data: Path,
    work: Path,
    output: Path,
    lessons: int,
    jobs: int,
    init: str | None,
    options: str,
) -> None:
    build = Build(data, work, output, lessons, jobs, init, shlex.split(options))
    try:
        for name, stage in STAGES.items():
            if name in stages or not stages:
                for line in stage(build):
                    click.echo(line)
    except AmtoolError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
