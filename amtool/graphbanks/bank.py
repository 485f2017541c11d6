"""What the rest of amtool needs to know of a graphbank."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, ClassVar, Self

from amtool.algebra import Entry, Tree
from amtool.decomposition import trees
from amtool.decomposition.rules import Rules, read_rules
from amtool.errors import AmtoolError
from amtool.graphbanks.labelling import Labelling
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import AlignedGraph, Graph, Sentence, Token
from amtool.scoring import isomorphic


@dataclass(frozen=True)
class Graphbank(ABC):
    """One subclass per bank says how its graphs become aligned graphs, and the way back."""

    declaration: Declaration
    rules: Rules

    spans: ClassVar[bool] = False  # whether a node can cover more than its token
    labelling: ClassVar[Labelling] = Labelling()  # which labels a word licenses
    learns: ClassVar[bool] = False  # whether it must `fit` a whole corpus before it can align

    @classmethod
    def of(cls, declaration: Declaration) -> Self:
        """The bank with its own rule table, before it has learned anything."""
        if declaration.rules is None:
            return cls(declaration, Rules({"edges": []}))
        table = Path(__file__).parent / declaration.folder / declaration.rules
        return cls(declaration, read_rules(table))

    @property
    def name(self) -> str:
        return self.declaration.name

    @abstractmethod
    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        """Split raw text as the bank's corpora do. Outside parsing, its `graph` may help."""

    def normalize(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """Adjust the tokens that a parser will see, whether they are ours or a corpus's."""
        return tokens

    @abstractmethod
    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        """Add to a tokenised sentence its graph, rewritten to decompose, each node on a token."""

    def decompose(self, graph: AlignedGraph, tokens: Sequence[Token]) -> Tree:
        """The tree that the parser is to learn for an aligned graph."""
        return trees.decompose(graph, tokens, self.rules)

    def assemble(self, tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
        """The inverse of `decompose`: the value of a tree."""
        return trees.assemble(tree, tokens)

    @abstractmethod
    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        """The inverse of `preprocess`, for the value of the sentence's tree. None is that of ⊥."""

    def essentials(self, graph: Graph) -> Graph:
        """A corpus's graph without what only repeats the rest, which a tree need not give back."""
        return graph

    def node_tokens(self, graph: Graph, value: AlignedGraph) -> list[Sequence[int]]:
        """The tokens that brought each node of the `graph` that a tree's `value` gave."""
        return match_nodes(graph, [(node.label, [node.token]) for node in value.nodes])

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        """Whether a tree's graph has the gold one's labels, edges, properties and tops."""
        return isomorphic(gold, restored, properties=None)

    def flaw(self, graph: Graph, aligned: AlignedGraph) -> str | None:
        """Why a tree is to count as approximate even if it gives its graph back."""
        return None

    def well_formed(self, tree: Tree, tokens: Sequence[Token]) -> Tree:
        """Mend a parsed or edited tree where its graph would break the bank's conventions."""
        return tree

    def time_suffix(self, hour: Entry, position: int, form: str) -> Entry | None:
        """The entry of a word such as *am*, if the bank hangs it from the hour at `position`."""
        return None

    def complete(self, sentence: Sentence) -> Sentence:
        """Write into a parsed sentence what `restore` needs of what the bank has learned."""
        return sentence

    def derive(self, source: Graph, tokens: Sequence[Token]) -> Graph:
        """Make this bank's graph over `tokens` from the same text's graph in `derived_from`."""
        raise NotImplementedError

    def with_lemmas(self, graph: Graph, tokens: Sequence[Token]) -> Graph:
        """Give the nodes of a derived graph the lemmas that a parser of this bank would."""
        return graph

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """The bank after it has learned to align, from a tokenised corpus."""
        return self

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> Self:
        """The bank after it has learned what parsing needs, from the trees of a training set."""
        return self

    def with_lexicons(self, folder: Path) -> Self:
        raise AmtoolError(f"{self.name} has no use for word lists", remedy="leave out --lexicons")

    def to_dict(self) -> dict[str, Any]:
        return {"rules": self.rules.table}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return replace(self, rules=Rules.of(data["rules"]))


def match_nodes(graph: Graph, built: Sequence[tuple[str, Sequence[int]]]) -> list[Sequence[int]]:
    """Give each node of a restored graph the tokens of its twin among the `built` nodes.

    Restoring drops some nodes and keeps the others in order, so their labels tell the twins.
    """
    found: list[Sequence[int]] = [()] * len(graph.nodes)
    before, after = [label for label, _ in built], [node.label for node in graph.nodes]
    for old, new, size in SequenceMatcher(None, before, after, False).get_matching_blocks():
        found[new : new + size] = [tokens for _, tokens in built[old : old + size]]
    return found
