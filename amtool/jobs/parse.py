"""From text to AM trees or graphs."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TextIO

from amtool import formats
from amtool.errors import AmtoolError, UsageError
from amtool.formats.documents import TSV
from amtool.graphbanks.node_tokens import with_alignments
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    File,
    format_for_parses,
)
from amtool.jobs.reading import Reader, Skip, skipping
from amtool.jobs.texts import Texts
from amtool.settings import BATCH_SIZE
from amtool.util import files, process
from amtool.util.progress import Callback, Progress
from amtool.util.stopwatch import stage
from amtool.util.workers import batches, live_batches, map_batches

if TYPE_CHECKING:
    from amtool.model.parser import Parser, Tally

_ALIGNED = ("mrp", "penman", TSV.name)


def parse(
    sources: Sequence[File],
    output: File,
    *,
    model: "str | Parser | None" = None,
    graphbank: str | None = None,
    to: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    text: File | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    skip_invalid: bool = False,
    split_sentences: bool = False,
    pretokenized: bool = False,
    confidence: bool = False,
    alignments: bool = False,
    batch_size: int = BATCH_SIZE,
    device: str = "auto",
    precision: str = "float32",
    jobs: int = 1,
    progress: Callback | None = None,
) -> None:
    """Parse documents, plain text or the sentences of corpora, and write each parse as it is done.

    The output has trees, unless `to` or its suffix names a format of graphs, or `confidence` or
    `alignments` asks for what only graphs have. `model` may be a `Parser` that is loaded already,
    which then keeps its own task, device, precision and confidence.

    Raises:
        AmtoolError: For a sentence that cannot be read, parsed or written. With `skip_invalid`,
            only if that is so of them all.
    """
    target = _target(output, to, confidence=confidence, alignments=alignments)
    is_table = target == TSV.name  # which has columns for the confidence and for each node's words
    texts = Texts(sources, text_field, id_field, split_sentences, pretokenized)
    progress = Progress.of(progress)
    process.keep_freed_memory()
    with process.loading():
        import torch

        from amtool.model.parser import WINDOW, Parser, Tally

        if isinstance(model, Parser):
            parser = model
        else:
            parser = Parser.load(
                model,
                task=graphbank,
                device=device,
                precision=precision,
                confidence=confidence or (None if is_table else False),
            )
        parser.pipeline.tokenize(Sentence(text="Ready?"))  # loads the lemmas, before any waiting

    with skipping(skip_invalid, progress) as skip:
        bank = parser.pipeline.graphbank.declaration
        select = graphbank or (bank.name if bank.verbatim else None)
        reader = Reader(
            None, format, encoding, text, skip, progress, "text", select=select, any_graphs=True
        )
        sentences = texts.read(reader)
        writes_tags = bank.kind == "bilexical"
        if writes_tags or "pos" in parser.model.inputs.features:
            sentences = _noting_tags(sentences, progress)
        threads = max(torch.get_num_threads() // jobs, 1)
        worker = _Worker(parser, batch_size, target, alignments or is_table, skip_invalid, threads)
        total, outcome = Tally(), _Outcome(skip)

        def parses() -> Iterator[Sentence]:
            nonlocal total
            windows = _windows(sources, sentences, WINDOW * batch_size)
            for parsed, faults, tally in map_batches(worker, windows, jobs):
                total += tally
                for fault in faults:
                    assert skip
                    skip(fault)
                outcome.parsed += sum(not formats.is_placeholder(sentence) for sentence in parsed)
                yield from parsed
                del parsed  # or they would stay while the next window is parsed
            outcome.finish(total.sentences)

        losses = formats.Losses(target, of_graphs_only=True)
        # The table of edges is a view of the graphs, which no one takes for all of them.
        tracked = progress.track(parses() if is_table else losses.watch(parses()), "Parsing")
        on_invalid = outcome.not_written if skip else None
        formats.write(tracked, os.fspath(output), format=target, on_invalid=on_invalid)
        losses.report(progress)
        progress(str(total))


def _noting_tags(sentences: Iterable[Sentence], progress: Progress) -> Iterator[Sentence]:
    """Say once that the input is tagged, so that its score is not taken for one on raw text."""
    is_noted = False
    for sentence in sentences:
        if not is_noted and sentence.tokens and all(token.pos for token in sentence.tokens):
            progress("note: the parses use the input's own tags; raw text will score lower")
            is_noted = True
        yield sentence


@dataclass
class _Outcome:
    """Fails a run that gives only placeholders, before its output replaces a file.

    `parsed` counts the sentences that have a parse, and `unwritten` those that the format refused.
    A format may read ahead, so the last refusal can come after `finish`.
    """

    skip: Skip
    parsed: int = 0
    unwritten: int = 0
    sentences: int | None = None  # in the whole input, once it has ended

    def not_written(self, error: AmtoolError) -> None:
        assert self.skip
        self.skip(error)
        self.unwritten += 1
        self._check()

    def finish(self, sentences: int) -> None:
        self.sentences = sentences
        self._check()

    def _check(self) -> None:
        if self.sentences is None or self.parsed > self.unwritten:
            return
        if not self.parsed:
            remedy = "give sentences with text, or --split-sentences if a line holds many"
            raise AmtoolError("none of the sentences can be parsed", remedy=remedy)
        if self.parsed < self.sentences:  # otherwise the writer says so itself
            problem = "none of the sentences can be both parsed and written"
            raise AmtoolError(problem, remedy="choose another format")


@dataclass(frozen=True)
class _Worker:
    """Parses a window of sentences and encodes them, in the job's own process or in another."""

    parser: "Parser"
    batch_size: int
    format: str
    alignments: bool
    skip_invalid: bool
    threads: int

    def __call__(self, window: list[Sentence]) -> tuple[list[Sentence], list[AmtoolError], "Tally"]:
        import torch

        from amtool.model.parser import Tally

        if torch.get_num_threads() != self.threads:  # only in one of several processes
            torch.set_num_threads(self.threads)
        faults: list[AmtoolError] = []
        holds_graphs = self.format in formats.GRAPH_FORMATS
        self.parser.tally = Tally()
        with process.gc_paused():
            parsed = self.parser.parse(
                window,
                batch_size=self.batch_size,
                on_invalid=faults.append if self.skip_invalid else None,
                graphs=holds_graphs,
                trees=not holds_graphs,
                then=self._encoded,
            )
            return list(parsed), faults, self.parser.tally

    def _encoded(self, sentence: Sentence) -> Sentence:
        with stage("write"):
            if self.alignments:
                sentence = with_alignments(sentence)
            return formats.encoded(sentence, self.format)


