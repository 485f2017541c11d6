"""`amtool evaluate`: a parser's scores against a gold corpus."""

import json
from collections.abc import Sequence

import click

from amtool import files, scoring
from amtool.cli import options
from amtool.cli.comparison import Reader, check_flags, common_graphbank, mention_missing
from amtool.display import show_scores
from amtool.labels import LabelMap, Relabelling, read_label_map


@click.command("evaluate")
@click.argument("gold", type=options.FILE)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.FILE)
@options.as_json
@options.allow_missing
@click.option("--by-label", is_flag=True, help="Add the scores of each edge label.")
@options.no_punct
@click.option("--universal", is_flag=True, help="UD: compare labels without their subtypes.")
@options.components
@options.label_map
@options.no_tops
@click.option("--edm-compat", is_flag=True, help="EDS: compute EDM as the older scorer does.")
@click.option("--no-wiki", is_flag=True, help="AMR: leave :wiki out on both sides.")
@click.option("--breakdown", is_flag=True, help="AMR: add the fine-grained scores.")
@click.option(
    "--seed",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="The seed of the intervals and of the significance test.",
)
@options.output
@options.graphbank
@options.input_format
@options.text
@options.encoding
@options.skip_invalid
def command(
    gold: str,
    systems: tuple[str, ...],
    as_json: bool,
    allow_missing: bool,
    by_label: bool,
    no_punct: bool,
    universal: bool,
    components: int | None,
    label_maps: tuple[LabelMap, ...],
    no_tops: bool,
    edm_compat: bool,
    no_wiki: bool,
    breakdown: bool,
    seed: int,
    output: str,
    graphbank: str | None,
    input_format: str | None,
    text: str | None,
    encoding: str,
    skip: options.Skip,
) -> None:
    """Score the graphs of each SYSTEM against those of GOLD, by the graphbank's metrics.

    Sentences pair by id where both files have ids, and otherwise by order. Each score has a
    bootstrap interval, and two systems are compared by a significance test.

    \b
    Examples:
      amtool evaluate test.mrp.gz out.mrp
      amtool evaluate test.mrp.gz old.mrp new.mrp --json
      amtool evaluate test.conllu out.conllu --no-punct --by-label
    """
    labels = Relabelling(components, (*label_maps, *[read_label_map("ud-universal")] * universal))
    reader = Reader([gold, *systems], graphbank, input_format, text, encoding, skip, labels)
    expected, answers = reader.comparison(gold, systems, allow_missing)
    choices = scoring.Options(
        edm_compat=edm_compat, wiki=not no_wiki, tops=not no_tops, punctuation=not no_punct
    )

    results = []
    for path, found in zip(systems, answers, strict=True):
        bank = common_graphbank([*expected, *found])
        check_flags(bank)
        evaluation = scoring.evaluate(
            expected,
            found,
            bank,
            allow_missing=allow_missing,
            options=choices,
            by_label=by_label,
            breakdown=breakdown,
        )
        name = files.input_name(path)
        mention_missing(name, evaluation)
        results.append((name, evaluation.with_intervals(seed)))
    _write(results, output, as_json or files.suffix(output) == ".json", seed)


def _write(
    results: Sequence[tuple[str, scoring.Evaluation]], output: str, as_json: bool, seed: int
) -> None:
    evaluations = [evaluation for _, evaluation in results]
    significance = (
        scoring.compare(evaluations[0], evaluations[1], seed) if len(evaluations) == 2 else None
    )
    with files.open_output(output) as stream:
        if as_json:
            print(json.dumps(_to_dict(results, significance), indent=2), file=stream)
        else:
            show_scores(results, significance, stream)


def _to_dict(
    results: Sequence[tuple[str, scoring.Evaluation]], significance: scoring.Significance | None
) -> dict[str, object]:
    if len(results) == 1:
        return results[0][1].to_dict()
    return {
        "systems": [{"name": name, **evaluation.to_dict()} for name, evaluation in results],
        "significance": significance.to_dict() if significance else None,
    }
