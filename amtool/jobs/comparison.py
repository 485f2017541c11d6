"""The corpora that `evaluate` and `diagnose` compare: a gold one, and some systems' output."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import compress
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError, Location, UsageError
from amtool.graphs.declarations import (
    BANKS,
    GENERIC,
    Declaration,
    bank_name,
    declared,
)
from amtool.graphs.graph import Sentence
from amtool.graphs.labels import Relabelling
from amtool.jobs.arguments import (
    File,
    check_one_stdin,
    is_file,
)
from amtool.jobs.graph_values import Values
from amtool.jobs.reading import Reader, Skip
from amtool.scoring import Evaluation
from amtool.scoring.pairing import ALLOW_MISSING, PairingError, is_blank, pair, pair_in_order
from amtool.util import files
from amtool.util.progress import Progress

Input = File | Values

# The graphbanks whose scores each flag changes.
_CHANGES: Mapping[str, Callable[[Declaration], bool]] = {
    "--no-punct": lambda bank: bank.nodes_are_words,
    "--no-tops": lambda bank: bank.kind == "bilexical",
    "--universal": lambda bank: bank.is_treebank or bank.enhanced,
    "--edm-compat": lambda bank: bank.kind == "anchored",
    "--no-wiki": lambda bank: bank.follows_amr,
}


@dataclass(frozen=True)
class Comparison:
    """Reads the `corpora`, which are all of a job's, as graphs with the same `labels`."""

    corpora: Sequence[Input]
    reader: Reader
    labels: Relabelling

    def __post_init__(self) -> None:
        check_one_stdin([*self.corpora, self.reader.text])

    @staticmethod
    def of(corpora: Sequence[Input], reader: Reader, labels: Relabelling) -> "Comparison":
        """Make a comparison in which all corpora are read as of the `stated_graphbank`, if any."""
        bank = reader.graphbank or stated_graphbank(corpora, reader)
        return Comparison(corpora, replace(reader, graphbank=bank), labels)

    def read(
        self, gold: Input, systems: Sequence[Input], allow_missing: bool
    ) -> tuple[list[Sentence], list[list[Sentence]]]:
        """The gold sentences, and each system's in its own order."""
        in_gold = self._annotated(gold, self.reader.text)
        expected = self._relabelled(in_gold)
        return expected, [self._system(system, in_gold, allow_missing) for system in systems]

    def reference(self, corpus: Input) -> list[Sentence]:
        """The sentences of another gold corpus."""
        return self._relabelled(self._annotated(corpus, None))

    def _annotated(self, corpus: Input, text: File | None) -> list[Sentence]:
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
        self, corpus: Input, gold: Sequence[Sentence], allow_missing: bool
    ) -> list[Sentence]:
        faults: list[AmtoolError] = []
        found = self._graphs(corpus, faults.append)
        if self.reader.skip:
            found, faults = _without_skipped(gold, found, faults)
        if faults:
            self.reader.progress(_excused(faults, found, allow_missing))
        _check_graphs(found)
        return list(self.labels.corpus(found, predicted=True))

    def _graphs(self, corpus: Input, on_invalid: Skip, text: File | None = None) -> list[Sentence]:
        if isinstance(corpus, Values):
            bank = self.reader.graphbank and bank_name(self.reader.graphbank)
            found = list(self.reader.with_graphbank(corpus.read(on_invalid, bank)))
        else:
            format = self.reader.format if corpus in _in_need_of_a_format(self.corpora) else None
            found = list(replace(self.reader, format=format, text=text).read(corpus, on_invalid))
        if all(sentence.tree is None for sentence in found):
            return found
        from amtool.graphbanks.pipeline import with_graph  # late, since only trees need it

        return list(map(with_graph, found))


def stated_graphbank(corpora: Sequence[Input], reader: Reader) -> str | None:
    """Find a bank that some corpus is of, and that a published gold file would not tell.

    Such a file looks like AMR or a basic treebank, while our parses of it name their bank. Only the
    first sentence of each corpus is looked at, and nothing of a pipe, which can be read only once.
    """
    for corpus in corpora:
        first = None
        with suppress(AmtoolError):  # it is reported when the corpus is read
            if isinstance(corpus, Values):
                first = corpus.first()
            elif Path(corpus).is_file():
                first = next(formats.read(Path(corpus), encoding=reader.encoding, default="text"))
        bank = declared(first.graphbank if first else None)
        if _looks_like_another(bank):
            return bank.name
    return None


def _looks_like_another(bank: Declaration) -> bool:
    """Whether a file of this bank that does not name it is taken for AMR or a basic treebank."""
    return bank.verbatim or bank.enhanced


def name_of(corpus: Input) -> str:
    """What a report calls a corpus."""
    return corpus.name if isinstance(corpus, Values) else files.input_name(os.fspath(corpus))


def answers_to(
    gold: Sequence[Sentence],
    system: Sequence[Sentence],
    name: str,
    *,
    allow_missing: bool,
    in_order: bool,
    otherwise: str = "",
) -> list[Sentence]:
    """Find the answer of the system `name` to each gold sentence: by id or text, or `in_order`.

    Where files of one length do not pair, the error offers --in-order, and then `otherwise`.

    Raises:
        AmtoolError: The sentences do not pair, or not one has an answer.
    """
    if all(map(is_blank, system)):
        problem = "it has no graph to score"
        raise AmtoolError(problem, Location(name), "give a parser's output for the gold sentences")
    if in_order:
        return pair_in_order(gold, system)
    try:
        return pair(gold, system, allow_missing=allow_missing)
    except PairingError as error:
        if len(gold) != len(system):
            raise
        remedy = f"{error.remedy}, or --in-order if they are the same, in order{otherwise}"
        raise AmtoolError(error.problem, error.location, remedy) from None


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
            remedy = "compare graphs of one graphbank; -g selects one from a file with several"
            for name in (other, graphbank):
                if _looks_like_another(declared(name)):
                    remedy = f"give -g {name} to read both as that"
            raise AmtoolError(problem, sentence.location, remedy)
    return graphbank


def _in_need_of_a_format(corpora: Sequence[Input]) -> Sequence[File]:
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
    if all(map(is_blank, sentences)):
        # A score of 0 would pass for a result, where the whole file is the wrong one.
        others = f" (nor can the other {len(faults) - 1:,} be read)" if faults[1:] else ""
        raise AmtoolError(first.problem + others, first.location, first.remedy)
    if not allow_missing:
        raise AmtoolError(first.problem, first.location, f"{first.remedy}, or {ALLOW_MISSING}")
    others = f" (and {len(faults) - 1} more)" if faults[1:] else ""
    return f"{first.location}: {first.problem}{others}"


def _check_graphs(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.graph is None and not is_blank(sentence):
            remedy = "give a file of graphs or AM trees"
            raise AmtoolError("the sentence has no graph", sentence.location, remedy)
