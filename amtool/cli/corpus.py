"""The corpus that `preprocess` and `decompose` start from, with the pipeline for its graphbank."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

import click

from amtool import formats
from amtool.cli import options
from amtool.errors import AmtoolError
from amtool.graph import Sentence

if TYPE_CHECKING:
    from amtool.pipeline import Pipeline

_OPTIONS = (
    click.argument("corpus", type=options.FILE),
    options.graphbank,
    options.input_format,
    options.text,
    options.encoding,
    click.option(
        "--spacy",
        metavar="NAME",
        help="A spaCy pipeline, such as en_core_web_sm, to add parts of speech and entities.",
    ),
)


def corpus_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add the parameters of `open_corpus` to a command."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


def open_corpus(
    *,
    corpus: str,
    graphbank: str | None,
    input_format: str | None,
    text: str | None,
    encoding: str,
    spacy: str | None,
) -> tuple["Pipeline", Iterator[Sentence]]:
    from amtool.pipeline import Pipeline, graphbank_of

    sentences = formats.read(
        corpus, format=input_format, encoding=encoding, graphbank=graphbank, text=text
    )
    first = next(sentences)
    if first.graph is None and first.tree is None:
        remedy = "give a corpus of graphs, or use `amtool parse` for plain text"
        raise AmtoolError("the file holds no graphs", first.location, remedy)
    return Pipeline(graphbank_of(first).name, spacy=spacy), chain([first], sentences)
