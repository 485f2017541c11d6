"""Training batches: sentences of nearly one length, so that there is almost no padding.

The sentences are sorted by length and cut into batches. Each epoch breaks ties in a new order
and shuffles the batches, so every epoch has the same number of steps.
"""

from collections.abc import Sequence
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
    inputs: Inputs
    targets: Targets


class Batches(Dataset[Batch]):
    """The batches of one epoch. Their order depends only on the seed and the epoch."""

    def __init__(
        self, examples: Sequence[Example], inputs: InputVocabulary, settings: TrainingSettings
    ) -> None:
        self.examples, self.inputs, self.seed = examples, inputs, settings.seed
        self.lengths = np.array([len(example.words.forms) for example in examples])
        self.positions = int(self.lengths.sum())
        room = min(settings.batch_tokens, self.positions // settings.min_batches)
        self.cuts = _cuts(np.sort(self.lengths).tolist(), room)
        self.shuffle(epoch=0)

    def shuffle(self, epoch: int) -> None:
        random = np.random.default_rng([self.seed, epoch])
        by_length = np.lexsort([random.random(len(self.lengths)), self.lengths])
        batches = np.split(by_length, self.cuts)
        self.members: list[Indices] = [batches[i] for i in random.permutation(len(batches))]

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Batch:
        words, targets = zip(*(self.examples[i] for i in self.members[index]), strict=True)
        return Batch(self.inputs.batch(words), Targets.of(targets))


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
