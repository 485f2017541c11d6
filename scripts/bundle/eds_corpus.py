"""The bundled models' EDS: the Wall Street Journal and the other Redwoods treebanks."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from random import Random

from amtool import formats
from amtool.formats import data_folder
from amtool.graphs.graph import Sentence
from scripts.bundle.texts import plain, restyled

TRAINED = (
    *("vm6", "vm13", "vm31", "ecoc", "ecos", "ecpa", "scm", "tg", "ps", "hike", "trec", "fracas"),
    *("rtc000", "rtc001", "wlb03", "ws201", "ws202", "ws203", "ws204", "ws205"),
    *("ws207", "ws208", "ws209", "ws210", "ws211", "ws212", "ws213", "ws214", "jhk", "jhu", "psk"),
    *("psu", "tgk", "tgu", "control", "csli", "esd", "handp12", "mrs", "ntucle", "omw", "peted"),
    "petet",
)
# Texts repeat within a profile, so whole ones are held out.
HELD_OUT = {
    "vm32": "Dialogue",
    "ecpr": "E-mail",
    "sh-spec": "Fiction",
    "rondane": "Tourism",
    "ws206": "Wikipedia",
    "wnb03": "Blogs",
}


def profile(sentence: Sentence) -> str:
    return (sentence.id or "").rpartition("-")[0]


def lay_out(corpora: Path, others: Sequence[Path], target: Path) -> None:
    """Write the task eds into the folder `target`. The held-out profiles are its test-ood."""

    def journal(split: str) -> Iterator[Sentence]:
        return data_folder.read(data_folder.find(corpora, "eds", split), "eds")

    def redwoods(profiles: Collection[str]) -> Iterator[Sentence]:
        chosen = (s for s in data_folder.read(others, "eds") if profile(s) in profiles)
        return filter(None, map(plain, chosen))

    random = Random(1)
    splits: dict[str, Iterable[Sentence]] = {
        "train": (restyled(s, random) for s in chain(journal("train"), redwoods(TRAINED))),
        "dev": journal("dev"),
        "test": journal("test"),
        "test-ood": redwoods(HELD_OUT),
    }
    target.mkdir(parents=True, exist_ok=True)
    for split, sentences in splits.items():
        if not (path := target / f"{split}.mrp").exists():
            formats.write(sentences, path, format="mrp")
