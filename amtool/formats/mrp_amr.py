"""Where AMR in MRP differs from AMR in PENMAN.

The shared tasks' AMR has no `:wiki`, and its constants are properties. Some parsers write a
constant as a node all the same, or spell `ARG0` in lower case. Reading undoes both, so that one
graph is read alike from either format.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from amtool.formats.escapes import unquote
from amtool.formats.penman import amr
from amtool.graphs.graph import Confidence, Edge, Graph, Node

WIKI = "wiki"
# Roles that AMR counts as its own, and the shared task's corpus as the inverses of these.
NORMAL = {"mod": "domain", "consist-of": "consist"}
CONCEPT = "is-concept"  # the key of a node of ours that would otherwise be read as a constant
_CORE_ROLE = re.compile(r"\Aarg(?=[0-9]+(-of)?\Z)", re.IGNORECASE)
_NO_INVERSES = ("consist-of", "prep-on-behalf-of", "prep-out-of")
_TIME_OR_ADDRESS = re.compile(r"[0-9]+:[0-9:]+|\w+://\S+|www\.\S+")
_INVERSE = re.compile(r"-of\Z", re.IGNORECASE)


def role(spelling: str) -> str:
    """Spell a role as AMR does. Roles of other inventories, such as `Agent`, keep their case.

    >>> [role(spelling) for spelling in ("arg0", "ARG1-OF", "Agent")]
    ['ARG0', 'ARG1-of', 'Agent']
    """
    if spelling.lower() in _NO_INVERSES:
        return spelling.lower()
    return _INVERSE.sub("-of", _CORE_ROLE.sub("ARG", spelling))


def without_wiki(node: Node) -> Node:
    """Return a node without its `:wiki`."""
    return node._replace(properties=tuple(p for p in node.properties if p[0].lower() != WIKI))


def constant_nodes(graph: Graph) -> set[int]:
    """Find the nodes that stand for constants: leaves such as `-`, `5`, or a word of a name."""
    found, concepts = set(), set(graph.tops)
    for source, target, label in graph.edges:
        concepts.add(source)
        if _is_constant(graph.nodes[source], label.lower(), graph.nodes[target]):
            found.add(target)
        else:
            concepts.add(target)
    return found - concepts


def _is_constant(owner: Node, role: str, node: Node) -> bool:
    value = node.label
    if not role or value is None or node.properties or value == "amr-unknown":
        return False
    is_word_of_name = (owner.label or "").lower() == "name" and re.fullmatch("op[0-9]+", role)
    is_string = unquote(value) != value or bool(_TIME_OR_ADDRESS.fullmatch(value))
    return bool(is_word_of_name) or is_string or role == WIKI or amr.is_symbol(None, role, value)


def as_properties(graph: Graph, constants: set[int], ids: Sequence[int]) -> Graph:
    """Turn the nodes at the positions `constants` into properties of the nodes that they hang from.

    Those nodes take over their anchors. `ids` has each node's id in the file, which it keeps.
    """
    nodes = list(graph.nodes)
    for source, target, label in graph.edges:
        if target in constants:
            owner, constant = nodes[source], nodes[target]
            nodes[source] = owner._replace(
                properties=(*owner.properties, (label, unquote(constant.label or ""))),
                anchors=tuple(sorted({*owner.anchors, *constant.anchors})),
            )
    index = {old: new for new, old in enumerate(sorted(set(range(len(nodes))) - constants))}
    edges = {at: edge for at, edge in enumerate(graph.edges) if edge.target in index}
    result = Graph(
        tuple(
            nodes[old]._replace(name=None if ids[old] == new else str(ids[old]))
            for old, new in index.items()
        ),
        tuple(
            Edge(index[source], index[target], label) for source, target, label in edges.values()
        ),
        tuple(index[top] for top in graph.tops),
    )
    if graph.confidence is None:
        return result
    whole, of_nodes, of_edges = graph.confidence
    kept = tuple(of_nodes[at] for at in index), tuple(of_edges[at] for at in edges)
    return replace(result, confidence=Confidence(whole, *kept))
