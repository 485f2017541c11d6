"""An AMR on its way to being aligned: a connected graph in which everything is a node.

A constant is a leaf with its label in double quotes, so that the `"imperative"` of `:mode` is
never the adjective. A name is one node, and so is a date that the sentence writes as one word.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush

from amtool.decomposition.reachability import components
from amtool.decomposition.rules import Rules
from amtool.graphbanks.amr.english import host_roles
from amtool.graphbanks.amr.names import NAME, Name, bearer
from amtool.graphbanks.amr.values import date_parts
from amtool.graphs.graph import Edge, Graph, Token

EMPTY = "amr-empty"
UNKNOWN = "amr-unknown"
DATE_ENTITY = "date-entity"
NEGATIVE = '"-"'  # the value of `:polarity`
DATE = "date"  # the role of a whole date
INVERSE = "*"  # ends the label of an edge that has been turned round

# The tokens that a corpus gives to a node, or to the property of a node at some position.
Given = Mapping[tuple[int, int | None], Sequence[int]]


def constant(value: str) -> str:
    return f'"{value}"'


def is_constant(label: str) -> bool:
    return len(label) > 1 and label[0] == label[-1] == '"'


@dataclass
class Draft:
    """The nodes of the graph come first, in their order."""

    labels: list[str]
    edges: list[Edge]
    root: int
    depths: list[int]  # from the root
    names: dict[int, Name] = field(default_factory=dict)
    given: dict[int, list[int]] = field(default_factory=dict)

    def add(self, label: str, parent: int | None = None, role: str = "") -> int:
        self.labels.append(label)
        self.depths.append(0 if parent is None else self.depths[parent] + 1)
        node = len(self.labels) - 1
        if parent is not None:
            self.edges.append(Edge(parent, node, role))
        return node

    def neighbours(self) -> list[list[tuple[str, int]]]:
        """For each node, its roles as PENMAN would write them there, and where they lead."""
        around: list[list[tuple[str, int]]] = [[] for _ in self.labels]
        for source, target, label in self.edges:
            if source != target:
                around[source].append((label, target))
                around[target].append((f"{label}-of", source))
        return around

    def hosts(self) -> list[list[int]]:
        """For each node, the neighbours whose word the table of hosts lets it share.

        A host depends on the node: a `person` shares the word of *teacher*, not of its verb.
        """
        return [
            [
                other
                for wanted in host_roles(label)
                for role, other in near
                if role == wanted and (self.depths[other] > self.depths[node] or is_constant(label))
            ]
            for node, (label, near) in enumerate(zip(self.labels, self.neighbours(), strict=True))
        ]

    def origin_owns(self, edge: Edge, rules: Rules) -> bool:
        labels = self.labels[edge.source], self.labels[edge.target]
        return rules.role(edge.label, *labels).origin_owns


def draft_of(graph: Graph, tokens: Sequence[Token], given: Given, rules: Rules) -> Draft:
    labels = [node.label or EMPTY for node in graph.nodes] or [EMPTY]
    draft = Draft(
        labels,
        list(dict.fromkeys(graph.edges)),
        graph.tops[0] if graph.tops else 0,
        [0] * len(labels),
    )
    for part in components((edge[:2] for edge in graph.edges), range(len(labels))):
        if draft.root not in part:
            draft.edges.append(Edge(draft.root, min(part), "mod"))
    left = [dict.fromkeys(node.properties) for node in graph.nodes]
    for node in range(len(graph.nodes)):
        draft.given[node] = list(given.get((node, None), ()))
        if labels[node] == "name" and _collapse_name(draft, node, left):
            parts = range(len(graph.nodes[node].properties))
            draft.given[node] += [token for at in parts for token in given.get((node, at), ())]
        elif labels[node] == DATE_ENTITY:
            _collapse_date(draft, node, left[node], tokens)
    for node, properties in enumerate(left):
        for role, value in properties:
            position = graph.nodes[node].properties.index((role, value))
            leaf = draft.add(constant(value), node, role)
            draft.given[leaf] = list(given.get((node, position), ()))
    _orient(draft, rules)
    return draft


def _collapse_name(draft: Draft, node: int, left: list[dict[tuple[str, str], None]]) -> bool:
    parts = dict(left[node].keys())
    roles = [f"op{number}" for number in range(1, len(left[node]) + 1)]
    if not parts or parts.keys() != set(roles):
        return False
    owner = bearer(node, draft.edges)
    links = {} if owner is None else left[owner]
    if wiki := next((pair for pair in links if pair[0] == "wiki"), None):
        del links[wiki]
    left[node].clear()
    draft.labels[node] = NAME
    draft.names[node] = Name(tuple(parts[role] for role in roles), wiki[1] if wiki else None)
    return True


def _collapse_date(
    draft: Draft, node: int, left: dict[tuple[str, str], None], tokens: Sequence[Token]
) -> None:
    for token in tokens:
        if (parts := date_parts(token.form)) and all(part in left for part in parts):
            draft.add(constant(token.form), node, DATE)
            for part in parts:
                del left[part]
            return


def _orient(draft: Draft, rules: Rules) -> None:
    """Turn round each modifier's edge that leads towards the root. Note each node's depth.

    In *the town where she lives*, the `:location` of *lives* is how it modifies *town*. So *lives*
    is to own that edge, and *town* keeps the supertag of any noun. A whole is treated as
    the possessor of its part: *his head*.
    """
    draft.edges = [inverted(edge) if edge.label == "part" else edge for edge in draft.edges]
    around: list[list[tuple[int, int, int]]] = [[] for _ in draft.labels]
    for index, edge in enumerate(draft.edges):
        around[edge.source].append((0, index, edge.target))
        around[edge.target].append((1 if draft.origin_owns(edge, rules) else 2, index, edge.source))
    depths: dict[int, int] = {}
    agenda = [(0, 0, -1, draft.root)]  # reluctance to take an edge, depth, the edge, its far end
    while agenda:
        reluctance, depth, index, node = heappop(agenda)
        if node not in depths:
            depths[node] = depth
            if reluctance == 2:
                draft.edges[index] = inverted(draft.edges[index])
            for cost, edge_index, other in around[node]:
                heappush(agenda, (cost, depth + 1, edge_index, other))
    draft.depths = [depths[node] for node in range(len(draft.labels))]


def inverted(edge: Edge) -> Edge:
    label = edge.label
    turned = label.removesuffix(INVERSE) if label.endswith(INVERSE) else label + INVERSE
    return Edge(edge.target, edge.source, turned)
