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

rules_option = click.option(
    "--rules",
    metavar="FILE",
    type=options.FILE,
    help="A rule table in TOML, in place of the graphbank's own or for a new bilexical bank.",
)
random_rules_option = click.option(
    "--random-rules",
    metavar="SEED",
    type=int,
    help="Give each edge label a random owner and source: the paper's ablation.",
)
_OPTIONS = (
    click.argument("corpus", type=options.FILE),
    options.graphbank,
    options.input_format,
    options.text,
    options.encoding,
    options.skip_invalid,
    click.option(
        "--spacy",
        metavar="NAME",
        help="A spaCy pipeline, such as en_core_web_sm, to add parts of speech and entities.",
    ),
    rules_option,
    random_rules_option,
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
    skip: options.Skip,
    spacy: str | None,
    rules: str | None,
    random_rules: int | None,
) -> tuple["Pipeline", Iterator[Sentence]]:
    from amtool.decomposition.rules import read_rules
    from amtool.pipeline import Pipeline, graphbank_of

    table = read_rules(rules) if rules else None
    sentences = formats.read(
        corpus, format=input_format, encoding=encoding, graphbank=graphbank, text=text, skip=skip
    )
    first = next(sentences)
    if first.graph is None and first.tree is None:
        remedy = "give a corpus of graphs, or use `amtool parse` for plain text"
        raise AmtoolError("the file holds no graphs", first.location, remedy)
    name = first.graphbank or graphbank_of(first).name
    pipeline = Pipeline(name, spacy=spacy, rules=table, random_rules=random_rules)
    return pipeline, chain([first], sentences)
