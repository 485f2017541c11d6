"""Plain dependency trees: heads by Chu-Liu-Edmonds, and then the best label of each."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import torch

from amtool.algebra import Entry
from amtool.decoding import best_heads
from amtool.graph import Token
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.precision import arithmetic, for_parsing
from amtool.network.prediction import Prediction, log_chances
from amtool.stopwatch import stage


class Attacher:
    """One task of a network that has no supertags."""

    def __init__(
        self,
        network: Network,
        task: int,
        inputs: InputVocabulary,
        labels: Sequence[str],
        *,
        precision: str = "float32",
    ) -> None:
        self.network, self.precision = for_parsing(network, precision), precision
        self.task, self.inputs, self.labels = task, inputs, labels

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[Sequence[Token]]) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        device, scorers = self.network.device, self.network.scorers(self.task)
        with stage("features"):
            words = [self.inputs.encode(tokens, artificial_root=False) for tokens in sentences]
            inputs = self.inputs.batch(words).to(device)
        with stage("network"), arithmetic(device, self.precision):
            states = self.network(inputs, self.task)
            arcs = log_chances(scorers.score_arcs(states))
        with stage("tree"):
            ends = np.cumsum([len(tokens) for tokens in sentences])
            heads = np.concatenate(
                [
                    best_heads(own[:, : len(own) + 1], np.zeros(len(own), dtype=bool))
                    for own in np.split(arcs, ends[:-1])
                ]
            )
        with stage("network"), arithmetic(device, self.precision):
            scores = scorers.score_labels(states, torch.from_numpy(heads).long().to(device))
            labels = scores.argmax(dim=1).tolist()
        with stage("labels"):
            entries = (
                Entry(None, None, head, self.labels[label])
                for head, label in zip(heads.tolist(), labels, strict=True)
            )
            return [Prediction(tuple(islice(entries, len(tokens))), 0) for tokens in sentences]
