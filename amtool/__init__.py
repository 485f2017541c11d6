"""amtool parses English into semantic graphs by AM dependency parsing.

    parser = amtool.load()
    graph = parser.parse("The shy cat wants to eat.").graph

What this module exports is the whole public API; every other module is private. The names are
imported on first use, so that the command line starts quickly.
"""

import importlib
import typing

if typing.TYPE_CHECKING:
    from amtool.api.corpora import Decomposition, decompose, read, write
    from amtool.api.graphs import Edge, Graph, Node
    from amtool.api.jobs import convert, crossval, diagnose, evaluate, import_release, train
    from amtool.api.parsing import Parser, load
    from amtool.api.sentences import Document, Sentence, Token, TreeNode
    from amtool.errors import AmtoolError

__version__ = "0.2.0"

__all__ = [
    "AmtoolError",
    "Decomposition",
    "Document",
    "Edge",
    "Graph",
    "Node",
    "Parser",
    "Sentence",
    "Token",
    "TreeNode",
    "__version__",
    "convert",
    "crossval",
    "decompose",
    "diagnose",
    "evaluate",
    "import_release",
    "load",
    "read",
    "train",
    "write",
]

_MODULES = ("errors", "api.graphs", "api.sentences", "api.parsing", "api.corpora", "api.jobs")

if not typing.TYPE_CHECKING:  # or a type checker would accept any name

    def __getattr__(name):
        if name in __all__:
            for module in _MODULES:
                if found := getattr(importlib.import_module(f"amtool.{module}"), name, None):
                    globals()[name] = found
                    return found
        raise AttributeError(f"module 'amtool' has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
