"""Sentences on their way through a command, which gives one out for each that comes in.

With --skip-invalid, a blank sentence holds the place of one that is refused.
"""

import os
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, TextIO, TypeVar

import click

from amtool import formats
from amtool.cli.options import Skip
from amtool.errors import AmtoolError
from amtool.files import STANDARD_STREAM
from amtool.graph import Sentence
from amtool.parallel import batches, live_batches, parallel_map

Result = TypeVar("Result")


def read_in_place(path: str, skip: Skip, **how: Any) -> tuple[Sentence, Iterator[Sentence]]:
    """The first sentence that can be read, and all of them. `how` is for `read`."""
    marked = _marked(path, skip, how)
    opening = []
    for first, malformed in marked:
        opening.append((first, malformed))
        if not malformed:
            break
    else:
        remedy = "give --from if the file is in another format"
        raise AmtoolError("none of its sentences can be read", opening[0][0].location, remedy)
    return first, (
        replace(sentence.blank(), graphbank=first.graphbank) if malformed else sentence
        for sentence, malformed in chain(opening, marked)
    )


def _marked(path: str, skip: Skip, how: dict[str, Any]) -> Iterator[tuple[Sentence, bool]]:
    """Each sentence, and whether it only holds the place of a malformed one."""
    faults: list[AmtoolError] = []
    for sentence in read(path, on_invalid=faults.append if skip else None, **how):
        malformed = bool(faults)
        if skip and faults:
            skip(faults.pop())
        yield sentence, malformed


def read(path: str, *, graphbank: str | None = None, **how: Any) -> Iterator[Sentence]:
    """As `formats.read`, but say so if -g overrules what the file says of itself."""
    return as_graphbank(formats.read(path, **how), graphbank)


def as_graphbank(sentences: Iterable[Sentence], graphbank: str | None) -> Iterator[Sentence]:
    if not graphbank:
        yield from sentences
        return
    from amtool.pipeline import differ

    name, mentioned = graphbank.partition("-")[0], set()
    for sentence in sentences:
        if (own := sentence.graphbank) not in mentioned and differ(name, own):
            mentioned.add(own)
            warning = f"warning: the file says that this is {own}, and -g makes it {name}"
            click.echo(f"{sentence.location}: {warning}", err=True)
        yield replace(sentence, graphbank=name)


def each(
    function: Callable[[Sentence], Result],
    sentences: Iterable[Sentence],
    skip: Skip,
    *,
    jobs: int = 1,
    blank: Callable[[Sentence], Sentence] = Sentence.blank,
) -> Iterator[Result]:
    """Map `function`. With `skip`, it is given the `blank` of a sentence that it refuses."""
    if skip is None:
        yield from parallel_map(function, sentences, jobs)
        return
    for result, fault in parallel_map(partial(_attempt, function, blank), sentences, jobs):
        if fault:
            skip(fault)
        yield result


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


def windows(path: str, sentences: Iterable[Sentence], size: int) -> Iterator[list[Sentence]]:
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
        source = sys.stdin.fileno() if path == STANDARD_STREAM else path
        return not stat.S_ISREG(os.stat(source).st_mode)  # noqa: PTH116
    except (OSError, ValueError):  # the reader says what is wrong
        return False
