"""Gold trees as indices: what each scorer should predict for a sentence, and for a batch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from amtool.algebra import IGNORE, NO_HEAD
from amtool.decoding.type_table import BOTTOM
from amtool.inference.outputs import (
    UNKNOWN_KIND,
    OutputVocabulary,
    TrainingSentence,
    gold_templates,
    node_kinds,
    supertags_of,
)
from amtool.network.inputs import Indices
from amtool.network.spans import NodeBatch, landmarks

NO_TARGET = -1  # in place of a class, where there is nothing to learn


class Target(NamedTuple):
    """One sentence of n positions, whose supertags have m own nodes if the task has spans.

    A supertag that the vocabulary lacks gets the index after its last.
    """

    word_count: Indices  # (1,): the positions, without an artificial root
    heads: Indices  # (n,): NO_HEAD for the root and for ignored tokens
    labels: Indices  # (n,): NO_TARGET where an AM tree has no head
    supertags: Indices  # (n,)
    templates: Indices  # (n, K): the templates that give the gold label, padded with NO_TARGET
    nodes: Indices  # (m, 2): each node's token and kind
    spans: Indices  # (m, 2): each node's first and last token
    bundles: Indices  # (m,): NO_TARGET where a node's properties are not known

    @staticmethod
    def of(sentence: TrainingSentence, vocabulary: OutputVocabulary) -> "Target":
        """Look up the classes of one gold tree in its task's vocabulary."""
        tokens, tree = sentence
        heads = np.array([NO_HEAD if entry.label == IGNORE else entry.head for entry in tree])
        labels = np.array([vocabulary.label_index[entry.label] for entry in tree])
        unknown = len(vocabulary.supertags)
        supertags = [vocabulary.supertag_index.get(tag, unknown) for tag in supertags_of(sentence)]
        nodes = np.array(list(_nodes(sentence, vocabulary)), dtype=np.int64).reshape(-1, 5)
        return Target(
            word_count=np.array([len(tokens)]),
            heads=heads,
            labels=np.where((heads == NO_HEAD) & vocabulary.has_supertags, NO_TARGET, labels),
            supertags=np.array(supertags),
            templates=_templates(sentence, vocabulary),
            nodes=nodes[:, :2],
            spans=nodes[:, 2:4].clip(0, len(tokens) - 1),  # a span stops before an artificial root
            bundles=nodes[:, 4],
        )


class Targets(NamedTuple):
    """The `Target`s of a batch, end to end. L of its rows have a lexical label to learn."""

    heads: Tensor  # (N,)
    labels: Tensor  # (N,)
    supertags: Tensor  # (N,)
    lexical_rows: Tensor  # (L,)
    templates: Tensor  # (L, K)
    nodes: NodeBatch | None  # None if M is 0
    spans: Tensor  # (M, 2)
    bundles: Tensor  # (M,)

    @staticmethod
    def of(targets: Sequence[Target]) -> "Targets":
        """Join the targets of some sentences into tensors on the CPU."""
        lengths = [len(target.heads) for target in targets]
        choices = max(target.templates.shape[1] for target in targets)
        templates = np.full((sum(lengths), choices), NO_TARGET)
        for target, end in zip(targets, np.cumsum(lengths), strict=True):
            rows, columns = target.templates.shape
            templates[end - rows : end, :columns] = target.templates
        lexical_rows = np.flatnonzero(templates[:, 0] != NO_TARGET)
        return Targets(
            heads=_joined([target.heads for target in targets]),
            labels=_joined([target.labels for target in targets]),
            supertags=_joined([target.supertags for target in targets]),
            lexical_rows=torch.from_numpy(lexical_rows),
            templates=torch.from_numpy(templates[lexical_rows]),
            nodes=_node_batch(targets),
            spans=_joined([target.spans for target in targets]),
            bundles=_joined([target.bundles for target in targets]),
        )


def _joined(arrays: Sequence[Indices]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _templates(sentence: TrainingSentence, vocabulary: OutputVocabulary) -> Indices:
    index = vocabulary.template_index
    known = {
        position: [index[template] for template in templates if template in index]
        for position, _, templates in gold_templates(sentence)
    }
    table = np.full((len(sentence.tree), max([1, *map(len, known.values())])), NO_TARGET)
    for position, templates in known.items():
        table[position, : len(templates)] = templates
    return table


def _nodes(sentence: TrainingSentence, vocabulary: OutputVocabulary) -> Iterator[tuple[int, ...]]:
    """Yield the token, kind, first token, last token and bundle of each own node of a supertag."""
    if not vocabulary.kinds:
        return
    # A sentence with no property at all has not been given any.
    bundles = vocabulary.bundle_index if any(entry.properties for entry in sentence.tree) else {}
    for token, entry in enumerate(sentence.tree[: len(sentence.tokens)]):
        if entry.supertag is None or entry.label == IGNORE:
            continue
        spans = {node: (start, end - 1) for node, start, end in entry.spans}
        properties = dict(entry.properties)
        for node, kind in zip(entry.supertag.own_nodes, node_kinds(entry.supertag), strict=True):
            yield (
                token,
                vocabulary.kind_index.get(kind, UNKNOWN_KIND),
                *spans.get(node, (token, token)),
                bundles.get(properties.get(node, ()), NO_TARGET),
            )


def _node_batch(targets: Sequence[Target]) -> NodeBatch | None:
    counts = np.array([len(target.nodes) for target in targets])
    if not counts.any():
        return None
    lengths = np.array([len(target.heads) for target in targets])
    marks = landmarks(
        lengths,
        np.concatenate([target.word_count for target in targets]),
        np.concatenate([target.heads for target in targets]),
        np.concatenate([target.supertags for target in targets]) == BOTTOM,
    )
    tokens, kinds = np.concatenate([target.nodes for target in targets]).T.copy()
    rows = np.repeat(lengths.cumsum() - lengths, counts) + tokens
    return NodeBatch(*map(torch.from_numpy, (counts, tokens, kinds, marks[rows])))
