"""`amtool crossval`: k-fold runs, at one or several label granularities."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import click

from amtool import data, files, formats
from amtool.cli import options, training_options
from amtool.diagnosis.crossval import Corpus, Run
from amtool.diagnosis.crossval_folds import make_folds
from amtool.diagnosis.crossval_scores import score, summary
from amtool.diagnosis.crossval_tables import Cell, Table, tables
from amtool.display.scores import percent, span, table, wide_console
from amtool.errors import AmtoolError
from amtool.graph import Sentence
from amtool.labels import LabelMap, Relabelling
from amtool.pipeline import Pipeline, graphbank_of, postprocess
from amtool.settings import Settings
from amtool.training import presets


def _sizes(ctx: click.Context, param: click.Parameter, given: str | None) -> list[int | None]:
    if given is None:
        return [None]
    sizes = {size.strip() for size in given.split(",")}
    if not sizes <= {"1", "2", "3"}:
        raise click.BadParameter("give 1, 2 or 3, or several of them, as in 1,2,3")
    return [int(size) for size in sorted(sizes)]


@click.command("crossval")
@click.argument("corpora", metavar="CORPUS...", nargs=-1, required=True, type=options.FILE)
@click.option(
    "--folds",
    metavar="N",
    type=click.IntRange(min=2),
    default=10,
    show_default=True,
    help="How many parts to divide the corpus into.",
)
@click.option(
    "-o",
    "--output",
    metavar="DIR",
    type=training_options.PATH,
    default="crossval",
    show_default=True,
    help="The folder for the parses and the scores.",
)
@click.option(
    "--components",
    metavar="1,2,3",
    callback=_sizes,
    help="TUT: run once for each of these numbers of label components.",
)
@options.label_map
@click.option("--json", "as_json", is_flag=True, help="Write the summary as JSON.")
@training_options.preset
@training_options.config
@training_options.overrides
@training_options.epochs
@click.option("--seed", metavar="N", type=click.IntRange(min=0), help="Seeds folds and training.")
@training_options.spacy
@options.device
@options.graphbank
@options.input_format
@options.encoding
@options.skip_invalid
@click.option("--force", is_flag=True, help="Start again, even if some folds are done.")
def command(
    corpora: tuple[str, ...],
    folds: int,
    output: Path,
    components: list[int | None],
    label_maps: tuple[LabelMap, ...],
    as_json: bool,
    preset: str | None,
    config: Path | None,
    overrides: dict[str, Any],
    epochs: int | None,
    seed: int | None,
    spacy: str | None,
    device: str,
    graphbank: str | None,
    input_format: str | None,
    encoding: str,
    skip: options.Skip,
    force: bool,
) -> None:
    """Parse each sentence with a model trained on the other folds, and score them all.

    Every fold has its share of each CORPUS file. The epoch is chosen on a tenth of the training
    data. The same command resumes a run that was stopped.

    \b
    Examples:
      amtool crossval train.conllu dev.conllu --folds 5 -o runs/ud
      amtool crossval tut/*.tut --components 1,2,3 --skip-invalid -o runs/tut
    """
    shorthands = {k: v for k, v in (("epochs", epochs), ("seed", seed)) if v is not None}
    preset = preset or presets.DEFAULT
    settings = presets.settings_for(preset, config, overrides | shorthands)
    if len({Path(path).resolve() for path in corpora}) < len(corpora):
        raise click.UsageError("a file is given twice, so its sentences would be in two folds")
    parts = [
        _filled(
            data.read([Path(path)], graphbank, format=input_format, encoding=encoding, skip=skip)
        )
        for path in corpora
    ]
    bank = graphbank_of(parts[0][0])
    sentences = [_gold(sentence, bank.name) for sentence in chain(*parts)]
    split = make_folds([len(part) for part in parts], folds, settings.training.seed)

    runs = {}
    for size in components:
        gold = list(Relabelling(size, label_maps).corpus(sentences))
        folder = output / (f"components-{size}" if size else "labels-as-given")
        runs[size] = Run(gold, split, folder, recipe=repr((settings, spacy)))
    for run in runs.values():
        run.claim(force=force)

    learn = _Learner(Pipeline(bank.name, spacy=spacy), preset, settings, device)
    outcomes = {}
    for size, run in runs.items():
        parsed = run.parse(learn, bank.format, lambda message: click.echo(message, err=True))
        outcomes[run.folder.name] = score(run.gold, parsed, bank.name, split, size)
    found = json.dumps(summary(outcomes, bank.name, settings.training.seed), indent=2)
    with files.open_output(output / "summary.json") as stream:
        print(found, file=stream)
    if as_json:
        click.echo(found)
    else:
        _show(tables(list(outcomes.values())))


def _filled(sentences: Iterable[Sentence]) -> list[Sentence]:
    """What only holds the place of a skipped sentence belongs in no fold."""
    given = list(sentences)
    if kept := [sentence for sentence in given if not formats.is_placeholder(sentence)]:
        return kept
    raise AmtoolError("every sentence is empty", given[0].location, "give annotated corpora")


def _gold(sentence: Sentence, bank: str) -> Sentence:
    """The sentence with its graph and no tree, so that every fold decomposes as it has learned."""
    if sentence.graph is None and sentence.tree is None:
        raise AmtoolError("the sentence has no graph", sentence.location, "give annotated corpora")
    if (other := graphbank_of(sentence).name) != bank:
        problem = f"this graph is {other}, but the first one is {bank}"
        raise AmtoolError(problem, sentence.location, "give corpora of one graphbank, or -g")
    return replace(sentence if sentence.graph else postprocess(sentence), tree=None)


@dataclass(frozen=True)
class _Learner:
    pipeline: Pipeline
    preset: str
    settings: Settings
    device: str

    def __call__(self, train: Corpus, dev: Corpus, test: Corpus, scratch: Path) -> Corpus:
        from rich.console import Console

        from amtool.parser import Parser
        from amtool.training import run
        from amtool.training.checkpoints import is_finished

        if not is_finished(folder := scratch / "model"):
            run.train(
                [data.Corpus(self.pipeline.graphbank.name, self.pipeline, train, dev)],
                folder,
                preset=self.preset,
                settings=self.settings,
                device=self.device,
                resume=True,
                console=Console(stderr=True),
            )
        parser = Parser.load(folder, device=self.device)
        return list(parser.parse(test, graphs=True))


def _show(found: Iterable[Table]) -> None:
    with files.open_output(files.STANDARD_STREAM) as stream:
        console = wide_console(stream)
        for position, (title, columns, rows) in enumerate(found):
            console.print("\n" * bool(position) + title, style="bold")
            console.print(table(["", *columns], ([name, *_texts(cells)] for name, cells in rows)))


def _texts(cells: Sequence[Cell]) -> Iterable[str]:
    for cell in cells:
        if isinstance(cell, int):
            yield f"{cell:,}"
        else:
            yield span(cell) if isinstance(cell, tuple) else percent(cell)
