"""The options of `train` that say which tasks there are, and the corpora that they name."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import click

from amtool import data as layout
from amtool.cli.options import Skip
from amtool.cli.streams import as_graphbank
from amtool.data import Corpus
from amtool.decomposition.rules import Rules, read_rules
from amtool.dependencies import TREEBANKS
from amtool.graph import Sentence
from amtool.graphbanks import get_graphbank
from amtool.labels import LabelMap, Relabelling
from amtool.pipeline import Pipeline, graphbank_of, of_graphbank
from amtool.trust import full_name

if TYPE_CHECKING:
    from amtool.model import Model

MAX_WEIGHT = 1000


@dataclass(frozen=True)
class TaskOptions:
    """With several tasks, each value of the repeated options is NAME=VALUE."""

    names: Sequence[str]
    data: Path
    train_files: Sequence[str]
    silver_files: Sequence[str]
    dev_files: Sequence[str]
    weights: Sequence[str]
    rules: Sequence[str]
    random_rules: int | None
    lexicons: str | None
    spacy: str | None
    input_format: str | None
    encoding: str
    skip: Skip
    components: int | None
    label_maps: tuple[LabelMap, ...]

    def corpora(self) -> list[Corpus]:
        """Find each task's files and open them. This needs no torch, so mistakes show at once."""
        if not self.names and not (self.train_files and self.dev_files):
            raise click.UsageError("give -g NAME, or both --train FILE and --dev FILE")
        return [self._corpus(name) for name in dict.fromkeys(self.names or [""])]

    def continuing(self, corpus: Corpus, old: "Model") -> Corpus:
        """A task keeps an old model's rules, tagger and word lists, unless it is given others."""
        donor = old.task_like(corpus.name, corpus.pipeline.graphbank.name)
        own_rules = (
            self._values("--rules", self.rules, corpus.name) or self.random_rules is not None
        )
        if donor is None:
            return corpus
        before = old.tasks[donor].pipeline
        bank = (corpus.pipeline if own_rules else before).graphbank
        rules = None if bank.name in TREEBANKS else bank.rules
        pipeline = self._pipeline(bank.name, rules, self.spacy or before.spacy)
        if self.lexicons is None:
            pipeline.graphbank = replace(before.graphbank, rules=pipeline.graphbank.rules)
        return replace(corpus, pipeline=pipeline)

    def _corpus(self, name: str) -> Corpus:
        tables = [read_rules(path) for path in self._values("--rules", self.rules, name)]
        rules = tables[-1] if tables else None
        bank = get_graphbank(name, has_rules=bool(rules)).name if name else None

        def read(paths: Sequence[Path]) -> Iterator[Sentence]:
            sentences = layout.read(
                paths, None, format=self.input_format, encoding=self.encoding, skip=self.skip
            )
            return as_graphbank(sentences, bank)

        def split(split: str, given: Sequence[str]) -> Iterator[Sentence]:
            paths = [Path(path) for path in self._values(f"--{split}", given, name)]
            return read(paths or layout.find(self.data, name, split))

        labels = Relabelling(self.components, self.label_maps)
        train = labels.corpus(split("train", self.train_files))
        dev = map(labels.sentence, split("dev", self.dev_files))
        first = next(train)
        bank = bank or graphbank_of(first).name
        if self.random_rules is not None and first.tree is not None and bank not in TREEBANKS:
            raise click.UsageError(
                "the corpus is decomposed already; --random-rules needs a raw one"
            )
        silver = None
        if paths := self._values("--silver", self.silver_files, name):
            silver = of_graphbank(bank, map(labels.sentence, read(list(map(Path, paths)))))
        return Corpus(
            name or bank,
            self._pipeline(bank, rules, self.spacy),
            of_graphbank(bank, chain([first], train)),
            of_graphbank(bank, dev),
            read(layout.held_out_files(self.data, name) if name else []),
            self._weight(name),
            silver,
        )

    def _pipeline(self, bank: str, rules: Rules | None, spacy: str | None) -> Pipeline:
        """An option passes over a task that has no use for it only if another task has."""
        banks = [get_graphbank(name, has_rules=True) for name in self.names]
        lexicons, seed = self.lexicons, self.random_rules
        if not get_graphbank(bank).learns and any(other.learns for other in banks):
            lexicons = None
        if bank in TREEBANKS and any(other.name not in TREEBANKS for other in banks):
            seed = None
        spacy = spacy and full_name(spacy)
        return Pipeline(bank, spacy=spacy, rules=rules, random_rules=seed, lexicons=lexicons)

    def _values(self, option: str, given: Sequence[str], name: str) -> list[str]:
        """The values that an option gives to one task."""
        values = []
        for value in given:
            owner, equals, rest = value.partition("=")
            if equals and owner.lower() in self.names:
                values += [rest] * (owner.lower() == name)
            elif len(set(self.names)) > 1:
                names = ", ".join(self.names)
                raise click.UsageError(f"with several tasks, give {option} NAME=..., for {names}")
            else:
                values.append(value)
        return values

    def _weight(self, name: str) -> float:
        given = ["1", *self._values("--weight", self.weights, name)][-1]
        weight = click.FloatRange(0, MAX_WEIGHT, min_open=True)(given)
        if weight is None or math.isnan(weight):
            raise click.UsageError(f"--weight {given} is not a number")
        return float(weight)
