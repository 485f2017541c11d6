"""`amtool diagnose`: where parsers fail, and how far their test scores can be trusted."""

import json
from pathlib import Path
from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress
from amtool.diagnosis.relations import MIN_COUNT
from amtool.diagnosis.report import EXAMPLES
from amtool.diagnosis.serialization import to_dict
from amtool.display.diagnosis import show_diagnosis
from amtool.jobs.diagnose import diagnose
from amtool.util import files


@click.command("diagnose")
@click.argument("gold", type=options.FILE)
@click.argument("system", metavar="SYSTEM...", nargs=-1, required=True, type=options.FILE)
@options.as_json
@click.option("--html", metavar="FILE", type=options.FILE, help="Write the report as a web page.")
@click.option(
    "--reference",
    metavar="CORPUS",
    multiple=True,
    type=options.FILE,
    help="Test GOLD for skew against this corpus. Repeats, to pool several files.",
)
@click.option(
    "--crossval",
    metavar="DIR",
    type=click.Path(path_type=Path, readable=False),
    help="Compare the hard relations with the whole treebank, from a run of `amtool crossval`.",
)
@click.option(
    "--constructions",
    metavar="FILE",
    multiple=True,
    type=options.FILE,
    help="More constructions, as label patterns in TOML. Repeats.",
)
@click.option(
    "--min-count",
    metavar="N",
    type=click.IntRange(min=1),
    default=MIN_COUNT,
    show_default=True,
    help="The gold edges that a relation needs to be judged hard.",
)
@click.option(
    "--hard-below",
    metavar="PERCENT",
    type=click.IntRange(0, 100),
    help="The mean F1 under which a relation is hard.  [default: twice the usual odds of an error]",
)
@click.option(
    "--relation",
    metavar="LABEL",
    multiple=True,
    help="Give examples of this relation, in place of the worst ones. Repeats.",
)
@click.option(
    "--examples",
    metavar="N",
    type=click.IntRange(min=0),
    default=EXAMPLES,
    show_default=True,
    help="The examples of each relation. With 0, the report quotes no sentence.",
)
@options.allow_missing
@click.option("--in-order", is_flag=True, help="Pair by position, whatever the ids and texts.")
@options.resampling_seed
@options.no_punct
@options.no_tops
@options.components
@options.label_map
@options.output
@options.graphbank
@options.input_format
@options.text
@options.encoding
@options.skip_invalid
def command(output: str, as_json: bool, html: str | None, **given: Any) -> None:
    """Show where each SYSTEM fails against GOLD, and how far its score can be trusted.

    The report says whether the systems differ. It has the hard relations, what they are confused
    with, example sentences, and the scores of constructions. It takes any parser's trees or graphs.

    \b
    Examples:
      amtool diagnose dev.mrp.gz out.mrp
      amtool diagnose test.conllu a.conllu b.conllu --reference train.conllu --html report.html
      amtool diagnose test.conll out.conll --crossval runs/tut --json
    """
    as_json = as_json or files.suffix(output) == ".json"
    if files.suffix(output) == ".html":
        raise click.UsageError(f"-o takes the text or the JSON; give --html {output}")
    if as_json and html == output:
        raise click.UsageError("two reports would go to one place; give --html its own file")
    diagnosis = diagnose(**given, html=html, progress=TerminalProgress())
    if html and not as_json and output == files.STANDARD_STREAM:
        return  # the web page takes the place of the text
    with files.open_output(output) as stream:
        if as_json:
            print(json.dumps(to_dict(diagnosis), indent=2, allow_nan=False), file=stream)
        else:
            show_diagnosis(diagnosis, stream)
