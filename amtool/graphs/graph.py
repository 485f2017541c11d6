"""Tokens, anchored graphs and sentences: the values that every stage passes on.

Tokens and nodes are referred to by their index, from 0. A `Span` is half-open, like a slice.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from amtool.algebra import Properties, Tree
from amtool.errors import Location

DOCUMENT = "document"  # the key of a sentence's `Source` in its metadata
_WORD = re.compile(r"\w+|(\S)\1*")

# `make(Span, (0, 3))` is `Span(0, 3)` in half the time, for code that runs once a token. It needs
# every field, since it fills in no default.
make = tuple.__new__


class Span(NamedTuple):
    """A stretch of characters or of tokens."""

    start: int
    end: int


class Token(NamedTuple):
    """A word. `span` places it in the sentence's text; None marks what is not known."""

    form: str
    span: Span | None = None
    lemma: str | None = None
    pos: str | None = None
    entity: str | None = None
    replacement: str | None = None


class Node(NamedTuple):
    """A concept, anchored to characters of the text.

    `properties` holds its constant-valued attributes, such as `("carg", "Ada")`.
    `name` is the variable that a file gave it, which carries no meaning.
    """

    label: str | None
    anchors: tuple[Span, ...] = ()
    properties: Properties = ()
    name: str | None = None


class Edge(NamedTuple):
    """A labelled edge from the node `source` to the node `target`, which are indices."""

    source: int
    target: int
    label: str


class Confidence(NamedTuple):
    """The chance that a parsed graph is right as a whole, and that each node and each edge is."""

    graph: float
    nodes: tuple[float, ...]
    edges: tuple[float, ...]


@dataclass(frozen=True, slots=True)
class Graph:
    """A semantic graph, as its graphbank has it. It may be cyclic, disconnected or empty."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()
    tops: tuple[int, ...] = ()
    confidence: Confidence | None = field(default=None, compare=False, repr=False)


class AlignedNode(NamedTuple):
    """A node that belongs to the constant of one token.

    At most one node of a token is `lexical`: its label is predicted apart from the supertag.
    `span` gives the tokens that the node covers, where those are not just its own.
    `properties`, such as tense and number, are predicted apart from the supertag too.
    """

    label: str
    token: int
    lexical: bool = False
    span: Span | None = None
    properties: Properties = ()


@dataclass(frozen=True, slots=True)
class AlignedGraph:
    """A graph made ready to decompose: connected, with one root and with constants as nodes.

    An artificial root belongs to the position after the last token.
    """

    nodes: tuple[AlignedNode, ...]
    edges: tuple[Edge, ...]
    root: int


class Source(NamedTuple):
    """Where a sentence comes from: the `id` of its file or record, and its characters there."""

    id: str
    start: int
    end: int

    def as_metadata(self) -> dict[str, Any]:
        """Return the entry of a sentence's metadata that holds it."""
        return {DOCUMENT: self._asdict()}


# A node, and the position among its properties of a constant, or None for its concept.
Place = tuple[int, int | None]
Alignments = Mapping[Place, Sequence[int]]  # the tokens of each


