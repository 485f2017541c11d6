"""Gold trees as numbers: what each scorer should say of a sentence, and of a batch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from amtool.algebra import IGNORE, NO_HEAD
from amtool.network.inputs import Indices
from amtool.network.outputs import Annotated, OutputVocabulary, right_templates, supertags_of
from amtool.network.spans import NodeBatch, Nodes

NOTHING = -1


class Target(NamedTuple):
    """One sentence. A supertag that the vocabulary lacks gets the index after its last."""

    heads: Indices  # (n,)
    labels: Indices  # (n,): NOTHING where an AM tree has no head
    supertags: Indices  # (n,)
    templates: Indices  # (n, K): the templates that give the right label, padded with NOTHING
    nodes: Nodes | None
    spans: Indices  # (m, 2): each node's first and last token
    bundles: Indices  # (m,): NOTHING where a node's properties are not known

    @staticmethod
    def of(sentence: Annotated, vocabulary: OutputVocabulary) -> "Target":
        tokens, tree = sentence
        heads = np.array([NO_HEAD if entry.label == IGNORE else entry.head for entry in tree])
        labels = np.array([vocabulary.label_index[entry.label] for entry in tree])
        unknown = len(vocabulary.supertags)
        supertags = [vocabulary.supertag_index.get(tag, unknown) for tag in supertags_of(sentence)]
        return Target(
            heads=heads,
            labels=np.where((heads == NO_HEAD) & vocabulary.has_supertags, NOTHING, labels),
            supertags=np.array(supertags),
            templates=_templates(sentence, vocabulary),
            nodes=Nodes.of(tree, len(tokens), vocabulary) if vocabulary.kinds else None,
            spans=_spans(sentence),
            bundles=_bundles(sentence, vocabulary),
        )


class Targets(NamedTuple):
    """A batch, in which L rows have a lexical label to learn."""

    heads: Tensor  # (N,)
    labels: Tensor  # (N,)
    supertags: Tensor  # (N,)
    lexical_rows: Tensor  # (L,)
    templates: Tensor  # (L, K)
    nodes: NodeBatch | None
    spans: Tensor  # (M, 2)
    bundles: Tensor  # (M,)

    @staticmethod
    def of(targets: Sequence[Target]) -> "Targets":
        lengths = [len(target.heads) for target in targets]
        choices = max(target.templates.shape[1] for target in targets)
        templates = np.full((sum(lengths), choices), NOTHING)
        for target, end in zip(targets, np.cumsum(lengths), strict=True):
            rows, columns = target.templates.shape
            templates[end - rows : end, :columns] = target.templates
        lexical_rows = np.flatnonzero(templates[:, 0] != NOTHING)
        nodes = [target.nodes for target in targets if target.nodes]
        return Targets(
            heads=_joined([target.heads for target in targets]),
            labels=_joined([target.labels for target in targets]),
            supertags=_joined([target.supertags for target in targets]),
            lexical_rows=torch.from_numpy(lexical_rows),
            templates=torch.from_numpy(templates[lexical_rows]),
            nodes=NodeBatch.of(nodes, max(lengths)) if nodes else None,
            spans=_joined([target.spans for target in targets]),
            bundles=_joined([target.bundles for target in targets]),
        )


def _joined(arrays: Sequence[Indices]) -> Tensor:
    return torch.from_numpy(np.concatenate(arrays))


def _templates(sentence: Annotated, vocabulary: OutputVocabulary) -> Indices:
    index = vocabulary.template_index
    known = {
        position: [index[template] for template in templates if template in index]
        for position, _, templates in right_templates(sentence)
    }
    table = np.full((len(sentence.tree), max([1, *map(len, known.values())])), NOTHING)
    for position, templates in known.items():
        table[position, : len(templates)] = templates
    return table


def _spans(sentence: Annotated) -> Indices:
    """In the order of `Nodes`. A span that takes in the artificial root stops before it."""
    spans = []
    for token, entry in enumerate(sentence.tree[: len(sentence.tokens)]):
        if entry.supertag and entry.label != IGNORE:
            listed = {node: (start, end - 1) for node, start, end in entry.spans}
            spans += [listed.get(node, (token, token)) for node in entry.supertag.own_nodes]
    return np.array(spans, dtype=np.int64).reshape(-1, 2).clip(0, len(sentence.tokens) - 1)


def _bundles(sentence: Annotated, vocabulary: OutputVocabulary) -> Indices:
    """In the order of `Nodes`. A sentence with no property at all has not been given any."""
    index = vocabulary.bundle_index if any(entry.properties for entry in sentence.tree) else {}
    bundles = []
    for entry in sentence.tree[: len(sentence.tokens)]:
        if entry.supertag and entry.label != IGNORE:
            listed = dict(entry.properties)
            bundles += [index.get(listed.get(n, ()), NOTHING) for n in entry.supertag.own_nodes]
    return np.array(bundles, dtype=np.int64)
