"""Gold and system graphs in common terms, so that an edge is correct if both sides have it.

A system's node takes the number of the gold node that it stands for: the same word in a tree or a
bilexical graph, and its partner under Smatch in EDS and AMR. A node that stands for none gets a
negative number. The edges are those that `evaluate --by-label` counts.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from amtool.diagnosis import graph_shapes
from amtool.graphs.bilexical import hull
from amtool.graphs.declarations import declared
from amtool.graphs.dependencies import is_punctuation
from amtool.graphs.graph import Graph, Node, Sentence, Span
from amtool.scoring import Options, attachment, sdp
from amtool.scoring.labels import canonical_edges
from amtool.scoring.places import places
from amtool.scoring.smatch import best_mapping

# The words of an untokenised text. They are the same however its punctuation is spaced.
_WORD = re.compile(r"\w+(?:[.,]\w+)*")


class Arc(NamedTuple):
    """An edge between two node numbers. The edge into a root or a top has no head."""

    head: int | None
    dependent: int
    label: str


class ParseNode(NamedTuple):
    """A node's label, and the ranges of characters and of words that it covers, if known."""

    concept: str | None
    span: Span | None
    words: Span | None


class Shape(StrEnum):
    """A class of edges that no label tells. `graph_shapes` defines all but punctuation."""

    CONTROL = "control"
    REENTRANCY = "reentrancy"
    CROSSING = "crossing"
    PUNCTUATION = "punctuation"


@dataclass(frozen=True, slots=True)
class Parse:
    """The gold graph of a sentence, or one system's, with its nodes under their common numbers.

    Attributes:
        words: The number of words in the sentence, if that is known.
        shapes: The edges that have each shape.
        abstract: Whether nodes are concepts, as in EDS and AMR, and not words.
    """

    text: str | None
    words: int | None
    nodes: Mapping[int, ParseNode]
    arcs: Sequence[Arc]
    shapes: Mapping[Shape, Set[Arc]]
    abstract: bool

    def text_of(self, node: int) -> str | None:
        """Return the text that a node covers, or None if that is not known."""
        span = self.nodes[node].span
        return self.text[span.start : span.end] if span and self.text else None

    def length(self, arc: Arc) -> int | None:
        """Measure an edge in words: 1 between neighbours, and 0 if its ends overlap.

        The result is None if the edge has no head, or the words of an end are not known.
        """
        if arc.head is None:
            return None
        one, other = self.nodes[arc.head].words, self.nodes[arc.dependent].words
        if one is None or other is None:
            return None
        return max(0, one.start - other.end + 1, other.start - one.end + 1)


class Item(NamedTuple):
    """A sentence, as the gold corpus and each system have it."""

    id: str
    gold: Parse
    systems: Sequence[Parse]


