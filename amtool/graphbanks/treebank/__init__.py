"""Dependency treebanks, whose trees the parser learns as they are, with no supertags.

Their aligned graph has a node for each token, and an artificial root whose edges carry the
relations of the real roots. The tree that it stands for has no entry for that root.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from amtool.algebra import IGNORED, NO_HEAD, Entry, Tree
from amtool.decomposition.artificial import artificial_node
from amtool.errors import AlgebraError
from amtool.formats.conll import without_repeated_heads
from amtool.formats.conll.universal import RELATIONS, ROOT, UNSPECIFIED
from amtool.graphbanks.bank import Graphbank
from amtool.graphs.dependencies import Attachment, attachments, in_a_cycle, tree_graph
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Graph, Sentence, Span, Token
from amtool.text.tokenizer import tokenize

# Beyond the general cuts, English UD sets off brackets and dashes that touch a word on both sides.
_ENGLISH = re.compile(r"--+|[()]")
_ITALIAN = re.compile(
    r"""
      \w+://\S*[\w/] | [\w.]+@[\w.]*\w      # an address
    | \d+(?:[.,/:]\d+)+                     # a number or a date
    | (?:[^\W\d]\.){2,}                     # initials
    | \w+(?:-\w+)*(?:['’](?=\s?\w))?        # a word, with the apostrophe of an elision
    | \.\.\. | \S
    """,
    re.VERBOSE,
)
_CONTRACTION = re.compile(r"(a|da|de|ne|su)(l|ll[oae'’]|i|gli)|co[li]", re.IGNORECASE)


def english_tokens(text: str) -> list[Token]:
    """Split text as English UD does. A treebank's forms spell its text, so none is normalised."""
    spans = (token.span for token in tokenize(text, _ENGLISH))
    return [Token(text[span.start : span.end], span) for span in spans if span]


@dataclass(frozen=True)
class Treebank(Graphbank):
    """A dependency treebank, such as UD. Raw text is split as in English UD."""

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        return english_tokens(text)

    def preprocess(self, sentence: Sentence, graph: Graph) -> Sentence:
        return replace(sentence, aligned=_aligned(attachments(graph), sentence.tokens or ()))

    def decompose(self, graph: AlignedGraph, tokens: Sequence[Token]) -> Tree:
        return tuple(Entry(None, None, head, label) for head, label in _attachments(graph))

    def assemble(self, tree: Tree, tokens: Sequence[Token]) -> AlignedGraph | None:
        if all(entry == IGNORED for entry in tree):
            return None
        if any(entry.supertag for entry in tree):
            raise AlgebraError(f"it has an AM tree, and {self.name} has none", remedy="check -g")
        return _aligned([Attachment(entry.head, entry.label) for entry in tree], tokens)

    def restore(self, graph: AlignedGraph | None, sentence: Sentence) -> Graph:
        return tree_graph(sentence.tokens or (), _attachments(graph)) if graph else Graph()

    def repair(self, tree: Tree, tokens: Sequence[Token]) -> Tree:
        """Give a tree in UD's labels one root, which alone has the relation `root`."""
        relations = [entry.label.partition(":")[0] for entry in tree]
        roots = [at for at, entry in enumerate(tree) if entry.head == NO_HEAD]
        if not roots or not RELATIONS.issuperset(relations):
            return tree
        root = next((at for at in roots if relations[at] == ROOT), roots[0])
        entries = []
        for at, (entry, relation) in enumerate(zip(tree, relations, strict=True)):
            if at == root:
                label, head = entry.label if relation == ROOT else ROOT, NO_HEAD
            else:
                label = UNSPECIFIED if relation == ROOT else entry.label
                head = root if entry.head == NO_HEAD else entry.head
            entries.append(entry._replace(head=head, label=label))
        return tuple(entries)

    def without_redundancy(self, graph: Graph) -> Graph:
        return without_repeated_heads(graph)

    def is_same(self, gold: Graph, restored: Graph, tokens: Sequence[Token]) -> bool:
        return attachments(gold) == attachments(restored) and all(
            old.label in (None, new.label) and set(old.properties) <= set(new.properties)
            for old, new in zip(gold.nodes, restored.nodes, strict=True)
        )

    def to_dict(self) -> dict[str, Any]:
        return {}

    def with_dict(self, data: Mapping[str, Any]) -> Self:
        return self


class Tut(Treebank):
    """The Turin University Treebank, which is Italian."""

    def tokenize(self, text: str, graph: Graph | None = None) -> Sequence[Token]:
        """Split Italian. TUT writes a contraction twice: as the preposition, and as the article.

        >>> from amtool.graphs.declarations import BANKS
        >>> [token.form for token in Tut.of(BANKS["tut"]).tokenize("L'ala del gufo.")]
        ["L'", 'ala', 'del', 'del', 'gufo', '.']
        """
        return [token for word in _ITALIAN.finditer(text) for token in _italian_tokens(word)]


def _italian_tokens(word: re.Match[str]) -> Iterator[Token]:
    start, end = word.span()
    if _CONTRACTION.fullmatch(word[0]):
        yield Token(word[0], Span(start, start + 1))
        start += 1
    yield Token(word[0], Span(start, end))


def _aligned(tree: Sequence[Attachment], tokens: Sequence[Token]) -> AlignedGraph:
    root = len(tokens)
    if len(tree) != root:
        raise AlgebraError(f"it has {root} tokens, but heads for {len(tree)}")
    on_cycle = in_a_cycle([head for head, _ in tree])
    if on_cycle is not None:
        raise AlgebraError(f"token {on_cycle + 1} is its own ancestor")
    nodes = (AlignedNode(token.form, at, lexical=True) for at, token in enumerate(tokens))
    edges = (
        Edge(root if head == NO_HEAD else head, at, label) for at, (head, label) in enumerate(tree)
    )
    return AlignedGraph((*nodes, artificial_node(root)), tuple(edges), root)


def _attachments(graph: AlignedGraph) -> list[Attachment]:
    edges = sorted(graph.edges, key=lambda edge: edge.target)
    return [Attachment(NO_HEAD if head == graph.root else head, label) for head, _, label in edges]
