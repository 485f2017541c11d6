"""Where a model is: in the package, in a folder, or on the Hugging Face Hub."""

import re
from pathlib import Path

from amtool.errors import AmtoolError, Location

BUNDLED = Path(__file__).parent.with_name("bundled")
HUB = "hf:"
_HUB_ID = re.compile(r"(?P<repository>[\w.-]+/[\w.-]+)(?:@(?P<revision>[\w./-]+))?")
_DATA_FILES = ["*.json", "weights.safetensors", "encoder/*"]


def bundled_models() -> dict[str, Path]:
    """Return the folder of each model that comes with the package, by its name."""
    return {folder.name: folder for folder in sorted(BUNDLED.parent.glob(f"{BUNDLED.name}*/"))}


def find_model(name: str | Path | None) -> Path:
    """Return a model's folder, and download it first if it is on the Hub.

    Args:
        name: A folder, a bundled model's name, or None for the model `bundled`. A string that is no
            folder here may be a Hub id: `owner/name`, or `owner/name@revision`. With `hf:` before
            it, it is always one. That a folder holds a model is not checked.

    Raises:
        AmtoolError: If a Hub id is malformed, or the download fails.
    """
    if name is None:
        return BUNDLED
    if isinstance(name, str):
        if name in bundled_models() and not Path(name).exists():
            return bundled_models()[name]
        if name.startswith(HUB):
            return _download(name.removeprefix(HUB))
        owner = name.partition("/")[0]
        # A mistyped path, such as models/edz, must not fetch a stranger's model.
        if _HUB_ID.fullmatch(name) and owner != "models" and not Path(owner).exists():
            return _download(name)
    return Path(name)


def _download(name: str) -> Path:
    from huggingface_hub import snapshot_download

    remedy = "give the folder that amtool train wrote, or a Hub id such as owner/name"
    match = _HUB_ID.fullmatch(name)
    if not match:
        raise AmtoolError("this is not a Hub id", Location(name), remedy)
    repository, revision = match.group("repository", "revision")
    try:
        return Path(snapshot_download(repository, revision=revision, allow_patterns=_DATA_FILES))
    except Exception as error:  # the Hub's client and its HTTP library each have their own
        reason = str(error).strip().partition("\n")[0].rstrip(".")[:200]
        problem = f"there is no such model folder, and the Hub gave no model: {reason}"
        raise AmtoolError(problem, Location(name), remedy) from error
