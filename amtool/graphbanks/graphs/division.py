"""Divide an aligned graph into supertags that have an AM tree, and lose nothing on the way.

Two things can stand in the way of a tree. An edge may lead to a node that is not the root of its
token. It is then moved to that root, with a note that names the node: `ARG1@to.LEX`. And a
re-entrant edge may fit no tree, or only one in which many tokens pass a source along, whose
supertags would be too rare to learn. Such an edge becomes one of the `pointers`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from amtool.decomposition.blobs import Blobs, Claim
from amtool.decomposition.budget import trials
from amtool.decomposition.reachability import Pair, Partition, distances
from amtool.decomposition.repair import Plan, shape_of
from amtool.decomposition.rules import MARK, Rules
from amtool.decomposition.shape import Shape, find_shape
from amtool.errors import AlgebraError
from amtool.graphbanks.graphs.notes import FROM, IMPLIED, PART, TO, VALUE, is_feature
from amtool.graphs.graph import AlignedGraph, Edge
from amtool.graphs.reserved import ART_ROOT

MAX_REQUESTS = 3  # that one re-entrancy may add to the types: control adds 1, and coordination 2
LEXICAL = "LEX"


class Division(NamedTuple):
    """The supertags and their tree, and the edges that are in none of them."""

    plan: Plan
    left_out: list[Claim]


def divide(graph: AlignedGraph, rules: Rules) -> Division:
    """Divide a graph whose tokens' nodes are connected."""
    token = [node.token for node in graph.nodes]
    inner: dict[int, list[Edge]] = defaultdict(list)
    by_pair: dict[Pair, list[Claim]] = defaultdict(list)
    left_out = []
    for edge in graph.edges:
        if edge.label.endswith(IMPLIED):
            plain = edge._replace(label=edge.label.removesuffix(IMPLIED))
            left_out.append(_claim(graph, plain, rules))
        elif token[edge.source] == token[edge.target]:
            inner[token[edge.source]].append(edge)
        else:
            claim = _claim(graph, edge, rules)
            by_pair[token[claim.near], token[claim.far]].append(claim)
    nodes: dict[int, list[int]] = defaultdict(list)
    for node, owner in enumerate(token):
        nodes[owner].append(node)

    kept, shape = _slots(list(by_pair), list(nodes), token[graph.root])
    left_out += (claim for pair in by_pair if pair not in kept for claim in by_pair[pair])
    roots = _roots(graph, nodes, inner, {pair: by_pair[pair] for pair in kept}, shape)
    claims: dict[int, list[Claim]] = {owner: [] for owner in nodes}
    for owner, other in kept:
        for claim in by_pair[owner, other]:
            claims[owner].append(_moved_to(roots[other], claim, graph, inner[other]))
    blobs = Blobs(graph, dict(nodes), roots, inner, claims, set(), 0, [])
    if blobs.raised():
        shape = shape_of(blobs) or shape
    return Division(Plan(blobs, shape), left_out)


def with_edges_in_place(graph: AlignedGraph) -> AlignedGraph:
    """Move each edge back to the node that its note names. If there is none, it stays."""
    if not any(FROM in label or TO in label for _, _, label in graph.edges):
        return graph
    token = [node.token for node in graph.nodes]
    edges = []
    for source, target, label in graph.edges:
        notes = [at for at in (label.find(FROM), label.find(TO)) if at >= 0]
        if notes:
            label, note = label[: min(notes)], label[min(notes) :]
            root = target if note.startswith(TO) else source
            inner = [e for e in graph.edges if token[e.source] == token[e.target] == token[root]]
            named = {name: node for node, name in _names(graph, root, inner).items()}
            end = named.get(note.partition(".")[2], root)
            source, target = (source, end) if note.startswith(TO) else (end, target)
        edges.append(Edge(source, target, label))
    return replace(graph, edges=tuple(edges))


def is_wordless(graph: AlignedGraph, node: int) -> bool:
    """Tell whether a node is on the token of an artificial root."""
    root = graph.nodes[graph.root]
    return root.label == ART_ROOT and graph.nodes[node].token == root.token


