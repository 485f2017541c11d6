"""What training minimises: the sum, over a batch, of each scorer's loss on the gold trees."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot

from amtool.decoding import best_forest
from amtool.network.model import Scorers, States
from amtool.network.padding import Padding
from amtool.network.targets import NOTHING, Targets
from amtool.settings import TrainingSettings


def loss(scorers: Scorers, states: States, gold: Targets, settings: TrainingSettings) -> Tensor:
    """Each scorer is given the gold choices of those before it."""
    padding, taggers = states.padding, scorers.taggers
    arcs = scorers.score_arcs(states)
    if settings.arc_loss == "hinge":
        total = hinge(arcs, gold.heads, padding)
    else:
        total = _surprise(arcs, gold.heads + 1).sum()
    total = total + _surprise(scorers.score_labels(states, gold.heads), gold.labels).sum()
    if taggers is None:
        return total

    rows = gold.lexical_rows
    templates = taggers.lexical(states.tags.index_select(0, rows), gold.supertags[rows])
    by_row = _surprise(taggers.supertags(states.tags), gold.supertags, taggers.unknown_supertag)
    by_row = by_row.index_add(0, rows, _surprise_at_any(templates, gold.templates))
    if settings.tagger_loss == "mean":
        by_row = by_row / padding.lengths[padding.sentence]
    total = total + by_row.sum()
    if taggers.spans and gold.nodes and len(gold.spans):
        pointers = taggers.spans(states.arcs, padding, gold.supertags, gold.nodes)
        total = total + _surprise(pointers.flatten(0, 1), gold.spans.flatten()).sum()
    if taggers.properties and gold.nodes and len(gold.bundles):
        bundles = taggers.properties(states.tags, padding, gold.supertags, gold.nodes)
        total = total + _surprise(bundles, gold.bundles).sum()
    return total


def hinge(arcs: Tensor, heads: Tensor, padding: Padding) -> Tensor:
    """By how much the gold tree fails to beat every other by 1 for each arc that differs.

    The worst offender is the best tree once each gold arc has been lowered by 1.
    """
    gold = heads + 1
    lowered = arcs - one_hot(gold, arcs.shape[1])
    blocks = np.split(lowered.detach().cpu().numpy(), padding.lengths.cumsum(0).tolist()[:-1])
    rivals = [best_forest(own[:, : len(own) + 1]) for own in blocks]
    rival = torch.from_numpy(np.concatenate(rivals) + 1).to(gold)
    return (lowered.gather(1, rival[:, None]) - lowered.gather(1, gold[:, None])).sum()


def _surprise(logits: Tensor, gold: Tensor, skip: int = NOTHING) -> Tensor:
    return cross_entropy(logits, gold, ignore_index=skip, reduction="none")


def _surprise_at_any(logits: Tensor, right: Tensor) -> Tensor:
    """As `_surprise`, where each row has up to K right answers (L, K), padded with NOTHING."""
    chances = logits.log_softmax(dim=1).gather(1, right.clamp(min=0))
    return -chances.masked_fill(right == NOTHING, -torch.inf).logsumexp(dim=1)
