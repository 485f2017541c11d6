"""Tokens for EDS: the grammar's, but that a value of several words is one token.

>>> [token.form for token in tokenize("Twenty-five owls can’t pay £5 1/2 by 9 a.m.")]
['Twenty-five', 'owls', 'ca', "n't", 'pay', '£', '5 1/2', 'by', '9 a.m.']
"""

import re
from collections.abc import Iterator

from amtool.graphs.graph import Graph, Span, Token
from amtool.text import tokenizer
from amtool.text.chunked import ChunkedTokenizer
from amtool.text.values import phrasal_values, read_value, sequel_in_a_value, written_values

# What the grammar treats as a token, and the general rules do not.
_SEPARATE = re.compile(
    r"""
      [-–—%()]                  # each hyphen of a compound or a dash
    | (?<!\d)/ | /(?!\d)        # a slash, but not that of a fraction
    | (?<=\w)\.(?=[^\w.]*$)     # the full stop of a final abbreviation
    | [A-Z]*\$(?=\d)            # a currency before its amount
    """,
    re.VERBOSE,
)
_tokenize = ChunkedTokenizer(_SEPARATE, written_values, phrasal_values, sequel=sequel_in_a_value)


def tokenize(text: str, graph: Graph | None = None) -> list[Token]:
    """Split `text`. Where its `graph` gives nodes to the parts of a value, so do the tokens."""
    tokens = _tokenize(text)
    if graph:
        ends = {end for node in graph.nodes for anchor in node.anchors for end in anchor}
        return [part for token in tokens for part in _parts(token, text, ends)]
    return tokens


def _parts(token: Token, text: str, ends: set[int]) -> Iterator[Token]:
    assert token.span
    start, end = token.span
    if ends.isdisjoint(range(start + 1, end - 1)) or not read_value(token.form):
        yield token
        return
    for part in tokenizer.tokenize(text[start:end], _SEPARATE, written_values):
        assert part.span
        yield part._replace(span=Span(start + part.span.start, start + part.span.end))
