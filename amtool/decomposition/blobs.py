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

from networkx.utils import UnionFind

from amtool.decomposition.reachability import components, reachable
from amtool.decomposition.rules import ARTIFICIAL_EDGE, Rules
from amtool.graphs.graph import AlignedGraph, Edge


class Claim(NamedTuple):
    """An edge between two blobs. `near` is its owner's end, and `far` becomes a slot."""

    edge: Edge
    near: int
    far: int
    source: str
    taken_over: bool = False
    raising: bool = False

    def reversed(self) -> "Claim":
        return Claim(self.edge, self.far, self.near, self.source, not self.taken_over)


@dataclass(frozen=True, slots=True)
class Blobs:
    """Each mapping is keyed by token. `graph` has the alignment and the edges that remain."""

    graph: AlignedGraph
    nodes: dict[int, list[int]]
    roots: dict[int, int]
    inner: dict[int, list[Edge]]
    claims: dict[int, list[Claim]]
    strained: set[int]  # tokens that took edges over or gave nodes away
    strain: int  # how many edges and pieces that was
    lost: list[Edge]  # edges with no root at either end

    def slots(self) -> dict[int, set[int]]:
        """For each token, the tokens that it has a slot for."""
        nodes = self.graph.nodes
        return {t: {nodes[claim.far].token for claim in self.claims[t]} for t in self.nodes}

    def raised(self) -> dict[int, int]:
        """For each raising verb, its subject: in *cats seem to sleep*, *cats* for *seem*.

        The verb has only a complement, and stands between that and one of its arguments.
        """
        token = [node.token for node in self.graph.nodes]
        found: dict[int, int] = {}
        for verb, claims in self.claims.items():
            if any(claim.raising for claim in claims) and len(own := _arguments(claims)) == 1:
                complement = token[own[0].far]
                for claim in _arguments(self.claims[complement]):
                    if own[0].raising and token[claim.far] < verb < complement:
                        found.setdefault(verb, token[claim.far])
        return found


def _arguments(claims: Iterable[Claim]) -> list[Claim]:
    """The claims for subjects and objects, in that order."""
    core = (claim for claim in claims if re.fullmatch(r"s|o\d*", claim.source))
    return sorted(core, key=lambda claim: (claim.source != "s", claim.source))


def divide(graph: AlignedGraph, rules: Rules, flipped: Collection[Edge] = ()) -> Blobs:
    """Divide `graph`, giving each `flipped` edge to the end that the rules do not name."""
    strained: set[int] = set()
    moved = 0
    while True:
        blobs = _divide(graph, rules, flipped)
        piece, home = _loose_piece(blobs)
        if not piece:
            return replace(blobs, strained=blobs.strained | strained, strain=blobs.strain + moved)
        # A constant must be connected, so a loose piece joins a token that it points at.
        strained.add(graph.nodes[piece[0]].token)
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
            ends = edge[:2] if role.origin_owns else edge[1::-1]
            claim = Claim(edge, *ends, role.source, raising=role.raising)
            claims.append(claim.reversed() if edge in flipped else claim)

    nodes: dict[int, list[int]] = defaultdict(list)
    for node, owner in enumerate(token):
        nodes[owner].append(node)
    roots = _claimed_roots(graph, claims, inner)
    for owner in nodes.keys() - roots.keys():
        roots[owner] = _inner_root(graph, nodes[owner], inner[owner], rules)
    kept, stranded = [], []
    for claim in claims:
        if roots[token[claim.far]] == claim.far:
            kept.append(claim)
        elif roots[token[claim.near]] == claim.near and not _is_artificial(claim):
            kept.append(claim.reversed())
        else:
            stranded.append(claim)

    if stranded:
        kept += _bent(graph, stranded, roots)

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
        strained={token[c.near] for c in taken} | {token[c.far] for c in stranded},
        strain=len(taken),
        lost=[claim.edge for claim in stranded],
    )


def _bent(graph: AlignedGraph, stranded: list[Claim], roots: dict[int, int]) -> Iterator[Claim]:
    """An edge with no root at either end is dropped or, if it holds the graph together, bent."""
    joined = UnionFind()
    for source, target, _ in set(graph.edges).difference(claim.edge for claim in stranded):
        joined.union(source, target)
    for claim in stranded:
        if joined[claim.near] != joined[claim.far]:
            joined.union(claim.near, claim.far)
            far = roots[graph.nodes[claim.far].token]
            ends = (claim.near, far) if claim.near == claim.edge.source else (far, claim.near)
            yield claim._replace(edge=Edge(*ends, claim.edge.label), far=far)


def _claimed_roots(
    graph: AlignedGraph, claims: Iterable[Claim], inner: dict[int, list[Edge]]
) -> dict[int, int]:
    """The root of each blob that others point at."""
    token = [node.token for node in graph.nodes]
    wanted: dict[int, dict[int, list[Claim]]] = defaultdict(dict)  # token, node, claims on it
    for claim in claims:
        wanted[token[claim.far]].setdefault(claim.far, []).append(claim)
    roots = {token[graph.root]: graph.root}

    def preference(owner: int, root: int) -> tuple[bool, int, int, int]:
        """Tops first, then the root that strands fewest edges, then the outermost."""
        others = [c for node, at in wanted[owner].items() if node != root for c in at]
        stranded = sum(
            roots[token[c.near]] != c.near
            if token[c.near] in roots
            else bool(wanted[token[c.near]].keys() - {c.near})
            for c in others
        )
        below = reachable([root], [edge[:2] for edge in inner[owner]])
        return not any(map(_is_artificial, wanted[owner][root])), stranded, -len(below), root

    pending = sorted(t for t, nodes in wanted.items() if len(nodes) > 1 or t in roots)
    for owner in pending:
        if owner not in roots:
            roots[owner] = min(wanted[owner], key=lambda root: preference(owner, root))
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
    """The root of a blob that nothing points at: where its own edges point, or else its word."""
    constants = {edge.target for edge in inner if edge.label in rules.constants}
    pointers = Counter(edge.target for edge in inner)

    def preference(node: int) -> tuple[bool, int, bool, str]:
        label, lexical = graph.nodes[node].label, graph.nodes[node].lexical
        return node in constants, -pointers[node], not lexical, label

    return min(nodes, key=preference) if inner else nodes[0]


def _is_artificial(claim: Claim) -> bool:
    return bool(ARTIFICIAL_EDGE.fullmatch(claim.edge.label))


def _loose_piece(blobs: Blobs) -> tuple[list[int], int]:
    """Nodes that their blob does not join to its root, and a token that they point at."""
    for owner, nodes in blobs.nodes.items():
        if len(nodes) > 1:
            claims = blobs.claims[owner]
            edges = [edge[:2] for edge in blobs.inner[owner]] + [c.edge[:2] for c in claims]
            for part in components(edges):
                if blobs.roots[owner] not in part and (far := part.difference(nodes)):
                    return sorted(part - far), blobs.graph.nodes[min(far)].token
    return [], 0
