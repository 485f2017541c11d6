"""Where parsers fail, and how far their test scores can be trusted."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from amtool import formats, scoring
from amtool.diagnosis import report
from amtool.diagnosis.arcs import Scheme
from amtool.diagnosis.constructions import read_rows
from amtool.diagnosis.crossval import folder_name
from amtool.diagnosis.difficulty import Run
from amtool.diagnosis.relations import MIN_COUNT
from amtool.diagnosis.report import EXAMPLES, Choices, Diagnosis
from amtool.errors import AmtoolError, Location
from amtool.graphs.declarations import (
    bank_name,
)
from amtool.graphs.graph import Sentence
from amtool.graphs.labels import Relabelling
from amtool.graphs.labels.components import SIZES
from amtool.jobs.arguments import (
    File,
    check_not_an_input,
    check_range,
    listed,
    relabelling,
)
from amtool.jobs.comparison import (
    Comparison,
    answers_to,
    check_flags,
    common_graphbank,
    mention_missing,
    name_of,
)
from amtool.jobs.graph_values import Graphs, corpora_of, corpus_of
from amtool.jobs.reading import Reader, skipping
from amtool.util import files
from amtool.util.progress import Callback, Progress


def diagnose(
    gold: Graphs,
    system: Graphs | Sequence[Graphs],
    *,
    html: File | None = None,
    reference: Graphs | Sequence[Graphs] | None = None,
    crossval: File | None = None,
    constructions: File | Sequence[File] | None = None,
    min_count: int = MIN_COUNT,
    hard_below: int | None = None,
    relation: str | Sequence[str] | None = None,
    examples: int = EXAMPLES,
    allow_missing: bool = False,
    in_order: bool = False,
    seed: int = 0,
    no_punct: bool = False,
    no_tops: bool = False,
    components: int | None = None,
    label_map: File | Sequence[File] | None = None,
    graphbank: str | None = None,
    format: str | None = None,
    text: File | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    progress: Callback | None = None,
) -> Diagnosis:
    """Find the hard relations, confusions and constructions of a system, or of each in a list.

    `html` is a file for the report as a web page. `reference` is a corpus against which `gold` is
    tested for skew, and `crossval` the folder of a cross-validation. `hard_below` is in percent.
    Corpora are given and paired as for `evaluate`, whose test tells whether two systems differ.
    """
    check_range("--min-count", min_count, 1)
    check_range("--hard-below", hard_below, 0, 100)
    check_range("--examples", examples, 0)
    check_range("--seed", seed, 0)
    test_set, systems = corpus_of(gold, "gold"), corpora_of(system, "system")
    references = corpora_of(reference, "reference") if reference else []
    corpora, progress = [test_set, *systems, *references], Progress.of(progress)
    if html:
        check_not_an_input(
            "--html", html, [*corpora, text, *listed(constructions), *listed(label_map)]
        )
    rows = [row for path in listed(constructions) for row in read_rows(path)]
    labels = relabelling(components, label_map)
    with skipping(skip_invalid, progress) as skip:
        reader = Reader(graphbank, format, encoding, text, skip, progress)
        comparison = Comparison.of(corpora, reader, labels)
        expected, found = comparison.read(test_set, systems, allow_missing)
        pooled = list(chain(*map(comparison.reference, references)))
    runs = []
    if crossval:
        graphbank = comparison.reader.graphbank
        runs = list(_runs(Path(crossval), graphbank, replace(labels, components=None), progress))
    bank = common_graphbank([*expected, *chain(*found), *pooled, *(run.gold[0] for run in runs)])
    check_flags(bank, {"--no-punct": no_punct, "--no-tops": no_tops})

    paired = []
    for name, own in zip(map(name_of, systems), found, strict=True):
        answers = answers_to(expected, own, name, allow_missing=allow_missing, in_order=in_order)
        paired.append(report.Corpus(name, answers))

    limit = None if hard_below is None else hard_below / 100
    reference_name = ", ".join(map(name_of, references))
    diagnosis = report.diagnose(
        report.Corpus(name_of(test_set), expected),
        paired,
        Scheme(bank_name(bank), scoring.Options(tops=not no_tops, punctuation=not no_punct)),
        Choices(min_count, limit, examples, listed(relation), rows),
        seed=seed,
        reference=report.Corpus(reference_name, pooled) if references else None,
        crossval=runs,
        progress=progress,
    )
    for name, evaluation in zip(diagnosis.systems, diagnosis.evaluations, strict=True):
        mention_missing(name, evaluation, progress)
    if html:
        from amtool.display.html import write_html

        with files.open_output(os.fspath(html)) as stream:
            write_html(diagnosis, stream)
    return diagnosis


def _runs(
    folder: Path, graphbank: str | None, labels: Relabelling, progress: Progress
) -> Iterator[Run]:
    """The treebank and its parses, for each choice of labels in a folder that `crossval` wrote."""

    def read(setting: str, name: str) -> list[Sentence]:
        path = min((folder / setting).glob(f"{name}.*"), default=None)
        if path is None:
            remedy = "run `amtool crossval` again to finish it"
            raise AmtoolError(f"it has no {name} file", Location(str(folder / setting)), remedy)
        sentences = formats.read(path, graphbank=graphbank)
        return list(map(labels.sentence, progress.track(sentences, f"Reading {setting}")))

    sizes = [size for size in (*SIZES, None) if (folder / folder_name(size)).is_dir()]
    if not sizes:
        problem = "it has no folder components-N or labels-as-given"
        raise AmtoolError(
            problem, Location(str(folder)), "give the folder that `amtool crossval` wrote"
        )
    for size in sizes:
        setting = folder_name(size)
        yield Run(setting, size, read(setting, "gold"), read(setting, "parsed"))
