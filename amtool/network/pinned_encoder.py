"""An encoder on the Hugging Face Hub, at one commit of its repository: `owner/name@commit`.

Its data files are downloaded once, into Hugging Face's cache, which takes a file only when all of
it has come. After that, loading it needs no network. transformers is only ever shown that folder.
"""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path

from amtool.errors import AmtoolError, Location

LOCAL_COPY = "AMTOOL_ENCODER"  # the environment variable that names a folder to use instead
# The usual layout. The weights and the vocabulary may also take the forms below.
FILES = ("config.json", "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_CONFIG, _WEIGHTS, _VOCABULARY, _TOKENIZER_CONFIG = FILES
_VOCABULARIES = (_VOCABULARY, "vocab.*", "*.model", "*.spm")
_TOKENIZER_EXTRAS = ("special_tokens_map.json", "added_tokens.json", "merges.txt", "bpe.codes")
# In order of preference. Large weights are in shards, which an index lists.
_WEIGHT_FILES = (_WEIGHTS, "pytorch_model.bin")
_PINNED = re.compile(r"(?P<repository>([\w.-]+/)?[\w.-]+)@(?P<commit>[0-9a-f]{40})")


def is_pinned(name: str) -> bool:
    """Tell whether a name has the form `owner/name@commit`, with the commit's full hash."""
    return _PINNED.fullmatch(name) is not None


def repository_of(name: str) -> str:
    """Return a pinned name without its commit, and any other name as it is."""
    return name.partition("@")[0] if is_pinned(name) else name


def pin(repository: str) -> str:
    """Return `repository@commit` for its latest commit or, offline, the latest in the cache.

    Raises:
        Exception: Whatever the Hub's client raises if it finds no such repository.
    """
    from huggingface_hub import hf_hub_download

    return f"{repository}@{Path(hf_hub_download(repository, _CONFIG)).parent.name}"


def folder_of(name: str, *, safetensors_only: bool = False, or_copy: bool = True) -> Path:
    """Return the folder with a pinned encoder's files, and download them first if need be.

    Args:
        name: `owner/name@commit`.
        safetensors_only: Whether weights in torch's format are of no use.
        or_copy: Whether a folder that AMTOOL_ENCODER names takes the place of a download.

    Raises:
        AmtoolError: If the download fails, or that folder lacks a file.
    """
    from huggingface_hub import try_to_load_from_cache

    repository, _, commit = name.partition("@")
    forms = [_WEIGHTS] if safetensors_only else _WEIGHT_FILES
    config = try_to_load_from_cache(repository, _CONFIG, revision=commit)
    if isinstance(config, str) and not _missing(Path(config).parent, forms):
        return Path(config).parent
    if or_copy and (copy := os.environ.get(LOCAL_COPY)):
        return _checked_copy(Path(copy).expanduser(), forms)
    try:
        folder = _download(repository, commit, forms)
        # Offline, the client answers with whatever it has. Old repositories lack the last file.
        if (missing := _missing(folder, forms)) not in (None, _TOKENIZER_CONFIG):
            raise FileNotFoundError(missing)
    except Exception as error:  # the Hub's client and its HTTP library each have their own
        reason = f"no {error}" if type(error) is FileNotFoundError else type(error).__name__
        command = f"hf download {repository} --revision {commit} --local-dir DIR"
        use = f"set {LOCAL_COPY}=DIR" if or_copy else "give --encoder DIR"
        raise AmtoolError(
            f"cannot download the encoder {repository} ({reason})",
            remedy=f"try again online, or run `{command}` elsewhere and {use}",
        ) from error
    return folder


def _download(repository: str, commit: str, forms: Sequence[str]) -> Path:
    """Fetch the weights last and in one form only, so that a folder which has them is whole."""
    from huggingface_hub import snapshot_download

    def fetch(*patterns: str) -> Path:
        return Path(snapshot_download(repository, revision=commit, allow_patterns=list(patterns)))

    folder = fetch(_CONFIG, _TOKENIZER_CONFIG, *_VOCABULARIES, *_TOKENIZER_EXTRAS)
    for file in forms:
        if not any(_has_weights(folder, form) for form in forms):
            stem, suffix = file.split(".")
            fetch(file, f"{file}.index.json", f"{stem}-*-of-*.{suffix}")
    return folder


def _checked_copy(folder: Path, forms: Sequence[str]) -> Path:
    if missing := _missing(folder, forms):
        problem = f"{LOCAL_COPY} names this as the encoder's folder, but it has no {missing}"
        remedy = f"name a whole copy, or unset {LOCAL_COPY} to download one"
        raise AmtoolError(problem, Location(str(folder)), remedy)
    return folder


def _missing(folder: Path, forms: Sequence[str]) -> str | None:
    """Name the first of FILES that the folder lacks. `forms` are the weights that will do."""
    present = {
        _CONFIG: (folder / _CONFIG).is_file(),
        _WEIGHTS: any(_has_weights(folder, form) for form in forms),
        _VOCABULARY: any(file.is_file() for form in _VOCABULARIES for file in folder.glob(form)),
        _TOKENIZER_CONFIG: (folder / _TOKENIZER_CONFIG).is_file(),
    }
    return next((file for file in FILES if not present[file]), None)


def _has_weights(folder: Path, file: str) -> bool:
    """Tell whether the folder has this file, or all the shards that its index lists."""
    if (folder / file).is_file():
        return True
    try:
        shards = json.loads((folder / f"{file}.index.json").read_bytes())["weight_map"].values()
    except (OSError, ValueError, KeyError):
        return False
    return all((folder / shard).is_file() for shard in shards)
