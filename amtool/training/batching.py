"""Training batches: sentences of one task and of nearly one length, so with little padding.

A task's sentences are sorted by length and cut into batches. Each epoch breaks ties in a new order
and shuffles the batches of all tasks together, so every epoch has the same number of steps. With
several processes, each takes its share of every batch.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from torch.utils.data import Dataset

from amtool.network.inputs import Indices, Inputs, InputVocabulary, Words
from amtool.network.targets import Target, Targets
from amtool.settings import TrainingSettings


class Example(NamedTuple):
    words: Words
    target: Target


class Batch(NamedTuple):
    """A process whose share of a batch is empty gets a `stand_in`, from which it learns nothing."""

    task: int
    inputs: Inputs
    targets: Targets
    stand_in: bool


class Source:
    """One task's examples. An epoch sees each of them `weight` times, on average."""

    def __init__(
        self, examples: Sequence[Example], weight: float, settings: TrainingSettings
    ) -> None:
        self.examples, self.noise = examples, settings.length_noise
        self.lengths = np.array([len(example.words.forms) for example in examples])
        self.positions = weight * int(self.lengths.sum())
        if size := settings.batch_sentences:
            size = max(min(size, len(examples) // settings.min_batches), 1)
            self.cuts = list(range(size, len(examples), size))
        else:
            room = min(settings.batch_tokens, int(self.lengths.sum()) // settings.min_batches)
            self.cuts = _cuts(np.sort(self.lengths).tolist(), room)
        self.steps = max(round(weight * (len(self.cuts) + 1)), 1)

    def draw(self, random: np.random.Generator) -> list[Indices]:
        """The members of each batch of one epoch."""
        drawn: list[Indices] = []
        for _ in range(ceil(self.steps / (len(self.cuts) + 1))):
            ties, noise = random.uniform(-1, 1, (2, len(self.lengths)))
            batches = np.split(
                np.lexsort([ties, self.lengths * (1 + self.noise * noise)]), self.cuts
            )
            drawn += [batches[at] for at in random.permutation(len(batches))]
        return drawn[: self.steps]


class Batches(Dataset[Batch]):
    """The batches of one epoch. Their order depends only on the seed and the epoch."""

    def __init__(self, sources: Sequence[Source], inputs: InputVocabulary, seed: int) -> None:
        self.sources, self.inputs, self.seed = sources, inputs, seed
        self.positions = sum(source.positions for source in sources)
        self.shuffle(epoch=0)

    def shuffle(self, epoch: int, rank: int = 0, processes: int = 1) -> None:
        random = np.random.default_rng([self.seed, epoch])
        batches = [(task, b) for task, s in enumerate(self.sources) for b in s.draw(random)]
        self.members = [
            # Who takes the first sentence rotates, so that no process always has most.
            (batches[at][0], batches[at][1][(rank + at) % processes :: processes])
            for at in random.permutation(len(batches))
        ]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Batch:
        task, members = self.members[index]
        examples = self.sources[task].examples
        words, targets = zip(*([examples[at] for at in members] or examples[:1]), strict=True)
        return Batch(task, self.inputs.batch(words), Targets.of(targets), not len(members))


def _cuts(lengths: Sequence[int], room: int) -> list[int]:
    """Where to cut rising lengths so that each batch, padded, fits the room or is one sentence.

    >>> _cuts([2, 2, 3, 4, 5, 20], room=10)
    [3, 5]
    """
    cuts = [0]
    for index, length in enumerate(lengths):
        if index > cuts[-1] and (index - cuts[-1] + 1) * length > room:
            cuts.append(index)
    return cuts[1:]
