"""`python -m benchmarks.speed`: measure, and print the tables of docs/reference/performance.md."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from amtool.errors import AmtoolError
from benchmarks.speed.bench import PEER, Bench, Unavailable
from benchmarks.speed.rows import GROUPS
from benchmarks.speed.table import Gap, Profile, Row, markdown

AMR_MODEL = Path("models/amr")
COUNT = click.IntRange(min=1)


@click.command()
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="data",
    show_default=True,
    help="The folder of corpora: eds, and any amr.",
)
@click.option("--model", metavar="DIR", help="A model of EDS.  [default: the bundled model]")
@click.option(
    "--other-model",
    "others",
    type=click.Path(exists=True, file_okay=False),
    multiple=True,
    help=f"One more model whose decoding is timed.  [default: {AMR_MODEL}, if it exists]",
)
@click.option("--spacy", metavar="DIR", help=f"Where {PEER} is, if it is not installed.")
@click.option("--only", type=click.Choice(list(GROUPS)), multiple=True, help="These rows only.")
@click.option("--threads", type=COUNT, default=2, show_default=True, help="For every system.")
@click.option("--repeats", type=COUNT, default=3, show_default=True)
def main(
    data: Path,
    model: str | None,
    others: tuple[str, ...],
    spacy: str | None,
    only: tuple[str, ...],
    threads: int,
    repeats: int,
) -> None:
    """Measure amtool's speed and memory beside their baselines, and print Markdown."""
    others = others or (str(AMR_MODEL),) * AMR_MODEL.is_dir()
    heading = _conditions(model, threads, repeats)
    results: list[Row | Gap | Profile] = []
    with TemporaryDirectory() as scratch:
        bench = Bench(data, model, others, spacy, threads, repeats, Path(scratch))
        for name, (measure, group) in GROUPS.items():
            if name in (only or GROUPS):
                click.echo(f"measuring: {name}", err=True)
                try:
                    results.extend(group(bench))
                except Unavailable as reason:
                    results.append(Gap(measure, str(reason)))
                except (AmtoolError, OSError) as error:
                    raise click.ClickException(str(error)) from error
    click.echo(f"{heading}\n\n{markdown(results)}")


def _conditions(model: str | None, threads: int, repeats: int) -> str:
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, load "
        f"{os.getloadavg()[0]:.1f} at the start. Threads: {threads}. Repeats: {repeats}.\n"
        f"Python {platform.python_version()}, torch {version('torch')}, spaCy {version('spacy')}. "
        f"Model: {model or 'bundled'}."
    )


if __name__ == "__main__":
    main()
