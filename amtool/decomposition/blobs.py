"""Cut an aligned graph into blobs: the nodes of one token, and the edges that they own.

Other blobs can reach a blob at only one node, its root. The rule table says who owns each edge.
Where that would need a second root, the blob takes over the edges into that node. In *by quickly
leaving*, *by* points at a nominalisation and *quickly* at the verb under it, both on *leaving*:
the nominalisation is the root, and *leaving* owns the edge from *quickly*.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from amtool.decomposition.reachability import Partition, components, reachable
from amtool.decomposition.rules import ARTIFICIAL_EDGE, Rules
from amtool.graphs.graph import AlignedGraph, Edge


class Claim(NamedTuple):
    """An edge between two blobs, with the blob that owns it.

    Attributes:
        near: The end that lies in the owner's blob.
        far: The other end, which becomes a slot of the owner's constant.
        source: The rule table's name for that slot.
        taken_over: Whether the owner is not the end that the rule table names.
        raising: Whether the rule table marks the edge as the complement of a raising verb.
    """

    edge: Edge
    near: int
    far: int
    source: str
    taken_over: bool = False
    raising: bool = False

    def reversed(self) -> "Claim":
        """Give the edge to its other end."""
        return Claim(self.edge, self.far, self.near, self.source, not self.taken_over)


@dataclass(frozen=True, slots=True)
class Blobs:
    """A graph divided among its tokens. Each mapping is keyed by token.

    Attributes:
        graph: The graph, with any disconnected piece of a blob aligned to another token.
        nodes: The nodes of each blob.
        roots: The root node of each blob.
        inner: The edges with both ends in the blob.
        claims: The edges to other blobs that the blob owns.
        reassigned_tokens: The tokens that took edges over, gave nodes away, or are the far end of
            a lost edge.
        reassignments: The number of edges taken over and of pieces given away.
        lost: The edges with no root at either end, which are dropped or redirected.
    """

    graph: AlignedGraph
    nodes: dict[int, list[int]]
    roots: dict[int, int]
    inner: dict[int, list[Edge]]
    claims: dict[int, list[Claim]]
    reassigned_tokens: set[int]
    reassignments: int
    lost: list[Edge]

    def slots(self) -> dict[int, set[int]]:
        """Map each token to the tokens that it has a slot for."""
        nodes = self.graph.nodes
        return {
            token: {nodes[claim.far].token for claim in self.claims[token]} for token in self.nodes
        }

    def raised(self) -> dict[int, int]:
        """Map each raising verb to its subject: in *cats seem to sleep*, *seem* to *cats*.

        The verb has only a complement, and stands between that and one of its arguments.
        """
        token = [node.token for node in self.graph.nodes]
        found: dict[int, int] = {}
        for verb, claims in self.claims.items():
            if not any(claim.raising for claim in claims):
                continue
            own = _arguments(claims)
            if len(own) != 1 or not own[0].raising:
                continue
            complement = token[own[0].far]
            for claim in _arguments(self.claims[complement]):
                if token[claim.far] < verb < complement:
                    found.setdefault(verb, token[claim.far])
        return found


def _arguments(claims: Iterable[Claim]) -> list[Claim]:
    """The claims for subjects and objects, in that order."""
    core = (claim for claim in claims if re.fullmatch(r"s|o\d*", claim.source))
    return sorted(core, key=lambda claim: (claim.source != "s", claim.source))


def divide(graph: AlignedGraph, rules: Rules, flipped: Collection[Edge] = ()) -> Blobs:
    """Divide `graph` into blobs. Each `flipped` edge goes to the end that the rules do not name."""
    reassigned_tokens: set[int] = set()
    moved = 0
    while True:
        blobs = _divide(graph, rules, flipped)
        piece, home = _disconnected_piece(blobs)
        if not piece:
            return replace(
                blobs,
                reassigned_tokens=blobs.reassigned_tokens | reassigned_tokens,
                reassignments=blobs.reassignments + moved,
            )
        # A constant must be connected, so a disconnected piece joins a token that it points at.
        reassigned_tokens.add(graph.nodes[piece[0]].token)
        moved += 1
        nodes = list(graph.nodes)
        for node in piece:
            nodes[node] = nodes[node]._replace(token=home, lexical=False)
        graph = replace(graph, nodes=tuple(nodes))


def _divide(graph: AlignedGraph, rules: Rules, flipped: Collection[Edge]) -> Blobs:
    token = [node.token for node in graph.nodes]
    inner: dict[int, list[Edge]] = defaultdict(list)
    claims = []
    for edge in graph.edges:
        if token[edge.source] == token[edge.target]:
            inner[token[edge.source]].append(edge)
        else:
            origin, target = graph.nodes[edge.source], graph.nodes[edge.target]
            role = rules.role(edge.label, origin.label, target.label)
            ends = (edge.source, edge.target) if role.origin_owns else (edge.target, edge.source)
            claim = Claim(edge, *ends, role.source, raising=role.raising)
            claims.append(claim.reversed() if edge in flipped else claim)

    nodes: dict[int, list[int]] = defaultdict(list)
    for node, owner in enumerate(token):
        nodes[owner].append(node)
    roots = _targeted_roots(graph, claims, inner)
    for owner in nodes.keys() - roots.keys():
        roots[owner] = _inner_root(graph, nodes[owner], inner[owner], rules)

    # A slot can only be filled by a blob's root. An edge with no root at either end is stranded.
    kept, stranded = [], []
    for claim in claims:
        if roots[token[claim.far]] == claim.far:
            kept.append(claim)
        elif roots[token[claim.near]] == claim.near and not _is_artificial(claim):
            kept.append(claim.reversed())
        else:
            stranded.append(claim)

    if stranded:
        kept += _redirected(graph, stranded, roots)

    owned: dict[int, list[Claim]] = {owner: [] for owner in nodes}
    for claim in kept:
        owned[token[claim.near]].append(claim)
    taken = [claim for claim in kept if claim.taken_over]
    return Blobs(
        graph,
        dict(nodes),
        roots,
        inner,
        owned,
        reassigned_tokens={token[c.near] for c in taken} | {token[c.far] for c in stranded},
        reassignments=len(taken),
        lost=[claim.edge for claim in stranded],
    )


def _redirected(
    graph: AlignedGraph, stranded: list[Claim], roots: dict[int, int]
) -> Iterator[Claim]:
    """Point each stranded edge that holds the graph together at the root of its far blob."""
    if not stranded:
        return
    kept = set(graph.edges).difference(claim.edge for claim in stranded)
    joined = Partition(edge[:2] for edge in kept)
    for claim in stranded:
        if joined.join(claim.near, claim.far):
            far = roots[graph.nodes[claim.far].token]
            ends = (claim.near, far) if claim.near == claim.edge.source else (far, claim.near)
            yield claim._replace(edge=Edge(*ends, claim.edge.label), far=far)


def _targeted_roots(
    graph: AlignedGraph, claims: Iterable[Claim], inner: dict[int, list[Edge]]
) -> dict[int, int]:
    """Choose a root for each blob that others point at, and for that of the graph's root."""
    token = [node.token for node in graph.nodes]
    wanted: dict[int, dict[int, list[Claim]]] = defaultdict(dict)  # token, node, claims on it
    for claim in claims:
        wanted[token[claim.far]].setdefault(claim.far, []).append(claim)
    roots = {token[graph.root]: graph.root}

    def is_stranded(claim: Claim) -> bool:
        """Whether the owner's end is not, or may not become, its blob's root."""
        owner = token[claim.near]
        if owner in roots:
            return roots[owner] != claim.near
        return bool(wanted[owner].keys() - {claim.near})

    def preference(owner: int, root: int) -> tuple[bool, int, int, int]:
        """Tops first, then the root that strands fewest edges, then the outermost."""
        others = [claim for node, at in wanted[owner].items() if node != root for claim in at]
        stranded = sum(map(is_stranded, others))
        below = reachable([root], [edge[:2] for edge in inner[owner]])
        return not any(map(_is_artificial, wanted[owner][root])), stranded, -len(below), root

    pending = sorted(t for t, nodes in wanted.items() if len(nodes) > 1 or t in roots)
    for owner in pending:
        if owner not in roots:
            roots[owner] = min(wanted[owner], key=lambda root: preference(owner, root))
        # Taking over an edge into another node makes its old owner's end a candidate root.
        for node in wanted[owner].keys() - {roots[owner]}:
            for claim in wanted[owner].pop(node):
                other = token[claim.near]
                if other not in roots:
                    wanted[other].setdefault(claim.near, []).append(claim.reversed())
                    pending.append(other)

    for owner, nodes in wanted.items():
        if nodes:
            roots.setdefault(owner, next(iter(nodes)))
    return roots


