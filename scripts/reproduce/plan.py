"""Which models are to be trained, and where each one's work is kept."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from amtool.graphbanks.pipeline import Pipeline
from scripts.lay_out_data import DERIVED
from scripts.reproduce import paper
from scripts.reproduce.corpora import Corpus
from scripts.reproduce.store import digest
from scripts.reproduce.systems import Resource, System


@dataclass(frozen=True)
class Run:
    """One model. It learns `tasks`, is chosen on the dev set of `select`, and parses `scored`."""

    system: System
    seed: int
    tasks: Sequence[Corpus]
    select: str
    scored: Sequence[Corpus]
    folder: Path

    @property
    def scores_file(self) -> Path:
        return self.folder / "scores.json"

    def scores(self) -> Mapping[str, Any]:
        """What `evaluate --json` says, by corpus and split. It is empty until the run is done."""
        try:
            scores: Mapping[str, Any] = json.loads(self.scores_file.read_text("utf-8"))
        except (FileNotFoundError, ValueError):
            return {}
        return scores

    def __str__(self) -> str:
        corpus = "" if self.system.multitask else f" on {self.select}"
        return f"{self.system.name}{corpus}, seed {self.seed}"


@dataclass(frozen=True)
class Plan:
    """`unused` says, of each corpus that was found and is left out, why."""

    systems: Sequence[System]
    corpora: Sequence[Corpus]
    unused: Mapping[str, str]
    seeds: int
    spacy: Resource | None
    overrides: Mapping[str, Any]
    output: Path
    smoke: bool

    @property
    def graphbanks(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if not corpus.is_treebank]

    @property
    def joint_tasks(self) -> list[Corpus]:
        return [corpus for corpus in self.corpora if corpus.name not in paper.PARSED_AS]

    @property
    def joint_select(self) -> str | None:
        """The task that picks a multi-task model's epoch: DM, or the nearest thing to it."""
        names = [corpus.name for corpus in self.joint_tasks if not corpus.is_treebank]
        return next((name for name in ("dm", DERIVED, *names) if name in names), None)

    def lack(self, system: System) -> str | None:
        if system.multitask and (len(self.joint_tasks) < 2 or not self.joint_select):
            return "it needs two corpora besides amr-2015, and graphs in one of them"
        return system.lack

    def pipeline(self, corpus: Corpus) -> Pipeline:
        return Pipeline(corpus.bank, spacy=self.spacy.name if self.spacy else None)

    def key(self, corpus: Corpus) -> str:
        """A digest of all that a corpus's trees depend on."""
        rules = self.pipeline(corpus).graphbank.rules.table
        return digest(corpus.name, corpus.digest, rules, self.spacy and self.spacy.identity)

    @cached_property
    def runs(self) -> list[Run]:
        """Every row gets its first seed before any gets its second."""
        systems = [system for system in self.systems if not self.lack(system)]
        seeds = range(1, self.seeds + 1)
        return [run for seed in seeds for system in systems for run in self._runs(system, seed)]

    def _runs(self, system: System, seed: int) -> Iterator[Run]:
        if not system.multitask:
            for corpus in self.graphbanks:
                yield self._run(system, seed, [corpus], corpus.name, [corpus])
        elif select := self.joint_select:
            names = {task.name for task in self.joint_tasks}
            scored = [c for c in self.graphbanks if paper.PARSED_AS.get(c.name, c.name) in names]
            yield self._run(system, seed, self.joint_tasks, select, scored)

    def _run(
        self, system: System, seed: int, tasks: list[Corpus], select: str, scored: list[Corpus]
    ) -> Run:
        key = digest(system.digest, [self.key(corpus) for corpus in (*tasks, *scored)], select)
        name = "all" if system.multitask else select
        folder = self.output / system.name / f"{name}-{key}" / f"seed-{seed}"
        return Run(system, seed, tasks, select, scored, folder)

    def describe(self) -> Iterator[str]:
        """What will run and what is lacking, a line at a time."""
        names = [corpus.name for corpus in self.corpora]
        derived = " (made from eds)"
        graphbanks = [c.name + derived * bool(c.derived_from) for c in self.graphbanks]
        yield f"Corpora: {', '.join(graphbanks)}"
        unused = dict(self.unused)
        wanted = list(paper.CORPORA)
        treebanks = [corpus.name for corpus in self.corpora if corpus.is_treebank]
        if any(system.multitask for system in self.systems):
            wanted += paper.TREEBANKS
            yield f"Treebanks, for the multi-task rows: {', '.join(treebanks) or 'none'}"
        else:
            unused |= dict.fromkeys(treebanks, "only a multi-task row learns treebanks")
        if missing := [name for name in wanted if name not in (*names, *unused)]:
            yield f"Lacking, of the paper's: {', '.join(missing)}; see docs/guides/corpora.md"
        for reason in dict.fromkeys(unused.values()):
            yield f"Left out: {', '.join(n for n in unused if unused[n] == reason)}: {reason}"
        for system in self.systems:
            runs = [run for run in self.runs if run.system is system]
            done = sum(bool(run.scores()) for run in runs)
            state = f"{len(runs) - done} to train, {done} done"
            lack = self.lack(system)
            yield f"{system.title}: {f'will not run: {lack}' if lack else state}"
        yield f"Seeds: {self.seeds}. The models, the parses and the table go to {self.output}"
