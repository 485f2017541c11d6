"""Sentences on their way into a job, and what becomes of the malformed ones.

A job that gives one sentence out for each that comes in keeps a blank in the place of one that it
skips, so that its output stays in step with its input.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import TypeVar

from amtool import formats
from amtool.errors import AmtoolError, plural
from amtool.graphs.declarations import bank_name, declared, differ
from amtool.graphs.graph import Sentence
from amtool.jobs.arguments import Corpus, File, check_choice, is_file, optional_path, unwrapped
from amtool.util.progress import NO_PROGRESS, Progress
from amtool.util.workers import parallel_map

Result = TypeVar("Result")
Skip = Callable[[AmtoolError], None] | None  # takes a malformed sentence's fault; None raises it


@contextmanager
def skipping(skip_invalid: bool, progress: Progress) -> Iterator[Skip]:
    """What reports each malformed sentence once. Their number follows at the end of the block."""
    skipped: set[str] = set()

    def skip(error: AmtoolError) -> None:
        if (message := f"{error.location}: skipped: {error.problem}") not in skipped:
            skipped.add(message)
            progress(message)

    try:
        yield skip if skip_invalid else None
    finally:
        if skipped:
            progress(f"skipped {plural(len(skipped), 'malformed sentence')}")


@dataclass(frozen=True)
class Reader:
    """The options that say how a job reads its corpora.

    `text` is a file with the text that native EDS lacks, and `default` the format of a file whose
    name and content tell none. `options` are for documents. `select` is for a job that reads only
    the text. It picks one bank's lines from an MRP file, as `graphbank` does, if there are any.
    `any_graphs` is for a job that neither learns nor scores, and so need not refuse PENMAN that is
    not AMR.
    """

    graphbank: str | None = None
    format: str | None = None
    encoding: str = "utf-8"
    text: File | None = None
    skip: Skip = None
    progress: Progress = NO_PROGRESS
    default: str | None = None
    options: formats.TextOptions | None = None
    select: str | None = None
    any_graphs: bool = False

    def __post_init__(self) -> None:
        check_choice("--from", self.format, formats.READABLE)

    def read(self, corpus: Corpus, on_invalid: Skip = None) -> Iterator[Sentence]:
        """The sentences of a corpus. If `on_invalid` takes a fault, a bare id keeps its place."""
        if not is_file(corpus):
            return self.with_graphbank(unwrapped(corpus))
        sentences = formats.read(
            os.fspath(corpus),
            format=self.format,
            default=self.default,
            encoding=self.encoding,
            text=optional_path(self.text),
            on_invalid=on_invalid,
            options=self.options,
            select=self.graphbank or self.select,
            only_for_text=self.graphbank is None,
            any_graphs=self.any_graphs,
            report=self.progress,
        )
        return self.with_graphbank(sentences)

    def read_in_place(self, corpus: Corpus) -> tuple[Sentence, Iterator[Sentence]]:
        """The first sentence that can be read, and all of them, with blanks for those skipped."""
        marked = self._marked(corpus)
        opening = []
        for first, malformed in marked:
            opening.append((first, malformed))
            if not malformed:
                break
        else:
            if not opening:
                raise AmtoolError("the corpus is empty", remedy="give one with sentences")
            remedy = "give --from if the file is in another format"
            raise AmtoolError("none of its sentences can be read", opening[0][0].location, remedy)
        return first, (
            replace(sentence.blank(), graphbank=first.graphbank) if malformed else sentence
            for sentence, malformed in chain(opening, marked)
        )

    def with_graphbank(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """Give sentences the `graphbank`, if any, and warn where they say that they are another."""
        if not self.graphbank:
            yield from sentences
            return
        name, mentioned = bank_name(self.graphbank), set()
        takes_any = declared(name).verbatim
        for sentence in sentences:
            own = sentence.graphbank
            if own not in mentioned and differ(name, own) and not takes_any:
                mentioned.add(own)
                warning = f"warning: the file says that this is {own}, and -g makes it {name}"
                self.progress(f"{sentence.location}: {warning}")
            yield replace(sentence, graphbank=name)

    def _marked(self, corpus: Corpus) -> Iterator[tuple[Sentence, bool]]:
        """Each sentence, and whether it only holds the place of a malformed one."""
        faults: list[AmtoolError] = []
        for sentence in self.read(corpus, faults.append if self.skip else None):
            malformed = bool(faults)
            if self.skip and faults:
                self.skip(faults.pop())
            yield sentence, malformed


def map_sentences(
    function: Callable[[Sentence], Result],
    sentences: Iterable[Sentence],
    skip: Skip,
    *,
    jobs: int = 1,
    blank: Callable[[Sentence], Sentence] = Sentence.blank,
) -> Iterator[Result]:
    """Apply `function` to each sentence, in order and on `jobs` cores.

    With `skip`, it is given the `blank` of a sentence that it refuses.
    """
    if skip is None:
        yield from parallel_map(function, sentences, jobs)
        return
    for result, fault in parallel_map(partial(_attempt, function, blank), sentences, jobs):
        if fault:
            skip(fault)
        yield result


def at_least_one(
    results: Iterable[Result],
    is_good: Callable[[Result], bool],
    error: Callable[[Result], AmtoolError],
) -> Iterator[Result]:
    """Pass results on. If none of them was good, then raise the `error` of the first.

    It is raised before a writer has finished, so an existing output stays as it was.
    """
    first: list[Result] = []
    any_good = False
    for result in results:
        first = first or [result]
        any_good = any_good or is_good(result)
        yield result
    if first and not any_good:
        raise error(first[0])


def _attempt(
    function: Callable[[Sentence], Result],
    blank: Callable[[Sentence], Sentence],
    sentence: Sentence,
) -> tuple[Result, AmtoolError | None]:
    try:
        return function(sentence), None
    except AmtoolError as error:
        # What is not the sentence's fault is raised again here.
        return function(blank(sentence)), error
