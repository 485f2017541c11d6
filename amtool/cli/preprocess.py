"""`amtool preprocess`: tokens and aligned graphs."""

from typing import Any

import click

from amtool import formats
from amtool.cli import options, streams
from amtool.cli.corpus import corpus_options, open_corpus


@click.command("preprocess")
@corpus_options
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
    options.check_suffix(output, "jsonl")
    pipeline, sentences = open_corpus(**source)
    aligned = streams.each(pipeline.preprocess, sentences, source["skip"], jobs=jobs)
    formats.write(options.progress(aligned, "Aligning"), output, format="jsonl")
