"""From the network's scores to well-typed trees.

Each choice is made for the whole batch, given those before it: heads; then edge labels and
supertags, together, with other heads where those clash; then lexical labels and spans.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from amtool.algebra import Entry, Tree
from amtool.decomposition.templates import expand
from amtool.decomposition.trees import token_at
from amtool.graph import Token
from amtool.network.inputs import Indices, InputVocabulary
from amtool.network.model import Network, States, Taggers
from amtool.network.outputs import OutputVocabulary, has_lexical_node
from amtool.network.precision import arithmetic, for_parsing
from amtool.network.spans import NodeBatch, Nodes, SpanScorer, best_spans
from amtool.network.structure import Grammar, Scores, Search
from amtool.settings import ParsingSettings

COPY = "$FORM$"  # the lexical label of a word that no known template fits
RIVALS = 8  # the best templates, among which those that give one label pool their chances


class Prediction(NamedTuple):
    """`dropped` counts the tokens that the decoder left out to keep the tree well-typed."""

    tree: Tree
    dropped: int


class Predictor:
    """One task of a network, with the tables that decoding needs."""

    def __init__(
        self,
        network: Network,
        task: int,
        inputs: InputVocabulary,
        outputs: OutputVocabulary,
        settings: ParsingSettings,
        *,
        precision: str = "float32",
    ) -> None:
        network, self.precision = for_parsing(network, precision), precision
        self.network, self.task, self.scorers = network, task, network.scorers(task)
        self.inputs, self.outputs, self.settings = inputs, outputs, settings
        self.artificial_root = outputs.artificial_root
        self.grammar = Grammar(outputs, settings.supertag_types)

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[Sequence[Token]]) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        with arithmetic(self.network.device, self.precision):
            return self._parse(sentences)

    def _parse(self, sentences: Sequence[Sequence[Token]]) -> list[Prediction]:
        words = [self.inputs.encode(s, artificial_root=self.artificial_root) for s in sentences]
        states = self.network(self.inputs.batch(words).to(self.network.device), self.task)
        ends = states.layout.lengths.cumsum(0).tolist()
        rows = [slice(end - len(w.forms), end) for w, end in zip(words, ends, strict=True)]

        arcs = log_chances(self.scorers.score_arcs(states))
        taggers = self.scorers.taggers
        assert taggers, "a task with no supertags has an Attacher"
        supertags = log_chances(taggers.supertags(states.tags))
        searches = [
            Search(self.grammar, arcs[own, : own.stop - own.start + 1], supertags[own])
            for own in rows
        ]
        self._search(searches, rows, states)
        entries: list[Entry] = []
        chosen: list[int] = []
        dropped = []
        for tree, indices, lost in (search.result() for search in searches):
            entries += tree
            chosen += indices
            dropped.append(lost)

        tags = self._tensor(np.array(chosen))
        tokens = [token_at(s, at) for s in sentences for at in range(len(s) + self.artificial_root)]
        self._add_lexical_labels(entries, tokens, taggers, states.tags, tags)
        if taggers.spans:
            self._add_spans(entries, rows, taggers.spans, states, tags)
        return [Prediction(tuple(entries[own]), n) for own, n in zip(rows, dropped, strict=True)]

    def _search(self, searches: Sequence[Search], rows: Sequence[slice], states: States) -> None:
        """Score the labels of each sentence's tree, and then of the trees that it tries next."""
        for _ in range(1 + self.settings.reattachments):
            heads = self._tensor(np.concatenate([search.heads for search in searches]))
            labels = log_chances(self.scorers.score_labels(states, heads))
            for search, own in zip(searches, rows, strict=True):
                if not search.done:
                    search.offer(labels[own])
            if all(search.done for search in searches):
                break

    def _add_lexical_labels(
        self,
        entries: list[Entry],
        tokens: Sequence[Token],
        taggers: Taggers,
        states: Tensor,
        tags: Tensor,
    ) -> None:
        rows = [row for row, entry in enumerate(entries) if has_lexical_node(entry)]
        scores = log_chances(taggers.lexical(states[rows], tags[rows]))
        for row, own in zip(rows, scores, strict=True):
            own[list(self.outputs.templates_seen(tokens[row]))] += self.settings.seen_bonus
            template = best_template(self.outputs.templates, own, tokens[row])
            entries[row] = entries[row]._replace(lexical_label=template)

    def _add_spans(
        self,
        entries: list[Entry],
        rows: Sequence[slice],
        pointers: SpanScorer,
        states: States,
        tags: Tensor,
    ) -> None:
        trees = [tuple(entries[own]) for own in rows]
        nodes = [Nodes.of(tree, len(tree) - self.artificial_root, self.outputs) for tree in trees]
        batch = NodeBatch.of(nodes, states.layout.width).to(tags.device)
        spans = iter(best_spans(pointers(states.arcs, states.layout, tags, batch)).tolist())
        for own, tree in zip(rows, trees, strict=True):
            for token, entry in enumerate(tree[: len(tree) - self.artificial_root]):
                own_nodes = entry.supertag.own_nodes if entry.supertag else ()
                if wide := tuple(
                    (node, first, last + 1)
                    for node, (first, last) in zip(own_nodes, spans, strict=False)
                    if not first == last == token
                ):
                    entries[own.start + token] = entry._replace(spans=wide)

    def _tensor(self, indices: Indices) -> Tensor:
        return torch.from_numpy(indices).long().to(self.network.device)


def best_template(templates: Sequence[str], scores: Scores, token: Token) -> str:
    """The best template for the likeliest label that the token can have.

    Here the token has no part of speech to copy, and two templates agree on *cat*:

    >>> scores = np.log([0.4, 0.25, 0.2, 0.15])
    >>> best_template(["$POS$", "dog", "$LOWER$", "cat"], scores, Token("Cat"))
    '$LOWER$'
    """
    chances = np.exp(scores[: len(templates)] - scores.max())
    if templates and 2 * chances.max() > chances.sum():
        favourite = templates[int(chances.argmax())]
        if expand(favourite, token):
            return favourite
    rivals: dict[str, list[int]] = defaultdict(list)
    for rank, index in enumerate(np.argsort(-scores[: len(templates)], kind="stable"), 1):
        if label := expand(templates[index], token):
            rivals[label].append(index)
        if rivals and rank >= RIVALS:
            break
    if not rivals:
        return COPY
    return templates[max(rivals.values(), key=lambda same: chances[same].sum())[0]]


def log_chances(logits: Tensor) -> Scores:
    return logits.log_softmax(dim=1).cpu().numpy()
