"""`amtool decompose`: from graphs to AM trees."""

from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress


@click.command("decompose")
@options.corpus_options
@options.output
@click.option(
    "--report",
    metavar="FILE",
    type=options.FILE,
    help="Write the counts as JSON, with the id and reason of each graph that is not exact.",
)
@options.jobs
def command(output: str, report: str | None, jobs: int, **source: Any) -> None:
    """Find an AM dependency tree for each graph of CORPUS, and write the trees as amconll.

    CORPUS is a raw corpus or the output of `preprocess`. A tree is exact if `postprocess` gives
    back its graph's labels, edges, properties and tops, and otherwise approximate.

    \b
    Examples:
      amtool decompose dev.mrp.gz -o dev.amconll --report dev.json
      amtool decompose train.penman -g graphs -o train.amconll --save-rules rules.toml
    """
    from amtool.jobs.decompose import Source, decompose

    if report and report != output:
        options.check_not_an_input("report", "--report")
    progress = TerminalProgress(output)
    counts = decompose(Source(**source), output, report=report, jobs=jobs, progress=progress)
    progress(f"{counts}; --report FILE says why" if counts.problems and not report else str(counts))
