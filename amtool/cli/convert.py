"""`amtool convert`: the same sentences in another format."""

import click

from amtool import formats
from amtool.cli import options


@click.command("convert")
@click.argument("corpus", type=options.FILE)
@options.output
@options.input_format
@options.output_format
@options.graphbank
@options.text
@options.encoding
def command(
    corpus: str,
    output: str,
    input_format: str | None,
    output_format: str | None,
    graphbank: str | None,
    text: str | None,
    encoding: str,
) -> None:
    """Write CORPUS in another format, which --to or the suffix of -o names.

    It only respells what the input holds: `decompose` turns graphs into trees, and
    `postprocess` turns trees into graphs.

    \b
    Examples:
      amtool convert dev.mrp.gz --to penman
      amtool convert gold.eds --text gold.txt -o gold.mrp
    """
    target = formats.output_format(output, output_format)
    if target is None:
        raise click.UsageError(f"name the output's format with --to: {', '.join(formats.WRITABLE)}")
    sentences = formats.read(
        corpus, format=input_format, encoding=encoding, graphbank=graphbank, text=text
    )
    formats.write(options.progress(sentences, "Converting"), output, format=target)
