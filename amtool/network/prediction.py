"""From the network's scores to well-typed trees.

Each choice is made for the whole batch, given those before it: heads; then edge labels and
supertags, together, with other heads where those clash; then lexical labels, spans and
properties. A word takes only the supertags and labels that it licenses.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor

from amtool.algebra import Entry, Properties, Tree
from amtool.decoding import LabelScorer, Typings, best_trees
from amtool.decoding.heads import Indices, Scores
from amtool.decomposition.trees import ARTIFICIAL_ROOT
from amtool.graphs.graph import Token, make
from amtool.inference.lexicon import Lexicon
from amtool.inference.licence import Licence
from amtool.inference.outputs import OutputVocabulary
from amtool.inference.structure import Grammar
from amtool.network.evidence import Recorder, log_softmax, softmax
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network, States, Taggers
from amtool.network.precision import computing_in, for_parsing
from amtool.network.spans import NodeTable, best_spans
from amtool.network.turns import out_of_turn
from amtool.settings import ParsingSettings
from amtool.text.words import words_of
from amtool.util.stopwatch import stage

Batch = Sequence[Sequence[Token]]
Spans = tuple[tuple[int, int, int], ...]  # as in `Entry.spans`
Bundles = tuple[tuple[int, Properties], ...]  # as in `Entry.properties`


class Prediction(NamedTuple):
    """A sentence's tree, and how many tokens the decoder `dropped` to keep it well-typed.

    `evidence` (N, 4) is there on request. It has the log-probability of each entry's head, edge
    label, supertag and lexical label.
    """

    tree: Tree
    dropped: int
    evidence: Scores | None = None


class TaskRunner:
    """Runs one task of a network in one precision: the base of `Predictor` and `Attacher`."""

    def __init__(self, network: Network, task: int, inputs: InputVocabulary, precision: str):
        self.network, self.precision = for_parsing(network, precision), precision
        self.task, self.inputs, self.scorers = task, inputs, self.network.scorers(task)

    @contextmanager
    def _forward(self, *, is_brief: bool = False) -> Iterator[None]:
        """Run the network in a block. A brief one is not worth the wait for the next turn."""
        with (
            nullcontext() if is_brief else out_of_turn(),
            stage("network"),
            computing_in(self.network.device, self.precision),
        ):
            yield

    def _encode(self, sentences: Batch, *, artificial_root: bool) -> tuple[Indices, States, Scores]:
        """Encode a batch, and return its lengths (B,), its states and its arc logits (N, 1 + T)."""
        with stage("features"):
            words = [self.inputs.encode(s, artificial_root=artificial_root) for s in sentences]
            inputs = self.inputs.batch(words)
        with self._forward():
            states = self.network(inputs.to(self.network.device), self.task)
            return inputs.lengths.numpy(), states, self.scorers.score_arcs(states).cpu().numpy()

    def _score_labels(self, states: States, rows: Indices, heads: Indices) -> Scores:
        """Return the log-probabilities (R, labels) of the edge labels of R arcs.

        If there are as many `rows` as the batch has, they must be all of them, in order.
        """
        with self._forward(is_brief=True):
            device = states.arcs.device
            subset = None if len(rows) == len(states.arcs) else torch.as_tensor(rows, device=device)
            head_positions = torch.as_tensor(heads, device=device)
            logits = self.scorers.score_labels(states, head_positions, subset)
            return logits.log_softmax(dim=1).cpu().numpy()


class Predictor(TaskRunner):
    """Predicts well-typed AM dependency trees, for a task that has supertags.

    Args:
        network: Should be in evaluation mode, and on the device where it is to run.
        task: The index of the task in the network.
        inputs: The vocabulary that the network was built with.
        outputs: The task's classes.
        settings: How widely the decoder searches.
        lexicon: Says which supertags and lexical labels each word may take.
        precision: "float32", "bfloat16" or "int8".
        evidence: Whether predictions are to have their evidence.
    """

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
        evidence: bool = False,
    ) -> None:
        super().__init__(network, task, inputs, precision)
        self.evidence = evidence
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
        lengths, states, arcs = self._encode(sentences, artificial_root=self.artificial_root)
        with self._forward():
            logits = taggers.supertags(states.tags).cpu().numpy()
        with stage("labels"):
            licences = list(map(self._licences, sentences))
            self.lexicon.mask_supertags(logits, licences, self.artificial_root)
        score_labels: LabelScorer = partial(self._score_labels, states)
        recorder = Recorder(arcs, logits, score_labels) if self.evidence else None
        typings = self.grammar.decode(lengths, arcs, logits, recorder or score_labels, softmax)
        evidence = recorder.evidence(typings) if recorder else None
        del recorder
        del logits  # the largest array, whose memory is needed next
        with stage("labels"):
            columns = zip(
                map(self.constants.__getitem__, typings.supertags.tolist()),
                self._templates(licences, taggers, states, typings, evidence),
                typings.heads.tolist(),
                map(self.labels.__getitem__, typings.labels.tolist()),
                *self._nodes(lengths, taggers, states, typings),
                strict=True,
            )
            entries = map(partial(make, Entry), columns)
            trees = [tuple(islice(entries, length)) for length in lengths.tolist()]
            return _predictions(trees, typings.dropped.tolist(), evidence)

    def _licences(self, tokens: Sequence[Token]) -> list[Licence]:
        return list(map(self.lexicon.licence, words_of(tokens)))

    def _templates(
        self,
        sentences: Sequence[list[Licence]],
        taggers: Taggers,
        states: States,
        typings: Typings,
        evidence: Scores | None,
    ) -> list[str | None]:
        """Pick the template of each row's lexical label, or None if it has no lexical node.

        This fills in the last column of `evidence`.
        """
        rows = np.flatnonzero(self.lexical[typings.supertags])
        supertags = typings.supertags[rows]
        with self._forward():
            lexical_states = states.tags.index_select(0, self._tensor(rows))
            logits = taggers.lexical(lexical_states, self._tensor(supertags)).cpu().numpy()
        root = self._licences([ARTIFICIAL_ROOT] if self.artificial_root else [])
        licences = list(chain.from_iterable(chain(sentence, root) for sentence in sentences))
        templates = np.full(len(licences), None)
        chances = None if evidence is None else np.ones(len(rows), dtype=np.float32)
        templates[rows] = self.lexicon.choose(logits, licences, rows, supertags, chances)
        if evidence is not None and chances is not None:
            evidence[rows, -1] = np.log(chances + 1e-9)
        return cast(list[str | None], templates.tolist())

    def _nodes(
        self, lengths: Indices, taggers: Taggers, states: States, typings: Typings
    ) -> tuple[list[Spans], list[Bundles]]:
        """Predict each row's `Entry.spans` and `Entry.properties`."""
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
        # An entry lists only the nodes that cover anything but just their own token.
        listed = (first != last) | (first != nodes.tokens.numpy())
        starts, ends = first[listed].tolist(), (last[listed] + 1).tolist()
        found = zip(numbers[listed].tolist(), starts, ends, strict=True)
        for row, span in zip(rows[listed].tolist(), found, strict=True):
            spans[row] += (span,)
        if taggers.properties:
            with self._forward():
                best = taggers.properties(states.tags, *given).argmax(dim=1).cpu().numpy()
            nonempty = np.flatnonzero(best)  # bundle 0 has no properties
            chosen = map(self.bundles.__getitem__, best[nonempty].tolist())
            for row, node, bundle in zip(
                rows[nonempty].tolist(), numbers[nonempty].tolist(), chosen, strict=True
            ):
                bundles[row] += ((node, bundle),)
        return spans, bundles

    def _tensor(self, indices: Indices) -> Tensor:
        return torch.as_tensor(indices, device=self.network.device)


