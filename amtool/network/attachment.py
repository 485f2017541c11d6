"""Plain dependency trees: heads by Chu-Liu-Edmonds, and then the best label of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from amtool.algebra import Entry
from amtool.decoding import best_heads
from amtool.graph import Token
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.prediction import Prediction, log_chances


@dataclass(frozen=True)
class Attacher:
    """One task of a network that has no supertags."""

    network: Network
    task: int
    inputs: InputVocabulary
    labels: Sequence[str]

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[Sequence[Token]]) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        device, scorers = self.network.device, self.network.scorers(self.task)
        words = [self.inputs.encode(tokens, artificial_root=False) for tokens in sentences]
        states = self.network(self.inputs.batch(words).to(device), self.task)
        ends = np.cumsum([len(tokens) for tokens in sentences])
        heads = np.concatenate(
            [
                best_heads(own[:, : len(own) + 1], np.zeros(len(own), dtype=bool))
                for own in np.split(log_chances(scorers.score_arcs(states)), ends[:-1])
            ]
        )
        labels = scorers.score_labels(states, torch.from_numpy(heads).long().to(device)).argmax(1)
        entries = (
            Entry(None, None, head, self.labels[label])
            for head, label in zip(heads.tolist(), labels.tolist(), strict=True)
        )
        return [Prediction(tuple(islice(entries, len(tokens))), 0) for tokens in sentences]
