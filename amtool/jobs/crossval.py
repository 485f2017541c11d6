"""Cross-validation, at one or several label granularities."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from amtool import formats
from amtool.diagnosis.crossval import Run, folder_name, make_folds
from amtool.diagnosis.crossval_scores import Outcome, score, summary
from amtool.errors import AmtoolError, TerminatedError, UsageError
from amtool.formats import data_folder
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.pipeline import Pipeline, graphbank_of, postprocess
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    File,
    check_choice,
    check_range,
    listed,
    relabelling,
)
from amtool.jobs.reading import Reader, skipping
from amtool.settings import Settings
from amtool.training import presets
from amtool.training.corpus import Corpus as TaskCorpus
from amtool.training.held_out import without_corpus_tags
from amtool.util import files, locks, process
from amtool.util.progress import Callback, Progress


class Study(NamedTuple):
    """The scores with each choice of labels, and their `summary` as JSON has it."""

    outcomes: Sequence[Outcome]
    summary: dict[str, object]


def crossval(
    corpus: File | Sequence[File],
    *,
    folds: int = 10,
    output: File = "crossval",
    components: int | Sequence[int] | None = None,
    label_map: File | Sequence[File] | None = None,
    preset: str | None = None,
    config: File | None = None,
    settings: Mapping[str, Any] | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    spacy: str | None = None,
    device: str = "auto",
    graphbank: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    force: bool = False,
    progress: Callback | None = None,
) -> Study:
    """Parse each sentence with a model trained on the other folds, and score them all.

    `corpus` is a file or a list of them, and every fold has its share of each. The parses and the
    scores go to the folder `output`, from which the same call resumes a run that was stopped.
    """
    check_range("--folds", folds, 2)
    check_choice("--from", format, formats.READABLE)
    progress, paths = Progress.of(progress), list(map(Path, listed(corpus)))
    choices = {size: relabelling(size, label_map) for size in sorted(listed(components)) or [None]}
    preset = preset or presets.DEFAULT
    overrides = presets.overrides_of(settings, epochs=epochs, seed=seed)
    chosen = presets.settings_for(preset, Path(config) if config else None, overrides)
    if not paths:
        raise UsageError("there is no corpus to divide into folds")
    if len({path.resolve() for path in paths}) < len(paths):
        raise UsageError("a file is given twice, so its sentences would be in two folds")
    if graphbank:
        get_graphbank(graphbank)
    with skipping(skip_invalid, progress) as skip:
        reader = Reader(graphbank, progress=progress)
        read = partial(
            data_folder.read,
            bank=None,
            format=format,
            encoding=encoding,
            skip=skip,
            select=graphbank,
        )
        parts = [_filled(reader.with_graphbank(read([path]))) for path in paths]
    bank = graphbank_of(parts[0][0])
    sentences = [_gold(sentence, bank.name) for sentence in chain(*parts)]
    split = make_folds(parts, folds, chosen.training.seed)

    learn = _Learner(Pipeline(bank.name, spacy=spacy), preset, chosen, device, progress)
    learn.check()  # before `force` deletes anything
    untagged, recipe = without_corpus_tags(sentences, learn.pipeline), repr((chosen, spacy))
    runs = {}
    for size, labels in choices.items():
        folder = Path(output, folder_name(size))
        runs[size] = Run(list(labels.corpus(sentences)), split, folder, recipe, untagged)
    with locks.claim_folder(Path(output)):
        for run in runs.values():
            run.claim(force=force)
            for folder in [run.folder, *run.folder.glob("*/")]:
                locks.clear_leftovers(folder)
        if force:
            Path(output, "summary.json").unlink(missing_ok=True)

        outcomes = {}
        for size, run in runs.items():
            parsed = run.parse(learn, _format(bank.declaration, sentences), progress)
            outcomes[run.folder.name] = score(run.gold, parsed, bank.name, split, size)
        study = Study(list(outcomes.values()), summary(outcomes, bank.name, chosen.training.seed))
        with files.open_output(Path(output, "summary.json")) as stream:
            print(json.dumps(study.summary, indent=2), file=stream)
    return study


def _format(bank: Declaration, gold: Sequence[Sentence]) -> str:
    """The bank's usual format, or MRP where that might not hold the corpus.

    A table needs tokens, and PENMAN cannot spell every role of a verbatim bank.
    """
    lacks_tokens = bank.nodes_are_words and any(sentence.tokens is None for sentence in gold)
    return "mrp" if lacks_tokens or bank.verbatim else bank.format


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
    progress: Progress

    def check(self) -> None:
        """Refuse a device, a precision or a spaCy pipeline that this machine lacks."""
        with process.loading():
            from amtool.training.loop import Hardware

        Hardware.find(self.device, 1, 1, self.settings.training.precision)
        self.pipeline.tokenize(Sentence(text="Ready?"))

    def __call__(
        self,
        train: Sequence[Sentence],
        dev: Sequence[Sentence],
        test: Sequence[Sentence],
        scratch: Path,
    ) -> list[Sentence]:
        from amtool.model.parser import Parser
        from amtool.training import run
        from amtool.training.checkpoints import is_finished

        if not is_finished(folder := scratch / "model"):
            try:
                run.train(
                    [TaskCorpus(self.pipeline.graphbank.name, self.pipeline, train, dev)],
                    folder,
                    preset=self.preset,
                    settings=self.settings,
                    device=self.device,
                    resume=True,
                    progress=self.progress,
                )
            except TerminatedError as error:  # whose remedy names a flag of `train`
                raise TerminatedError(error.problem, remedy="repeat it to go on") from None
        parser = Parser.load(folder, device=self.device)
        return list(parser.parse(test, graphs=True))
