"""The options of `train` that say which tasks there are, and the corpora that they name."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

from amtool.decomposition.rules import Rules, read_rules
from amtool.errors import UsageError
from amtool.formats import data_folder
from amtool.graphbanks import get_graphbank
from amtool.graphbanks.pipeline import Pipeline, graphbank_of, of_graphbank
from amtool.graphs.declarations import declared
from amtool.graphs.graph import Sentence
from amtool.graphs.labels import Relabelling
from amtool.jobs.arguments import File, listed
from amtool.jobs.reading import Reader
from amtool.model.trust import full_name
from amtool.training.corpus import Corpus

if TYPE_CHECKING:
    from amtool.model.model import Model

MAX_WEIGHT = 1000

Value = TypeVar("Value")
# The values of an option for the only task, or for each of several by its name.
ByTask: TypeAlias = Sequence[Value] | Mapping[str, Sequence[Value] | Value] | Value | None


@dataclass(frozen=True, kw_only=True)
class TaskOptions:
    """`files` has those that were given for `train`, `dev` and `silver`."""

    names: Sequence[str]
    data: Path
    files: Mapping[str, ByTask[File]]
    weight: ByTask[float]
    rules: ByTask[File]
    random_rules: int | None
    lexicons: str | None
    spacy: str | None
    reader: Reader
    labels: Relabelling

    def corpora(self) -> list[Corpus]:
        """Find each task's files and open them. This needs no torch, so mistakes show at once."""
        if not self.names and not (self.files["train"] and self.files["dev"]):
            raise UsageError("give -g NAME, or both --train FILE and --dev FILE")
        return [self._corpus(name) for name in self.names or [""]]

    def continuing(self, corpus: Corpus, old: "Model") -> Corpus:
        """A task keeps an old model's rules, tagger and word lists, unless it is given others."""
        donor = old.find_task(corpus.name, corpus.pipeline.graphbank.name)
        own_rules = (
            self._values("--rules", self.rules, corpus.name) or self.random_rules is not None
        )
        if donor is None:
            return corpus
        before = old.tasks[donor].pipeline
        bank = (corpus.pipeline if own_rules else before).graphbank
        rules = None if bank.declaration.is_treebank else bank.rules
        pipeline = self._pipeline(bank.name, rules, self.spacy or before.spacy)
        if self.lexicons is None:
            pipeline.graphbank = replace(before.graphbank, rules=pipeline.graphbank.rules)
        return replace(corpus, pipeline=pipeline)

    def _corpus(self, name: str) -> Corpus:
        tables = [read_rules(path) for path in self._values("--rules", self.rules, name)]
        rules = tables[-1] if tables else None
        bank = get_graphbank(name, has_rules=bool(rules)).name if name else None
        reader, labels = replace(self.reader, graphbank=bank), self.labels

        def read(paths: Sequence[Path]) -> Iterator[Sentence]:
            sentences = data_folder.read(
                paths,
                None,
                format=reader.format,
                encoding=reader.encoding,
                skip=reader.skip,
                select=bank,
            )
            return reader.with_graphbank(sentences)

        def given(split: str) -> list[Path]:
            return list(map(Path, self._values(f"--{split}", self.files[split], name)))

        def split(split: str) -> Iterator[Sentence]:
            return read(given(split) or data_folder.find(self.data, name, split))

        train = labels.corpus(split("train"))
        dev = map(labels.sentence, split("dev"))
        first = next(train)
        bank = bank or graphbank_of(first).name
        if (
            self.random_rules is not None
            and first.tree is not None
            and not declared(bank).is_treebank
        ):
            raise UsageError("the corpus is decomposed already; --random-rules needs a raw one")
        silver = None
        if paths := given("silver"):
            silver = of_graphbank(bank, map(labels.sentence, read(paths)))
        # A test file that is named as training data is a test set no more.
        trained = {path.resolve() for path in given("train")}
        tests = data_folder.held_out_files(self.data, name) if name else []
        return Corpus(
            name or bank,
            self._pipeline(bank, rules, self.spacy),
            of_graphbank(bank, chain([first], train)),
            of_graphbank(bank, dev),
            read([path for path in tests if path.resolve() not in trained]),
            self._weight(name),
            silver,
        )

    def _pipeline(self, bank: str, rules: Rules | None, spacy: str | None) -> Pipeline:
        """An option passes over a task that has no use for it only if another task has."""
        banks = [get_graphbank(name, has_rules=True) for name in self.names]
        lexicons, seed = self.lexicons, self.random_rules
        if not declared(bank).follows_amr and any(b.declaration.follows_amr for b in banks):
            lexicons = None
        if declared(bank).is_treebank and any(not other.declaration.is_treebank for other in banks):
            seed = None
        spacy = spacy and full_name(spacy)
        return Pipeline(bank, spacy=spacy, rules=rules, random_rules=seed, lexicons=lexicons)

    def _values(self, flag: str, given: object, name: str) -> list[Any]:
        """The values that an option gives to one task."""
        names = ", ".join(self.names)
        if isinstance(given, Mapping):
            by_task = {task.lower(): values for task, values in given.items()}
            if unknown := sorted(by_task.keys() - set(self.names)):
                raise UsageError(f"{flag} names {unknown[0]!r}, and the tasks are: {names}")
            return listed(by_task.get(name))
        if listed(given) and len(self.names) > 1:
            raise UsageError(f"with several tasks, {flag} must name one of them: {names}")
        return listed(given)

    def _weight(self, name: str) -> float:
        given = [1, *self._values("--weight", self.weight, name)][-1]
        try:
            weight = float(given)
        except (TypeError, ValueError):
            weight = math.nan
        if not 0 < weight <= MAX_WEIGHT:
            raise UsageError(f"--weight must be above 0 and at most {MAX_WEIGHT}, not {given}")
        return weight
