"""`python -m benchmarks.speed`: measure, and print the tables of docs/reference/performance.md."""

import os
import platform
import re
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic

import click

from benchmarks.speed import commands, loaded
from benchmarks.speed.bench import PEER, Bench
from benchmarks.speed.inputs import Inputs
from benchmarks.speed.table import Gap, Profile, Results, Row, markdown

# The rows that share their runs, by the name that --only takes, with what a gap in them is called.
GROUPS: dict[str, tuple[str, Callable[[Bench], Results]]] = {
    "throughput": ("Text to written graphs", loaded.throughput),
    "score": ("Test Smatch of the default preset", commands.preset_score),
    "large": (f"`{loaded.LARGE}`", loaded.large),
    "decoding": ("Slowest sentence to decode", loaded.decoding),
    "start": ("Cold start", commands.start),
    "jobs": ("`parse --jobs 2`", commands.jobs),
    "parse": ("`parse` on ten times the input", commands.parse_scaling),
    "words": ("`parse` on many different words", commands.many_words),
    "limit": ("A sentence at the length limit", commands.longest_sentence),
    "training": ("A training epoch", loaded.training),
    "decompose": ("`decompose` of AMR on ten times the input", commands.decompose_scaling),
    "graphs": ("`decompose -g graphs`", commands.learned_rules),
    "smatch": ("Exact Smatch", loaded.smatch),
}
COUNT = click.IntRange(min=1)


@click.command()
@click.option(
    "--data",
    type=click.Path(path_type=Path),
    default="data",
    show_default=True,
    help="The folder of corpora: eds, and any amr and graphs.",
)
@click.option("--model", metavar="DIR", help="A model of EDS.  [default: the bundled model]")
@click.option(
    "--preset-model",
    type=click.Path(path_type=Path),
    default="models/eds",
    show_default=True,
    help="A model that `amtool train -g eds` wrote, with no other options.",
)
@click.option(
    "--other-model",
    "others",
    type=click.Path(exists=True, file_okay=False),
    multiple=True,
    help="One more model whose decoding is timed.",
)
@click.option("--spacy", metavar="DIR", help=f"Where {PEER} is, if it is not installed.")
@click.option("--only", type=click.Choice(list(GROUPS)), multiple=True, help="These rows only.")
@click.option("--threads", type=COUNT, default=2, show_default=True, help="For every system.")
@click.option("--repeats", type=COUNT, default=3, show_default=True)
def main(
    data: Path,
    model: str | None,
    preset_model: Path,
    others: tuple[str, ...],
    spacy: str | None,
    only: tuple[str, ...],
    threads: int,
    repeats: int,
) -> None:
    """Measure amtool's speed and memory beside their baselines, and print Markdown.

    A row that fails does not stop the others, and makes the exit status 1.
    """
    heading = _conditions(model, threads, repeats)
    results: list[Row | Gap | Profile] = []
    with TemporaryDirectory() as scratch:
        inputs = Inputs(data, Path(scratch))
        bench = Bench(inputs, model, preset_model, others, spacy, threads, repeats)
        for name in GROUPS:
            if name in (only or GROUPS):
                results += _measure(bench, name)
    click.echo(f"{heading}\n\n{markdown(results)}")
    sys.exit(1 if bench.failures else 0)


def _measure(bench: Bench, name: str) -> list[Row | Gap | Profile]:
    """Measure one group, and show its rows on stderr, so that an interrupted run leaves them."""
    (measure, group), start = GROUPS[name], monotonic()
    click.echo(f"measuring: {name}", err=True)
    results: list[Row | Gap | Profile] = []
    try:
        for result in group(bench):
            results.append(result)  # those before an error are kept
    except Exception as error:
        results.append(Gap(measure, str(bench.excuse(error))))
    click.echo(f"{markdown(results)}\n{name} took {monotonic() - start:.0f} s\n", err=True)
    return results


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
