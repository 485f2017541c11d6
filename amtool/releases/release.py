"""What a layout's module gives the rest: the files that a release is to become."""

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

    `unconverted` takes each item that is well-formed but yields no graph. A malformed sentence is
    an error, unless `skip` takes it. `watch` passes a file's sentences on, and may count them.
    """

    unconverted: Callable[[AmtoolError], None]
    skip: Callable[[AmtoolError], None] | None = None
    watch: Callable[[Iterable[Sentence], str], Iterable[Sentence]] = lambda found, name: found
    jobs: int = 1


@dataclass(frozen=True)
class Part:
    """One file of the data layout, `folder/stem.suffix`."""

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
    """`notes` say what it lacks, and what of it is left out."""

    title: str
    folder: Path
    parts: Sequence[Part]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Layout:
    """`recognise` gives the release that lies right in a folder, if there is one."""

    name: str
    example: str
    recognise: Callable[[Path], Release | None]


def entries(folder: Path) -> list[Path]:
    """What a folder holds, in order, without hidden files such as the `._` twins of macOS."""
    if not (os.access(folder, os.R_OK | os.X_OK) and folder.is_dir()):
        return []
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith("."))


def named_files(folder: Path) -> dict[str, Path]:
    """A folder's files by their lower-cased names, less `.gz`. A plain one wins over its twin."""
    files = (entry for entry in reversed(entries(folder)) if entry.is_file())
    return dict(sorted({file.name.lower().removesuffix(".gz"): file for file in files}.items()))


def read(paths: Iterable[Path], format: str, bank: str, reading: Reading) -> Iterator[Sentence]:
    try:
        for path in paths:
            yield from formats.read(path, format=format, graphbank=bank, skip=reading.skip)
    except AmtoolError as error:
        # The readers' own remedies name options that are not this command's.
        remedy = "unpack the release again"
        if not reading.skip and error.problem.startswith("sentence "):
            remedy += ", or give --skip-invalid to leave malformed sentences out"
        raise AmtoolError(error.problem, error.location, remedy) from error
