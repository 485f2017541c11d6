"""Whether two graphs are the same but for the order and the anchors of their nodes.

Graphs that agree in their anchors are recognised by sorting. For the rest, colour each node by its
label, then by its neighbours' colours, until nothing changes. A node with a colour of its own has
only one possible partner. The other nodes fall into connected parts, which are paired off one at a
time: so a dozen identical conjuncts cost a dozen comparisons, not a dozen factorial.
"""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence

from amtool.graphs.graph import Graph
from amtool.scoring.triples import CARG, Fact, Triples, triples

Colours = Mapping[int, Hashable]
# For each node, its edges: the label, whether it leaves the node, and the node at the other end.
Neighbours = Sequence[Sequence[tuple[str, bool, int]]]


def isomorphic(first: Graph, second: Graph, *, properties: Container[str] | None = CARG) -> bool:
    """Whether labels, edges, tops and the named `properties` (None for all) are the same.

    Case matters, except in the names of properties. An edge that is repeated counts once.
    """
    ours, theirs = triples(first, properties), triples(second, properties)
    if (ours.nodes, len(ours)) != (theirs.nodes, len(theirs)):
        return False
    if _by_anchors(first, ours) == _by_anchors(second, theirs):
        return True
    colours, neighbours = side_by_side(ours, theirs)
    return _alike(range(ours.nodes), range(ours.nodes, 2 * ours.nodes), colours, neighbours)


def _by_anchors(graph: Graph, its: Triples) -> set[tuple[object, ...]]:
    """The triples, with the nodes renumbered in the order of their anchors and labels."""
    order = sorted((n.anchors, n.label or "", index) for index, n in enumerate(graph.nodes))
    rank = {index: position for position, (_, _, index) in enumerate(order)}
    return {
        *((rank[node], fact) for node, fact in its.facts),
        *((rank[source], rank[target], label) for source, target, label in its.edges),
    }


def side_by_side(ours: Triples, theirs: Triples) -> tuple[Colours, Neighbours]:
    """Both graphs as one, their nodes numbered after ours, each coloured by its facts."""
    nodes = range(ours.nodes + theirs.nodes)
    facts: list[list[Fact]] = [[] for _ in nodes]
    neighbours: list[list[tuple[str, bool, int]]] = [[] for _ in nodes]
    for offset, graph in (0, ours), (ours.nodes, theirs):
        for node, fact in graph.facts:
            facts[offset + node].append(fact)
        for source, target, label in graph.edges:
            neighbours[offset + source].append((label, True, offset + target))
            neighbours[offset + target].append((label, False, offset + source))
    return dict(enumerate(map(tuple, facts))), neighbours


def _alike(
    ours: Sequence[int], theirs: Sequence[int], colours: Colours, neighbours: Neighbours
) -> bool:
    """Whether some mapping of `ours` onto `theirs` keeps the colours and the edges within them."""
    colours = _refined({node: colours[node] for node in (*ours, *theirs)}, neighbours)
    census = Counter(colours[node] for node in ours)
    if census != Counter(colours[node] for node in theirs):
        return False
    parts, unpaired = (
        _parts({node for node in side if census[colours[node]] > 1}, neighbours)
        for side in (ours, theirs)
    )
    for part in parts:
        twin = next((other for other in unpaired if _twins(part, other, colours, neighbours)), None)
        if twin is None:
            return False
        unpaired.remove(twin)
    return True


def _twins(ours: list[int], theirs: list[int], colours: Colours, neighbours: Neighbours) -> bool:
    """Break a tie: pin one of our nodes to each of theirs that has its colour, in turn."""
    return any(
        _alike(ours, theirs, {**colours, ours[0]: "pinned", partner: "pinned"}, neighbours)
        for partner in theirs
        if colours[partner] == colours[ours[0]]
    )


def _refined(colours: Colours, neighbours: Neighbours) -> Colours:
    """Split the colours until nodes of one colour have like edges to like neighbours."""
    numbers = numbered(colours.items())
    while (finer := refined_once(numbers, neighbours)) != numbers:
        numbers = finer
    return numbers


def refined_once(numbers: Mapping[int, int], neighbours: Neighbours) -> dict[int, int]:
    return numbered(
        (node, (number, *_surroundings(node, numbers, neighbours)))
        for node, number in numbers.items()
    )


def _surroundings(node: int, numbers: Mapping[int, int], neighbours: Neighbours) -> list[Hashable]:
    edges = neighbours[node]
    return [*sorted((label, leaves, numbers[n]) for label, leaves, n in edges if n in numbers)]


def numbered(colours: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    """Replace each colour with a small number, in order of first appearance."""
    codes: dict[Hashable, int] = {}
    return {node: codes.setdefault(colour, len(codes)) for node, colour in colours}


def _parts(nodes: set[int], neighbours: Neighbours) -> list[list[int]]:
    """The connected components of the subgraph on `nodes`."""
    parts, unseen = [], set(nodes)
    while unseen:
        part = [unseen.pop()]
        for node in part:
            reached = unseen.intersection(other for _, _, other in neighbours[node])
            unseen -= reached
            part.extend(reached)
        parts.append(part)
    return parts
