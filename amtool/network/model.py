"""The whole network: embeddings and an encoder that all tasks share, and each task's scorers."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from amtool.network.embeddings import Embeddings
from amtool.network.encoder import Encoder
from amtool.network.inputs import Inputs, InputVocabulary
from amtool.network.layout import Layout
from amtool.network.outputs import OutputVocabulary
from amtool.network.scorers import ArcScorer, LabelScorer, LexicalScorer, SupertagScorer
from amtool.network.spans import SpanScorer
from amtool.network.targets import NOTHING, Targets
from amtool.settings import NetworkSettings


class Scorers(nn.Module):
    """The scorers of one task."""

    def __init__(self, inputs: int, vocabulary: OutputVocabulary, settings: NetworkSettings):
        super().__init__()
        self.unknown_supertag = supertags = len(vocabulary.supertags)
        templates, kinds = max(len(vocabulary.templates), 1), len(vocabulary.kinds)
        self.arcs = ArcScorer(inputs, settings.arc_size)
        self.labels = LabelScorer(inputs, settings.label_size, len(vocabulary.labels))
        self.supertags = SupertagScorer(inputs, settings.supertag_size, supertags)
        self.lexical = LexicalScorer(inputs, settings.lexical_size, supertags + 1, templates)
        self.spans = SpanScorer(inputs, settings.span_size, supertags + 1, kinds) if kinds else None

    def loss(self, states: Tensor, layout: Layout, gold: Targets) -> Tensor:
        """The negative log-likelihood of the gold trees, summed over the batch.

        Labels, lexical labels and spans are each scored given the gold choices before them.
        """
        rows = gold.lexical_rows
        lexical = self.lexical(states.index_select(0, rows), gold.supertags[rows])
        loss = (
            _surprise(self.arcs(states, layout), gold.heads + 1)
            + _surprise(self.labels(states, layout, gold.heads), gold.labels)
            + _surprise(self.supertags(states), gold.supertags, skip=self.unknown_supertag)
            + _surprise_at_any(lexical, gold.templates)
        )
        if self.spans and gold.nodes and len(gold.spans):
            pointers = self.spans(states, layout, gold.supertags, gold.nodes)
            loss = loss + _surprise(pointers.flatten(0, 1), gold.spans.flatten())
        return loss


class Network(nn.Module):
    def __init__(
        self, inputs: InputVocabulary, tasks: Sequence[OutputVocabulary], settings: NetworkSettings
    ) -> None:
        super().__init__()
        self.embeddings = Embeddings(inputs, settings)
        self.encoder = Encoder(self.embeddings.size, settings)
        self.tasks = nn.ModuleList(Scorers(self.encoder.size, task, settings) for task in tasks)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def scorers(self, task: int) -> Scorers:
        scorers = self.tasks[task]
        assert isinstance(scorers, Scorers)
        return scorers

    def forward(self, inputs: Inputs) -> tuple[Tensor, Layout]:
        """Return the states (N, size) that the scorers read, and their layout."""
        layout = Layout.of(inputs.lengths)
        return self.encoder(self.embeddings(inputs, layout), layout), layout


def _surprise(logits: Tensor, gold: Tensor, skip: int = NOTHING) -> Tensor:
    return cross_entropy(logits, gold, ignore_index=skip, reduction="sum")


def _surprise_at_any(logits: Tensor, right: Tensor) -> Tensor:
    """As `_surprise`, where each row has up to K right answers (L, K), padded with NOTHING."""
    chances = logits.log_softmax(dim=1).gather(1, right.clamp(min=0))
    return -chances.masked_fill(right == NOTHING, -torch.inf).logsumexp(dim=1).sum()
