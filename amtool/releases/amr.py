"""The AMR releases of the Linguistic Data Consortium."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from amtool.releases.release import Layout, Part, Release, named_files, read

SPLITS = {"train": "training", "dev": "dev", "test": "test"}
# How each release shows in the names of its files, or of its folders.
VERSIONS = {
    "amr-2015": r"deft-p2-amr-r1|ldc2015e86",
    "amr-2017": r"amr-release-2\.0|amr_2\.0|ldc2017t10",
    "amr-2020": r"amr-release-3\.0|amr_annotation_3\.0|ldc2020t02",
}


def recognise(folder: Path) -> Release | None:
    """Return the AMR release in a folder, or None. The names in it and above it tell its year."""
    found = {split: _texts(folder / "data/amrs/split" / name) for split, name in SPLITS.items()}
    names = [file.name for files in found.values() for file in files]
    if not names:
        return None
    notes = [f"there is no data/amrs/split/{SPLITS[s]}/*.txt" for s in found if not found[s]]
    corpus = _version([*names, *reversed(folder.resolve().parts)])
    if corpus is None:
        notes.append(
            "no name says which release it is, so the corpus is called amr; "
            f"rename its folder if it is one of {', '.join(VERSIONS)}"
        )
    parts = [
        Part(corpus or "amr", split, ".amr", partial(read, files, "penman", "amr"))
        for split, files in found.items()
        if files
    ]
    return Release("an AMR release", folder, parts, notes)


def _texts(folder: Path) -> list[Path]:
    return [file for name, file in named_files(folder).items() if name.endswith(".txt")]


def _version(names: Iterable[str]) -> str | None:
    for name in names:
        for corpus, pattern in VERSIONS.items():
            if re.search(pattern, name, re.IGNORECASE):
                return corpus
    return None


LAYOUT = Layout("AMR", "data/amrs/split/training/*.txt", recognise)
