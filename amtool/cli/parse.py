"""`amtool parse`: from text to AM trees or graphs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import click

from amtool import formats
from amtool.cli import options
from amtool.graph import Sentence
from amtool.settings import BATCH_SIZE


@click.command("parse")
@click.argument("source", metavar="[INPUT]", type=options.FILE, default="-")
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="A model folder, or a Hub id such as owner/name.  [default: the bundled model]",
)
@click.option(
    "-g",
    "--graphbank",
    "task",
    metavar="NAME",
    type=str.lower,
    help="The model's task.  [default: eds for the bundled model]",
)
@options.output
@options.output_format
@options.input_format
@options.encoding
@options.skip_invalid
@options.text
@click.option("--split-sentences", is_flag=True, help="A line may hold several sentences.")
@click.option(
    "--batch-size",
    metavar="N",
    type=click.IntRange(min=1),
    default=BATCH_SIZE,
    show_default=True,
    help="Sentences in a batch. The output is the same.",
)
@click.option("--device", default="auto", show_default=True, help="cpu, cuda, cuda:N or mps.")
def command(
    source: str,
    model: str | None,
    task: str | None,
    output: str,
    output_format: str | None,
    input_format: str | None,
    encoding: str,
    skip: options.Skip,
    text: str | None,
    split_sentences: bool,
    batch_size: int,
    device: str,
) -> None:
    """Parse INPUT: plain text with a sentence a line, or the sentences of any corpus.

    It writes AM trees as amconll, or graphs if --to or the suffix of -o names a graph format.

    \b
    Examples:
      echo "The shy cat wants to eat." | amtool parse --to penman
      amtool parse test.mrp.gz -m models/eds -o parsed.mrp
    """
    target = options.parses_format(output, output_format) or "amconll"

    from amtool.parser import Parser
    from amtool.pipeline import postprocess

    parser = Parser.load(model, task=task, device=device)
    sentences = formats.read(
        source, format=input_format, default="text", encoding=encoding, text=text, skip=skip
    )
    if split_sentences:
        sentences = _split(sentences)
    parsed = parser.parse(sentences, batch_size=batch_size)
    if target in formats.GRAPH_FORMATS:
        parsed = map(postprocess, parsed)
    formats.write(options.progress(parsed, "Parsing"), output, format=target)
    click.echo(parser.tally, err=True)


def _split(paragraphs: Iterable[Sentence]) -> Iterator[Sentence]:
    """The parts of paragraph 7 are 7.1, 7.2 and so on. What has tokens is a sentence already."""
    from amtool.tokenizer import split_sentences

    for paragraph in paragraphs:
        parts = split_sentences(paragraph.text) if paragraph.text and not paragraph.tokens else []
        if len(parts) < 2:
            yield paragraph
            continue
        for number, part in enumerate(parts, 1):
            yield replace(paragraph, id=paragraph.id and f"{paragraph.id}.{number}", text=part)
