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
    changes = [
        f"{verb} {', '.join(parts)}" for verb, parts in (("loses", lost), ("adds", added)) if parts
    ]
    moved = "moves an edge or a property between nodes of the same label"
    return "the tree " + ("; ".join(changes) or moved)


def _parts(graph: Graph) -> Counter[str]:
    label = [node.label for node in graph.nodes]
    return Counter(
        [f"the node {node.label}" for node in graph.nodes]
        + [f"the edge {label[a]} :{role} {label[b]}" for a, b, role in dict.fromkeys(graph.edges)]
        + [f"the top {label[top]}" for top in graph.tops]
    )


def _changed_nodes(gold: Graph, restored: Graph) -> list[tuple[Node, Node]]:
    """Pair the nodes that have a namesake in the other graph, but none with their properties."""
    waiting: dict[str | None, list[Node]] = defaultdict(list)
    for node in _without_twins(restored, gold):
        waiting[node.label].append(node)
    pairs = []
    for node in _without_twins(gold, restored):
        if namesakes := waiting[node.label]:
            partner = min(namesakes, key=lambda other: other.anchors != node.anchors)
            namesakes.remove(partner)
            pairs.append((node, partner))
    return pairs


def _without_twins(graph: Graph, other: Graph) -> list[Node]:
    """The nodes of `graph` that `other` does not have with the same label and properties."""
    twins = Counter((node.label, frozenset(node.properties)) for node in other.nodes)
    left = []
    for node in graph.nodes:
        key = node.label, frozenset(node.properties)
        twins[key] -= 1
        if twins[key] < 0:
            left.append(node)
    return left


def _properties_lacking(pairs: Iterable[tuple[Node, Node]]) -> list[str]:
    """Name the properties that the first node of each pair has and the second lacks."""
    found = []
    for node, partner in pairs:
        lacking = [_spelled(*pair) for pair in node.properties if pair not in partner.properties]
        if lacking:
            noun = "properties" if lacking[1:] else "property"
            found.append(f"the {noun} {' '.join(lacking)} of {node.label}")
    if len(found) > _NODES_NAMED:
        found[_NODES_NAMED:] = [f"properties of {plural(len(found) - _NODES_NAMED, 'more node')}"]
    return found


def _spelled(name: str, value: str) -> str:
    value = " ".join(value.split())
    if len(value) > _LONGEST_VALUE:
        value = value[:_LONGEST_VALUE] + "…"
    return f"{name}={value}"
