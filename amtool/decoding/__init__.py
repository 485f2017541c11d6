"""From scores to well-typed AM dependency trees: first their heads, then their types and labels.

A batch is decoded at once, with the tokens of all its sentences as the rows of flat arrays. In
array shapes, B counts the sentences, N the rows, T the rows of the longest sentence, and n those of
one sentence. An artificial root has a row too.

`heads` finds the unlabelled trees. `batch` accepts each sentence whose argmax supertags and labels
are well-typed, and hands the others to `fixed_tree`, which searches the `chart`. `reattachment`
then tries other heads. `choices`, `filling` and `type_table` serve the chart.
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
