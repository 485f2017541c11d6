"""`amtool parse`: from text to AM trees or graphs."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import click

from amtool import collector, formats
from amtool.cli import options, streams
from amtool.graph import Sentence
from amtool.settings import BATCH_SIZE


@click.command("parse")
@click.argument("source", metavar="[INPUT]", type=options.FILE, default="-")
@click.option(
    "-m",
    "--model",
    metavar="MODEL",
    help="bundled, bundled-large, a model folder, or a Hub id.  [default: bundled]",
)
@click.option(
    "-g",
    "--graphbank",
    "task",
    metavar="NAME",
    type=str.lower,
    help="The model's task.  [default: eds for the bundled models]",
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
@options.device
@click.option(
    "--precision",
    type=click.Choice(["float32", "bfloat16", "int8"], case_sensitive=False),
    default="float32",
    show_default=True,
    help="Fewer bits are faster on hardware that has them, and change a few parses.",
)
@options.jobs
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
    precision: str,
    jobs: int,
) -> None:
    """Parse INPUT: plain text with a sentence a line, or the sentences of any corpus.

    It writes AM trees as amconll, or graphs if --to or the suffix of -o names a graph format.

    \b
    Examples:
      echo "The shy cat wants to eat." | amtool parse --to penman
      amtool parse book.txt -m bundled-large -g amr -o book.amr
      amtool parse test.mrp.gz -m models/eds -o parsed.mrp
      amtool parse corpus.txt -g dm --jobs 8 --skip-invalid -o corpus.sdp.gz
    """
    target = options.parses_format(output, output_format) or "amconll"

    with collector.loading():
        from amtool.cli.parsing import parse_windows
        from amtool.parser import WINDOW, Parser

        parser = Parser.load(model, task=task, device=device, precision=precision)
        parser.pipeline.tokenize(Sentence(text="Ready?"))  # loads spaCy, before any waiting
    _, sentences = streams.read_in_place(
        source, skip, format=input_format, default="text", encoding=encoding, text=text
    )
    if split_sentences:
        sentences = _split(sentences)
    windows = streams.windows(source, sentences, WINDOW * batch_size)
    graphs = target in formats.GRAPH_FORMATS
    parsed = parse_windows(
        parser, windows, batch_size=batch_size, graphs=graphs, skip=skip, jobs=jobs
    )
    formats.write(options.progress(parsed, "Parsing"), output, format=target, on_invalid=skip)
    click.echo(parser.tally, err=True)


def _split(paragraphs: Iterable[Sentence]) -> Iterator[Sentence]:
    """The parts of paragraph 7 are 7.1, 7.2 and so on. What has tokens is a sentence already."""
    from amtool.text.tokenizer import split_sentences

    for paragraph in paragraphs:
        parts = split_sentences(paragraph.text) if paragraph.text and not paragraph.tokens else []
        if len(parts) < 2:
            yield paragraph
            continue
        for number, part in enumerate(parts, 1):
            yield replace(paragraph, id=paragraph.id and f"{paragraph.id}.{number}", text=part)