@dataclass(frozen=True, slots=True)
class Scheme:
    """How the graphs of one graphbank are compared."""

    graphbank: str
    options: Options = field(default_factory=Options)

    @property
    def trees(self) -> bool:
        """Whether the graphs are dependency trees."""
        return declared(self.graphbank).is_treebank

    @property
    def abstract(self) -> bool:
        """Whether nodes are concepts, which Smatch must pair, and not words."""
        return not declared(self.graphbank).nodes_are_words

    def items(self, gold: Sequence[Sentence], systems: Sequence[Sequence[Sentence]]) -> list[Item]:
        """Put each gold sentence and the systems' parses of it in common terms.

        `systems` has one corpus for each system, in the gold order.
        """
        rows = enumerate(zip(gold, *systems, strict=True), 1)
        return [self._item(number, expected, answers) for number, (expected, *answers) in rows]

    def labels(self, sentence: Sentence) -> Counter[str]:
        """Count the labels of the sentence's scored edges."""
        return Counter(arc.label for arc in self._arcs(sentence))

    def _item(self, number: int, gold: Sentence, answers: Sequence[Sentence]) -> Item:
        tokenised = all(each.tokens is not None for each in (gold, *answers) if each.graph)
        return Item(
            gold.id or str(number),
            self._parse(gold, range(len(_graph(gold).nodes)), tokenised),
            [self._parse(answer, self._numbers(gold, answer), tokenised) for answer in answers],
        )

    def _numbers(self, gold: Sentence, system: Sentence) -> list[int]:
        """Return the common number of each of the system's nodes."""
        nodes = range(len(_graph(system).nodes))
        if self.trees:
            return list(nodes)
        if self.abstract:
            bank, budget = declared(self.graphbank), self.options.budget
            graphs = _graph(gold), _graph(system)
            mapping = best_mapping(
                *graphs, properties=bank.constants, budget=budget, verbatim=bank.verbatim
            )
            partners = {node: partner for partner, node in mapping.items()}
            return [partners.get(node, ~node) for node in nodes]
        expected, found = places(gold, system)
        at = {place: node for node, place in enumerate(expected)}
        return [at.pop(place, ~node) for node, place in enumerate(found)]

    def _arcs(self, sentence: Sentence) -> Set[Arc]:
        if self.trees:
            tree = attachment.dependencies_of(sentence, self.options.punctuation)
            return set(map(Arc._make, tree))
        if self.abstract:
            edges = canonical_edges(_graph(sentence), declared(self.graphbank).verbatim)
            return set(map(Arc._make, edges))
        graph = sdp.scored_graph(sentence, self.options.punctuation)
        tops = {Arc(None, top, sdp.TOP) for top in graph.tops if self.options.tops}
        return tops | set(map(Arc._make, graph.edges))

    def _parse(self, sentence: Sentence, numbers: Sequence[int], tokenised: bool) -> Parse:
        """Build one side's `Parse`, in which node i gets the number `numbers[i]`.

        All sides must count words alike, so words are tokens only if all are `tokenised`.
        """
        sentence = sentence.anchored()
        if tokenised and sentence.tokens is not None:
            words = [token.span for token in sentence.tokens if token.span]
        else:
            words = [Span(*word.span()) for word in _WORD.finditer(sentence.text or "")]
        nodes = {
            numbers[at]: _parse_node(node, words) for at, node in enumerate(_graph(sentence).nodes)
        }
        arcs = [
            Arc(None if head is None else numbers[head], numbers[dependent], label)
            for head, dependent, label in sorted(self._arcs(sentence), key=_reading_order)
        ]
        found = dict(self._shapes(arcs, nodes))
        return Parse(sentence.text, len(words) or None, nodes, arcs, found, self.abstract)

    def _shapes(
        self, arcs: Sequence[Arc], nodes: Mapping[int, ParseNode]
    ) -> Iterator[tuple[Shape, Set[Arc]]]:
        links = {(head, dependent) for head, dependent, _ in arcs if head is not None}

        def among(chosen: Set[graph_shapes.Link]) -> set[Arc]:
            return {arc for arc in arcs if (arc.head, arc.dependent) in chosen}

        if self.trees:
            marks = {at for at, node in nodes.items() if is_punctuation(node.concept or "")}
            yield Shape.PUNCTUATION, {arc for arc in arcs if arc.dependent in marks}
            yield Shape.CROSSING, among(graph_shapes.crossing(links))
        else:
            yield Shape.CONTROL, among(graph_shapes.control(links))
            yield Shape.REENTRANCY, among(graph_shapes.reentrancies(links))


def _graph(sentence: Sentence) -> Graph:
    return sentence.graph or Graph()


def _reading_order(arc: Arc) -> tuple[int, int, str]:
    return arc.dependent, -1 if arc.head is None else arc.head, arc.label


def _parse_node(node: Node, words: Sequence[Span]) -> ParseNode:
    span = hull(node) if node.anchors else None
    if span is None or not words:
        return ParseNode(node.label, span, None)
    first = bisect_right(words, span.start, key=lambda word: word.end)
    end = bisect_left(words, span.end, key=lambda word: word.start)
    return ParseNode(node.label, span, Span(first, max(end, first + 1)))