class Attacher(TaskRunner):
    """Predicts plain dependency trees, for a task with no supertags, such as a UD treebank."""

    def __init__(
        self,
        network: Network,
        task: int,
        inputs: InputVocabulary,
        labels: Sequence[str],
        *,
        precision: str = "float32",
        evidence: bool = False,
    ) -> None:
        super().__init__(network, task, inputs, precision)
        self.labels, self.evidence = labels, evidence

    @torch.inference_mode()
    def __call__(self, sentences: Batch) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        lengths, states, arcs = self._encode(sentences, artificial_root=False)
        head_scores = log_softmax(arcs) if self.evidence else None
        with stage("tree"):
            heads = best_trees(arcs, lengths)
        with stage("labels"):
            rows = np.arange(len(heads))
            label_scores = self._score_labels(states, rows, heads)
            labels, evidence = label_scores.argmax(axis=1), None
            if head_scores is not None:
                evidence = np.zeros((len(rows), 4), dtype=np.float32)
                evidence[:, 0], evidence[:, 1] = (
                    head_scores[rows, heads + 1],
                    label_scores[rows, labels],
                )
            entries = (
                Entry(None, None, head, self.labels[label])
                for head, label in zip(heads.tolist(), labels.tolist(), strict=True)
            )
            trees = [tuple(islice(entries, len(tokens))) for tokens in sentences]
            return _predictions(trees, [0] * len(trees), evidence)


def _predictions(
    trees: Sequence[Tree], dropped: Sequence[int], evidence: Scores | None
) -> list[Prediction]:
    if evidence is None:
        return list(map(Prediction, trees, dropped))
    ends = np.cumsum(list(map(len, trees)))
    return list(map(Prediction, trees, dropped, np.split(evidence, ends[:-1])))
