"""The stages that make the bundled models. Each returns the lines of its report."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from amtool import model
from amtool.errors import AmtoolError
from amtool.locating import find_model
from amtool.network.usage import Usage
from amtool.training.checkpoints import is_finished
from scripts import lay_out_data
from scripts.bundle import amr_corpus, eds_corpus, scores
from scripts.bundle.packaging import package

HERE = Path(__file__).parent
REDWOODS = "extra/redwoods-*.mrp.gz"
DM_WEIGHT = 0.35  # the encoder learns most of what DM needs from EDS
AMR_WEIGHT = 2  # EDS has over twice its tokens
CONTINUED = ("--epochs=5", "--set=learning_rate=0.002")  # for weights that are trained already


@dataclass(frozen=True)
class Build:
    """Corpora come from `data`, and models go into `output`. `options` are for `amtool train`."""

    data: Path
    work: Path
    output: Path
    init: str | None = None
    options: Sequence[str] = ()

    @property
    def corpora(self) -> Path:
        return self.work / "data"


def corpora(build: Build) -> Iterable[str]:
    """Write the tasks eds, dm-derived and amr, in the layout that `train --data` takes."""
    others = sorted(build.data.glob(REDWOODS), reverse=True)
    if not others:
        raise AmtoolError(
            f"found no {build.data / REDWOODS}",
            remedy="make it from a clone of the English Resource Grammar: "
            f"amtool import CLONE --data {build.data}",
        )
    with_eds = (found.parent for found in lay_out_data.corpora(build.data) if found.name == "eds")
    eds_corpus.lay_out(next(with_eds, build.data), others, build.corpora)
    amr_corpus.lay_out(build.data, build.corpora / "amr")
    return [f"laid out {build.corpora}"]


def large(build: Build) -> Iterable[str]:
    tasks = ["-g", "eds", "-g", "amr", "--derive=dm", f"--weight=amr={AMR_WEIGHT}"]
    amr = [f"--silver=amr={build.corpora}/amr/silver.amr", f"--lexicons={build.data}/lexicons"]
    network = ["--preset=frozen", f"--config={HERE}/large.toml"]
    return _make(build, "bundled-large", [*tasks, *amr, *network])


def small(build: Build) -> Iterable[str]:
    options = ["-g", "eds", "-g", "dm-derived", f"--weight=dm-derived={DM_WEIGHT}"]
    options += [f"--config={HERE}/small.toml"]
    if build.init and not is_finished(build.work / "bundled"):
        start = _without_usage(find_model(build.init), build.work / "start")
        options += [f"--init={start}", *CONTINUED]
    return _make(build, "bundled", options)


STAGES: dict[str, Callable[[Build], Iterable[str]]] = {
    stage.__name__: stage for stage in (corpora, large, small)
}


def _make(build: Build, name: str, options: Sequence[str]) -> Iterable[str]:
    """Train a model unless it is finished, put it in the package, and score it there."""
    trained, packaged = build.work / name, build.output / name
    if not is_finished(trained):
        command = [sys.executable, "-m", "amtool", "train", f"--data={build.corpora}", *options]
        if status := subprocess.call([*command, f"--output={trained}", "--resume", *build.options]):
            sys.exit(status)
    package(trained, packaged)
    return scores.tables(packaged, build.corpora, build.data)


def _without_usage(folder: Path, copy: Path) -> Path:
    """Copy a model, less its memory of words, so that only these corpora license labels."""
    old = model.load(folder)
    tasks = [
        replace(task, vocabulary=replace(task.vocabulary, seen={}, usage=Usage()))
        for task in old.tasks
    ]
    model.save(replace(old, tasks=tasks), copy)
    return copy