@dataclass(frozen=True, slots=True)
class Sentence:
    """One item of a corpus, with whichever layers its file or a later stage has supplied.

    Attributes:
        graph: The graph as its graphbank has it.
        aligned: The graph made ready to decompose.
        tree: An entry for each token, and one more if there is an artificial root.
        metadata: The file's other fields, so that they survive conversion.
        location: Where the sentence was read, for error messages.
        is_tagged: Whether a pipeline has made the tokens ready to align, and need not again.
        built: A graph that has no anchors, paired with the evaluated tree that it was restored
            from, which knows the token of each node.
        alignments: For a graph that has no anchors, if they are to be written with it.
        unread: Names what its file held and the reader did not keep, such as "comments".
    """

    id: str | None = None
    text: str | None = None
    tokens: tuple[Token, ...] | None = None
    graph: Graph | None = None
    aligned: AlignedGraph | None = None
    tree: Tree | None = None
    graphbank: str | None = None
    metadata: Mapping[str, Any] = field(default_factory=dict)
    location: Location | None = field(default=None, compare=False)
    is_tagged: bool = field(default=False, compare=False, repr=False)
    built: tuple[Graph, AlignedGraph | None] | None = field(default=None, compare=False, repr=False)
    alignments: Alignments | None = field(default=None, compare=False, repr=False)
    unread: tuple[str, ...] = field(default=(), compare=False, repr=False)

    @property
    def source(self) -> Source | None:
        """It is kept in the metadata, so that each format that has room for that holds it."""
        match self.metadata.get(DOCUMENT):
            case {"id": str(id), "start": int(start), "end": int(end)}:
                return Source(id, start, end)
        return None

    def with_source(self, source: Source | None) -> "Sentence":
        """Return the sentence with this `source`. With None, it stays as it is."""
        if source is None:
            return self
        return replace(self, metadata={**self.metadata, **source.as_metadata()})

    def spans_of(self, node: int, constant: int | None = None) -> list[Span]:
        """List a node's anchors or else, by `alignments`, the spans of its tokens or a constant's.

        Neighbouring tokens make one span.
        """
        anchors = self.graph.nodes[node].anchors if self.graph and constant is None else ()
        if anchors or self.alignments is None:
            return list(anchors)
        return spans_of_tokens(self.tokens or (), self.alignments.get((node, constant), ()))

    def words(self, node: int, constant: int | None = None) -> str:
        """Quote the text of `spans_of`."""
        return self.quoted(self.spans_of(node, constant))

    def quoted(self, spans: Sequence[Span]) -> str:
        """Join some spans of the text, with single spaces and no word joiners."""
        text = " ".join((self.text or "")[start:end] for start, end in spans)
        return " ".join(text.replace("\u2060", "").split())

    def blank(self) -> "Sentence":
        """Make the placeholder for a sentence that is refused: no tokens, and an empty graph."""
        emptied = replace(self, tokens=(), graph=Graph(), aligned=None, tree=None, metadata={})
        return emptied.with_source(self.source)

    def anchored(self) -> "Sentence":
        """Return the sentence with a text and a span for each token, if it has tokens.

        A missing text is the tokens joined by spaces. A token that the text spells otherwise, such
        as a normalised quote, takes the span of the next word.
        """
        tokens = self.tokens
        if tokens is None or (self.text is not None and all(token.span for token in tokens)):
            return self
        text = " ".join(token.form for token in tokens) if self.text is None else self.text
        placed, end = [], 0
        for token in tokens:
            start = text.find(token.form, end)
            if token.span and self.text is not None:
                start, end = token.span
            elif start >= 0 and not any(map(str.isalnum, text[end:start])):
                end = start + len(token.form)
            elif word := _WORD.search(text, end):
                start, end = word.span()
            else:
                start = end
            placed.append(token._replace(span=Span(start, end)))
        return replace(self, text=text, tokens=tuple(placed))


def spans_of_tokens(tokens: Sequence[Token], positions: Iterable[int]) -> list[Span]:
    """Return the characters of the tokens at some positions, with one span for each run."""
    spans: list[Span] = []
    previous = None
    for at in sorted(positions):
        if span := tokens[at].span:
            spans.append(Span(spans.pop().start, span.end) if previous == at - 1 else span)
            previous = at
    return spans


def overlapping(anchors: Iterable[Span], tokens: Sequence[Span]) -> tuple[int, ...]:
    """Find the positions of the `tokens`, given in order, that overlap one of the anchors.

    >>> overlapping([Span(2, 7)], [Span(0, 3), Span(4, 7), Span(7, 8)])
    (0, 1)
    """
    found: set[int] = set()
    for start, end in anchors:
        first = bisect_right(tokens, start, key=lambda token: token.end)
        found.update(range(first, bisect_left(tokens, end, key=lambda token: token.start)))
    return tuple(sorted(found))
