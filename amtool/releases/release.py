"""The values that describe a release, and the helpers that every layout's module uses.

A `Layout` recognises a `Release` in a folder. That lists the `Part`s, or files, that it is to
become. No sentence is read until a part is asked for its own, with the options in a `Reading`.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphs.graph import Sentence

SPLITS = ("train", "dev", "test", "test-ood")


@dataclass(frozen=True)
class Reading:
    """How to read a release, and where to report.

    Attributes:
        unconverted: Takes the error of each item that is well-formed but yields no graph.
        skip: Takes the error of each malformed sentence. Without it, that error is raised.
        watch: Passes on the sentences of a part, given with its path, and may show progress.
        jobs: The number of processes that convert profiles.
    """

    unconverted: Callable[[AmtoolError], None]
    skip: Callable[[AmtoolError], None] | None = None
    watch: Callable[[Iterable[Sentence], str], Iterable[Sentence]] = lambda found, name: found
    jobs: int = 1


@dataclass(frozen=True)
class Part:
    """One file of the data layout, such as `dm/train.sdp`. `sentences` reads what goes into it."""

    folder: str
    stem: str
    suffix: str
    sentences: Callable[[Reading], Iterable[Sentence]]

    @property
    def path(self) -> Path:
        return Path(self.folder, self.stem + self.suffix)

    @property
    def format(self) -> str:
        format = formats.output_format(self.path, None)
        assert format
        return format


@dataclass(frozen=True)
class Release:
    """A release that was found in `folder`. `notes` tell the user what it lacks or leaves out."""

    title: str
    folder: Path
    parts: Sequence[Part]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    """The way in which one publisher arranges a release.

    Attributes:
        name: What to call it when no release is found.
        example: A typical path in it, for the same message.
        recognise: Returns the release that lies directly in a folder, or None.
    """

    name: str
    example: str
    recognise: Callable[[Path], Release | None]


def entries(folder: Path) -> list[Path]:
    """List a folder in order, less hidden files such as macOS's `._*`, or `[]` if unreadable."""
    if not (os.access(folder, os.R_OK | os.X_OK) and folder.is_dir()):
        return []
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def named_files(folder: Path) -> dict[str, Path]:
    """Index a folder's files by lower-case name, less `.gz`. A plain file wins over its gzip."""
    files = (entry for entry in reversed(entries(folder)) if entry.is_file())
    by_name = {file.name.lower().removesuffix(".gz"): file for file in files}
    return dict(sorted(by_name.items()))


def read(paths: Iterable[Path], format: str, bank: str, reading: Reading) -> Iterator[Sentence]:
    """Yield the sentences of a release's files, in order, as graphs of `bank`."""
    try:
        for path in paths:
            yield from formats.read(path, format=format, graphbank=bank, skip=reading.skip)
    except AmtoolError as error:
        # The readers' own remedies name options that are not this command's.
        remedy = "unpack the release again"
        if not reading.skip and error.problem.startswith("sentence "):
            remedy += ", or give --skip-invalid to leave malformed sentences out"
        raise AmtoolError(error.problem, error.location, remedy) from error
