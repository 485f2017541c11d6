"""`amtool diagnose`: where parsers fail, and how far their test scores can be trusted."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import click

from amtool import files, formats, scoring
from amtool.cli import options
from amtool.cli.comparison import Reader, check_flags, common_graphbank, mention_missing
from amtool.diagnosis.arcs import Scheme
from amtool.diagnosis.constructions import read_rows
from amtool.diagnosis.difficulty import Run
from amtool.diagnosis.relations import MIN_COUNT
from amtool.diagnosis.report import EXAMPLES, Choices, Corpus, Diagnosis, diagnose
from amtool.diagnosis.serialization import to_dict
from amtool.display.diagnosis import show_diagnosis
from amtool.errors import AmtoolError, Location
from amtool.graph import Sentence
from amtool.labels import LabelMap, Relabelling
from amtool.labels.components import SIZES

# The folders that `amtool crossval` may write, with the number of components of each.
_SETTINGS = {**{f"components-{size}": size for size in SIZES}, "labels-as-given": None}
_progress = partial(options.progress, streaming=False)


@click.command("diagnose")
@click.argument("gold", type=options.FILE)
@click.argument("systems", metavar="SYSTEM...", nargs=-1, required=True, type=options.FILE)
@options.as_json
@click.option("--html", metavar="FILE", type=options.FILE, help="Write the report as a web page.")
@click.option(
    "--reference",
    "references",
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
    "focus",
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
def command(
    gold: str,
    systems: tuple[str, ...],
    as_json: bool,
    html: str | None,
    references: tuple[str, ...],
    crossval: Path | None,
    constructions: tuple[str, ...],
    min_count: int,
    hard_below: int | None,
    focus: tuple[str, ...],
    examples: int,
    allow_missing: bool,
    no_punct: bool,
    no_tops: bool,
    components: int | None,
    label_maps: tuple[LabelMap, ...],
    output: str,
    graphbank: str | None,
    input_format: str | None,
    text: str | None,
    encoding: str,
    skip: options.Skip,
) -> None:
    """Show where each SYSTEM fails against GOLD, and how far its score can be trusted.

    The report has the hard relations, what they are confused with, example sentences, and the
    scores of constructions. It takes any parser's trees or graphs.

    \b
    Examples:
      amtool diagnose dev.mrp.gz out.mrp
      amtool diagnose test.conllu a.conllu b.conllu --reference train.conllu --html report.html
      amtool diagnose test.conll out.conll --crossval runs/tut --json
    """
    as_json = as_json or files.suffix(output) == ".json"
    if files.suffix(output) == ".html":
        raise click.UsageError(f"-o takes the text or the JSON; give --html {output}")
    if html:
        options.check_not_an_input(click.get_current_context(), "html", "--html")
        if as_json and html == output:
            raise click.UsageError("two reports would go to one place; give --html its own file")
    rows = [row for path in constructions for row in read_rows(path)]
    below = None if hard_below is None else hard_below / 100
    labels = Relabelling(components, label_maps)
    paths = [gold, *systems, *references]
    reader = Reader(paths, graphbank, input_format, text, encoding, skip, labels)
    expected, found = reader.comparison(gold, systems, allow_missing)
    pooled = list(chain(*map(reader.corpus, references)))
    runs = list(_runs(crossval, graphbank, replace(labels, components=None))) if crossval else []
    bank = common_graphbank([*expected, *chain(*found), *pooled, *(run.gold[0] for run in runs)])
    check_flags(bank)

    diagnosis = diagnose(
        _corpus([gold], expected),
        [_corpus([path], sentences) for path, sentences in zip(systems, found, strict=True)],
        Scheme(bank.partition("-")[0], scoring.Options(tops=not no_tops, punctuation=not no_punct)),
        Choices(min_count, below, examples, focus, rows),
        allow_missing=allow_missing,
        reference=_corpus(references, pooled) if references else None,
        crossval=runs,
        track=_progress,
    )
    for name, evaluation in zip(diagnosis.systems, diagnosis.evaluations, strict=True):
        mention_missing(name, evaluation)
    _write(diagnosis, output, as_json, html)


def _corpus(paths: Sequence[str], sentences: Sequence[Sentence]) -> Corpus:
    return Corpus(", ".join(map(files.input_name, paths)), sentences)


def _runs(folder: Path, graphbank: str | None, labels: Relabelling) -> Iterator[Run]:
    def read(setting: str, name: str) -> list[Sentence]:
        path = min((folder / setting).glob(f"{name}.*"), default=None)
        if path is None:
            remedy = "run `amtool crossval` again to finish it"
            raise AmtoolError(f"it has no {name} file", Location(str(folder / setting)), remedy)
        sentences = formats.read(path, graphbank=graphbank)
        return list(map(labels.sentence, _progress(sentences, f"Reading {setting}")))

    settings = [setting for setting in _SETTINGS if (folder / setting).is_dir()]
    if not settings:
        problem = "it has no folder components-N or labels-as-given"
        raise AmtoolError(problem, Location(str(folder)), "give the -o of `amtool crossval`")
    for setting in settings:
        yield Run(setting, _SETTINGS[setting], read(setting, "gold"), read(setting, "parsed"))


def _write(diagnosis: Diagnosis, output: str, as_json: bool, html: str | None) -> None:
    """A web page takes the place of the text, unless -o asks for that too."""
    if html:
        from amtool.display.html import write_html

        with files.open_output(html) as stream:
            write_html(diagnosis, stream)
    if as_json:
        with files.open_output(output) as stream:
            print(json.dumps(to_dict(diagnosis), indent=2, allow_nan=False), file=stream)
    elif not html or output != files.STANDARD_STREAM:
        with files.open_output(output) as stream:
            show_diagnosis(diagnosis, stream)
