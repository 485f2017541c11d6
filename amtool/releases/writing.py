"""Writing releases into a data folder, whole or not at all.

Every file is made in a hidden folder there, and moves to its place only once all are made.
"""

import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from amtool import formats
from amtool.errors import AmtoolError, Location
from amtool.formats.data_folder import split_files
from amtool.graphs.graph import Sentence
from amtool.releases.release import SPLITS, Part, Reading, Release


class Written(NamedTuple):
    """A part's path and its number of sentences. With none, the file is not made."""

    path: Path
    sentences: int


def check_targets(releases: Sequence[Release], data: Path, *, force: bool) -> None:
    """Refuse, before any work, what would overwrite a file or mix two releases."""
    origins: dict[str, Path] = {}
    for release in releases:
        for part in release.parts:
            other = origins.setdefault(part.folder, release.folder)
            if other != release.folder:
                problem = f"both {other} and {release.folder} would become {data / part.folder}"
                raise AmtoolError(problem, remedy="give one of them")
    for folder in (data, *(data / name for name in origins)):
        if folder.exists() and not folder.is_dir():
            raise AmtoolError("this is not a folder", Location(str(folder)), "give another --data")
    old = [file for release in releases for part in release.parts for file in _old(part, data)]
    if old and not force:
        remedy = "give --force to replace it, or another --data"
        raise AmtoolError("there is a corpus here already", Location(str(old[0])), remedy)


def write(releases: Sequence[Release], data: Path, reading: Reading) -> list[Written]:
    """Write every part under `data`, in place of the splits that its corpus has now.

    This overwrites without asking, so call `check_targets` first.

    Returns:
        A `Written` for each part, in order.

    Raises:
        AmtoolError: If a part cannot be read, or if no part has a sentence.
    """
    parts = [part for release in releases for part in release.parts]
    data.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".amtool-import-", dir=data) as name:
        drafts = Path(name)
        written = [Written(data / part.path, _draft(part, drafts, reading)) for part in parts]
        made = [part for part, file in zip(parts, written, strict=True) if file.sentences]
        if not made:
            problem = "the release has no graph that goes into a corpus"
            raise AmtoolError(problem, Location(str(releases[0].folder)), "check that it is whole")
        for part in made:
            _clear(part, data)
        # Train goes first and comes back last, so that no mixture can pass for a whole corpus.
        for part in reversed(made):
            (data / part.folder).mkdir(exist_ok=True)
            shutil.move(drafts / part.path, data / part.path)
    return written


def _draft(part: Part, drafts: Path, reading: Reading) -> int:
    """Write a part into the hidden folder `drafts`, and return its number of sentences."""
    count = 0

    def counted(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        nonlocal count
        for sentence in sentences:
            count += 1
            yield sentence

    path = drafts / part.path
    path.parent.mkdir(exist_ok=True)
    sentences = counted(reading.watch(part.sentences(reading), str(part.path)))
    formats.write(sentences, path, format=part.format)
    return count


def _old(part: Part, data: Path) -> list[Path]:
    """A corpus is replaced whole: one release's train set may hold another's test sentences."""
    stems = SPLITS if part.stem in SPLITS else (part.stem,)
    return [file for stem in stems for file in split_files(data / part.folder, stem)]


def _clear(part: Part, data: Path) -> None:
    """A link to a corpus is removed, and the corpus that it leads to is left alone."""
    folder, old = data / part.folder, _old(part, data)
    if folder.is_symlink() and (old or not folder.exists()):
        folder.unlink()
    else:
        for file in old:
            file.unlink()
