"""From the network's scores to well-typed trees.

Each choice is made for the whole batch, given those before it: heads; then edge labels and
supertags, together; then lexical labels and spans.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from amtool.algebra import IGNORE, IGNORED, MOD, Entry, Tree, split_label
from amtool.decoding import TypeTable, best_heads, best_typing
from amtool.decomposition.templates import expand
from amtool.graph import Token
from amtool.network.inputs import Indices, InputVocabulary
from amtool.network.layout import Layout
from amtool.network.model import Network
from amtool.network.outputs import OutputVocabulary, has_lexical_node, token_at
from amtool.network.spans import NodeBatch, Nodes, best_spans
from amtool.settings import ParsingSettings

Scores = NDArray[np.float32]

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
    ) -> None:
        self.network, self.scorers = network, network.scorers(task)
        self.inputs, self.outputs, self.settings = inputs, outputs, settings
        self.at_root = np.array([supertag.at_root for supertag in outputs.supertags])
        self.artificial_root = bool(self.at_root.any())
        self.modifies = np.array([split_label(label)[0] == MOD for label in outputs.labels])
        types = [constant.type if constant else None for constant, _ in outputs.supertags]
        starts = [at for at, type_ in enumerate(types) if not at or type_ != types[at - 1]]
        self.bounds = np.array([*starts, len(types)])  # where each type's supertags begin
        self.table = TypeTable([types[start] for start in starts], outputs.labels)

    @torch.inference_mode()
    def __call__(self, sentences: Sequence[Sequence[Token]]) -> list[Prediction]:
        """Parse one batch of sentences, none of them empty."""
        words = [self.inputs.encode(s, artificial_root=self.artificial_root) for s in sentences]
        states, layout = self.network(self.inputs.batch(words).to(self.network.device))
        ends = layout.lengths.cumsum(0).tolist()
        rows = [slice(end - len(w.forms), end) for w, end in zip(words, ends, strict=True)]

        arcs = _log_chances(self.scorers.arcs(states, layout))
        supertags = _log_chances(self.scorers.supertags(states))
        found = [self._heads(arcs[own], supertags[own]) for own in rows]
        heads = np.concatenate([own_heads for own_heads, _ in found])
        labels = _log_chances(self.scorers.labels(states, layout, self._tensor(heads)))
        entries: list[Entry] = []
        chosen: list[int] = []
        dropped = []
        for own, (_, root) in zip(rows, found, strict=True):
            tree, indices, lost = self._typed(heads[own], root, supertags[own], labels[own])
            entries += tree
            chosen += indices
            dropped.append(lost)

        tags = self._tensor(np.array(chosen))
        tokens = [token_at(s, at) for s in sentences for at in range(len(s) + self.artificial_root)]
        self._add_lexical_labels(entries, tokens, states, tags)
        if self.scorers.spans:
            self._add_spans(entries, rows, states, layout, tags)
        return [Prediction(tuple(entries[own]), n) for own, n in zip(rows, dropped, strict=True)]

    def _heads(self, arcs: Scores, supertags: Scores) -> tuple[Indices, int]:
        """One sentence's best heads, and its root. Supertags that are ruled out get -inf."""
        length = len(supertags) - self.artificial_root
        supertags[:length, self.at_root] = -np.inf
        supertags[length:, ~self.at_root] = -np.inf
        empty = supertags.argmax(axis=1) == 0
        arcs, root = arcs[:, : len(arcs) + 1], length
        if not self.artificial_root:
            # A word has no head if it is the root or if it is ⊥, and ⊥ is no word's head.
            bottom = np.exp(supertags[:, 0])
            root = int((np.exp(arcs[:, 0]) - bottom).argmax())
            arcs[:, 1:] += np.log(np.maximum(1 - bottom, 1e-6))
            supertags[root, 0] = -np.inf
        return np.asarray(best_heads(arcs, empty, root=root)), root

    def _typed(
        self, heads: Indices, root: int, supertags: Scores, labels: Scores
    ) -> tuple[list[Entry], list[int], int]:
        """One sentence's entries, the index of each one's supertag, and the tokens dropped."""
        types = np.maximum.reduceat(supertags, self.bounds[:-1], axis=1)
        if self.artificial_root:  # its modifier would be neither a top nor joined to one
            labels[np.ix_(heads == root, self.modifies)] = -np.inf
        k = self.settings.supertag_types
        typing = best_typing(
            self.table, heads, root, types, labels, k, artificial_root=self.artificial_root
        )
        entries, chosen = [], []
        for scores, type_, head, label in zip(
            supertags, typing.types, typing.heads, typing.labels, strict=True
        ):
            start, end = self.bounds[type_ : type_ + 2]
            index = int(start + scores[start:end].argmax())
            constant, name = self.outputs.supertags[index].constant, self.outputs.labels[label]
            entries.append(IGNORED if name == IGNORE else Entry(constant, None, int(head), name))
            chosen.append(index)
        return entries, chosen, typing.dropped

    def _add_lexical_labels(
        self, entries: list[Entry], tokens: Sequence[Token], states: Tensor, tags: Tensor
    ) -> None:
        rows = [row for row, entry in enumerate(entries) if has_lexical_node(entry)]
        scores = _log_chances(self.scorers.lexical(states[rows], tags[rows]))
        for row, own in zip(rows, scores, strict=True):
            own[list(self.outputs.templates_seen(tokens[row]))] += self.settings.seen_bonus
            template = best_template(self.outputs.templates, own, tokens[row])
            entries[row] = entries[row]._replace(lexical_label=template)

    def _add_spans(
        self,
        entries: list[Entry],
        rows: Sequence[slice],
        states: Tensor,
        layout: Layout,
        tags: Tensor,
    ) -> None:
        assert self.scorers.spans
        trees = [tuple(entries[own]) for own in rows]
        nodes = [Nodes.of(tree, len(tree) - self.artificial_root, self.outputs) for tree in trees]
        batch = NodeBatch.of(nodes, layout.width).to(states.device)
        spans = iter(best_spans(self.scorers.spans(states, layout, tags, batch)).tolist())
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


def _log_chances(logits: Tensor) -> Scores:
    return logits.log_softmax(dim=1).cpu().numpy()
