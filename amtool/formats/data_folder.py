"""Finding corpora in the data layout, `DATA/NAME/{train,dev,test}.SUFFIX`.

Where there is no folder NAME, every folder `NAME-*` is pooled.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.util import files

_TEXT = formats.FORMATS["text"].suffixes
_SUFFIXES = {
    *_TEXT,
    *(end for each in formats.FORMATS.values() if each.decode for end in each.suffixes),
}


def find(data: Path, name: str, split: str) -> list[Path]:
    """Find the files of one split, such as `train`, of the task `name`: one for each corpus.

    Raises AmtoolError if no corpus under `data` has that split, or if one has it twice.
    """
    folders = _corpora(data, name)
    if not folders:
        raise _no_corpus(data, name)
    candidates = (_split_file(folder, split) for folder in folders)
    found = [file for file in candidates if file]
    if not found:
        raise _no_split(folders[0], split)
    return found


def held_out_files(data: Path, name: str) -> list[Path]:
    """List the files of a task's test sets, both in and out of domain. There may be none."""
    folders, splits = _corpora(data, name), ("test", "test-ood")
    return [file for folder in folders for split in splits for file in split_files(folder, split)]


def read(
    paths: Iterable[Path],
    bank: str | None,
    *,
    format: str | None = None,
    encoding: str = "utf-8",
    skip: Callable[[AmtoolError], None] | None = None,
    select: str | None = None,
) -> Iterator[Sentence]:
    """Yield the sentences of several files in order, each read as by `formats.read`.

    A file of native EDS takes its text from the `.txt` file beside it, if there is one.
    """
    for path in paths:
        text = _text_beside(path)
        yield from formats.read(
            path,
            format=format,
            encoding=encoding,
            graphbank=bank,
            text=text,
            skip=skip,
            select=select,
        )


def _text_beside(path: Path) -> Path | None:
    """Native EDS has no text, so `train.eds` takes it from `train.txt`."""
    text = path.parent / f"{_stem(path)}.txt"
    return text if files.suffix(path) == ".eds" and text.is_file() else None


def _corpora(data: Path, name: str) -> list[Path]:
    if (data / name).is_dir():
        return [data / name]
    return [folder for folder in _folders(data) if folder.name.startswith(f"{name}-")]


def _split_file(folder: Path, split: str) -> Path | None:
    found = split_files(folder, split)
    if len(found) > 1:
        problem = f"there are several {split} files: {', '.join(file.name for file in found)}"
        raise AmtoolError(problem, Location(str(folder)), f"keep one, or name it with --{split}")
    return found[0] if found else None


def split_files(folder: Path, split: str) -> list[Path]:
    """List the files in one corpus's folder that hold a split, such as `train`.

    A `.txt` file counts only if there is no other, beside which it would be just the text.
    """
    found = [
        file
        for file in _entries(folder)
        if _stem(file).lower() == split and files.suffix(file) in _SUFFIXES and file.is_file()
    ]
    return [file for file in found if files.suffix(file) not in _TEXT] or found


def _stem(path: Path) -> str:
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def _entries(folder: Path) -> list[Path]:
    readable = folder.is_dir() and os.access(folder, os.R_OK | os.X_OK)
    return sorted(folder.iterdir()) if readable else []


def _folders(folder: Path) -> list[Path]:
    return [entry for entry in _entries(folder) if entry.is_dir()]


def _no_corpus(data: Path, name: str) -> AmtoolError:
    problem = (
        f"found no corpus for {name}: "
        f"expected train and dev files in {data / name} or {data / name}-*"
    )
    if data.is_file():
        remedy = f"--data takes a folder; for single files, give --train {data} and --dev FILE"
    elif split_files(data, "train"):
        remedy = f"{data} is itself a corpus, one level too deep: give "
        if data.resolve().name.partition("-")[0] == name.partition("-")[0]:
            remedy += f"--data {os.path.normpath(data / os.pardir)}, or "
        remedy += "its files with --train and --dev"
    elif below := [folder for folder in _folders(data) if _corpora(folder, name)]:
        remedy = f"{data} is one level too high: give --data {below[0]}"
    else:
        remedy = (
            "put one there (docs/guides/corpora.md says where to get it), give --data DIR "
            "(the checkout's fixtures folder has a tiny one), or give --train FILE and --dev FILE"
        )
    return AmtoolError(problem, remedy=remedy)


def _no_split(folder: Path, split: str) -> AmtoolError:
    problem = f"expected a file {split}.SUFFIX here, such as {split}.mrp or {split}.amconll.gz"
    remedy = f"add one, or name a file with --{split}"
    if below := [inner for inner in _folders(folder) if split_files(inner, split)]:
        remedy = f"there is one in {below[0]}, a level further down: move it up, or give --{split}"
    return AmtoolError(problem, Location(str(folder)), remedy)
