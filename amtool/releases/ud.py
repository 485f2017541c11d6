"""Universal Dependencies. `en_ewt` is called `ud-ewt`, and `it_partut` is `ud-it-partut`."""

import re
from functools import partial
from pathlib import Path

from amtool.releases.release import Layout, Part, Release, named_files, read

SPLITS = ("train", "dev", "test")
_FILE = re.compile(r"(?P<language>[a-z]+)_(?P<name>\w+)-ud-(?P<split>train|dev|test)\.conllu")


def recognise(folder: Path) -> Release | None:
    """Return the release of the UD files in a folder, or None if there are none."""
    found: dict[str, dict[str, Path]] = {}
    notes = []
    for name, file in named_files(folder).items():
        if match := _FILE.fullmatch(name):
            language = "" if match["language"] == "en" else f"{match['language']}-"
            found.setdefault(f"ud-{language}{match['name']}", {})[match["split"]] = file
        elif name.endswith(".conllu"):
            notes.append(f"{file.name} is left out, since its name gives no split")
    parts = []
    for corpus, files in found.items():
        for split in SPLITS:
            if split in files:
                sentences = partial(read, [files[split]], "conllu", "ud")
                parts.append(Part(corpus, split, ".conllu", sentences))
            else:
                notes.append(f"{corpus} has no {split} set")
    return Release("a UD treebank", folder, parts, notes) if parts else None


LAYOUT = Layout("UD", "xx_name-ud-train.conllu", recognise)
