"""Scores of a parser's output against a gold corpus."""

from amtool.scoring.counts import Counts
from amtool.scoring.isomorphism import isomorphic
from amtool.scoring.metrics import Evaluation, Options, evaluate, main_score

__all__ = ["Counts", "Evaluation", "Options", "evaluate", "isomorphic", "main_score"]
