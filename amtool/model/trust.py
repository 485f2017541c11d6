"""What a model may name outside its folder: a spaCy pipeline, and a frozen encoder.

Loading either can run code or unpickle, so a model's word is not enough. It may name an installed
spaCy pipeline, a preset's encoder, or whatever is on the user's list, to which training adds.
"""

import os
import re
from pathlib import Path

from amtool.errors import AmtoolError, missing_pipeline
from amtool.network.pinned_encoder import repository_of

BUNDLED_ENCODER = "FacebookAI/roberta-base@e2da8e2f811d1448a5b465c236feacd80ffbac7b"
PRESET_ENCODERS = ("FacebookAI/roberta-base", "bert-large-uncased")
_SPACY_RELEASE = re.compile(r"[a-z]{2,3}_[a-z]+_[a-z]+_(sm|md|lg|trf)")


def cache_folder() -> Path:
    """Return amtool's folder in the user's cache, which may not exist yet."""
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "amtool")


def list_path() -> Path:
    """Return the path of the user's list of trusted names, which has one on each line."""
    return cache_folder() / "trusted.txt"


def full_name(name: str) -> str:
    """Make a folder's name absolute, so that it means the same from anywhere. Other names stay."""
    return os.path.realpath(name) if os.path.lexists(name) and not _is_pipeline(name) else name


def trust(name: str) -> None:
    """Add an encoder or a spaCy pipeline to the user's list, unless it is trusted already.

    Raises:
        OSError: If the list cannot be written.
    """
    if not (_is_pipeline(name) or _is_of_a_preset(name) or is_listed(name)):
        list_path().parent.mkdir(parents=True, exist_ok=True)
        with list_path().open("ab") as file:
            file.write(b"\n" + os.fsencode(full_name(name)) + b"\n")


def check_spacy(name: str) -> None:
    """Raise AmtoolError unless this is an installed spaCy pipeline or is on the user's list."""
    if _is_pipeline(name) or full_name(name) in _listed():
        return
    if _SPACY_RELEASE.fullmatch(full_name(name)):
        raise missing_pipeline(name)
    raise _refusal("spaCy pipeline", name)


def check_encoder(name: str) -> None:
    """Raise AmtoolError unless this is a preset's encoder, at any commit, or is on the list."""
    if not (_is_of_a_preset(name) or is_listed(name)):
        raise _refusal("encoder", name)


def is_listed(name: str) -> bool:
    """Tell whether the user's list has this name. A repository there stands for all its commits."""
    return not {full_name(name), repository_of(full_name(name))}.isdisjoint(_listed())


def _is_of_a_preset(name: str) -> bool:
    return repository_of(full_name(name)) in PRESET_ENCODERS


def _refusal(kind: str, name: str) -> AmtoolError:
    problem = f"the model asks for the {kind} {full_name(name)!r}, which is outside its folder"
    return AmtoolError(problem, remedy=f"if you trust that, add it as a line to {list_path()}")


def _is_pipeline(name: str) -> bool:
    """Tell whether an installed package of this name declares itself a spaCy pipeline.

    Being installed is not enough, since spaCy would import any package of that name.
    """
    from importlib.metadata import PackageNotFoundError, distribution

    try:
        points = distribution(name).entry_points if name.isidentifier() else ()
    except PackageNotFoundError:
        return False
    return any(point.group == "spacy_models" for point in points)


def _listed() -> list[str]:
    try:
        lines = list_path().read_bytes().removeprefix(b"\xef\xbb\xbf").splitlines()
    except OSError:
        return []
    names = (os.fsdecode(line.strip()) for line in lines if line.strip())
    return [os.path.realpath(name) if Path(name).is_absolute() else name for name in names]
