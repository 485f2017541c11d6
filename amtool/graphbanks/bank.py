"""The interface between one graphbank and the rest of amtool.

Training takes a graph to an AM dependency tree, and parsing takes a tree back to a graph:

    graph  --preprocess-->  aligned graph  --decompose-->  tree
    graph  <---restore----  aligned graph  <--assemble---  tree

An aligned graph is connected, has one root, and gives each node to a token. The right-hand steps
are the AM algebra's, so a new bank normally writes only the left-hand ones.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, ClassVar, Self

from amtool.algebra import Entry, Tree
from amtool.decomposition import trees
from amtool.decomposition.rules import LEARNED, Rules, read_rules
from amtool.errors import AmtoolError
from amtool.graphbanks.labelling import Labelling
from amtool.graphs.declarations import Declaration
from amtool.graphs.graph import AlignedGraph, Alignments, Graph, Sentence, Token


@dataclass(frozen=True)
class Graphbank(ABC):
    """A graphbank: how its text is tokenised, and how its graphs become trees and graphs again.

    A subclass must define `tokenize`, `preprocess` and `restore`. The other methods are optional.
    The module `pipeline` shows when they are called.

    A bank is immutable, so `fit`, `remember` and the `with_` methods that change it return a copy.
    One that learns keeps the result in fields of its own, and extends `to_dict` and `with_dict`.
    Evaluating a tree uses a bank that has learned nothing, so `assemble` and `restore` must not
    depend on those fields: see `complete`.

    Attributes:
        declaration: The contents of the bank's file `NAME.bank.toml`.
        rules: The rule table, which says which end owns each edge, and names the source.
        spans: Whether the parser predicts each node's span and properties, as it does for EDS.
        labelling: The rules for which supertags and lexical labels a word may take.
        needs_fit: Whether the bank must `fit` a whole corpus before it can align a graph.
    """

    declaration: Declaration
    rules: Rules

    spans: ClassVar[bool] = False
    labelling: ClassVar[Labelling] = Labelling()
    needs_fit: ClassVar[bool] = False

    @classmethod
    def of(cls, declaration: Declaration) -> Self:
        """Make the bank with the rule table that its declaration names, or with an empty one."""
        if declaration.rules is None:
            return cls(declaration, Rules({"edges": []}))
        table = Path(__file__).parent / declaration.folder / declaration.rules
        return cls(declaration, read_rules(table))

    @property
    def name(self) -> str:
        return self.declaration.name

    @property
    def is_english(self) -> bool:
        """Whether its text is English, so that training may add English variants of it."""
        return True

    def with_rules(self, rules: Rules) -> Self:
        """Return the bank with another rule table. Raise AmtoolError if that does not suit it."""
        for key in filter(LEARNED.__contains__, rules.table):
            problem = f"{self.name} has no use for the key {key!r}"
            raise rules.error(problem, "take it out, or give -g graphs", key)
        return replace(self, rules=rules)

    def learned_rules(self) -> str | None:
        """Spell the rule table as TOML if the bank learns it, and otherwise return None."""
        return None

    @abstractmethod
    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        """Split raw text as the bank's corpora do.

        Args:
            text: One sentence.
            graph: Its gold graph, whose anchors may guide the split. None except in training.

        Returns:
            The tokens in order, each with its span in `text`.
        """

    def normalize(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """Adjust the tokens that a parser will see, whether they are ours or a corpus's."""
        return tokens

    def retag(self, tokens: Sequence[Token]) -> Sequence[Token]:
        """Adjust the tokens once more, after they have been given their lemmas and tags."""
        return tokens

    @abstractmethod
    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        """Align a graph to its sentence, and rewrite it so that it can be decomposed.

        Args:
            sentence: A sentence with at least one token.
            graph: Its graph, as the corpus has it.

        Returns:
            The sentence with `aligned` set.

        Raises:
            AlgebraError: If the graph cannot be aligned. The pipeline reports it as failed.
        """

    def decompose(self, graph: AlignedGraph, tokens: Sequence[Token]) -> Tree:
        """Find the AM dependency tree of an aligned graph, or raise AlgebraError."""
        return trees.decompose(graph, tokens, self.rules)

    def assemble(self, tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
        """Evaluate a tree to an aligned graph: the inverse of `decompose`. ⊥ gives None."""
        return trees.assemble(tree, tokens)

    @abstractmethod
    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        """Turn an aligned graph into one of the corpus's kind: the inverse of `preprocess`.

        Args:
            graph: What `assemble` made of the sentence's tree, or None if the tree is only ⊥. It
                may come from a parser, and so be unlike any that `preprocess` makes.
            sentence: The sentence, whose text and token spans give the anchors.
        """

    def without_redundancy(self, graph: Graph) -> Graph:
        """Strip a gold graph of redundant annotation, which its tree need not give back."""
        return graph

    def node_tokens(self, graph: Graph, value: AlignedGraph) -> list[Sequence[int]]:
        """Find, for each node of `graph`, the tokens whose supertags introduced it.

        `graph` is what `restore` made of `value`. A node that cannot be traced gets no tokens.
        """
        return match_nodes(graph, [(node.label, [node.token]) for node in value.nodes])

    def alignments(self, graph: Graph, value: AlignedGraph, tokens: Sequence[Token]) -> Alignments:
        """Find the tokens of each node of `graph` and, if the bank can, of its constants."""
        return {(at, None): own for at, own in enumerate(self.word_tokens(graph, value, tokens))}

    def word_tokens(
        self, graph: Graph, value: AlignedGraph, tokens: Sequence[Token]
    ) -> list[tuple[int, ...]]:
        """Return `node_tokens` in order, and without an artificial root."""
        found = self.node_tokens(graph, value)
        return [tuple(sorted(at for at in own if at < len(tokens))) for own in found]

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        """Tell whether a restored graph has the gold one's labels, edges, properties and tops.

        A decomposition counts as exact only if it does.
        """
        from amtool.scoring import isomorphic  # late, so that parsing starts without it

        return isomorphic(gold, restored, properties=None)

    def why_approximate(self, graph: Graph, aligned: AlignedGraph) -> str | None:
        """Say why a decomposition is approximate even if `is_same` holds, or return None.

        `graph` is the gold graph, and `aligned` is what `preprocess` made of it.
        """
        return None

    def why_misplaced(self, graph: Graph, sentence: Sentence) -> str | None:
        """Say which node of a gold graph does not fit the sentence's tokens, or return None."""
        return None

    def repair(self, tree: Tree, tokens: Sequence[Token]) -> Tree:
        """Repair a parsed or augmented tree whose graph would break the bank's conventions."""
        return tree

    def time_suffix(self, hour: Entry, position: int, form: str) -> Entry | None:
        """Make the entry for a word such as *am*, which data augmentation puts after an hour.

        Args:
            hour: The entry of the hour.
            position: The hour's token, which becomes the head of the new entry.
            form: The word that follows the hour.

        Returns:
            The entry, or None if the bank does not attach that word to that entry.
        """
        return None

    def complete(self, sentence: Sentence) -> Sentence:
        """Finish a parsed sentence, after `repair` and before its tree is evaluated.

        This is where a bank writes into the sentence whatever `restore` needs of what it learned.
        """
        return sentence

    def complete_with_value(self, sentence: Sentence) -> tuple[Sentence, AlignedGraph | None]:
        """Return what `complete` does, and the value of the final tree if that is at hand."""
        return self.complete(sentence), None

    def derive(self, source: Graph, tokens: Sequence[Token]) -> Graph:
        """Convert `source`, a graph of another bank, to this bank's graph over `tokens`.

        Only a bank that declares `derived_from` defines this and `derive_aligned`, as DM does.
        """
        raise NotImplementedError

    def derive_aligned(self, source: Graph, tokens: Sequence[Token]) -> AlignedGraph:
        """Derive a parse: the graph of `derive`, with the labels that a parser would give it.

        It is ready to decompose, so it has a node even if `source` has none for any of `tokens`.
        """
        raise NotImplementedError

    def value_without_tree(
        self, graph: AlignedGraph, tokens: Sequence[Token]
    ) -> AlignedGraph | None:
        """Tell what a derived graph's tree, once repaired and completed, would evaluate to.

        The result is None if the bank cannot tell without finding that tree.
        """
        return None

    def fit(self, sentences: Iterable[Sentence]) -> Self:
        """Learn to align from a tokenised corpus with graphs, and return the bank that results.

        A bank that overrides this sets `needs_fit`.
        """
        return self

    def remember(self, trees: Iterable[tuple[Sequence[Token], Tree]]) -> Self:
        """Learn what parsing needs from the training trees, and return the bank that results."""
        return self

    def with_lexicons(self, folder: Path) -> Self:
        """Return the bank with the word lists in `folder`. By default, raise AmtoolError."""
        raise AmtoolError(f"{self.name} has no use for word lists", remedy="leave out --lexicons")

    def to_dict(self) -> dict[str, Any]:
        """Return what a model stores of the bank, as JSON values: its rules and what it learned."""
        return {"rules": self.rules.table}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        """Return the bank with the state that `to_dict` saved in `data`."""
        return replace(self, rules=Rules.of(data["rules"]))


def match_nodes(graph: Graph, built: Sequence[tuple[str, Sequence[int]]]) -> list[Sequence[int]]:
    """Trace the nodes of a restored graph back to their tokens.

    Restoring drops some nodes and keeps the others in order, so a diff of the two sequences of
    labels pairs them.

    Args:
        graph: The restored graph.
        built: The label and the tokens of each node before it was restored.

    Returns:
        The tokens of each node of `graph`. A node with no counterpart in `built` has none.
    """
    # Mostly no node is new, and then one pass is enough.
    rest = iter(built)
    in_turn = (
        next((own for label, own in rest if label == node.label), None) for node in graph.nodes
    )
    found = [own for own in in_turn if own is not None]
    if len(found) == len(graph.nodes):
        return found
    found = [()] * len(graph.nodes)
    before, after = [label for label, _ in built], [node.label for node in graph.nodes]
    for old, new, size in SequenceMatcher(None, before, after, False).get_matching_blocks():
        found[new : new + size] = [tokens for _, tokens in built[old : old + size]]
    return found