def _inner_root(graph: AlignedGraph, nodes: list[int], inner: list[Edge], rules: Rules) -> int:
    """Choose a root for a blob that nothing points at: where its edges point, or its word."""
    constants = {edge.target for edge in inner if edge.label in rules.constants}
    pointers = Counter(edge.target for edge in inner)

    def preference(node: int) -> tuple[bool, int, bool, str]:
        label, lexical = graph.nodes[node].label, graph.nodes[node].lexical
        return node in constants, -pointers[node], not lexical, label

    return min(nodes, key=preference) if inner else nodes[0]


def _is_artificial(claim: Claim) -> bool:
    return bool(ARTIFICIAL_EDGE.fullmatch(claim.edge.label))


def _disconnected_piece(blobs: Blobs) -> tuple[list[int], int]:
    """Find nodes that their blob does not join to its root, and a token that they point at.

    The list is empty if there are none.
    """
    for owner, nodes in blobs.nodes.items():
        if len(nodes) > 1:
            claims = blobs.claims[owner]
            edges = [edge[:2] for edge in blobs.inner[owner]] + [c.edge[:2] for c in claims]
            for part in components(edges):
                far = part.difference(nodes)
                if far and blobs.roots[owner] not in part:
                    return sorted(part - far), blobs.graph.nodes[min(far)].token
    return [], 0
