"""The tokens of the SDP corpora: the Penn Treebank's, with typographic punctuation.

>>> [token.form for token in Style().tokenize('"Ada\\'s well-fed owl" -- no...')]
['“', 'Ada', '’s', 'well-fed', 'owl', '”', '–', 'no', '…']
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from amtool.graphs.bilexical import hull
from amtool.graphs.graph import Graph, Span, Token, make
from amtool.text.chunked import ChunkedTokenizer
from amtool.text.tokenizer import with_normal_forms
from amtool.text.values import sequel_in_a_value, written_values

_PUNCTUATION = r"""
      --+ | [%(){}]
    | (?<=\w)\.(?=[^\w.]*$)     # the full stop of a final abbreviation
    | \b[A-Z]*\$(?=\d)          # a currency before its amount
"""
_PART = r"\w+(?:[.,&]\w+)*(?:(?<=\.[A-Z])\.(?![^\w.]*$))?"  # such as U.S. or 1,200
_WHOLE = re.compile(rf"(?<![\w.,&])(?:{_PART}\.?[-/])+{_PART} | {_PUNCTUATION}", re.VERBOSE)
_SPLIT = re.compile(rf"{_PUNCTUATION} | -", re.VERBOSE)
_keeping_hyphens = ChunkedTokenizer(_WHOLE, written_values, sequel=sequel_in_a_value)
_splitting_hyphens = ChunkedTokenizer(_SPLIT, written_values, sequel=sequel_in_a_value)
_TYPOGRAPHIC = {"--": "–", "—": "–", "...": "…", "``": "“", "''": "”", "`": "‘"}


class Style(NamedTuple):
    """The conventions of tokenisation in which SDP corpora differ.

    Attributes:
        whole_hyphenated_words: Whether *well-fed* is one token, and not three.
        typographic: Whether quotes, dashes and ellipses are written “ ’ – …, and not in ASCII.
    """

    whole_hyphenated_words: bool = True
    typographic: bool = True

    @staticmethod
    def of(tokens: Iterable[Token]) -> "Style":
        """Infer a corpus's conventions from its tokens, by majority. A tie gives the default."""
        forms = Counter(token.form for token in tokens)

        def count(pattern: str) -> int:
            return sum(n for form, n in forms.items() if re.search(pattern, form))

        return Style(
            whole_hyphenated_words=count(r"\w-\w") >= count("^-$"),
            typographic=count("[’“”]") >= count("['\"`]"),
        )

    def tokenize(self, text: str, graph: Graph | None = None) -> list[Token]:
        """Split `text`. Each node of `graph` is one token, and the rest fills the gaps."""
        tokens = _keeping_hyphens(text) if self.whole_hyphenated_words else _splitting_hyphens(text)
        if graph:
            fixed = [hull(node) for node in graph.nodes if node.anchors]
            spans = _around([token.span for token in tokens if token.span], fixed, text)
            tokens = [Token(text[span.start : span.end], span) for span in spans]
        tokens = with_normal_forms(tokens)
        for at, token in enumerate(tokens):
            if (token.replacement or not token.form.isalnum()) and token.span:
                form = self._form(token.form, text, token.span)
                tokens[at] = make(Token, (form, token.span, None, None, None, None))
        return tokens

    def _form(self, form: str, text: str, span: Span) -> str:
        if not self.typographic:
            return form
        if form in ('"', "'"):
            written = text[span.start : span.end]
            if written in "“”‘’":
                return written
            opens = not text[span.start - 1 : span.start].strip(" \t([{\"'“‘`")
            opens = opens and bool(text[span.end : span.end + 1].strip())
            opening, closing = "“”" if form == '"' else "‘’"
            return opening if opens else closing
        return _TYPOGRAPHIC.get(form) or form.replace("'", "’")


def _around(spans: Sequence[Span], fixed: Sequence[Span], text: str) -> Iterator[Span]:
    """The `fixed` spans, and what they leave of the others, in order."""
    cuts = {cut for span in spans for cut in span}
    for start, end in fixed:
        cuts.difference_update(range(start, end))
    ordered = sorted(cuts.union(*fixed))
    return (Span(*pair) for pair in pairwise(ordered) if text[slice(*pair)].strip())
