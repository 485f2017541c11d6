"""Fitting a model's confidence: which parts of its dev parses are right, and three regressions."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence
from amtool.inference.confidence import DIGITS, Calibration, Features, Floats, Observation
from amtool.model.model import Model
from amtool.model.parser import Parser
from amtool.scoring.verdicts import verdicts
from amtool.training.trees import without_tagger

MIN_EDGES = 30  # of a label, for a bias of its own
_PENALTY = 2.0  # on the squared weights, which keeps a small dev set from giving certainty


def calibrated(model: Model, dev: Mapping[str, Sequence[Sentence]]) -> Model:
    """Return the model with a calibration for each task and derived bank.

    `dev` has each task's dev sentences, with their graphs and any tags that its tagger gives.
    """
    model.network.eval()
    tasks = [replace(task, pipeline=without_tagger(task.pipeline)) for task in model.tasks]
    fitted = {}
    for name in model.names:
        parser = Parser(replace(model, tasks=tasks), name, observing=True)
        gold = [sentence for sentence in dev[parser.task.name] if sentence.graph]
        if name in model.derived:
            gold = list(map(Pipeline(name).derive, gold))
        fitted[name] = fit(gold, parser.observe(gold))
    return replace(model, calibrations=fitted)


def fit(gold: Sequence[Sentence], observed: Sequence[Observation]) -> Calibration:
    """Fit the regressions to the parses of some gold sentences."""
    features = Features.of(observed)
    judged = [verdicts(own, each.sentence) for own, each in zip(gold, observed, strict=True)]
    labels = sorted(label for label, n in Counter(features.labels).items() if n >= MIN_EDGES)
    has_label = np.array(features.labels, dtype=str)[:, None] == np.array(labels, dtype=str)
    edges = _regression(
        np.hstack([has_label, features.edges]), [right for each in judged for right in each.edges]
    )
    parts = Calibration(
        nodes=_regression(features.nodes, [right for each in judged for right in each.nodes]),
        edges=edges[len(labels) :],
        graph=(),
        labels=dict(zip(labels, edges, strict=False)),
    )
    of_graphs = features.of_graphs(*parts.of_parts(features))
    return replace(parts, graph=_regression(of_graphs, [each.graph for each in judged]))


def _regression(features: Floats, right: Sequence[bool]) -> list[float]:
    """Find the weights of a logistic regression, with the bias last."""
    inputs, targets = np.column_stack([features, np.ones(len(right))]), np.array(right, dtype=float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = inputs @ weights
        value = (
            np.logaddexp(0, logits) - targets * logits
        ).sum() + _PENALTY * weights @ weights / 2
        return value, inputs.T @ (expit(logits) - targets) + _PENALTY * weights

    found = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B")
    return [round(float(weight), DIGITS) for weight in found.x]
