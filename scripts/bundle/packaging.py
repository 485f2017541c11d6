"""A trained model as the package holds it: in half precision, with only what parsing needs."""

from dataclasses import replace
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.graphbanks.amr import Amr
from amtool.graphbanks.amr.aligner import Aligner
from amtool.graphbanks.amr.lexicons import Lexicons
from amtool.graphbanks.pipeline import Pipeline
from amtool.model.folder import save
from amtool.model.model import Model

MAX_BYTES = {"bundled": 20_000_000, "bundled-large": 25_000_000}


def package(trained: Model, target: Path) -> None:
    tasks = [replace(task, pipeline=_for_parsing(task.pipeline)) for task in trained.tasks]
    save(replace(trained, tasks=tasks), target, float16=True)
    size, limit = sum(file.stat().st_size for file in target.iterdir()), MAX_BYTES[target.name]
    if size > limit:
        problem = f"the model takes {size:,} bytes, and the package has room for {limit:,}"
        raise AmtoolError(problem, Location(str(target)), "make its network smaller")


def _for_parsing(pipeline: Pipeline) -> Pipeline:
    """Training fits the aligner anew, and the word lists are not ours to hand on."""
    if not isinstance(bank := pipeline.graphbank, Amr):
        return pipeline
    return pipeline.with_bank(replace(bank, aligner=Aligner(), lexicons=Lexicons()))
