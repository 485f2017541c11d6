"""The whole network: embeddings and encoders that the tasks share, and each task's scorers.

Calling a `Network` only encodes a batch. The caller then runs the task's `Scorers` one by one,
since later ones depend on earlier choices: the gold ones in training, the decoder's in parsing.
"""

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
    """An encoded batch, which the scorers read.

    The `paper` architecture has one BiLSTM for arcs and one for supertags. In `fast`, `arcs` and
    `tags` are the same tensor.
    """

    arcs: Tensor  # (N, size): for arcs, edge labels and spans
    tags: Tensor  # (N, size): for supertags, lexical labels and properties
    padding: Padding
    no_head: Tensor | None  # (size,): the learned state of position 0, only in `paper`


class Taggers(nn.Module):
    """The scorers of a token's constant: its supertag, lexical label, spans and properties.

    `spans` and `properties` are None for a task that has none. `unknown_supertag` is the index of a
    gold supertag that is too rare for the vocabulary: it can be conditioned on, but not predicted.
    """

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
        if vocabulary.bundles:
            size, bundles = settings.property_size, len(vocabulary.bundles)
            self.properties = PropertyScorer(inputs, size, supertags + 1, kinds, bundles)


class Scorers(nn.Module):
    """The scorers of one task. A dependency treebank has no taggers."""

    def __init__(self, inputs: int, vocabulary: OutputVocabulary, settings: NetworkSettings):
        super().__init__()
        paper = settings.architecture == "paper"
        arc_scorer = PaperArcScorer if paper else ArcScorer
        label_scorer = PaperLabelScorer if paper else LabelScorer
        self.arcs = arc_scorer(inputs, settings.arc_size)
        self.labels = label_scorer(inputs, settings.label_size, len(vocabulary.labels))
        self.taggers = Taggers(inputs, vocabulary, settings) if vocabulary.has_supertags else None

    def score_arcs(self, states: States) -> Tensor:
        """Score every possible head of every row.

        Returns:
            Logits (N, 1 + T). Column 0 is no head, and column h + 1 is position h. The row's own
                position and the padding get -inf.
        """
        extra = () if states.no_head is None else (states.no_head,)
        scores: Tensor = self.arcs(states.arcs, states.padding, *extra)
        return scores

    def score_labels(self, states: States, heads: Tensor, rows: Tensor | None = None) -> Tensor:
        """Score the edge labels of R given arcs.

        Args:
            states: The encoded batch.
            heads: (R,) each arc's head: a position in the dependent's sentence, or NO_HEAD.
            rows: (R,) each arc's dependent. None stands for all N rows, in order.

        Returns:
            Logits (R, labels).
        """
        dependents = slice(None) if rows is None else rows
        extra = () if states.no_head is None else (states.no_head,)
        scores: Tensor = self.labels(states.arcs, states.padding, dependents, heads, *extra)
        return scores


class Freda(nn.Module):
    """An encoder that all tasks share, beside one for each task (Peng, Thomson and Smith 2017).

    All start as copies of `encoder`. With `tasks` at 0, there is only the shared one.
    """

    def __init__(self, encoder: Encoder | PaperEncoder, tasks: int) -> None:
        super().__init__()
        self.shared = encoder
        self.own = nn.ModuleList(deepcopy(encoder) for _ in range(tasks))
        self.size = encoder.size * (2 if tasks else 1)

    def forward(self, vectors: Tensor, padding: Padding, task: int) -> Tensor:
        """Encode (N, inputs) as (N, size): the shared states, followed by the task's own."""
        shared: Tensor = self.shared(vectors, padding)
        return torch.cat([shared, self.own[task](vectors, padding)], dim=1) if self.own else shared


class Network(nn.Module):
    """The network of a model, with random weights at first.

    Args:
        inputs: Sets the sizes of the embedding tables.
        tasks: The classes of each task. Elsewhere a task is known by its index in this list.
        settings: The architecture, its sizes and its dropout rates.
        transformer: The pretrained encoder, if the settings name one.
    """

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
        encoder_class = PaperEncoder if paper else Encoder
        task_encoders = len(tasks) if settings.task_lstms and settings.lstm_layers else 0
        self.encoder = Freda(encoder_class(self.embeddings.size, settings), task_encoders)
        self.tag_encoder = deepcopy(self.encoder) if paper else None
        self.no_head = nn.Parameter(torch.randn(self.encoder.size)) if paper else None
        self.tasks = nn.ModuleList(Scorers(self.encoder.size, task, settings) for task in tasks)

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def scorers(self, task: int) -> Scorers:
        """Return the scorers of the task with this index."""
        scorers = self.tasks[task]
        assert isinstance(scorers, Scorers)
        return scorers

    def forward(self, inputs: Inputs, task: int) -> States:
        """Embed and encode a batch for the task with this index."""
        padding = Padding.of(inputs.lengths)
        vectors = self.embeddings(inputs, padding)
        arcs = tags = self.encoder(vectors, padding, task)
        if self.tag_encoder and self.scorers(task).taggers:
            tags = self.tag_encoder(vectors, padding, task)
        return States(arcs, tags, padding, self.no_head)
