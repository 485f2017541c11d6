"""Work is kept in folders that are named by a digest of all that it depends on.

So work that was done with other data or options has another name, and is never taken for done.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import metadata
from pathlib import Path

from amtool import __version__
from amtool.util.files import open_output
from amtool.util.locks import BusyError, claim_folder


def digest(*parts: object) -> str:
    text = json.dumps([__version__, *parts], sort_keys=True, default=repr)
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def content_digest(path: Path) -> str:
    """The digest of a file's bytes, or of those of every file under a folder."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return digest([(str(file.relative_to(path)), content_digest(file)) for file in files])
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def identity(name: str) -> str:
    """What a name stands for today: a path's content, a package's version, or just itself."""
    if Path(name).exists():
        return content_digest(Path(name))
    with suppress(metadata.PackageNotFoundError):
        return f"{name} {metadata.version(name)}"
    return name


def write_json(value: object, path: Path) -> None:
    with open_output(path) as stream:
        print(json.dumps(value, indent=2, ensure_ascii=False), file=stream)


@contextmanager
def claimed(folder: Path, *, wait: bool = True) -> Iterator[bool]:
    """Hold a folder against other processes, and say if that worked. A killed one lets go."""
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(claim_folder(folder, wait=wait))
        except BusyError:
            held = False
        else:
            held = True
        yield held
