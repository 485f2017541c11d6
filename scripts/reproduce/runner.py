"""One run: train or resume, parse, and score. Its scores are written last, and mark it as done."""

import gc
import shutil
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from amtool import formats, scoring
from amtool.cli.progress import TerminalProgress
from amtool.formats import data_folder
from amtool.graphbanks.pipeline import postprocess
from amtool.model.parser import Parser
from amtool.training.checkpoints import has_checkpoint, is_finished
from amtool.training.corpus import Corpus as TaskCorpus
from amtool.training.run import train
from amtool.util.progress import NO_PROGRESS
from scripts.reproduce import paper
from scripts.reproduce.corpora import TESTS, Corpus, trees
from scripts.reproduce.plan import Plan, Run
from scripts.reproduce.store import write_json

_AS_THE_PAPER = scoring.Options(edm_compat=True)


@dataclass(frozen=True)
class Runner:
    """Its options change where and how fast a run goes, and so are no part of a run's digest."""

    plan: Plan
    device: str
    jobs: int
    cache: Path | None

    def __call__(self, run: Run) -> None:
        gc.collect()  # Lightning's objects form cycles, which hold the last run's data
        self._train(run)
        scores = {corpus.name: self._score(run, corpus) for corpus in run.scored}
        write_json(scores, run.scores_file)

    def _train(self, run: Run) -> None:
        folder, settings = run.folder / "model", run.system.settings
        settings = replace(settings, training=replace(settings.training, seed=run.seed))
        if is_finished(folder):
            return
        if not has_checkpoint(folder):
            shutil.rmtree(folder, ignore_errors=True)  # it was killed while it was being written
        train(
            [self._task(run, corpus) for corpus in run.tasks],
            folder,
            preset=run.system.preset,
            settings=settings,
            select=run.select,
            cache=self.cache,
            device=self.device,
            jobs=self.jobs,
            resume=True,
            progress=NO_PROGRESS if self.plan.smoke else TerminalProgress(),
        )

    def _task(self, run: Run, corpus: Corpus) -> TaskCorpus:
        plan, pipeline = self.plan, self.plan.pipeline(corpus)
        path = trees(corpus, pipeline, plan.key(corpus), plan.output, self.jobs)
        parsed = [other for other in run.scored if _task_of(other, run) == corpus.name]
        held_out = chain.from_iterable(other.read(*TESTS) for other in parsed or [corpus])
        training = data_folder.read([path], corpus.bank)
        return TaskCorpus(corpus.name, pipeline, training, corpus.read("dev"), held_out)

    def _score(self, run: Run, corpus: Corpus) -> dict[str, object]:
        parser = Parser.load(run.folder / "model", task=_task_of(corpus, run), device=self.device)
        format = formats.FORMATS[parser.pipeline.graphbank.declaration.format]
        scores: dict[str, object] = {}
        for split in corpus.scored_splits:
            gold = [s if s.graph else postprocess(s) for s in corpus.read(split)]
            parsed = [postprocess(sentence) for sentence in parser.parse(gold)]
            path = run.folder / f"{corpus.name}.{split}{format.suffixes[0]}"
            formats.write(parsed, path, format=format.name)
            found = scoring.evaluate(gold, parsed, corpus.bank, options=_AS_THE_PAPER)
            scores[split] = found.to_dict()
        return scores


def _task_of(corpus: Corpus, run: Run) -> str:
    return paper.PARSED_AS.get(corpus.name, corpus.name) if run.system.multitask else corpus.name
