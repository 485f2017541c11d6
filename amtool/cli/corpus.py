"""The corpus that `preprocess` and `decompose` start from, with the pipeline for its graphbank."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from amtool.cli import options, streams
from amtool.errors import AmtoolError, Location
from amtool.files import open_output, read_text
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
lexicons_option = click.option(
    "--lexicons",
    metavar="DIR",
    type=click.Path(),
    help="AMR: a folder with the PropBank frame list and the verbalisation lists.",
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
    click.option(
        "--aligner",
        metavar="FILE",
        type=click.Path(dir_okay=False),
        help="AMR: use the aligner in FILE. If there is no such file, fit one and save it.",
    ),
    lexicons_option,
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
    aligner: str | None,
    lexicons: str | None,
) -> tuple["Pipeline", Iterator[Sentence]]:
    """Only a graphbank that has to learn from its corpus first has it read whole."""
    from amtool.decomposition.rules import read_rules
    from amtool.pipeline import Pipeline, graphbank_of, of_graphbank

    table = read_rules(rules) if rules else None
    first, sentences = streams.read_in_place(
        corpus, skip, format=input_format, encoding=encoding, graphbank=graphbank, text=text
    )
    if first.graph is None and first.tree is None:
        remedy = "give a corpus of graphs, or use `amtool parse` for plain text"
        raise AmtoolError("the file holds no graphs", first.location, remedy)
    if first.tree is not None or first.aligned is not None:
        unused: dict[str, object] = {"--spacy": spacy, "--aligner": aligner, "--lexicons": lexicons}
        if first.tree is not None:
            unused |= {"--rules": rules, "--random-rules": random_rules}
        for flag, value in unused.items():
            if value is not None:
                stage = "preprocessed" if first.tree is None else "decomposed"
                raise click.UsageError(f"the corpus is {stage} already; {flag} needs a raw one")
    name = first.graphbank or graphbank_of(first).name
    pipeline = Pipeline(
        name, spacy=spacy, rules=table, random_rules=random_rules, lexicons=lexicons
    )
    sentences = of_graphbank(name, sentences)
    if not pipeline.graphbank.learns:
        if aligner:
            raise click.UsageError(f"{name} needs no aligner; leave out --aligner")
        return pipeline, sentences
    if aligner and Path(aligner).exists():
        return _with_aligner(pipeline, aligner, lexicons), sentences
    whole = list(sentences)
    # A sentence with no text is refused or skipped when its turn comes.
    worded = (s for s in whole if not skip or s.text is not None or s.tokens is not None)
    pipeline = pipeline.fit(options.progress(worded, "Learning to align"))
    if aligner:
        with open_output(aligner) as stream:
            print(json.dumps(pipeline.to_dict()), file=stream)
    return pipeline, iter(whole)


def _with_aligner(pipeline: "Pipeline", path: str, lexicons: str | None) -> "Pipeline":
    """The pipeline with what a saved one has learned, but with its own rules and word lists."""
    own = pipeline.to_dict()
    kept = {
        key: own[key] for key in ("graphbank", "spacy", "rules", *["lexicons"] * bool(lexicons))
    }
    try:
        return pipeline.from_dict(json.loads(read_text(path)) | kept)
    except (ValueError, LookupError, TypeError) as error:
        remedy = "give a file that --aligner has saved, or a new name to fit one"
        raise AmtoolError("this is not an aligner", Location(path), remedy) from error
