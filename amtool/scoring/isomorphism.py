"""Graph isomorphism: whether two graphs are the same but for the order and anchors of their nodes.

Graphs that agree in their anchors are recognised by sorting. The rest go through colour refinement:
colour each node by its label, then by its neighbours' colours, until nothing changes. A node with a
colour of its own has only one possible partner. The other nodes fall into connected components,
which are paired off one at a time, by backtracking.

In *a red box and a red box*, each under the same role, only `and` has a colour of its own. That
leaves two components on each side. Pinning one node of a component to a partner and refining again
settles the others. So a dozen identical conjuncts cost a dozen comparisons, not a dozen factorial.
The worst case, on highly regular graphs, is still exponential.
"""

from collections import Counter
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence

from amtool.graphs.graph import Graph
from amtool.scoring.triples import ONLY_CARG, Fact, Triples, triples

Colours = Mapping[int, Hashable]
# For each node, its edges: the label, whether it leaves the node, and the node at the other end.
Neighbours = Sequence[Sequence[tuple[str, bool, int]]]


def isomorphic(
    first: Graph, second: Graph, *, properties: Container[str] | None = ONLY_CARG
) -> bool:
    """Test whether labels, edges, tops and the named `properties` (None for all) are the same.

    Case matters, except in the names of properties. An edge that is repeated counts once.
    """
    ours, theirs = triples(first, properties), triples(second, properties)
    if (ours.nodes, len(ours)) != (theirs.nodes, len(theirs)):
        return False
    if _by_anchors(first, ours) == _by_anchors(second, theirs):
        return True
    colours, neighbours = disjoint_union(ours, theirs)
    return _can_map(range(ours.nodes), range(ours.nodes, 2 * ours.nodes), colours, neighbours)


def _by_anchors(graph: Graph, unsorted: Triples) -> set[tuple[object, ...]]:
    """Renumber the nodes of the graph's triples in the order of their anchors and labels."""
    order = sorted((n.anchors, n.label or "", index) for index, n in enumerate(graph.nodes))
    rank = {index: position for position, (_, _, index) in enumerate(order)}
    return {
        *((rank[node], fact) for node, fact in unsorted.facts),
        *((rank[source], rank[target], label) for source, target, label in unsorted.edges),
    }


def disjoint_union(ours: Triples, theirs: Triples) -> tuple[Colours, Neighbours]:
    """Join two graphs into one, in which node i of `theirs` is node `ours.nodes + i`.

    Returns:
        Each node's initial colour, which is the tuple of its facts, and each node's edges.
    """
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


def _can_map(
    ours: Sequence[int], theirs: Sequence[int], colours: Colours, neighbours: Neighbours
) -> bool:
    """Whether some mapping of `ours` onto `theirs` keeps the colours and the edges within them."""
    colours = _refine({node: colours[node] for node in (*ours, *theirs)}, neighbours)
    class_sizes = Counter(colours[node] for node in ours)
    if class_sizes != Counter(colours[node] for node in theirs):
        return False
    our_ambiguous = {node for node in ours if class_sizes[colours[node]] > 1}
    their_ambiguous = {node for node in theirs if class_sizes[colours[node]] > 1}
    unpaired = _components(their_ambiguous, neighbours)
    for component in _components(our_ambiguous, neighbours):
        for other in unpaired:
            if _components_match(component, other, colours, neighbours):
                unpaired.remove(other)
                break
        else:
            return False
    return True


def _components_match(
    ours: list[int], theirs: list[int], colours: Colours, neighbours: Neighbours
) -> bool:
    """Try to map two components, by pinning our first node to each of theirs with its colour."""
    return any(
        _can_map(ours, theirs, {**colours, ours[0]: "pinned", partner: "pinned"}, neighbours)
        for partner in theirs
        if colours[partner] == colours[ours[0]]
    )


def _refine(colours: Colours, neighbours: Neighbours) -> Colours:
    """Split the colours until nodes of one colour have the same edges to the same colours."""
    numbers = number_colours(colours.items())
    while True:
        finer = refine_once(numbers, neighbours)
        if finer == numbers:
            return numbers
        numbers = finer


def refine_once(numbers: Mapping[int, int], neighbours: Neighbours) -> dict[int, int]:
    """Recolour each node by its own colour and those of its neighbours, with the edges to them.

    `numbers` gives each node's colour. Neighbours that are not in it are ignored.
    """
    return number_colours(
        (node, (number, *_neighbour_colours(node, numbers, neighbours)))
        for node, number in numbers.items()
    )


def _neighbour_colours(
    node: int, numbers: Mapping[int, int], neighbours: Neighbours
) -> list[Hashable]:
    edges = neighbours[node]
    return [*sorted((label, leaves, numbers[n]) for label, leaves, n in edges if n in numbers)]


def number_colours(colours: Iterable[tuple[int, Hashable]]) -> dict[int, int]:
    """Replace each colour with a small number, in order of first appearance."""
    codes: dict[Hashable, int] = {}
    return {node: codes.setdefault(colour, len(codes)) for node, colour in colours}


def _components(nodes: set[int], neighbours: Neighbours) -> list[list[int]]:
    """Find the connected components of the subgraph on `nodes`."""
    parts, unseen = [], set(nodes)
    while unseen:
        part = [unseen.pop()]
        for node in part:
            reached = unseen.intersection(other for _, _, other in neighbours[node])
            unseen -= reached
            part.extend(reached)
        parts.append(part)
    return parts
