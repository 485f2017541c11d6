"""A corpus's graph, made ready to align: its values are nodes, and its implied edges set aside.

Some banks tie nearly every node to a *scope*, as a DRS ties each to its box. With all those edges,
hardly a graph would have an AM tree. So a draft keeps only a few of them, which hold it together.
The others, like the edges of coreference, become `pointers`.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from amtool.algebra import Properties
from amtool.decomposition.budget import check_size
from amtool.decomposition.reachability import Partition
from amtool.formats.penman.alignments import given_alignments
from amtool.graphbanks.graphs.notes import AGAIN, ANCHORED, VALUE, escaped, role_of
from amtool.graphbanks.graphs.table import IN, OUT, Table
from amtool.graphs.graph import Edge, Graph, Sentence, Span, Token, overlapping


@dataclass
class Draft:
    """A graph over a sentence's tokens. The corpus's nodes come first, and then the values.

    Attributes:
        labels: Each node's label, or "" if it has none.
        concepts: The name under which the rule table knows each node.
        features: The properties that stay with each node.
        spans: The tokens from each node's first anchor to its last, if it has any.
        covered: The tokens that the corpus allows for each node. Empty if it does not say.
        carriers: For each value, the node that has it as a property.
        named: For each node with a naming property, the values of those.
        edges: The edges that are to be in supertags, with those to the values.
        implied: The other edges.
    """

    tokens: Sequence[Token]
    tops: Sequence[int]
    labels: list[str] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    features: list[Properties] = field(default_factory=list)
    spans: list[Span | None] = field(default_factory=list)
    covered: list[Sequence[int]] = field(default_factory=list)
    carriers: dict[int, int] = field(default_factory=dict)
    named: dict[int, list[int]] = field(default_factory=dict)
    edges: list[Edge] = field(default_factory=list)
    implied: list[Edge] = field(default_factory=list)

    @cached_property
    def neighbours(self) -> list[list[tuple[str, int]]]:
        """For each node, the other end of each edge, with the way there: `-> ROLE` or `<- ROLE`."""
        around: list[list[tuple[str, int]]] = [[] for _ in self.labels]
        for source, target, label in self.edges:
            if source != target:
                role = role_of(label)
                around[source].append((OUT + role, target))
                around[target].append((IN + role, source))
        return around

    @cached_property
    def depths(self) -> list[int]:
        """Each node's distance from a top or, where none is reached, from a first node."""
        depths = [-1] * len(self.labels)
        for start in (*self.tops, *range(len(depths))):
            if depths[start] < 0:
                depths[start], queue = 0, [start]
                for node in queue:
                    for _, other in self.neighbours[node]:
                        if depths[other] < 0:
                            depths[other] = depths[node] + 1
                            queue.append(other)
        return depths

    def slots(self, table: Table) -> Iterator[tuple[int, int]]:
        """Yield the two ends of each edge, its owner first."""
        for source, target, label in self.edges:
            role = table.rules.role(label, self.labels[source], self.labels[target])
            yield (source, target) if role.origin_owns else (target, source)


def draft_of(sentence: Sentence, graph: Graph, table: Table) -> Draft:
    """Make the draft of a tokenised sentence's graph. Raise AlgebraError if it is too large."""
    tokens = sentence.tokens or ()
    check_size(len(graph.nodes), len(graph.edges), len(tokens))
    draft = Draft(tokens, graph.tops)
    marked = given_alignments(sentence)
    token_spans = [token.span for token in tokens if token.span]
    values = []
    for at, node in enumerate(graph.nodes):
        anchored = overlapping(node.anchors, token_spans) if node.anchors else ()
        features = []
        for number, (name, value) in enumerate(node.properties):
            is_repeated, name = (name, value) in node.properties[:number], escaped(name)
            if is_repeated or table.is_feature(name, value):
                features.append((name, value))
            else:
                values.append((at, name, value, marked.get((at, number), anchored)))
        if anchored:
            features.append((ANCHORED, ""))
        draft.labels.append(node.label or "")
        draft.features.append(tuple(features))
        draft.spans.append(Span(anchored[0], anchored[-1] + 1) if anchored else None)
        draft.covered.append(marked.get((at, None), anchored))
    scopes = _sort_edges(draft, graph.edges, table)
    draft.concepts = _concepts(draft, scopes, table)
    for carrier, name, value, covered in values:
        leaf = len(draft.labels)
        draft.labels.append(value)
        draft.concepts.append(f":{name} {value}")
        draft.features.append(())
        draft.spans.append(None)
        draft.covered.append(covered)
        draft.carriers[leaf] = carrier
        draft.edges.append(Edge(carrier, leaf, name + VALUE))
        if name in table.naming:
            draft.named.setdefault(carrier, []).append(leaf)
    check_size(len(draft.labels), len(draft.edges), len(tokens))
    return draft


def _sort_edges(draft: Draft, edges: Sequence[Edge], table: Table) -> set[int]:
    """Fill in the draft's `edges` and `implied`, and return the nodes that are scopes.

    A scope with nothing else under it keeps the edge to its main member, which is the one that
    starts and owns most edges. Any other is kept only if the graph would fall apart without it.
    """
    memberships, seen = [], set()
    for source, target, label in edges:
        edge = Edge(source, target, escaped(label))
        if edge in seen:
            draft.implied.append(edge._replace(label=edge.label + AGAIN))
        elif ends := table.scope_and_member(edge):
            memberships.append((*ends, edge))
        else:
            (draft.implied if edge.label in table.references else draft.edges).append(edge)
        seen.add(edge)
    if not memberships:
        return set()
    weights = Counter(edge.source for edge in draft.edges)
    weights.update(owner for owner, _ in draft.slots(table))
    joined = Partition(edge[:2] for edge in draft.edges)
    headed = {edge.source for edge in draft.edges}
    memberships.sort(key=lambda found: (found[0] in headed, -weights[found[1]]))
    for scope, member, edge in memberships:
        is_needed = joined.join(scope, member) or scope not in headed
        (draft.edges if is_needed else draft.implied).append(edge)
        headed.add(scope)
    return {scope for scope, _, _ in memberships}


def _concepts(draft: Draft, scopes: set[int], table: Table) -> list[str]:
    """Name each node by its label. Where that says little, the edge into the node is added."""
    vague = {"", *(draft.labels[scope] for scope in scopes)}
    ways_in = dict.fromkeys(draft.tops, "(top)")
    for edge in draft.edges:
        if draft.labels[edge.target] in vague and not table.scope_and_member(edge):
            ways_in.setdefault(edge.target, IN + role_of(edge.label))
    return [
        f"{label} {ways_in[node]}".strip() if label in vague and node in ways_in else label
        for node, label in enumerate(draft.labels)
    ]
