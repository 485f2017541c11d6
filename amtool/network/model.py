"""The whole network: embeddings and encoders that the tasks share, and each task's scorers."""

from collections.abc import Sequence
from copy import deepcopy
from typing import NamedTuple

import torch
from torch import Tensor, nn

from amtool.inference.outputs import OutputVocabulary
from amtool.network.bilstm import Encoder
from amtool.network.embeddings import Embeddings
from amtool.network.inputs import Inputs, InputVocabulary
from amtool.network.padding import Padding
from amtool.network.paper import PaperArcScorer, PaperEncoder, PaperLabelScorer, PaperTagger
from amtool.network.pretrained import Transformer
from amtool.network.properties import PropertyScorer
from amtool.network.scorers import ArcScorer, LabelScorer, LexicalScorer, SupertagScorer
from amtool.network.spans import SpanScorer
from amtool.settings import NetworkSettings


class States(NamedTuple):
    """What the scorers read. `arcs` and `tags` are (N, size), and differ only in the paper's."""

    arcs: Tensor
    tags: Tensor
    padding: Padding
    no_head: Tensor | None  # (size,): the paper's position 0


class Taggers(nn.Module):
    """The scorers of what a token brings: supertag, lexical label, spans and properties."""

    def __init__(self, inputs: int, vocabulary: OutputVocabulary, settings: NetworkSettings):
        super().__init__()
        self.unknown_supertag = supertags = len(vocabulary.supertags)
        templates, kinds = max(len(vocabulary.templates), 1), len(vocabulary.kinds)
        self.supertags: nn.Module
        self.lexical: nn.Module
        if settings.architecture == "paper":
            rate = settings.tagger_dropout
            self.supertags = PaperTagger(inputs, settings.supertag_size, supertags, rate)
            self.lexical = PaperTagger(inputs, settings.lexical_size, templates, rate)
        else:
            self.supertags = SupertagScorer(inputs, settings.supertag_size, supertags)
            self.lexical = LexicalScorer(inputs, settings.lexical_size, supertags + 1, templates)
        self.spans = SpanScorer(inputs, settings.span_size, supertags + 1, kinds) if kinds else None
        self.properties = None
        if bundles := len(vocabulary.bundles):
            size = settings.property_size
            self.properties = PropertyScorer(inputs, size, supertags + 1, kinds, bundles)


class Scorers(nn.Module):
    """The scorers of one task. A dependency treebank has no taggers."""

    def __init__(self, inputs: int, vocabulary: OutputVocabulary, settings: NetworkSettings):
        super().__init__()
        paper = settings.architecture == "paper"
        self.arcs = (PaperArcScorer if paper else ArcScorer)(inputs, settings.arc_size)
        self.labels = (PaperLabelScorer if paper else LabelScorer)(
            inputs, settings.label_size, len(vocabulary.labels)
        )
        self.taggers = Taggers(inputs, vocabulary, settings) if vocabulary.has_supertags else None

    def score_arcs(self, states: States) -> Tensor:
        """Return (N, 1 + T). Column 0 is no head, and column h + 1 is position h."""
        extra = () if states.no_head is None else (states.no_head,)
        scores: Tensor = self.arcs(states.arcs, states.padding, *extra)
        return scores

    def score_labels(self, states: States, heads: Tensor, rows: Tensor | None = None) -> Tensor:
        """Return (R, labels), given the head position (R,), or NO_HEAD, of all rows or of some."""
        own = slice(None) if rows is None else rows
        extra = () if states.no_head is None else (states.no_head,)
        scores: Tensor = self.labels(states.arcs, states.padding, own, heads, *extra)
        return scores


class Freda(nn.Module):
    """An encoder that all tasks share, beside one for each task (Peng, Thomson and Smith 2017).

    All start as copies of one.
    """

    def __init__(self, encoder: Encoder | PaperEncoder, tasks: int) -> None:
        super().__init__()
        self.shared = encoder
        self.own = nn.ModuleList(deepcopy(encoder) for _ in range(tasks))
        self.size = encoder.size * (2 if tasks else 1)

    def forward(self, vectors: Tensor, padding: Padding, task: int) -> Tensor:
        shared: Tensor = self.shared(vectors, padding)
        return torch.cat([shared, self.own[task](vectors, padding)], dim=1) if self.own else shared


class Network(nn.Module):
    def __init__(
        self,
        inputs: InputVocabulary,
        tasks: Sequence[OutputVocabulary],
        settings: NetworkSettings,
        transformer: Transformer | None = None,
    ) -> None:
        super().__init__()
        paper = settings.architecture == "paper"
        self.embeddings = Embeddings(inputs, settings, transformer)
        encoder = (PaperEncoder if paper else Encoder)(self.embeddings.size, settings)
        self.encoder = Freda(encoder, len(tasks) * settings.task_lstms * bool(settings.lstm_layers))
        self.tag_encoder = deepcopy(self.encoder) if paper else None
        self.no_head = nn.Parameter(torch.randn(self.encoder.size)) if paper else None
        self.tasks = nn.ModuleList(Scorers(self.encoder.size, task, settings) for task in tasks)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def scorers(self, task: int) -> Scorers:
        scorers = self.tasks[task]
        assert isinstance(scorers, Scorers)
        return scorers

    def forward(self, inputs: Inputs, task: int) -> States:
        padding = Padding.of(inputs.lengths)
        vectors = self.embeddings(inputs, padding)
        arcs = tags = self.encoder(vectors, padding, task)
        if self.tag_encoder and self.scorers(task).taggers:
            tags = self.tag_encoder(vectors, padding, task)
        return States(arcs, tags, padding, self.no_head)
