"""`amtool preprocess`: tokens and aligned graphs."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress


@click.command("preprocess")
@options.corpus_options
@options.output
@options.jobs
def command(output: str, jobs: int, **source: Any) -> None:
    """Tokenise and tag CORPUS, and align each graph's nodes to its tokens.

    Writes jsonl, which `decompose` and `train` read. They also take a raw corpus, so this step is
    only for looking at an alignment, or for keeping one.

    \b
    Example:
      amtool preprocess dev.mrp.gz -o dev.jsonl
    """
    from amtool.jobs.decompose import Source, preprocess

    preprocess(Source(**source), output, jobs=jobs, progress=TerminalProgress(output))
