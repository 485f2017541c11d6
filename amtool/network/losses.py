"""What training minimises: the sum, over a batch, of each scorer's loss on the gold trees."""

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot

from amtool.decoding import best_forest
from amtool.network.model import Scorers, States
from amtool.network.padding import Padding
from amtool.network.targets import NO_TARGET, Targets
from amtool.settings import TrainingSettings


def loss(scorers: Scorers, states: States, gold: Targets, settings: TrainingSettings) -> Tensor:
    """Sum the losses of one task's scorers over a batch, and return that scalar.

    Arcs get a softmax or a hinge loss, as the settings say, and all else a negative log-likelihood.
    Each scorer is conditioned on the gold choices of those before it: edge labels on the gold
    heads; lexical labels and properties on the gold supertags; spans on both.
    """
    padding, taggers = states.padding, scorers.taggers
    arcs = scorers.score_arcs(states)
    if settings.arc_loss == "hinge":
        total = hinge(arcs, gold.heads, padding)
    else:
        total = _nll(arcs, gold.heads + 1).sum()
    total = total + _nll(scorers.score_labels(states, gold.heads), gold.labels).sum()
    if taggers is None:
        return total

    rows = gold.lexical_rows
    templates = taggers.lexical(states.tags.index_select(0, rows), gold.supertags[rows])
    by_row = _nll(taggers.supertags(states.tags), gold.supertags, taggers.unknown_supertag)
    by_row = by_row.index_add(0, rows, _marginal_nll(templates, gold.templates))
    if settings.tagger_loss == "mean":
        by_row = by_row / padding.lengths[padding.sentence]
    total = total + by_row.sum()
    if taggers.spans and gold.nodes and len(gold.spans):
        pointers = taggers.spans(states.arcs, padding, gold.supertags, gold.nodes)
        total = total + _nll(pointers.flatten(0, 1), gold.spans.flatten()).sum()
    if taggers.properties and gold.nodes and len(gold.bundles):
        bundles = taggers.properties(states.tags, padding, gold.supertags, gold.nodes)
        total = total + _nll(bundles, gold.bundles).sum()
    return total


def hinge(arcs: Tensor, heads: Tensor, padding: Padding) -> Tensor:
    """Compute the structured hinge loss of the arcs, summed over a batch.

    The gold tree should beat every other by a margin of 1 for each arc that differs. Cost-augmented
    decoding finds the worst violation: it is the best tree once each gold arc is lowered by 1.

    Args:
        arcs: Scores (N, 1 + T), as `Scorers.score_arcs` gives them.
        heads: The gold head (N,) of each row: a position in its sentence, or NO_HEAD.
        padding: Says which rows make up each sentence.
    """
    gold = heads + 1
    lowered = arcs - one_hot(gold, arcs.shape[1])
    blocks = np.split(lowered.detach().cpu().numpy(), padding.lengths.cumsum(0).tolist()[:-1])
    best_heads = [best_forest(block[:, : len(block) + 1]) for block in blocks]
    predicted = torch.from_numpy(np.concatenate(best_heads) + 1).to(gold)
    return (lowered.gather(1, predicted[:, None]) - lowered.gather(1, gold[:, None])).sum()


def _nll(logits: Tensor, gold: Tensor, skip: int = NO_TARGET) -> Tensor:
    """Return each row's negative log-likelihood, or 0 where its gold class is `skip`."""
    return cross_entropy(logits, gold, ignore_index=skip, reduction="none")


def _marginal_nll(logits: Tensor, correct: Tensor) -> Tensor:
    """As `_nll`, where any of up to K classes is `correct` (L, K), padded with NO_TARGET."""
    log_probs = logits.log_softmax(dim=1).gather(1, correct.clamp(min=0))
    return -log_probs.masked_fill(correct == NO_TARGET, -torch.inf).logsumexp(dim=1)
