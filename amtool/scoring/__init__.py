"""Scores of a parser's output against a gold corpus.

A graphbank's metrics are one entry of `metrics.METRICS`.
"""

from amtool.scoring.counts import Counts
from amtool.scoring.evaluation import Evaluation, Significance, compare, evaluate, main_score
from amtool.scoring.isomorphism import isomorphic
from amtool.scoring.metrics import Options

__all__ = [
    "Counts",
    "Evaluation",
    "Options",
    "Significance",
    "compare",
    "evaluate",
    "isomorphic",
    "main_score",
]
