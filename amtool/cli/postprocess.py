"""`amtool postprocess`: from AM trees to graphs."""

from dataclasses import replace

import click

from amtool import formats
from amtool.cli import options, streams
from amtool.graph import Sentence


@click.command("postprocess")
@click.argument("trees", type=options.FILE, default="-")
@options.output
@options.output_format
@options.graphbank
@options.encoding
@options.skip_invalid
def command(
    trees: str,
    output: str,
    output_format: str | None,
    graphbank: str | None,
    encoding: str,
    skip: options.Skip,
) -> None:
    """Evaluate the AM trees of an amconll file, and write their graphs.

    It needs no model. The default format is the graphbank's usual one.

    \b
    Examples:
      amtool postprocess dev.amconll -o dev.mrp
      amtool parse text.txt | amtool postprocess - --to penman
    """
    from amtool.pipeline import graphbank_of, postprocess

    first, sentences = streams.read_in_place(
        trees, skip, format="amconll", encoding=encoding, graphbank=graphbank
    )
    target = options.parses_format(output, output_format) or graphbank_of(first).format
    graphs = streams.each(postprocess, sentences, skip, blank=_no_tree)
    formats.write(options.progress(graphs, "Evaluating"), output, format=target, on_invalid=skip)


def _no_tree(sentence: Sentence) -> Sentence:
    return replace(sentence, tree=None)
