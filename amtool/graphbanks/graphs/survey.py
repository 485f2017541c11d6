"""What a corpus's graphs show without any alignment: which roles and properties are special."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence

from amtool.decomposition.reachability import components
from amtool.graphbanks.graphs.notes import escaped
from amtool.graphs.graph import Graph

MIN_COUNT = 5  # fewer cases than this are no evidence
SCOPE_SHARE = 0.3  # of all nodes, that a role must tie to a scope


def scopes(graphs: Sequence[Graph]) -> dict[str, str]:
    """Find the roles that tie most nodes to one of a few others, and the end where those are.

    Nearly each member has one such edge, the scopes have several members and few labels, and most
    members are also tied to each other.
    """
    size = sum(len(graph.nodes) for graph in graphs)
    counts = Counter(edge.label for graph in graphs for edge in graph.edges)
    found = {}
    for role, count in counts.items():
        if count < max(SCOPE_SHARE * size, MIN_COUNT):
            continue
        for end, (scope, member) in ("origin", (0, 1)), ("target", (1, 0)):
            labels, members, tied = Counter[str | None](), 0, 0
            for graph in graphs:
                pairs = [edge[:2] for edge in graph.edges if edge.label == role]
                scope_of = {pair[member]: pair[scope] for pair in pairs}
                labels.update(graph.nodes[node].label for node in set(scope_of.values()))
                others = (edge[:2] for edge in graph.edges if edge.label != role)
                members += len(scope_of)
                tied += len(scope_of.keys() & {node for pair in others for node in pair})
            is_few = members > 1.5 * labels.total() and _sameness(labels) > 0.3
            if is_few and members > 0.9 * count and tied > 0.7 * count:
                found[escaped(role)] = end
    return found


def references(graphs: Sequence[Graph], scopes: Container[str]) -> list[str]:
    """Find the roles that mostly join two nodes of one label, each the target of another edge."""
    counts, alike = Counter[str](), Counter[str]()
    for graph in graphs:
        edges = [edge for edge in graph.edges if escaped(edge.label) not in scopes]
        origins = Counter(edge.source for edge in edges)
        degrees = origins + Counter(edge.target for edge in edges)
        for source, target, role in edges:
            counts[role] += 1
            label = graph.nodes[source].label
            if label and label == graph.nodes[target].label:
                alike[role] += origins[source] == 1 and min(degrees[source], degrees[target]) > 1
    return [escaped(r) for r, n in counts.most_common() if alike[r] > max(0.6 * n, MIN_COUNT)]


def is_rooted(graph: Graph, references: Container[str]) -> bool:
    """Tell whether a graph has one top, and is connected even without its references."""
    edges = (edge[:2] for edge in graph.edges if escaped(edge.label) not in references)
    return len(set(graph.tops)) == len(components(edges, range(len(graph.nodes)))) == 1


def naming(graphs: Iterable[Graph]) -> list[str]:
    """Find the properties whose nodes have few labels, so that the value is what a word says."""
    labels: dict[str, Counter[str | None]] = defaultdict(Counter)
    for graph in graphs:
        for node in graph.nodes:
            for name, _ in node.properties:
                labels[escaped(name)][node.label] += 1
    return [name for name, own in labels.items() if _sameness(own) > 0.15]


def _sameness(labels: Counter[str | None]) -> float:
    """The chance that two different cases have one label."""
    total = labels.total()
    return sum(count * (count - 1) for count in labels.values()) / max(total * (total - 1), 1)
