"""`amtool evaluate`: a parser's scores against a gold corpus."""

import json
from collections.abc import Sequence
from functools import partial
from itertools import compress

import click

from amtool import files, formats, scoring
from amtool.cli import options
from amtool.dependencies import TREEBANKS
from amtool.display import show_scores
from amtool.errors import AmtoolError
from amtool.formats.sdp_labels import GENERIC
from amtool.graph import Sentence
from amtool.labels import LabelMap, Relabelling, read_label_map
from amtool.scoring.pairing import ALLOW_MISSING, is_blank


@click.command("evaluate")
@click.argument("gold", type=options.FILE)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.FILE)
@click.option("--json", "as_json", is_flag=True, help="Write JSON, with scores as fractions of 1.")
@click.option("--allow-missing", is_flag=True, help="Score absent or malformed graphs as empty.")
@click.option("--by-label", is_flag=True, help="Add the scores of each edge label.")
@click.option("--no-punct", is_flag=True, help="Trees, DM, PAS, PSD: leave punctuation out.")
@click.option("--universal", is_flag=True, help="UD: compare labels without their subtypes.")
@options.components
@options.label_map
@click.option("--no-tops", is_flag=True, help="DM, PAS, PSD: leave the tops out.")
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
    if [gold, *systems, text].count(files.STANDARD_STREAM) > 1:
        raise click.UsageError("only one of the files can be stdin")
    format_of = dict.fromkeys(_in_need_of_a_format([gold, *systems]), input_format)
    read = partial(formats.read, encoding=encoding, graphbank=graphbank)
    in_gold = list(read(gold, format=format_of.get(gold), text=text, on_invalid=skip))
    if all(map(is_blank, in_gold)):
        raise AmtoolError("it has no sentence to score", in_gold[0].location, "give a gold corpus")
    _check_graphs(in_gold)
    labels = Relabelling(components, (*label_maps, *[read_label_map("ud-universal")] * universal))
    expected = list(labels.corpus(s for s in in_gold if not (skip and is_blank(s))))
    choices = scoring.Options(
        edm_compat=edm_compat, wiki=not no_wiki, tops=not no_tops, punctuation=not no_punct
    )

    results = []
    for path in systems:
        faults: list[AmtoolError] = []
        found = list(read(path, format=format_of.get(path), on_invalid=faults.append))
        if skip:
            found, faults = _without_skipped(in_gold, found, faults)
        _report_faults(faults, found, allow_missing)
        _check_graphs(found)
        evaluation = scoring.evaluate(
            expected,
            list(labels.corpus(found, predicted=True)),
            _graphbank([*expected, *found]),
            allow_missing=allow_missing,
            options=choices,
            by_label=by_label,
            breakdown=breakdown,
        )
        name = files.input_name(path)
        if evaluation.missing:
            share = f"{evaluation.missing} of {evaluation.sentences}"
            click.echo(f"{name}: {share} graphs missing or malformed, scored as empty", err=True)
        results.append((name, evaluation.with_intervals(seed)))
    _write(results, output, as_json, seed)


def _in_need_of_a_format(paths: Sequence[str]) -> Sequence[str]:
    """The files that --from is for: those whose suffix does not tell, or failing that, all."""
    unclear = [p for p in paths if formats.output_format(p, None) not in formats.GRAPH_FORMATS]
    return unclear or paths


def _without_skipped(
    gold: Sequence[Sentence], system: list[Sentence], faults: list[AmtoolError]
) -> tuple[list[Sentence], list[AmtoolError]]:
    """A system's sentences and faults, without those whose gold sentence is malformed."""
    skipped = {at: sentence.id for at, sentence in enumerate(gold) if is_blank(sentence)}
    ids = set(skipped.values()).intersection(sentence.id for sentence in system) - {None}
    in_step = len(gold) == len(system) and len(ids) < len(skipped)
    kept = [
        at not in skipped if in_step else sentence.id not in ids
        for at, sentence in enumerate(system)
    ]
    malformed = compress(kept, map(is_blank, system))
    return list(compress(system, kept)), list(compress(faults, malformed))


def _report_faults(
    faults: Sequence[AmtoolError], sentences: Sequence[Sentence], allow_missing: bool
) -> None:
    """Stop at a system's first malformed sentence or, where they are allowed, mention it."""
    if not faults:
        return
    first = faults[0]
    if all(is_blank(sentence) and not sentence.id for sentence in sentences):
        raise first  # nothing at all could be read, so the whole file is the wrong one
    if not allow_missing:
        raise AmtoolError(first.problem, first.location, f"{first.remedy}, or {ALLOW_MISSING}")
    others = f" (and {len(faults) - 1} more)" if faults[1:] else ""
    click.echo(f"{first.location}: {first.problem}{others}", err=True)


def _check_graphs(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.graph is None and not is_blank(sentence):
            step = "turn trees into graphs with `amtool postprocess`"
            remedy = step if sentence.tree else "give a file of graphs"
            raise AmtoolError("the sentence has no graph", sentence.location, remedy)


def _graphbank(sentences: Sequence[Sentence]) -> str:
    """The one graphbank that the sentences say they are of."""
    named = [(sentence.graphbank, sentence) for sentence in sentences if sentence.graphbank]
    # Too few edges leave an SDP file's graphbank open, and then the other file decides.
    named = [pair for pair in named if pair[0] != GENERIC] or named
    if not named:
        raise AmtoolError("cannot tell the graphbank", sentences[0].location, "name it with -g")
    graphbank, first = named[0]
    for other, sentence in named:
        if other != graphbank and not {other, graphbank} <= set(TREEBANKS):
            problem = f"this graph is {other}, but the one at {first.location} is {graphbank}"
            raise AmtoolError(problem, sentence.location, "compare graphs of one graphbank")
    return graphbank


def _write(
    results: Sequence[tuple[str, scoring.Evaluation]], output: str, as_json: bool, seed: int
) -> None:
    evaluations = [evaluation for _, evaluation in results]
    significance = (
        scoring.compare(evaluations[0], evaluations[1], seed) if len(evaluations) == 2 else None
    )
    with files.open_output(output) as stream:
        if as_json:
            print(json.dumps(_to_dict(evaluations, significance), indent=2), file=stream)
        else:
            show_scores(results, significance, stream)


def _to_dict(
    evaluations: Sequence[scoring.Evaluation], significance: scoring.Significance | None
) -> dict[str, object]:
    if len(evaluations) == 1:
        return evaluations[0].to_dict()
    return {
        "systems": [evaluation.to_dict() for evaluation in evaluations],
        "significance": significance.to_dict() if significance else None,
    }
