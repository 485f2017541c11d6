"""Give a token to each node that has no word, and so finish the aligned graph.

Such a node is a *piece* of a larger supertag: a tense joins its verb, and a person the name. It
goes to the first of the places that the rule table lists for it. With none, it takes a free token
between its dependents, joins one of those, or else joins its parent.

A piece may join a neighbour that is itself a piece. So all choices are made in order of rank, as in
Kruskal's algorithm, each by a group of nodes that has no token yet.
"""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from amtool.decomposition.artificial import artificial_edges, artificial_node
from amtool.graphbanks.graphs import mentions
from amtool.graphbanks.graphs.alignment import Alignment
from amtool.graphbanks.graphs.draft import Draft
from amtool.graphbanks.graphs.notes import COMPLETE, GLUE, IMPLIED, PART
from amtool.graphbanks.graphs.table import GAP, OUT, SENTENCE, Table
from amtool.graphbanks.graphs.tokens import is_word
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge


class Place(NamedTuple):
    """Where a piece could go: its name in the rule table and, along an edge, the neighbour."""

    name: str
    neighbour: int | None = None


def places(draft: Draft, node: int) -> Iterator[Place]:
    """Yield the places that a node could join, in the order that holds without a rule."""
    depths, around = draft.depths, draft.neighbours[node]
    below = [Place(*way) for way in around if depths[way[1]] > depths[node]]
    if sum(name.startswith(OUT) and other not in draft.carriers for name, other in below) > 1:
        yield Place(GAP)
    yield from below
    yield from (Place(*way) for way in around if depths[way[1]] <= depths[node])
    if node in draft.tops:
        yield Place(SENTENCE)


def gap(draft: Draft, node: int, tokens: Mapping[int, int], taken: Set[int]) -> int | None:
    """Find a free token between the words of a node's dependents: punctuation, or else the last."""
    depths, ends = draft.depths, []
    for _, child in draft.neighbours[node]:
        below = [child] if depths[child] > depths[node] else []
        for inner in below:
            if inner in tokens:
                ends.append(tokens[inner])
                break
            deeper = (
                other for _, other in draft.neighbours[inner] if depths[other] > depths[inner]
            )
            below += (other for other in deeper if other not in below)
    free = [t for t in range(min(ends, default=0), max(ends, default=0)) if t not in taken]
    return min(reversed(free), key=lambda t: is_word(draft.tokens[t].form), default=None)


def aligned_graph(draft: Draft, alignment: Alignment, table: Table) -> AlignedGraph:
    """Place the pieces, split phrases and mentions, and add the artificial root."""
    placement = _Placement(draft, alignment)
    placement.complete(table)
    labels, edges = list(draft.labels), draft.edges + placement.glue
    parts: list[AlignedNode] = []
    for node, (*first, (_, last)) in alignment.parts.items():
        labels[node] = last
        for token, piece in first:
            edges.append(Edge(node, len(labels) + len(parts), PART))
            parts.append(AlignedNode(piece, token, lexical=True))
    nodes = [
        AlignedNode(label, placement.tokens[node], node in placement.lexical, span, features)
        for node, (label, span, features) in enumerate(
            zip(labels, draft.spans, draft.features, strict=True)
        )
    ]
    nodes += parts
    root = len(nodes)
    nodes.append(artificial_node(len(draft.tokens))._replace(properties=((COMPLETE, ""),)))
    slots = [Edge(*ends, "") for ends in draft.slots(table)] + edges[len(draft.edges) :]
    concepts = range(len(labels) - len(draft.carriers))
    edges += artificial_edges(root, slots, draft.tops, concepts)
    edges += (edge._replace(label=edge.label + IMPLIED) for edge in draft.implied)
    return mentions.split(AlignedGraph(tuple(nodes), tuple(edges), root), alignment.mentions)


class _Placement:
    """An alignment that grows until it has all nodes.

    Attributes:
        groups: For each node with no token yet, those that go where it goes.
        glue: Edges for the groups that had to share a token with nodes that they do not touch.
    """

    def __init__(self, draft: Draft, alignment: Alignment) -> None:
        self.draft, self.tokens, self.lexical = (
            draft,
            dict(alignment.tokens),
            set(alignment.lexical),
        )
        self.taken = alignment.taken()
        self.groups = {n: [n] for n in range(len(draft.labels)) if n not in self.tokens}
        self.glue: list[Edge] = []

    def complete(self, table: Table) -> None:
        choices = [choice for node in self.groups for choice in self._choices(node, table)]
        for _, node, place in sorted(choices, key=lambda choice: choice[:2]):
            if node in self.groups:
                self._join(node, place)
        for node in list(self.groups):
            if node in self.groups:
                self._settle_anywhere(node)

    def _choices(self, node: int, table: Table) -> Iterator[tuple[tuple[int, ...], int, Place]]:
        draft = self.draft
        listed = table.pieces.get(draft.concepts[node], ())
        for default, place in enumerate(places(draft, node)):
            if place.name == SENTENCE and not table.artificial_root:
                continue
            if place.neighbour in draft.named.get(node, ()):
                rank = -1
            else:
                rank = listed.index(place.name) if place.name in listed else len(listed) + default
            is_outside = place.neighbour is not None and self._is_outside(node, place.neighbour)
            yield (is_outside, rank, default), node, place

    def _is_outside(self, node: int, other: int) -> bool:
        """Whether a neighbour lies outside of the tokens that the corpus gives to a node."""
        covered = self.draft.covered[node]
        theirs = [self.tokens[other]] if other in self.tokens else self.draft.covered[other]
        return bool(covered and theirs) and not covered[0] <= theirs[0] <= theirs[-1] <= covered[-1]

    def _join(self, node: int, place: Place) -> None:
        if place.name == GAP:
            if (token := gap(self.draft, node, self.tokens, self.taken)) is not None:
                self._settle(node, token)
        elif place.neighbour is None:
            self._settle(node, len(self.draft.tokens))
        elif place.neighbour in self.tokens:
            self._settle(node, self.tokens[place.neighbour])
        elif self.groups[node] is not self.groups[place.neighbour]:
            joined = self.groups[node] + self.groups[place.neighbour]
            self.groups.update(dict.fromkeys(joined, joined))

    def _settle(self, node: int, token: int) -> None:
        """Put a node's group on a token. The artificial root takes no node with properties."""
        group, is_root = self.groups[node], token == len(self.draft.tokens)
        if is_root and any(self.draft.features[member] for member in group):
            return
        if not is_root and token not in self.taken and self.draft.labels[node]:
            self.lexical.add(node)
        self.taken.add(token)
        for member in group:
            self.tokens[member] = token
            del self.groups[member]

    def _settle_anywhere(self, node: int) -> None:
        """Place a group that touches no word: on a free token, or else beside a word's node."""
        draft = self.draft
        everywhere = range(len(draft.tokens))
        free = [t for t in (*draft.covered[node], *everywhere) if t not in self.taken]
        if free:
            self._settle(node, max(free, key=lambda token: is_word(draft.tokens[token].form)))
            return
        host = min(self.tokens, key=self.tokens.__getitem__)
        self.glue.append(Edge(host, node, GLUE))
        self._settle(node, self.tokens[host])
