"""What the rest of amtool needs to know of a graphbank."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.resources import as_file, files
from typing import Any, ClassVar, Self

from amtool.algebra import Tree
from amtool.decomposition import trees
from amtool.decomposition.rules import Rules, read_rules
from amtool.graph import AlignedGraph, Graph, Sentence, Token
from amtool.scoring import isomorphic


@dataclass(frozen=True)
class Graphbank(ABC):
    """One subclass per bank says how its graphs become aligned graphs, and the way back."""

    name: str
    format: str  # the format that its graphs usually come in
    rules: Rules

    spans: ClassVar[bool] = False  # whether a node can cover more than its token
    artificial_root: ClassVar[bool] = True

    @abstractmethod
    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        """Split raw text as the bank's corpora do. Outside parsing, its `graph` may help."""

    @abstractmethod
    def align(self, graph: Graph, tokens: Sequence[Token]) -> AlignedGraph:
        """Rewrite a graph so that it decomposes, and give each node to a token."""

    def decompose(self, graph: AlignedGraph, tokens: Sequence[Token]) -> Tree:
        """The tree that the parser is to learn for an aligned graph."""
        return trees.decompose(graph, tokens, self.rules)

    def assemble(self, tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
        """The inverse of `decompose`: the value of a tree."""
        return trees.assemble(tree, tokens)

    @abstractmethod
    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        """The inverse of `align`, for the value of the sentence's tree. None is that of ⊥."""

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        """Whether a tree's graph has the gold one's labels, edges, constants and tops."""
        return isomorphic(gold, restored)

    def fit(self, sentences: Sequence[Sentence]) -> Self:
        """The bank after it has learned what it can from a training corpus."""
        return self

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self.rules.table}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return replace(self, rules=Rules.of(data["rules"]))


def builtin_rules(path: str) -> Rules:
    with as_file(files("amtool.graphbanks").joinpath(path)) as file:
        return read_rules(file)
