"""Elementary Dependency Structures, from the English Resource Grammar (1214 and later)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from amtool.decomposition.budget import check_size
from amtool.graph import AlignedGraph, Graph, Sentence, Token
from amtool.graphbanks.bank import Graphbank, builtin_rules
from amtool.graphbanks.eds.alignment import align
from amtool.graphbanks.eds.restoration import restore
from amtool.text.tokenizer import tokenize

# What the grammar treats as a token, and spaCy does not.
TOKENS = re.compile(
    r"""
      [-–—%()]                  # each hyphen of a compound or a dash
    | (?<!\d)/ | /(?!\d)        # a slash, but not that of a fraction
    | (?<=\w)\.(?=[^\w.]*$)     # the full stop of a final abbreviation
    | [A-Z]*\$(?=\d)            # a currency before its amount
    """,
    re.VERBOSE,
)


class Eds(Graphbank):
    spans = True

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return tokenize(text, TOKENS)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        tokens = sentence.tokens or ()
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        return replace(sentence, aligned=align(graph, tokens, self.rules))

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        return restore(graph, sentence.tokens or ()) if graph else Graph()


EDS = Eds("eds", "mrp", builtin_rules("eds/rules.toml"))
