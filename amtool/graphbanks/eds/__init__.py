"""Elementary Dependency Structures, from the English Resource Grammar (1214 and later).

On the way to a tree, `placement` gives each node a token, and `alignment` improves on that until
the graph decomposes well. On the way back, `hyphens`, `quantifiers` and `values` repair a parsed
tree, and `restoration` turns its value into an EDS.
"""

from collections.abc import Sequence
from dataclasses import replace

from amtool.algebra import Tree, parse_constant, parse_type
from amtool.decomposition.budget import check_size
from amtool.graphbanks.bank import Graphbank
from amtool.graphbanks.eds.alignment import align
from amtool.graphbanks.eds.hyphens import mend_hyphenated, widened
from amtool.graphbanks.eds.labelling import EdsLabelling
from amtool.graphbanks.eds.quantifiers import with_quantifiers
from amtool.graphbanks.eds.restoration import restore
from amtool.graphbanks.eds.tokens import tokenize
from amtool.graphbanks.eds.values import with_own_carrier
from amtool.graphbanks.negators import with_negators
from amtool.graphs.graph import AlignedGraph, Graph, Sentence, Token
from amtool.text.tokenizer import with_normal_forms

_NEGATING, _ = parse_constant("(a<root> / neg :ARG1 (b<s>))", parse_type("(s)"))


class Eds(Graphbank):
    """The graphbank of EDS, whose nodes are anchored to words or to whole phrases."""

    spans = True
    labelling = EdsLabelling()

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return tokenize(text, graph)

    def normalize(self, tokens: Sequence[Token]) -> Sequence[Token]:
        return with_normal_forms(tokens)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        tokens = sentence.tokens or ()
        check_size(len(graph.nodes), len(graph.edges), len(tokens))
        return replace(sentence, aligned=align(graph, tokens, self.rules))

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        return restore(graph, sentence.tokens or (), sentence.text or "") if graph else Graph()

    def repair(self, tree: Tree, tokens: Sequence[Token]) -> Tree:
        entries = list(tree)
        for at, token in enumerate(tokens):
            if not token.form.isalpha() and entries[at].supertag:
                entries[at] = with_own_carrier(entries[at], token)
                is_negative = (entries[at].lexical_label or "").startswith("-")
                if is_negative and at > 1 and token.form[0].isdigit():  # as in -$5
                    entries[at] = widened(entries[at], at, at - 2, at + 1)
        if any(token.replacement for token in tokens):
            mend_hyphenated(entries, tokens)
        return with_quantifiers(with_negators(tuple(entries), tokens, _NEGATING), tokens)
