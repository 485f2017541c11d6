"""Scores of a parser's output against a gold corpus.

`evaluate` pairs the sentences of the two corpora. Each metric of the graphbank then reduces each
pair to `Counts` of gold, system and correct items. Precision, recall and F1 come from the sum of
those counts, and intervals and significance from resampling them.

A new metric is one module with a function `metrics`, and its name in `registry._MODULES`.
"""

from amtool.scoring.counts import Counts
from amtool.scoring.evaluation import (
    Evaluation,
    Significance,
    compare,
    evaluate,
    evaluate_answers,
    main_score,
)
from amtool.scoring.isomorphism import isomorphic
from amtool.scoring.metric import Options

__all__ = [
    "Counts",
    "Evaluation",
    "Options",
    "Significance",
    "compare",
    "evaluate",
    "evaluate_answers",
    "isomorphic",
    "main_score",
]
