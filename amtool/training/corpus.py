"""What a training run is given for each task. Importing it loads no torch."""

from collections.abc import Iterable
from dataclasses import dataclass

from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence


@dataclass(frozen=True)
class Corpus:
    """One task's sentences: raw, preprocessed or decomposed. `test` is read only for its text.

    `silver` has graphs that a parser made, which the last epochs leave out.
    """

    name: str
    pipeline: Pipeline
    train: Iterable[Sentence]
    dev: Iterable[Sentence]
    test: Iterable[Sentence] = ()
    weight: float = 1.0
    silver: Iterable[Sentence] | None = None
