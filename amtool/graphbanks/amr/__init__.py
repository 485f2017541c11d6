"""Abstract Meaning Representation, whose graphs are not anchored in their sentences.

Before an AMR can be decomposed, each node must be aligned to a token (`alignment`):

1. `draft` turns properties into nodes, and collapses names and dates.
2. `aligner` finds the token that expresses each node, starting from the prior in `matching`.
3. `unaligned` places the nodes that no token expresses.
4. `mentions` splits coreferent nodes, and `roots` gives each token's subgraph a single root.
5. `reentrancies` drops the re-entrant edges that the AM algebra cannot express.

`restoration` is the way back. In parsing, `labelling` says which lexical labels a word licenses,
`corrections` repairs values, names, negations and questions by rule, and `completion` adds what
`memory` holds of the training set.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from amtool.algebra import Tree
from amtool.decomposition.budget import check_size
from amtool.decomposition.trees import assemble
from amtool.errors import AlgebraError
from amtool.formats.amconll import is_original
from amtool.formats.penman.alignments import given_alignments
from amtool.graphbanks.amr.aligner import Aligner, Problem
from amtool.graphbanks.amr.alignment import align
from amtool.graphbanks.amr.completion import Completer
from amtool.graphbanks.amr.draft import Draft, draft_of
from amtool.graphbanks.amr.labelling import AmrLabelling
from amtool.graphbanks.amr.lexicons import Lexicons, read_lexicons
from amtool.graphbanks.amr.memory import Memory
from amtool.graphbanks.amr.names import NAME
from amtool.graphbanks.amr.original import from_original
from amtool.graphbanks.amr.reentrancies import expressible
from amtool.graphbanks.amr.restoration import EMPTY_GRAPH, name_tokens, restore
from amtool.graphbanks.amr.tokens import tokenize, with_values
from amtool.graphbanks.amr.tracing import with_constants
from amtool.graphbanks.bank import Graphbank, match_nodes
from amtool.graphs.graph import AlignedGraph, Alignments, Graph, Sentence, Token


@dataclass(frozen=True)
class Amr(Graphbank):
    """The AMR graphbank. `Graphbank` describes its methods.

    Attributes:
        aligner: The alignment model, which `fit` learns.
        memory: The names and lexical labels of the training set, which `remember` collects.
        lexicons: The optional word lists, which `with_lexicons` reads.
    """

    aligner: Aligner = field(default_factory=Aligner)
    memory: Memory = field(default_factory=Memory)
    lexicons: Lexicons = field(default_factory=Lexicons)

    needs_fit = True
    labelling = AmrLabelling()

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return tokenize(text)

    def normalize(self, tokens: Sequence[Token]) -> Sequence[Token]:
        return with_values(tokens)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        draft, problem = self._problem(graph, sentence)
        aligned, tokens = align(draft, problem, sentence.tokens or (), self.aligner, self.rules)
        return replace(sentence, tokens=tokens, aligned=expressible(aligned, self.rules))

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        tokens = sentence.tokens or ()
        if graph is None:
            return EMPTY_GRAPH
        if is_original(sentence):
            return restore(*from_original(graph, tokens))
        return restore(graph, tokens)

    def node_tokens(self, graph: Graph, value: AlignedGraph) -> list[Sequence[int]]:
        """Return the tokens behind each node of `graph`. A `name` node has all its words."""
        names = name_tokens(value)
        built = [
            ("name" if node.label == NAME else node.label, names.get(at, [node.token]))
            for at, node in enumerate(value.nodes)
        ]
        return match_nodes(graph, built)

    def alignments(self, graph: Graph, value: AlignedGraph, tokens: Sequence[Token]) -> Alignments:
        return with_constants(self.word_tokens(graph, value, tokens), graph, value, tokens)

    def complete(self, sentence: Sentence) -> Sentence:
        return self.complete_with_value(sentence)[0]

    def complete_with_value(self, sentence: Sentence) -> tuple[Sentence, AlignedGraph | None]:
        return self._completer.complete(sentence) if sentence.tree else (sentence, None)

    def why_approximate(self, graph: Graph, aligned: AlignedGraph) -> str | None:
        repeats = [graph.edges, *(node.properties for node in graph.nodes)]
        if any(len(set(items)) < len(items) for items in repeats):
            return "the graph repeats an edge, which the tree has once"
        if not any(node.lexical or node.label == NAME for node in aligned.nodes):
            return "no word could be aligned, so the first token has the whole graph"
        return None

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """Return the bank with an aligner that is trained on these sentences.

        Sentences that are already aligned or decomposed are skipped.
        """
        problems = []
        for sentence in sentences:
            if sentence.graph and sentence.tokens and not (sentence.tree or sentence.aligned):
                with suppress(AlgebraError):  # too large, as `preprocess` will say
                    problems.append(self._problem(sentence.graph, sentence)[1])
        return replace(self, aligner=Aligner.fit(problems))

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> Self:
        graphs = ((assemble(tree, tokens), tokens) for tokens, tree in trees)
        return replace(self, memory=Memory.of((graph, own) for graph, own in graphs if graph))

    def with_lexicons(self, folder: Path) -> Self:
        return replace(self, lexicons=read_lexicons(folder))

    def to_dict(self) -> dict[str, Any]:
        parts = {"aligner": self.aligner, "memory": self.memory, "lexicons": self.lexicons}
        return super().to_dict() | {key: _fields(part) for key, part in parts.items()}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return replace(
            super().with_dict(data),
            aligner=Aligner(**data["aligner"]),
            memory=Memory(**data["memory"]),
            lexicons=Lexicons(**data["lexicons"]),
        )

    @cached_property
    def _completer(self) -> Completer:
        return Completer(self.rules, self.memory, self.lexicons)

    def _problem(self, graph: Graph, sentence: Sentence) -> tuple[Draft, Problem]:
        """Build a graph's draft and the aligner's input. Raise AlgebraError if it is too large."""
        tokens = sentence.tokens or ()
        constants = sum(len(node.properties) for node in graph.nodes)
        check_size(len(graph.nodes) + constants, len(graph.edges), len(tokens))
        draft = draft_of(graph, tokens, given_alignments(sentence), self.rules)
        return draft, Problem.of(draft, tokens, self.lexicons)


def _fields(part: Any) -> dict[str, Any]:
    """Return a dataclass's fields by name. Unlike `asdict`, this copies nothing."""
    return {own.name: getattr(part, own.name) for own in fields(part)}
