"""From scores to well-typed AM dependency trees: first their heads, then their types and labels.

A batch is decoded at once. Its sentences' tokens are the rows of flat arrays, and NumPy settles
all the sentences whose first choices fit together. Only the others are searched one by one.
"""

from amtool.decoding.batch import Forest, LabelScorer, Typings, best_typings
from amtool.decoding.choices import Supertags
from amtool.decoding.heads import best_forest, best_heads, best_trees
from amtool.decoding.type_table import TypeTable

__all__ = [
    "Forest",
    "LabelScorer",
    "Supertags",
    "TypeTable",
    "Typings",
    "best_forest",
    "best_heads",
    "best_trees",
    "best_typings",
]
