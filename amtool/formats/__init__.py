"""Corpora as streams of sentences, in any format.

A new format is one module that defines a `Format`, and its name in `registry._MODULES`.
"""

from amtool.formats.amconll import is_original
from amtool.formats.format import TextOptions, is_placeholder
from amtool.formats.losses import Losses
from amtool.formats.reading import read
from amtool.formats.registry import (
    FORMATS,
    GRAPH_FORMATS,
    READABLE,
    WRITABLE,
    format_for_parses,
    output_format,
)
from amtool.formats.writing import encoded, write

__all__ = [
    "FORMATS",
    "GRAPH_FORMATS",
    "READABLE",
    "WRITABLE",
    "Losses",
    "TextOptions",
    "encoded",
    "format_for_parses",
    "is_original",
    "is_placeholder",
    "output_format",
    "read",
    "write",
]
