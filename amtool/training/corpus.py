"""What a training run is given for each task. Importing it loads no torch."""

from collections.abc import Iterable
from dataclasses import dataclass

from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence


@dataclass(frozen=True)
class Corpus:
    """One task's sentences, which may be raw, preprocessed or decomposed.

    Attributes:
        name: The name that the task has in the model.
        dev: Has the gold graphs or trees on which each epoch is scored.
        test: Is read only for its text, to keep that out of training.
        weight: How often an epoch sees each training sentence, on average.
        silver: Has graphs that a parser made. The last epochs leave them out.
    """

    name: str
    pipeline: Pipeline
    train: Iterable[Sentence]
    dev: Iterable[Sentence]
    test: Iterable[Sentence] = ()
    weight: float = 1.0
    silver: Iterable[Sentence] | None = None
