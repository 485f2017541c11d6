"""Training batches: sentences of one task and of nearly one length, so with little padding.

A task's sentences are sorted by length and cut into batches. Each epoch breaks ties in a new order
and shuffles the batches of all tasks together, so epochs have the same number of steps, but for
the last ones, which leave out silver. With several processes, each takes its share of every batch.
"""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

import numpy as np
from torch.utils.data import Dataset

from amtool.network.inputs import Indices, Inputs, InputVocabulary
from amtool.network.targets import Targets
from amtool.settings import TrainingSettings
from amtool.training.compact import PackedExamples


class Batch(NamedTuple):
    """A process whose share of a batch is empty gets a `stand_in`, from which it learns nothing."""

    task: int
    inputs: Inputs
    targets: Targets
    stand_in: bool


class Source:
    """Gold or silver examples of a task. An epoch sees each of them `weight` times, on average."""

    def __init__(
        self,
        task: int,
        examples: PackedExamples,
        weight: float,
        settings: TrainingSettings,
        *,
        is_silver: bool = False,
    ) -> None:
        self.task, self.examples, self.is_silver = task, examples, is_silver
        self.noise = settings.length_noise
        self.lengths = np.array(list(map(len, examples.forms)))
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

    def __init__(
        self, sources: Sequence[Source], inputs: InputVocabulary, settings: TrainingSettings
    ) -> None:
        self.sources, self.inputs, self.seed = sources, inputs, settings.seed
        has_silver = any(source.is_silver for source in sources)
        self.silver_epochs = max(settings.epochs - settings.gold_epochs, 1) if has_silver else 0
        # The number of steps in each epoch.
        self.steps = [sum(s.steps for s in self._drawn_in(e)) for e in range(settings.epochs)]
        self.tokens_per_step = sum(source.positions for source in sources) / self.steps[0]
        self.shuffle(epoch=0)

    def _drawn_in(self, epoch: int) -> list[Source]:
        return [s for s in self.sources if epoch < self.silver_epochs or not s.is_silver]

    def shuffle(self, epoch: int, rank: int = 0, processes: int = 1) -> None:
        """Draw an epoch's batches, and keep the share of the process `rank`."""
        random = np.random.default_rng([self.seed, epoch])
        batches = [(source, b) for source in self._drawn_in(epoch) for b in source.draw(random)]
        self.members = [
            # Who takes the first sentence rotates, so that no process always has most.
            (batches[at][0], batches[at][1][(rank + at) % processes :: processes])
            for at in random.permutation(len(batches))
        ]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Batch:
        source, members = self.members[index]
        words, targets = zip(*(source.examples[at] for at in members.tolist() or [0]), strict=True)
        return Batch(source.task, self.inputs.batch(words), Targets.of(targets), not len(members))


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
