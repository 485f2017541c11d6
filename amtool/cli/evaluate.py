"""`amtool evaluate`: a parser's scores against a gold corpus."""

import json
from typing import Any

import click

from amtool.cli import options
from amtool.cli.progress import TerminalProgress
from amtool.display import show_scores
from amtool.jobs.evaluate import evaluate
from amtool.util import files


@click.command("evaluate")
@click.argument("gold", type=options.FILE)
@click.argument("system", metavar="SYSTEM...", nargs=-1, required=True, type=options.FILE)
@options.as_json
@options.allow_missing
@click.option("--in-order", is_flag=True, help="Pair by position, whatever the ids and texts.")
@click.option(
    "--different-sentences",
    is_flag=True,
    help="Pair by position, and measure by Smatch how alike graphs of different sentences are.",
)
@click.option("--mrp", is_flag=True, help="Add the metric of the MRP shared tasks.")
@click.option("--per-pair", is_flag=True, help="Add the scores of each pair of graphs.")
@click.option("--by-label", is_flag=True, help="Add the scores of each edge label.")
@options.no_punct
@click.option("--universal", is_flag=True, help="UD: compare labels without their subtypes.")
@options.components
@options.label_map
@options.no_tops
@click.option("--edm-compat", is_flag=True, help="EDS: compute EDM as the older scorer does.")
@click.option("--no-wiki", is_flag=True, help="AMR: leave :wiki out on both sides.")
@click.option("--breakdown", is_flag=True, help="AMR: add the fine-grained scores.")
@options.resampling_seed
@options.output
@options.graphbank
@options.input_format
@options.text
@options.encoding
@options.skip_invalid
def command(output: str, as_json: bool, **given: Any) -> None:
    """Score the graphs of each SYSTEM against those of GOLD, by the graphbank's metrics.

    Sentences pair by id or by text, and are refused where neither is certain. Each score has a
    bootstrap interval, and two systems are compared by a significance test.

    \b
    Examples:
      amtool evaluate test.mrp.gz out.mrp
      amtool evaluate test.mrp.gz old.mrp new.mrp --json
      amtool evaluate test.conllu out.conllu --no-punct --by-label
      amtool evaluate claims.amr evidence.amr --different-sentences --per-pair
    """
    scores = evaluate(**given, progress=TerminalProgress())
    with files.open_output(output) as stream:
        if as_json or files.suffix(output) == ".json":
            print(json.dumps(scores.to_dict(), indent=2), file=stream)
        else:
            show_scores(scores.systems, scores.significance, stream, per_pair=scores.per_pair)
