"""The corpora that the table can use, and their trees, which are made once for all runs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files as package_files
from pathlib import Path

import click

from amtool import formats
from amtool.cli.progress import TerminalProgress
from amtool.decomposition.report import Report
from amtool.errors import AmtoolError, Location
from amtool.formats import data_folder
from amtool.graphbanks.pipeline import Pipeline, of_graphbank
from amtool.graphs.declarations import BANKS, declared
from amtool.graphs.graph import Sentence
from amtool.releases.release import SPLITS
from amtool.util.workers import parallel_map
from scripts import lay_out_data
from scripts.lay_out_data import DERIVED
from scripts.reproduce import paper
from scripts.reproduce.store import claimed, content_digest, digest

TESTS = ("test", "test-ood")


@dataclass(frozen=True)
class Corpus:
    """`derived_from` is the folder of EDS from which the files are yet to be made, if any."""

    name: str
    files: Mapping[str, Path]  # by split
    digest: str
    derived_from: Path | None = None

    @property
    def bank(self) -> str:
        return self.name.partition("-")[0]

    @property
    def is_treebank(self) -> bool:
        return declared(self.bank).is_treebank

    @property
    def scored_splits(self) -> list[str]:
        return [split for split in TESTS if split in self.files] or ["dev"]

    def read(self, *splits: str) -> Iterator[Sentence]:
        if self.derived_from:
            with claimed(folder := self.files["train"].parent):
                lay_out_data.derive(self.derived_from, folder)
        paths = [self.files[split] for split in splits if split in self.files]
        yield from of_graphbank(self.bank, data_folder.read(paths, self.bank))


def find(source: Path, chosen: Sequence[str], output: Path) -> tuple[list[Corpus], dict[str, str]]:
    """The usable corpora, the paper's first, and for each of the others why it is left out."""
    found: dict[str, Corpus] = {}
    unused = {}
    for folder in lay_out_data.corpora(source):
        if reason := _flaw(folder):
            unused[folder.name] = reason
        elif folder.name not in found:
            found[folder.name] = _corpus(folder)
    if "eds" in found and DERIVED not in found:
        found[DERIVED] = _derived(found["eds"], output)
    if unknown := [name for name in chosen if name not in found]:
        reason = f": {unused[unknown[0]]}" if unknown[0] in unused else ""
        remedy = f"choose from: {', '.join(found)}" if found else "give another --data"
        raise AmtoolError(f"cannot use {unknown[0]}{reason}", Location(str(source)), remedy)
    unused |= {name: "not in --corpora" for name in found if chosen and name not in chosen}
    order = [*paper.CORPORA, *sorted(found.keys() - set(paper.CORPORA))]
    used = [found[name] for name in order if name in found and (name in chosen or not chosen)]
    if all(corpus.is_treebank for corpus in used):
        problem = "found no corpus of graphs, such as eds/train.mrp with eds/dev.mrp"
        remedy = "give the folder of the corpora; amtool import makes one (docs/guides/corpora.md)"
        raise AmtoolError(problem, Location(str(source)), remedy)
    return used, unused


def trees(corpus: Corpus, pipeline: Pipeline, key: str, output: Path, jobs: int) -> Path:
    """The file to train on. `key` is a digest of the corpus and the pipeline."""
    if corpus.is_treebank:
        return corpus.files["train"]
    path = output / "trees" / f"{corpus.name}-{key}" / "train.amconll.gz"
    with claimed(path.parent):
        if not path.exists():
            click.echo(f"decomposing {corpus.name}", err=True)
            sentences, report = corpus.read("train"), Report()
            if pipeline.graphbank.needs_fit:
                pipeline = pipeline.fit(corpus.read("train"))
            found = parallel_map(pipeline.decompose, sentences, jobs)
            outcomes = TerminalProgress().track(found, "Decomposing")
            formats.write(map(report.add, outcomes), path, format="amconll")
            click.echo(report, err=True)
    return path


def _flaw(folder: Path) -> str | None:
    bank = folder.name.partition("-")[0]
    if bank not in BANKS:
        return f"there is no graphbank called {bank}"
    if declared(bank).is_treebank and folder.name not in ("ud", *paper.TREEBANKS):
        return "it is not one of the paper's treebanks"
    for split in SPLITS:
        count = len(data_folder.split_files(folder, split))
        if count > 1 or (not count and split not in TESTS):
            return f"it has {'several' if count else 'no'} {split} file{'s' * bool(count)}"
    return None


def _corpus(folder: Path) -> Corpus:
    files = {s: file for s in SPLITS for file in data_folder.split_files(folder, s)}
    # Native EDS has its text in a file beside it.
    contents = {s: [content_digest(f) for f in sorted(folder.glob(f"{s}.txt"))] for s in files}
    return Corpus(folder.name, files, digest(contents, [*map(content_digest, files.values())]))


def _derived(eds: Corpus, output: Path) -> Corpus:
    rules = package_files("amtool.graphbanks.sdp").joinpath("derivation.toml").read_text("utf-8")
    key = digest(eds.digest, rules)
    files = {split: output / f"{DERIVED}-{key}" / f"{split}.sdp" for split in eds.files}
    return Corpus(DERIVED, files, key, derived_from=eds.files["train"].parent)
