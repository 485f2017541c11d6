"""From the network's scores to well-typed trees.

Each choice is made for the whole batch, given those before it: heads; then edge labels and
supertags, together, with other heads where those clash; then lexical labels, spans and
properties. A word takes only the supertags and labels that it licenses.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from amtool.algebra import Entry, Properties, Tree
from amtool.decoding import Typings, best_trees
from amtool.decoding.heads import Indices, Scores
from amtool.decomposition.trees import ARTIFICIAL_ROOT
from amtool.graphs.graph import Token, make
from amtool.inference.lexicon import Lexicon
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.structure import Grammar
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network, States, Taggers
from amtool.network.precision import arithmetic, for_parsing
from amtool.network.spans import NodeTable, best_spans
from amtool.settings import ParsingSettings
from amtool.text.words import Word, words_of
from amtool.util.stopwatch import stage

Batch = Sequence[Sequence[Token]]
Spans = tuple[tuple[int, int, int], ...]
Bundles = tuple[tuple[int, Properties], ...]


class Prediction(NamedTuple):
    """`dropped` counts the tokens that the decoder left out to keep the tree well-typed."""

    tree: Tree
    dropped: int


class TaskRunner:
    """One task of a network, in one precision: what every kind of tree needs of it."""

    def __init__(self, network: Network, task: int, inputs: InputVocabulary, precision: str):
        self.network, self.precision = for_parsing(network, precision), precision
        self.task, self.inputs, self.scorers = task, inputs, self.network.scorers(task)

    @contextmanager
    def _forward(self) -> Iterator[None]:
        with stage("network"), arithmetic(self.network.device, self.precision):
            yield

    def _read(self, sentences: Batch, *, artificial_root: bool) -> tuple[Indices, States, Scores]:
        """The sentences' lengths, their states, and the logits of their arcs."""
        with stage("features"):
            words = [self.inputs.encode(s, artificial_root=artificial_root) for s in sentences]
            inputs = self.inputs.batch(words)
        with self._forward():
            states = self.network(inputs.to(self.network.device), self.task)
            return inputs.lengths.numpy(), states, self.scorers.score_arcs(states).cpu().numpy()

    def _score_labels(self, states: States, rows: Indices, heads: Indices) -> Scores:
        with self._forward():
            device = states.arcs.device
            some = None if len(rows) == len(states.arcs) else torch.as_tensor(rows, device=device)
            logits = self.scorers.score_labels(states, torch.as_tensor(heads, device=device), some)
            return logits.log_softmax(dim=1).cpu().numpy()


class Predictor(TaskRunner):
    """A task that has supertags, with the tables that decoding needs."""

    def __init__(
        self,
        network: Network,
        task: int,
        inputs: InputVocabulary,
        outputs: OutputVocabulary,
        settings: ParsingSettings,
        lexicon: Lexicon,
        *,
        precision: str = "float32",
    ) -> None:
        super().__init__(network, task, inputs, precision)
        self.artificial_root, self.labels = outputs.artificial_root, outputs.labels
        self.grammar = Grammar(outputs, settings)
        self.lexicon = lexicon
        self.nodes = NodeTable(outputs)
        self.bundles = outputs.bundles
        self.constants = [constant for constant, _ in outputs.supertags]
        self.lexical = np.array([bool(c and c.lexical is not None) for c in self.constants])

    @torch.inference_mode()
    def __call__(self, sentences: Batch) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        taggers = self.scorers.taggers
        assert taggers, "a task with no supertags has an Attacher"
        lengths, states, arcs = self._read(sentences, artificial_root=self.artificial_root)
        with self._forward():
            logits = taggers.supertags(states.tags).cpu().numpy()
        with stage("labels"):
            words = list(map(words_of, sentences))
            self.lexicon.forbid(logits, words, self.artificial_root)
        typings = self.grammar.decode(lengths, arcs, logits, partial(self._score_labels, states))
        del logits  # the largest array, whose memory is needed next
        with stage("labels"):
            columns = zip(
                map(self.constants.__getitem__, typings.supertags.tolist()),
                self._templates(words, taggers, states, typings),
                typings.heads.tolist(),
                map(self.labels.__getitem__, typings.labels.tolist()),
                *self._nodes(lengths, taggers, states, typings),
                strict=True,
            )
            entries = map(partial(make, Entry), columns)
            return [
                Prediction(tuple(islice(entries, length)), dropped)
                for length, dropped in zip(lengths.tolist(), typings.dropped.tolist(), strict=True)
            ]

    def _templates(
        self, sentences: Sequence[list[Word]], taggers: Taggers, states: States, typings: Typings
    ) -> list[str | None]:
        rows = np.flatnonzero(self.lexical[typings.supertags])
        supertags = typings.supertags[rows]
        with self._forward():
            own = states.tags.index_select(0, self._tensor(rows))
            logits = taggers.lexical(own, self._tensor(supertags)).cpu().numpy()
        root = words_of([ARTIFICIAL_ROOT] * self.artificial_root)
        words = list(chain.from_iterable(chain(sentence, root) for sentence in sentences))
        templates = np.full(len(words), None)
        templates[rows] = self.lexicon.choose(logits, words, rows, supertags)
        return cast(list[str | None], templates.tolist())

    def _nodes(
        self, lengths: Indices, taggers: Taggers, states: States, typings: Typings
    ) -> tuple[list[Spans], list[Bundles]]:
        """For each row: its nodes that cover more than its token, and those with properties."""
        spans: list[Spans] = [()] * len(typings.heads)
        bundles: list[Bundles] = [()] * len(typings.heads)
        if taggers.spans is None:
            return spans, bundles
        with stage("features"):
            rows, numbers, nodes = self.nodes.of(lengths, typings.supertags, typings.heads)
        with self._forward():
            given = states.padding, self._tensor(typings.supertags), nodes.to(self.network.device)
            scores = taggers.spans(states.arcs, *given).cpu()
        first, last = best_spans(scores).numpy().T
        wide = (first != last) | (first != nodes.tokens.numpy())
        found = zip(*(column[wide].tolist() for column in (numbers, first, last + 1)), strict=True)
        for row, span in zip(rows[wide].tolist(), found, strict=True):
            spans[row] += (span,)
        if taggers.properties:
            with self._forward():
                best = taggers.properties(states.tags, *given).argmax(dim=1).cpu().numpy()
            some = np.flatnonzero(best)
            own = map(self.bundles.__getitem__, best[some].tolist())
            for row, node, bundle in zip(
                rows[some].tolist(), numbers[some].tolist(), own, strict=True
            ):
                bundles[row] += ((node, bundle),)
        return spans, bundles

    def _tensor(self, indices: Indices) -> Tensor:
        return torch.as_tensor(indices, device=self.network.device)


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
