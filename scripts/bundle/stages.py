"""The stages that make the bundled models. Each returns the lines of its report."""

import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from amtool import formats
from amtool.errors import AmtoolError
from amtool.model.folder import load, save_calibrations
from amtool.model.model import Model
from amtool.training.calibration import calibrated
from amtool.training.checkpoints import is_finished
from scripts import lay_out_data
from scripts.bundle import amr_corpus, eds_corpus, scores, teaching
from scripts.bundle.packaging import package

HERE = Path(__file__).parent
REDWOODS = "extra/redwoods-*.mrp.gz"
LESSONS = 130


@dataclass(frozen=True)
class Build:
    """Corpora come from `data`, and models go into `output`. `options` are for `amtool train`."""

    data: Path
    work: Path
    output: Path
    lessons: int = LESSONS
    jobs: int = 1
    init: str | None = None
    options: Sequence[str] = ()

    @property
    def corpora(self) -> Path:
        return self.work / "data"

    @property
    def teacher(self) -> Path:
        return self.output / "bundled-large"

    @property
    def taught(self) -> Path:
        return self.work / "taught"

    @property
    def start(self) -> str:
        return self.init or str(self.work / "base")


def corpora(build: Build) -> Iterable[str]:
    """Write the tasks eds and amr, in the layout that `train --data` takes."""
    others = sorted(build.data.glob(REDWOODS), reverse=True)
    if not others:
        raise AmtoolError(
            f"found no {build.data / REDWOODS}",
            remedy="make it from a clone of the English Resource Grammar: "
            f"amtool import CLONE --data {build.data}",
        )
    with_eds = (found.parent for found in lay_out_data.corpora(build.data) if found.name == "eds")
    eds_corpus.lay_out(next(with_eds, build.data), others, build.corpora / "eds")
    amr_corpus.lay_out(build.data, build.corpora / "amr")
    return [f"laid out {build.corpora}"]


def large(build: Build) -> Iterable[str]:
    options = ["--preset=frozen", f"--config={HERE}/large.toml", "--weight=amr=2"]
    package(_train(build, "bundled-large", [*_all_tasks(build), *options]), build.teacher)
    return [f"wrote {build.teacher}"]


def further(build: Build) -> Iterable[str]:
    """Go on training the large model, with more weight on AMR. Its features are cached by now."""
    options = [f"--init={build.teacher}", f"--config={HERE}/further.toml", "--weight=amr=3"]
    package(_train(build, "further", [*_all_tasks(build), *options]), build.teacher)
    return scores.tables(build.teacher, build.corpora, build.data)


def teach(build: Build) -> Iterable[str]:
    """Let the large model parse raw text."""
    teaching.teach(build.teacher, build.data / "text", build.taught, build.lessons, build.jobs)
    return [f"wrote the large model's trees to {build.taught}"]


def base(build: Build) -> Iterable[str]:
    """Train the small network on gold EDS, unless there is a model to go on from."""
    if not build.init:
        _train(build, "base", ["-g", "eds", f"--config={HERE}/small.toml"])
    return [f"the small model goes on from {build.start}"]


def small(build: Build) -> Iterable[str]:
    """Go on from the base, with the corpora and whatever `teach` has written."""
    options = [f"--init={build.start}", f"--config={HERE}/taught.toml", "--weight=amr=1.5"]
    options += _all_tasks(build)
    for task in teaching.TASKS:
        options += [f"--silver={task}={file}" for file in teaching.taught(build.taught, task)]
    student = teaching.with_memory_of(load(build.teacher), _train(build, "bundled", options))
    package(student, build.output / "bundled")
    return scores.tables(build.output / "bundled", build.corpora, build.data)


def confidence(build: Build) -> Iterable[str]:
    """Fit the confidence of both models on the whole dev sets, and print how good it is."""
    dev = {
        task: list(formats.read(file))
        for task in teaching.TASKS
        for file in (build.corpora / task).glob("dev.*")
    }
    for folder in (build.output / "bundled", build.teacher):
        save_calibrations(calibrated(load(folder), dev), folder)
        yield from scores.confidence_table(folder, build.corpora, build.data)


STAGES: dict[str, Callable[[Build], Iterable[str]]] = {
    stage.__name__: stage for stage in (corpora, large, further, teach, base, small, confidence)
}


def _all_tasks(build: Build) -> list[str]:
    amr = [f"--silver=amr={build.corpora}/amr/silver.amr", f"--lexicons={build.data}/lexicons"]
    return ["-g", "eds", "-g", "amr", "--derive=dm", *amr]


def _train(build: Build, name: str, options: Sequence[str]) -> Model:
    """Train a model in the work folder, unless it is finished."""
    if not is_finished(folder := build.work / name):
        command = [sys.executable, "-m", "amtool", "train", f"--data={build.corpora}"]
        command += [f"--output={folder}", "--resume", *options, *build.options]
        if status := subprocess.call(command):
            sys.exit(status)
    return load(folder)
