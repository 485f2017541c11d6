"""SemEval 2015 task 18: DM, PAS and PSD in LDC2016T10, and DM in Open SDP."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from amtool.graphs.graph import Sentence
from amtool.releases.release import Layout, Part, Reading, Release, named_files, read

BANKS = ("dm", "pas", "psd")
DEV_IDS = "220"  # section 20 of the Wall Street Journal
TESTS = {"test": "id", "test-ood": "ood"}


def recognise(folder: Path) -> Release | None:
    """Return the release of the `en.BANK.sdp` files in a folder, or None if there are none."""
    files = named_files(folder)
    tests = files | named_files(folder / "test")
    parts, notes = [], []
    for bank in BANKS:
        source = files.get(f"en.{bank}.sdp")
        if not source:
            continue
        for split in ("train", "dev"):
            parts.append(Part(bank, split, ".sdp", partial(_split, source, bank, split == "dev")))
        for split, domain in TESTS.items():
            name = f"en.{domain}.{bank}.sdp"
            if test := tests.get(name):
                parts.append(Part(bank, split, ".sdp", partial(read, [test], "sdp", bank)))
            else:
                notes.append(f"there is no test/{name}, so {bank} has no {split} set")
    return Release("SemEval 2015", folder, parts, notes) if parts else None


def _split(source: Path, bank: str, dev: bool, reading: Reading) -> Iterator[Sentence]:
    """Yield the development sentences of the training file if `dev`, and otherwise the rest."""
    for sentence in read([source], "sdp", bank, reading):
        if (sentence.id or "").startswith(DEV_IDS) == dev:
            yield sentence


LAYOUT = Layout("SemEval 2015", "en.dm.sdp, en.pas.sdp or en.psd.sdp", recognise)
