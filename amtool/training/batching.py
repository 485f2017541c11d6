"""Training batches: sentences of one task and of nearly one length, so with little padding.

A task's sentences are sorted by length and cut into batches. Each epoch breaks ties in a new order
and shuffles the batches of all tasks together, so epochs have the same number of steps, but for
the last ones, which leave out silver. With several processes, each takes its share of every batch.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from typing import NamedTuple

import numpy as np
from torch.utils.data import Dataset

from amtool.network.inputs import Indices, Inputs, InputVocabulary
from amtool.network.targets import Targets
from amtool.settings import TrainingSettings
from amtool.training.compact import PackedExamples

SMALLEST_SHARE = 0.25  # of `batch_tokens`: below that, a step's fixed costs take over


class Batch(NamedTuple):
    """Sentences of the task with the index `task`, as tensors.

    A process whose share of a batch is empty must still take the step with the others. It gets one
    sentence with `is_placeholder` set, whose loss is multiplied by 0.
    """

    task: int
    inputs: Inputs
    targets: Targets
    is_placeholder: bool


class Source:
    """The gold or the silver examples of one task, and how they are cut into batches.

    Args:
        task: The task's index.
        examples: Its encoded sentences.
        weight: How often an epoch sees each example, on average.
        settings: Give the size of a batch, in sentences or else in tokens.
        is_silver: Whether the last epochs leave these examples out.

    Attributes:
        cuts: Where each batch but the first starts, among the examples sorted by length.
        steps: The number of batches in an epoch.
        positions: The number of positions in an epoch, on average.
    """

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
            max_tokens = min(settings.batch_tokens, int(self.lengths.sum()) // settings.min_batches)
            self.cuts = _cuts(np.sort(self.lengths).tolist(), max_tokens)
        self.steps = max(round(weight * (len(self.cuts) + 1)), 1)

    def draw(self, random: np.random.Generator) -> list[Indices]:
        """Draw one epoch's batches, each as an array of indices into `examples`."""
        drawn: list[Indices] = []
        for _ in range(ceil(self.steps / (len(self.cuts) + 1))):
            ties, noise = random.uniform(-1, 1, (2, len(self.lengths)))
            by_length = np.lexsort([ties, self.lengths * (1 + self.noise * noise)])
            batches = np.split(by_length, self.cuts)
            drawn += [batches[at] for at in random.permutation(len(batches))]
        return drawn[: self.steps]


class Batches(Dataset[Batch]):
    """The batches of the current epoch. Their order depends only on the seed and the epoch.

    Attributes:
        members: The source of each batch, and the indices of this process's examples in it.
        silver_epochs: How many epochs, from the first, include silver.
        steps: The number of batches in each epoch of the run.
        tokens_per_step: The mean number of positions in a batch of the first epoch.
    """

    def __init__(
        self, sources: Sequence[Source], inputs: InputVocabulary, settings: TrainingSettings
    ) -> None:
        self.sources, self.inputs, self.seed = sources, inputs, settings.seed
        has_silver = any(source.is_silver for source in sources)
        self.silver_epochs = max(settings.epochs - settings.gold_epochs, 1) if has_silver else 0
        self.steps = [
            sum(source.steps for source in self._drawn_in(epoch))
            for epoch in range(settings.epochs)
        ]
        self.tokens_per_step = sum(source.positions for source in sources) / self.steps[0]
        self.shuffle(epoch=0)

    def _drawn_in(self, epoch: int) -> list[Source]:
        return [s for s in self.sources if epoch < self.silver_epochs or not s.is_silver]

    def shuffle(self, epoch: int, rank: int = 0, processes: int = 1) -> None:
        """Draw the batches of an epoch, counted from 0, and keep the share of process `rank`."""
        random = np.random.default_rng([self.seed, epoch])
        batches = [(source, b) for source in self._drawn_in(epoch) for b in source.draw(random)]
        self.members: list[tuple[Source, Indices]] = []
        for at in random.permutation(len(batches)):
            source, members = batches[at]
            # Who takes the first sentence rotates, so that no process always has most.
            first = (rank + at) % processes
            self.members.append((source, members[first::processes]))

    def __len__(self) -> int:
        return len(self.members)

    def __getitem__(self, index: int) -> Batch:
        source, members = self.members[index]
        is_placeholder = len(members) == 0
        indices = [0] if is_placeholder else members.tolist()
        words, targets = zip(*(source.examples[at] for at in indices), strict=True)
        return Batch(source.task, self.inputs.batch(words), Targets.of(targets), is_placeholder)


def scaled_to(tokens: int, settings: TrainingSettings) -> TrainingSettings:
    """Shrink the batches of a run with so few tokens that it would make too few updates."""
    if tokens >= settings.small_corpus:
        return settings
    share = max(tokens / settings.small_corpus, SMALLEST_SHARE)
    return replace(settings, batch_tokens=ceil(share * settings.batch_tokens))


def _cuts(lengths: Sequence[int], max_tokens: int) -> list[int]:
    """Find where to cut sorted lengths so that each padded batch fits, or is one sentence.

    >>> _cuts([2, 2, 3, 4, 5, 20], max_tokens=10)
    [3, 5]
    """
    cuts = [0]
    for index, length in enumerate(lengths):
        if index > cuts[-1] and (index - cuts[-1] + 1) * length > max_tokens:
            cuts.append(index)
    return cuts[1:]
