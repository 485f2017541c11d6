"""The corpora that `evaluate` and `diagnose` compare: a gold one, and some systems' output."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError, UsageError
from amtool.graphs.declarations import (
    BANKS,
    GENERIC,
    Declaration,
    declared,
)
from amtool.graphs.graph import Sentence
from amtool.graphs.labels import Relabelling
from amtool.jobs.arguments import (
    Corpus,
    File,
    check_one_stdin,
    is_file,
)
from amtool.jobs.reading import Reader, Skip
from amtool.scoring import Evaluation
from amtool.scoring.pairing import ALLOW_MISSING, is_blank
from amtool.util import files
from amtool.util.progress import Progress

# The graphbanks whose scores each flag changes.
_CHANGES: Mapping[str, Callable[[Declaration], bool]] = {
    "--no-punct": lambda bank: bank.nodes_are_words,
    "--no-tops": lambda bank: bank.kind == "bilexical",
    "--universal": lambda bank: bank.is_treebank,
    "--edm-compat": lambda bank: bank.kind == "anchored",
    "--no-wiki": lambda bank: bank.kind == "unanchored",
}


@dataclass(frozen=True)
class Comparison:
    """Reads the `corpora`, which are all of a job's, as graphs with the same `labels`."""

    corpora: Sequence[Corpus]
    reader: Reader
    labels: Relabelling

    def __post_init__(self) -> None:
        check_one_stdin([*self.corpora, self.reader.text])

    def read(
        self, gold: Corpus, systems: Sequence[Corpus], allow_missing: bool
    ) -> tuple[list[Sentence], list[list[Sentence]]]:
        """The gold sentences, and each system's in its own order."""
        in_gold = self._annotated(gold, self.reader.text)
        expected = self._relabelled(in_gold)
        return expected, [self._system(system, in_gold, allow_missing) for system in systems]

    def reference(self, corpus: Corpus) -> list[Sentence]:
        """The sentences of another gold corpus."""
        return self._relabelled(self._annotated(corpus, None))

    def _annotated(self, corpus: Corpus, text: File | None) -> list[Sentence]:
        sentences = self._graphs(corpus, self.reader.skip, text)
        if not sentences:
            raise AmtoolError("there is no gold sentence to score", remedy="give a gold corpus")
        if all(map(is_blank, sentences)):
            where = sentences[0].location
            raise AmtoolError("it has no sentence to score", where, "give a gold corpus")
        _check_graphs(sentences)
        return sentences

    def _relabelled(self, gold: Sequence[Sentence]) -> list[Sentence]:
        return list(self.labels.corpus(s for s in gold if not (self.reader.skip and is_blank(s))))

    def _system(
        self, corpus: Corpus, gold: Sequence[Sentence], allow_missing: bool
    ) -> list[Sentence]:
        faults: list[AmtoolError] = []
        found = self._graphs(corpus, faults.append)
        if self.reader.skip:
            found, faults = _without_skipped(gold, found, faults)
        if faults:
            self.reader.progress(_excused(faults, found, allow_missing))
        _check_graphs(found)
        return list(self.labels.corpus(found, predicted=True))

    def _graphs(self, corpus: Corpus, on_invalid: Skip, text: File | None = None) -> list[Sentence]:
        format = self.reader.format if corpus in _in_need_of_a_format(self.corpora) else None
        found = list(replace(self.reader, format=format, text=text).read(corpus, on_invalid))
        if all(sentence.tree is None for sentence in found):
            return found
        from amtool.graphbanks.pipeline import with_graph  # late, since only trees need it

        return list(map(with_graph, found))


def names_of(corpora: Sequence[Corpus], role: str) -> list[str]:
    """What a report calls each corpus: its path or, if it has none, its `role` and number."""
    return [
        files.input_name(os.fspath(corpus)) if is_file(corpus) else f"{role} {number}"
        for number, corpus in enumerate(corpora, 1)
    ]


def check_flags(graphbank: str, flags: Mapping[str, bool]) -> None:
    """Refuse those of the `flags` that are set, and would change no score of this graphbank."""
    for flag, is_set in flags.items():
        banks = [name for name, bank in BANKS.items() if _CHANGES[flag](bank)]
        if is_set and graphbank in BANKS and graphbank not in banks:
            raise UsageError(f"{flag} is for {', '.join(banks)}; leave it out for {graphbank}")


def mention_missing(name: str, evaluation: Evaluation, progress: Progress) -> None:
    """Report how many graphs the system `name` lacks, if any."""
    if evaluation.missing:
        share = f"{evaluation.missing} of {evaluation.sentences}"
        progress(f"{name}: {share} graphs missing or malformed, scored as empty")


def common_graphbank(sentences: Sequence[Sentence]) -> str:
    """The one graphbank that the sentences say they are of."""
    named = [(sentence.graphbank, sentence) for sentence in sentences if sentence.graphbank]
    # Too few edges leave an SDP file's graphbank open, and then the other file decides.
    named = [pair for pair in named if pair[0] != GENERIC] or named
    if not named:
        raise AmtoolError("cannot tell the graphbank", sentences[0].location, "name it with -g")
    graphbank, first = named[0]
    for other, sentence in named:
        if other != graphbank and not (
            declared(other).is_treebank and declared(graphbank).is_treebank
        ):
            problem = f"this graph is {other}, but the one at {first.location} is {graphbank}"
            raise AmtoolError(problem, sentence.location, "compare graphs of one graphbank")
    return graphbank


def _in_need_of_a_format(corpora: Sequence[Corpus]) -> Sequence[File]:
    """The files that --from is for: those whose suffix does not tell, or failing that, all."""
    clear, paths = (*formats.GRAPH_FORMATS, "amconll"), list(filter(is_file, corpora))
    return [path for path in paths if formats.output_format(Path(path), None) not in clear] or paths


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


def _excused(
    faults: Sequence[AmtoolError], sentences: Sequence[Sentence], allow_missing: bool
) -> str:
    """Stop at a system's first malformed sentence or, where they are allowed, describe it."""
    first = faults[0]
    if all(is_blank(sentence) and not sentence.id for sentence in sentences):
        raise first  # nothing at all could be read, so the whole file is the wrong one
    if not allow_missing:
        raise AmtoolError(first.problem, first.location, f"{first.remedy}, or {ALLOW_MISSING}")
    others = f" (and {len(faults) - 1} more)" if faults[1:] else ""
    return f"{first.location}: {first.problem}{others}"


def _check_graphs(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.graph is None and not is_blank(sentence):
            remedy = "give a file of graphs or AM trees"
            raise AmtoolError("the sentence has no graph", sentence.location, remedy)
