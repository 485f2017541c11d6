"""The files that `evaluate` and `diagnose` compare: a gold corpus, and some systems' output."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress

import click

from amtool import files, formats
from amtool.cli import streams
from amtool.cli.options import Skip
from amtool.dependencies import TREEBANKS
from amtool.errors import AmtoolError
from amtool.formats.sdp_labels import GENERIC
from amtool.graph import Sentence
from amtool.labels import Relabelling
from amtool.scoring import Evaluation
from amtool.scoring.metrics import METRICS
from amtool.scoring.pairing import ALLOW_MISSING, is_blank
from amtool.scoring.sdp import CORE_LABELS

# The graphbanks whose scores each flag changes.
_FLAGS: Mapping[str, Sequence[str]] = {
    "no_punct": (*CORE_LABELS, *TREEBANKS),
    "no_tops": (*CORE_LABELS,),
    "universal": (*TREEBANKS,),
    "edm_compat": ("eds",),
    "no_wiki": ("amr",),
}


@dataclass(frozen=True)
class Reader:
    """The options that say how to read the `paths`, which are all of a command's corpora."""

    paths: Sequence[str]
    graphbank: str | None
    input_format: str | None
    text: str | None
    encoding: str
    skip: Skip
    labels: Relabelling

    def __post_init__(self) -> None:
        if [*self.paths, self.text].count(files.STANDARD_STREAM) > 1:
            raise click.UsageError("only one of the files can be stdin")

    def comparison(
        self, gold: str, systems: Sequence[str], allow_missing: bool
    ) -> tuple[list[Sentence], list[list[Sentence]]]:
        """The gold sentences, and each system's in its own order."""
        in_gold = self._annotated(gold, self.text)
        expected = self._relabelled(in_gold)
        return expected, [self._system(path, in_gold, allow_missing) for path in systems]

    def corpus(self, path: str) -> list[Sentence]:
        """The sentences of another gold corpus."""
        return self._relabelled(self._annotated(path, None))

    def _annotated(self, path: str, text: str | None) -> list[Sentence]:
        sentences = self._read(path, self.skip, text)
        if all(map(is_blank, sentences)):
            where = sentences[0].location
            raise AmtoolError("it has no sentence to score", where, "give a gold corpus")
        _check_graphs(sentences)
        return sentences

    def _relabelled(self, gold: Sequence[Sentence]) -> list[Sentence]:
        return list(self.labels.corpus(s for s in gold if not (self.skip and is_blank(s))))

    def _system(self, path: str, gold: Sequence[Sentence], allow_missing: bool) -> list[Sentence]:
        faults: list[AmtoolError] = []
        found = self._read(path, faults.append)
        if self.skip:
            found, faults = _without_skipped(gold, found, faults)
        _report_faults(faults, found, allow_missing)
        _check_graphs(found)
        return list(self.labels.corpus(found, predicted=True))

    def _read(self, path: str, on_invalid: Skip, text: str | None = None) -> list[Sentence]:
        sentences = streams.read(
            path,
            format=self.input_format if path in _in_need_of_a_format(self.paths) else None,
            encoding=self.encoding,
            graphbank=self.graphbank,
            text=text,
            on_invalid=on_invalid,
        )
        found = list(sentences)
        if all(sentence.tree is None for sentence in found):
            return found
        from amtool.ties import with_graph  # late, because only trees need the graphbanks

        return list(map(with_graph, found))


def check_flags(graphbank: str) -> None:
    """Refuse the running command's flags that would change no score of this graphbank."""
    given = click.get_current_context().params
    for name, banks in _FLAGS.items():
        if given.get(name) and graphbank in METRICS and graphbank not in banks:
            flag = "--" + name.replace("_", "-")
            raise click.UsageError(
                f"{flag} is for {', '.join(banks)}; leave it out for {graphbank}"
            )


def mention_missing(name: str, evaluation: Evaluation) -> None:
    if evaluation.missing:
        share = f"{evaluation.missing} of {evaluation.sentences}"
        click.echo(f"{name}: {share} graphs missing or malformed, scored as empty", err=True)


def _in_need_of_a_format(paths: Sequence[str]) -> Sequence[str]:
    """The files that --from is for: those whose suffix does not tell, or failing that, all."""
    clear = (*formats.GRAPH_FORMATS, "amconll")
    return [path for path in paths if formats.output_format(path, None) not in clear] or paths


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


def _report_faults(
    faults: Sequence[AmtoolError], sentences: Sequence[Sentence], allow_missing: bool
) -> None:
    """Stop at a system's first malformed sentence or, where they are allowed, mention it."""
    if not faults:
        return
    first = faults[0]
    if all(is_blank(sentence) and not sentence.id for sentence in sentences):
        raise first  # nothing at all could be read, so the whole file is the wrong one
    if not allow_missing:
        raise AmtoolError(first.problem, first.location, f"{first.remedy}, or {ALLOW_MISSING}")
    others = f" (and {len(faults) - 1} more)" if faults[1:] else ""
    click.echo(f"{first.location}: {first.problem}{others}", err=True)


def _check_graphs(sentences: Sequence[Sentence]) -> None:
    for sentence in sentences:
        if sentence.graph is None and not is_blank(sentence):
            remedy = "give a file of graphs or AM trees"
            raise AmtoolError("the sentence has no graph", sentence.location, remedy)


def common_graphbank(sentences: Sequence[Sentence]) -> str:
    """The one graphbank that the sentences say they are of."""
    named = [(sentence.graphbank, sentence) for sentence in sentences if sentence.graphbank]
    # Too few edges leave an SDP file's graphbank open, and then the other file decides.
    named = [pair for pair in named if pair[0] != GENERIC] or named
    if not named:
        raise AmtoolError("cannot tell the graphbank", sentences[0].location, "name it with -g")
    graphbank, first = named[0]
    for other, sentence in named:
        if other != graphbank and not {other, graphbank} <= set(TREEBANKS):
            problem = f"this graph is {other}, but the one at {first.location} is {graphbank}"
            raise AmtoolError(problem, sentence.location, "compare graphs of one graphbank")
    return graphbank
