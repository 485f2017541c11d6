"""An AMR on its way to being aligned: a connected graph in which everything is a node.

In this package a *constant* is an AMR constant, such as a number or the `-` of `:polarity`; the
algebra's graph constants are called supertags. A constant is a leaf with its label in double
quotes, so that the `"imperative"` of `:mode` is never the adjective. A name is one node, and so is
a date that the sentence writes as one word.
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

# What it costs `_orient` to follow an edge: with its direction, or against it.
_FORWARD, _BACK_FROM_ARGUMENT, _BACK_FROM_MODIFIER = 0, 1, 2


def constant(value: str) -> str:
    """Return the node label of an AMR constant, which is its value in double quotes."""
    return f'"{value}"'


def is_constant(label: str) -> bool:
    """Tell whether a node label is that of a constant, and not a concept."""
    return len(label) > 1 and label[0] == label[-1] == '"'


@dataclass
class Draft:
    """A mutable graph. The nodes of the AMR come first, in their order.

    Attributes:
        labels: Each node's concept, quoted constant or NAME.
        edges: The edges. One that has been turned round has a label that ends in INVERSE.
        root: The AMR's top.
        depths: Each node's depth in a spanning tree from the root.
        names: The name that each NAME node stands for.
        given: The tokens that the corpus's own alignments give to a node.
    """

    labels: list[str]
    edges: list[Edge]
    root: int
    depths: list[int]
    names: dict[int, Name] = field(default_factory=dict)
    given: dict[int, list[int]] = field(default_factory=dict)

    def add(self, label: str, parent: int | None = None, role: str = "") -> int:
        """Add a node, with an edge from `parent` if there is one, and return its index."""
        self.labels.append(label)
        self.depths.append(0 if parent is None else self.depths[parent] + 1)
        node = len(self.labels) - 1
        if parent is not None:
            self.edges.append(Edge(parent, node, role))
        return node

    def neighbours(self) -> list[list[tuple[str, int]]]:
        """List each node's (role, neighbour) pairs. An incoming edge's role ends in `-of`."""
        around: list[list[tuple[str, int]]] = [[] for _ in self.labels]
        for source, target, label in self.edges:
            if source != target:
                around[source].append((label, target))
                around[target].append((f"{label}-of", source))
        return around

    def hosts(self) -> list[list[int]]:
        """List each node's hosts, the preferred first: the neighbours whose token it may share.

        The table of hosts in `english.toml` names the roles. Unless the node is a constant, its
        host lies below it: a `person` shares the word of *teacher*, not of its verb.
        """
        hosts: list[list[int]] = [[] for _ in self.labels]
        for node, neighbours in enumerate(self.neighbours()):
            label, depth = self.labels[node], self.depths[node]
            for wanted in host_roles(label):
                for role, other in neighbours:
                    if role == wanted and (self.depths[other] > depth or is_constant(label)):
                        hosts[node].append(other)
        return hosts

    def origin_owns(self, edge: Edge, rules: Rules) -> bool:
        """Tell whether an edge belongs to its origin's supertag, as an argument's edge does."""
        labels = self.labels[edge.source], self.labels[edge.target]
        return rules.role(edge.label, *labels).origin_owns


def draft_of(graph: Graph, tokens: Sequence[Token], given: Given, rules: Rules) -> Draft:
    """Turn an AMR into a draft.

    Names and one-word dates are collapsed, the other properties become leaves, and any component
    without the root hangs from it by `:mod`.

    Args:
        graph: The AMR, which may be empty or disconnected.
        tokens: The sentence, which is searched for one-word dates.
        given: The alignments that the corpus brings, if any.
        rules: The table that says which end of an edge owns it.
    """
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
    remaining = [dict.fromkeys(node.properties) for node in graph.nodes]
    for node in range(len(graph.nodes)):
        draft.given[node] = list(given.get((node, None), ()))
        if labels[node] == "name" and _collapse_name(draft, node, remaining):
            parts = range(len(graph.nodes[node].properties))
            draft.given[node] += [token for at in parts for token in given.get((node, at), ())]
        elif labels[node] == DATE_ENTITY:
            _collapse_date(draft, node, remaining[node], tokens)
    for node, properties in enumerate(remaining):
        for role, value in properties:
            position = graph.nodes[node].properties.index((role, value))
            leaf = draft.add(constant(value), node, role)
            draft.given[leaf] = list(given.get((node, position), ()))
    _orient(draft, rules)
    return draft


def _collapse_name(draft: Draft, node: int, remaining: list[dict[tuple[str, str], None]]) -> bool:
    """Make one NAME node of a `name` whose properties are just `:op1` to `:opN`.

    Those and its bearer's `:wiki` leave the `remaining` properties. Return whether it was
    collapsed.
    """
    parts = dict(remaining[node].keys())
    roles = [f"op{number}" for number in range(1, len(remaining[node]) + 1)]
    if not parts or parts.keys() != set(roles):
        return False
    owner = bearer(node, draft.edges)
    links = {} if owner is None else remaining[owner]
    if wiki := next((pair for pair in links if pair[0] == "wiki"), None):
        del links[wiki]
    remaining[node].clear()
    draft.labels[node] = NAME
    draft.names[node] = Name(tuple(parts[role] for role in roles), wiki[1] if wiki else None)
    return True


def _collapse_date(
    draft: Draft, node: int, remaining: dict[tuple[str, str], None], tokens: Sequence[Token]
) -> None:
    """Replace a date's parts with one constant, if a token such as *2008-06-05* has them."""
    for token in tokens:
        parts = date_parts(token.form)
        if parts and all(part in remaining for part in parts):
            draft.add(constant(token.form), node, DATE)
            for part in parts:
                del remaining[part]
            return


def _orient(draft: Draft, rules: Rules) -> None:
    """Turn round each modifier's edge that leads towards the root. Note each node's depth.

    In *the town where she lives*, the `:location` of *lives* is how it modifies *town*. So *lives*
    is to own that edge, and *town* keeps the supertag of any noun. A whole is treated as the
    possessor of its part: *his head*.

    The spanning tree is grown by Prim's algorithm, in O(edges × log edges), so a modifier's edge is
    turned only where no other edge reaches its origin.
    """
    draft.edges = [inverted(edge) if edge.label == "part" else edge for edge in draft.edges]
    around: list[list[tuple[int, int, int]]] = [[] for _ in draft.labels]
    for index, edge in enumerate(draft.edges):
        back = _BACK_FROM_ARGUMENT if draft.origin_owns(edge, rules) else _BACK_FROM_MODIFIER
        around[edge.source].append((_FORWARD, index, edge.target))
        around[edge.target].append((back, index, edge.source))
    depths: dict[int, int] = {}
    agenda = [(_FORWARD, 0, -1, draft.root)]  # an edge's cost, depth, index and far end
    while agenda:
        cost, depth, index, node = heappop(agenda)
        if node not in depths:
            depths[node] = depth
            if cost == _BACK_FROM_MODIFIER:
                draft.edges[index] = inverted(draft.edges[index])
            for edge_cost, edge_index, other in around[node]:
                heappush(agenda, (edge_cost, depth + 1, edge_index, other))
    draft.depths = [depths[node] for node in range(len(draft.labels))]


def inverted(edge: Edge) -> Edge:
    """Turn an edge round, and add INVERSE to its label or take it off."""
    label = edge.label
    turned = label.removesuffix(INVERSE) if label.endswith(INVERSE) else label + INVERSE
    return Edge(edge.target, edge.source, turned)
