"""An encoder that is pinned to one commit of its publisher's repository: `owner/name@commit`.

It is downloaded once, into Hugging Face's cache, which takes a file only when all of it has come.
After that, loading it needs no network.
"""

import os
import re
from pathlib import Path

from amtool.errors import AmtoolError, Location

LOCAL_COPY = "AMTOOL_ENCODER"  # the environment variable that names a folder to use instead
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_PINNED = re.compile(r"(?P<repository>[\w.-]+/[\w.-]+)@(?P<commit>[0-9a-f]{40})")


def is_pinned(name: str) -> bool:
    """Tell whether a name has the form `owner/name@commit`, with the commit's full hash."""
    return _PINNED.fullmatch(name) is not None


def folder_of(name: str) -> Path:
    """Return the folder with a pinned encoder's files, and download them first if need be.

    A folder that the environment variable AMTOOL_ENCODER names is used instead, whatever `name` is.

    Raises:
        AmtoolError: If the download fails, or that folder lacks a file.
    """
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    if copy := os.environ.get(LOCAL_COPY):
        return _checked_copy(Path(copy).expanduser())
    repository, _, commit = name.partition("@")
    cached = [try_to_load_from_cache(repository, file, revision=commit) for file in FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    try:
        folder = Path(snapshot_download(repository, revision=commit, allow_patterns=list(FILES)))
        if missing := _missing(folder):  # offline, the client answers with whatever it has
            raise FileNotFoundError(missing)
    except Exception as error:  # the Hub's client and its HTTP library each have their own
        command = f"hf download {repository} {' '.join(FILES)} --revision {commit} --local-dir DIR"
        raise AmtoolError(
            f"cannot download the encoder {repository} ({type(error).__name__})",
            remedy=f"try again online, or run `{command}` elsewhere and set {LOCAL_COPY}=DIR",
        ) from error
    return folder


def _checked_copy(folder: Path) -> Path:
    if missing := _missing(folder):
        problem = f"{LOCAL_COPY} names this as the encoder's folder, but it has no {missing}"
        remedy = f"name a whole copy, or unset {LOCAL_COPY} to download one"
        raise AmtoolError(problem, Location(str(folder)), remedy)
    return folder


def _missing(folder: Path) -> str | None:
    return next((file for file in FILES if not (folder / file).is_file()), None)