def _target(output: File, to: str | None, *, confidence: bool, alignments: bool) -> str:
    """Choose the output's format, and refuse one that cannot hold what is asked for."""
    target = format_for_parses(output, to) or ("mrp" if confidence or alignments else "amconll")
    if target not in formats.WRITABLE:
        remedy = f"give --to one of: {', '.join(formats.WRITABLE)}"
        raise UsageError(f"amtool does not write {target}", remedy=remedy)
    rated = [name for name, format in formats.FORMATS.items() if format.holds_confidence]
    for flag, is_given, able in [
        ("--confidence", confidence, rated),
        ("--alignments", alignments, _ALIGNED),
    ]:
        if is_given and target not in able:
            raise UsageError(f"{target} has no room for {flag}", remedy=f"write {', '.join(able)}")
    return target


def _windows(
    sources: Sequence[File], sentences: Iterable[Sentence], size: int
) -> Iterator[list[Sentence]]:
    """Cut sentences into windows, which do not wait to be full if their input is slow."""
    if any(_may_stall(os.fspath(source)) for source in sources):
        return live_batches(_keeping(sys.stdin, sentences), size)
    return batches(sentences, size)


def _keeping(stdin: TextIO, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
    """Python aborts if at exit it closes a stdin that a thread waits on. This frame prevents it."""
    yield from sentences


def _may_stall(path: str) -> bool:
    """Whether an input is a pipe, a terminal or the like, and not a file that is all there."""
    try:
        source = sys.stdin.fileno() if path == files.STANDARD_STREAM else path
        return not stat.S_ISREG(os.stat(source).st_mode)  # noqa: PTH116
    except (OSError, ValueError):  # the reader says what is wrong
        return False
