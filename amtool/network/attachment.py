"""Plain dependency trees: heads by Chu-Liu-Edmonds, and then the best label of each."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch

from amtool.algebra import Entry
from amtool.decoding import best_trees
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.prediction import Batch, Prediction, TaskRunner
from amtool.stopwatch import stage


class Attacher(TaskRunner):
    """A task that has no supertags."""

    def __init__(
        self,
        network: Network,
        task: int,
        inputs: InputVocabulary,
        labels: Sequence[str],
        *,
        precision: str = "float32",
    ) -> None:
        super().__init__(network, task, inputs, precision)
        self.labels = labels

    @torch.inference_mode()
    def __call__(self, sentences: Batch) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        lengths, states, arcs = self._read(sentences, artificial_root=False)
        with stage("tree"):
            heads = best_trees(arcs, lengths)
        with stage("labels"):
            labels = self._score_labels(states, np.arange(len(heads)), heads).argmax(axis=1)
            entries = (
                Entry(None, None, head, self.labels[label])
                for head, label in zip(heads.tolist(), labels.tolist(), strict=True)
            )
            return [Prediction(tuple(islice(entries, len(tokens))), 0) for tokens in sentences]
