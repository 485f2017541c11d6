"""`amtool convert`: the same sentences in another format."""

from dataclasses import replace

import click

from amtool import formats
from amtool.cli import options, streams
from amtool.graph import Sentence
from amtool.labels import LabelMap, Relabelling


@click.command("convert")
@click.argument("corpus", type=options.FILE)
@options.output
@options.input_format
@options.output_format
@options.graphbank
@options.text
@options.encoding
@options.skip_invalid
@options.components
@options.label_map
@click.option(
    "--derive",
    type=click.Choice(["dm"], case_sensitive=False),
    help="Reduce EDS graphs to DM's edges between words.",
)
def command(
    corpus: str,
    output: str,
    input_format: str | None,
    output_format: str | None,
    graphbank: str | None,
    text: str | None,
    encoding: str,
    skip: options.Skip,
    components: int | None,
    label_maps: tuple[LabelMap, ...],
    derive: str | None,
) -> None:
    """Write CORPUS in another format, which --to or the suffix of -o names.

    It only respells what the input holds: `decompose` turns graphs into trees, and
    `postprocess` turns trees into graphs.

    \b
    Examples:
      amtool convert dev.mrp.gz --to penman
      amtool convert gold.eds --text gold.txt -o gold.mrp
      amtool convert eds/dev.mrp.gz --derive dm -o dm-derived/dev.sdp
      amtool convert news.tut --components 1 --skip-invalid -o news.conll
    """
    target = formats.output_format(output, output_format)
    if target is None:
        raise click.UsageError(f"name the output's format with --to: {', '.join(formats.WRITABLE)}")
    if graphbank:
        from amtool.graphbanks import get_graphbank

        get_graphbank(graphbank)
    _, sentences = streams.read_in_place(
        corpus, skip, format=input_format, encoding=encoding, graphbank=graphbank, text=text
    )
    if derive:
        sentences = streams.each(_derived, sentences, skip)
    elif target == "sdp":
        sentences = map(_with_tokens, sentences)
    sentences = Relabelling(components, label_maps).corpus(sentences)
    formats.write(options.progress(sentences, "Converting"), output, format=target, on_invalid=skip)


def _derived(sentence: Sentence) -> Sentence:
    from amtool.pipeline import Pipeline

    if formats.is_placeholder(sentence):
        return replace(sentence, graphbank="dm")
    return Pipeline("dm").derive(sentence)


def _with_tokens(sentence: Sentence) -> Sentence:
    """MRP has no token for a word outside the graph, so the gaps between nodes are tokenised."""
    if sentence.tokens is not None or sentence.text is None or sentence.graph is None:
        return sentence
    from amtool.graphbanks.sdp import SDP
    from amtool.text.tokenizer import tag

    return replace(sentence, tokens=tag(SDP.tokenize(sentence.text, sentence.graph), None))
