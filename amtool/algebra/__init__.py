"""The Apply-Modify algebra: types, graph constants, and the trees that combine them.

`types` says which operations are allowed, `constants` holds the graph fragments, and `trees`
type-checks and evaluates AM dependency trees. `notation` reads and writes a constant's graph, and
`editing` changes the constant of one tree entry.
"""

from amtool.algebra.constants import Constant
from amtool.algebra.notation import format_graph, parse_constant, variable
from amtool.algebra.trees import (
    APP,
    IGNORE,
    IGNORED,
    MOD,
    NO_HEAD,
    ROOT,
    Entry,
    Properties,
    Tree,
    Value,
    edge_label,
    evaluate,
    split_label,
    term_type,
)
from amtool.algebra.types import EMPTY, Type, parse_type

__all__ = [
    "APP",
    "EMPTY",
    "IGNORE",
    "IGNORED",
    "MOD",
    "NO_HEAD",
    "ROOT",
    "Constant",
    "Entry",
    "Properties",
    "Tree",
    "Type",
    "Value",
    "edge_label",
    "evaluate",
    "format_graph",
    "parse_constant",
    "parse_type",
    "split_label",
    "term_type",
    "variable",
]
