"""What an AM tree does not give back of its graph, said in the graph's own labels.

    the tree loses the node stray, the property TENSE=past of _sing_v_1; adds the top _sing_v_1

A graphbank's `is_same` decides whether two graphs differ. This module only names the difference.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from amtool.errors import plural
from amtool.graphs.graph import Graph, Node

# A loss of properties tends to strike every node, and a reason is one line of a report.
_NODES_NAMED = 3
_LONGEST_VALUE = 30


def describe(gold: Graph, restored: Graph, extras: Sequence[str]) -> str:
    """Say how `restored`, the graph of a tree, differs from `gold`.

    `extras` names what else is lost: what the file says of nodes and edges beyond their graph.
    """
    wanted, found = _parts(gold), _parts(restored)
    pairs = _changed_nodes(gold, restored)
    lost = [*(wanted - found), *_properties_lacking(pairs), *extras]
    added = [*(found - wanted), *_properties_lacking((new, old) for old, new in pairs)]
    changes = []
    if lost:
        changes.append(f"loses {', '.join(lost)}")
    if added:
        changes.append(f"adds {', '.join(added)}")
    moved = "moves an edge or a property between nodes of the same label"
    return "the tree " + ("; ".join(changes) or moved)


def _parts(graph: Graph) -> Counter[str]:
    label = [node.label for node in graph.nodes]
    parts = Counter(f"the node {node.label}" for node in graph.nodes)
    for source, target, role in dict.fromkeys(graph.edges):
        parts[f"the edge {label[source]} :{role} {label[target]}"] += 1
    parts.update(f"the top {label[top]}" for top in graph.tops)
    return parts


def _changed_nodes(gold: Graph, restored: Graph) -> list[tuple[Node, Node]]:
    """Pair the nodes that have the same label in both graphs, but other properties."""
    waiting: dict[str | None, list[Node]] = defaultdict(list)
    for node in _unmatched_nodes(restored, gold):
        waiting[node.label].append(node)
    pairs = []
    for node in _unmatched_nodes(gold, restored):
        if candidates := waiting[node.label]:
            partner = min(candidates, key=lambda other: other.anchors != node.anchors)
            candidates.remove(partner)
            pairs.append((node, partner))
    return pairs


def _unmatched_nodes(graph: Graph, other: Graph) -> list[Node]:
    """The nodes of `graph` that `other` does not have with the same label and properties."""
    available = Counter((node.label, frozenset(node.properties)) for node in other.nodes)
    left = []
    for node in graph.nodes:
        key = node.label, frozenset(node.properties)
        available[key] -= 1
        if available[key] < 0:
            left.append(node)
    return left


def _properties_lacking(pairs: Iterable[tuple[Node, Node]]) -> list[str]:
    """Name the properties that the first node of each pair has and the second lacks."""
    found = []
    for node, partner in pairs:
        lacking = [_spelled(*pair) for pair in node.properties if pair not in partner.properties]
        if lacking:
            noun = "properties" if len(lacking) > 1 else "property"
            found.append(f"the {noun} {' '.join(lacking)} of {node.label}")
    if len(found) > _NODES_NAMED:
        found[_NODES_NAMED:] = [f"properties of {plural(len(found) - _NODES_NAMED, 'more node')}"]
    return found


def _spelled(name: str, value: str) -> str:
    value = " ".join(value.split())
    if len(value) > _LONGEST_VALUE:
        value = value[:_LONGEST_VALUE] + "…"
    return f"{name}={value}"
