"""Folders whose files change all at once, and from which no link leads out.

A save writes its files into `.draft`, and commits by renaming that to `.next`. Only then do they
move into place. A reader takes each file from `.next` while it is there, so whenever the writer
dies, the folder reads as all of the old files or all of the new.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from amtool.errors import AmtoolError, Location

PACKAGE = Path(__file__).parents[1]  # where the bundled models lie

_DRAFT, _NEXT = ".draft", ".next"


def replace_files(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    """Write several files into a folder, so that a reader sees all of them or none.

    `files` has each one's path within the folder, and its content. A subfolder is replaced as a
    whole. Other files in the folder stay.
    """
    folder.mkdir(parents=True, exist_ok=True)
    _move_in(folder)
    draft = folder / _DRAFT
    remove(draft)
    try:
        for name, content in files:
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write(draft / name, content)
        draft.replace(folder / _NEXT)
    finally:
        remove(draft)
    _move_in(folder)


def replace_file(path: Path, content: bytes) -> None:
    """Write one file under a temporary name, and rename it into place.

    The temporary name is fixed, so that a resumed run clears away what a killed one left.
    """
    draft = path.with_name(f".{path.name}.new")
    try:
        _write(draft, content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """Remove a file or a folder, if there is one. Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def has(folder: Path, name: str) -> bool:
    """Tell whether the folder has a file or subfolder, counting a save that is not yet moved in."""
    return (folder / _NEXT / name).exists() or (folder / name).exists()


def read_file(folder: Path, name: str) -> bytes:
    """Read a file as the last committed save left it.

    Raises:
        FileNotFoundError: There is no such file.
        AmtoolError: It is not a plain file, or is a link that leads out of the folder.
    """
    with suppress(FileNotFoundError):
        return _read(folder / _NEXT / name, folder)
    return _read(folder / name, folder)


def read_subfolder(folder: Path, name: str) -> dict[str, bytes]:
    """Read the files directly in a subfolder, by name, with the checks of `read_file`."""

    def files(inner: Path) -> dict[str, bytes]:
        found = sorted(_inside(inner, folder).iterdir())
        return {path.name: _read(path, folder) for path in found if not path.is_dir()}

    with suppress(FileNotFoundError):
        return files(folder / _NEXT / name)
    return files(folder / name)


def _write(path: Path, content: bytes) -> None:
    path.unlink(missing_ok=True)
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


def _move_in(folder: Path) -> None:
    """Move the files of a committed save from `.next` into place."""
    committed = folder / _NEXT
    if committed.is_dir() and not committed.is_symlink():
        for path in sorted(committed.iterdir()):
            if path.is_dir():
                remove(folder / path.name)
            path.replace(folder / path.name)
    remove(committed)


def _read(path: Path, folder: Path) -> bytes:
    target = _inside(path, folder)
    if target.exists() and not target.is_file():  # a pipe or a device might never end
        raise AmtoolError("this is not a plain file", Location(str(path)))
    return target.read_bytes()


def _inside(path: Path, folder: Path) -> Path:
    """Resolve a path, and refuse it if it leads out of the folder.

    The bundled models are exempt, since an installer may link their files from its cache.
    """
    target = Path(os.path.realpath(path, strict=True))
    is_inside = any(map(target.is_relative_to, _roots(folder.resolve())))
    if is_inside or folder.parent == PACKAGE:
        return target
    remedy = "if you trust it, put a copy in the place of the link"
    raise AmtoolError("this link leads out of the model folder", Location(str(path)), remedy)


def _roots(folder: Path) -> list[Path]:
    """List the folders that links may lead into.

    The files of a Hugging Face snapshot are links to its repository's blobs or its cache's.
    """
    for above in folder.parents:
        if above.name == "snapshots" and above.parent.name.startswith("models--"):
            return [folder, above.parent / "blobs", above.parent.parent / "blobs"]
    return [folder]
