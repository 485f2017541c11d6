"""`amtool decompose`: from graphs to AM trees."""

import json
from contextlib import nullcontext
from typing import Any

import click

from amtool import formats
from amtool.cli import options, streams
from amtool.cli.corpus import corpus_options, open_corpus
from amtool.files import open_output


@click.command("decompose")
@corpus_options
@options.output
@click.option(
    "--report",
    "report_file",
    metavar="FILE",
    type=options.FILE,
    help="Write the counts as JSON, with the id and reason of each graph that is not exact.",
)
@options.jobs
def command(output: str, report_file: str | None, jobs: int, **source: Any) -> None:
    """Find an AM dependency tree for each graph of CORPUS, and write the trees as amconll.

    CORPUS is a raw corpus or the output of `preprocess`. A tree is exact if `postprocess` gives
    back its graph's labels, edges, properties and tops, and otherwise approximate.

    \b
    Example:
      amtool decompose dev.mrp.gz -o dev.amconll --report dev.json
    """
    from amtool.decomposition.report import Report

    if report_file == output:
        raise click.UsageError("--report and the trees would go to the same place; use two files")
    if report_file:
        options.check_not_an_input(click.get_current_context(), "report_file", "--report")
    options.check_suffix(output, "amconll")
    pipeline, sentences = open_corpus(**source)
    report = Report()
    # The report is opened first, so that a path that cannot be written is known before the work.
    with open_output(report_file) if report_file else nullcontext() as stream:
        outcomes = streams.each(pipeline.decompose, sentences, source["skip"], jobs=jobs)
        outcomes = options.progress(outcomes, "Decomposing")
        formats.write(map(report.add, outcomes), output, format="amconll")
        if stream:
            print(json.dumps(report.to_dict(), indent=2, ensure_ascii=False), file=stream)
    hint = "; --report FILE says why" if report.problems and not report_file else ""
    click.echo(f"{report}{hint}", err=True)
