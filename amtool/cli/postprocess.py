"""`amtool postprocess`: from AM trees to graphs."""

from itertools import chain

import click

from amtool import formats
from amtool.cli import options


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
      amtool parse text.txt -m models/eds | amtool postprocess - --to penman
    """
    from amtool.pipeline import graphbank_of, postprocess

    sentences = formats.read(
        trees, format="amconll", encoding=encoding, graphbank=graphbank, skip=skip
    )
    first = next(sentences)
    target = options.parses_format(output, output_format) or graphbank_of(first).format
    graphs = map(postprocess, chain([first], sentences))
    formats.write(options.progress(graphs, "Evaluating"), output, format=target)