def _claim(graph: AlignedGraph, edge: Edge, rules: Rules) -> Claim:
    """Give an edge its owner. The artificial root is no word's slot, so its token owns all."""
    if edge.label == PART:
        return Claim(edge, edge.target, edge.source, PART.removeprefix(MARK))
    origin, target = graph.nodes[edge.source], graph.nodes[edge.target]
    role = rules.role(edge.label, origin.label, target.label)
    ends = (edge.source, edge.target) if role.origin_owns else (edge.target, edge.source)
    claim = Claim(edge, *ends, role.source, raising=role.raising)
    return claim.reversed() if is_wordless(graph, claim.far) else claim


def _slots(pairs: Sequence[Pair], tokens: Sequence[int], root: int) -> tuple[list[Pair], Shape]:
    """Choose which tokens keep their slots for which others, and find the shape of the result.

    If not all can, it starts from a spanning tree of the shortest, and puts back those that fit.
    """

    def shape_with(kept: Iterable[Pair], max_requests: int) -> Shape | None:
        slots: dict[int, set[int]] = {token: set() for token in tokens}
        for owner, other in kept:
            slots[owner].add(other)
        shape = find_shape(slots, root, {})
        return shape if shape and _requests(shape) <= max_requests else None

    if shape := shape_with(pairs, MAX_REQUESTS * (len(pairs) - len(tokens) + 1)):
        return list(pairs), shape
    shared = Counter(other for _, other in pairs)
    by_priority = sorted(pairs, key=lambda p: (p[0] != root, shared[p[1]] > 1, abs(p[0] - p[1])))
    joined, kept, waiting = Partition(), list[Pair](), list[Pair]()
    for pair in by_priority:
        (kept if joined.join(*pair) else waiting).append(pair)
    shape = shape_with(kept, 0)
    if shape is None:
        raise AlgebraError("its aligned graph is not connected")
    for pair in waiting[: trials(len(pairs))]:
        if found := shape_with([*kept, pair], _requests(shape) + MAX_REQUESTS):
            kept.append(pair)
            shape = found
    return kept, shape


def _requests(shape: Shape) -> int:
    return sum(len(request) for sources in shape.types.values() for request in sources.values())


def _roots(
    graph: AlignedGraph,
    nodes: Mapping[int, Sequence[int]],
    inner: Mapping[int, Sequence[Edge]],
    claims: Mapping[Pair, Sequence[Claim]],
    shape: Shape,
) -> dict[int, int]:
    """Choose each token's root: the node that its head points at, or else that most others do.

    With none, it is the lexical node or, if that is a value, the node that has the value.
    """
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for (owner, other), own in claims.items():
        for claim in own:
            if claim.edge.label != PART:
                is_head = shape.heads.get(other) == owner
                votes[other][claim.far] += len(graph.edges) if is_head else 1
    roots = {graph.nodes[graph.root].token: graph.root}
    for token, own_nodes in nodes.items():
        if token in roots:
            continue
        if token in votes:
            roots[token] = votes[token].most_common(1)[0][0]
        else:
            word = next((node for node in own_nodes if graph.nodes[node].lexical), own_nodes[0])
            values = (e for e in inner[token] if e.target == word and e.label.endswith(VALUE))
            roots[token] = next((edge.source for edge in values), word)
    return roots


def _moved_to(root: int, claim: Claim, graph: AlignedGraph, inner: Sequence[Edge]) -> Claim:
    """Let a claim end at the root of the other token. A part always means the lexical node."""
    if claim.far == root:
        return claim
    source, target, label = claim.edge
    if label != PART:
        label += (TO if claim.far == target else FROM) + _names(graph, root, inner)[claim.far]
    edge = Edge(source, root, label) if claim.far == target else Edge(root, target, label)
    return claim._replace(edge=edge, far=root)


def _names(graph: AlignedGraph, root: int, inner: Sequence[Edge]) -> dict[int, str]:
    """Name the nodes of a token by their labels. Like ones are counted from the root."""
    depths = distances(root, [edge[:2] for edge in inner])

    def order(node: int) -> tuple[int, list[str], list[tuple[str, str]]]:
        features = [pair for pair in graph.nodes[node].properties if is_feature(pair[0])]
        return depths[node], sorted(edge.label for edge in inner if node in edge[:2]), features

    names, counts = {}, Counter[str]()
    for node in sorted(depths, key=order):
        name = LEXICAL if graph.nodes[node].lexical else graph.nodes[node].label
        counts[name] += 1
        names[node] = name if counts[name] == 1 else f"{name}#{counts[name]}"
    return names
