"""From text to AM trees or graphs."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TextIO

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import (
    File,
    format_for_parses,
)
from amtool.jobs.reading import Reader, skipping
from amtool.settings import BATCH_SIZE
from amtool.util import files, process
from amtool.util.progress import Callback, Progress
from amtool.util.workers import batches, live_batches, map_batches

if TYPE_CHECKING:
    from amtool.model.parser import Parser, Tally


def parse(
    source: File,
    output: File,
    *,
    model: str | None = None,
    graphbank: str | None = None,
    to: str | None = None,
    format: str | None = None,
    encoding: str = "utf-8",
    text: File | None = None,
    skip_invalid: bool = False,
    split_sentences: bool = False,
    batch_size: int = BATCH_SIZE,
    device: str = "auto",
    precision: str = "float32",
    jobs: int = 1,
    progress: Callback | None = None,
) -> None:
    """Parse plain text or the sentences of a corpus, and write each parse as it is done.

    The output has trees, unless `to` or its suffix names a format of graphs.
    """
    target = format_for_parses(output, to) or "amconll"
    progress = Progress.of(progress)
    with process.loading():
        import torch

        from amtool.model.parser import WINDOW, Parser, Tally

        parser = Parser.load(model, task=graphbank, device=device, precision=precision)
        parser.pipeline.tokenize(Sentence(text="Ready?"))  # loads spaCy, before any waiting

    with skipping(skip_invalid, progress) as skip:
        _, sentences = Reader(None, format, encoding, text, skip, default="text").read_in_place(
            source
        )
        if split_sentences:
            sentences = _split(sentences)
        threads = max(torch.get_num_threads() // jobs, 1)
        worker = _Worker(parser, batch_size, target in formats.GRAPH_FORMATS, skip_invalid, threads)
        total = Tally()

        def parses() -> Iterator[Sentence]:
            nonlocal total
            windows = _windows(os.fspath(source), sentences, WINDOW * batch_size)
            for parsed, faults, tally in map_batches(worker, windows, jobs):
                total += tally
                for fault in faults:
                    assert skip
                    skip(fault)
                yield from parsed
                del parsed  # or they would stay while the next window is parsed

        tracked = progress.track(parses(), "Parsing")
        formats.write(tracked, os.fspath(output), format=target, on_invalid=skip)
        progress(str(total))


@dataclass(frozen=True)
class _Worker:
    """Parses a window of sentences, in the job's own process or in another."""

    parser: "Parser"
    batch_size: int
    graphs: bool
    skip_invalid: bool
    threads: int

    def __call__(self, window: list[Sentence]) -> tuple[list[Sentence], list[AmtoolError], "Tally"]:
        import torch

        from amtool.model.parser import Tally

        if torch.get_num_threads() != self.threads:  # only in one of several processes
            torch.set_num_threads(self.threads)
        faults: list[AmtoolError] = []
        self.parser.tally = Tally()
        with process.gc_paused():
            parsed = self.parser.parse(
                window,
                batch_size=self.batch_size,
                on_invalid=faults.append if self.skip_invalid else None,
                graphs=self.graphs,
            )
            return list(parsed), faults, self.parser.tally


def _split(paragraphs: Iterable[Sentence]) -> Iterator[Sentence]:
    """The parts of paragraph 7 are 7.1, 7.2 and so on. What has tokens is a sentence already."""
    from amtool.text.tokenizer import split_sentences

    for paragraph in paragraphs:
        parts = split_sentences(paragraph.text) if paragraph.text and not paragraph.tokens else []
        if len(parts) < 2:
            yield paragraph
            continue
        for number, part in enumerate(parts, 1):
            yield replace(paragraph, id=paragraph.id and f"{paragraph.id}.{number}", text=part)


def _windows(path: str, sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
    """Cut an input's sentences into windows, which do not wait to be full if it is slow."""
    if _may_stall(path):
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
