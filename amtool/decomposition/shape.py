"""The shape of a graph's AM tree, by unroll and resolve (Groschwitz, Fowlie and Koller 2021).

Each token points at the tokens that it has a slot for. What the root reaches is the *core*. There,
a token is the argument of the lowest common ancestor of all that point at it. Each connected piece
of the rest modifies the highest core token that it touches, and is divided in the same way.

In *the cat wants to eat*, *wants* points at *cat* and *eat*, *eat* at *cat*, *the* at *cat*. The
core is *wants*, *eat*, *cat*. Both verbs point at *cat*, so it is the argument of *wants*, and
*eat* leaves that slot open. *The* modifies *cat*.

Sources have no names yet: each is known by the token that fills it. One attempt is quadratic in
the tokens at worst. After a failed one, the modifier around the fault tries its next root.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter

from amtool.decomposition.reachability import components

MAX_ATTEMPTS = 30


@dataclass(slots=True)
class Shape:
    """An AM tree over tokens, with unnamed sources."""

    order: list[int] = field(default_factory=list)  # heads and requesters come first
    heads: dict[int, int] = field(default_factory=dict)  # of every token but the root
    modifiers: set[int] = field(default_factory=set)  # the tokens attached by MOD
    # A token's lexical type: each source, with the sources that it requests.
    types: dict[int, dict[int, frozenset[int]]] = field(default_factory=dict)
    # The sources that a token's finished subtree leaves open.
    open: dict[int, frozenset[int]] = field(default_factory=dict)


def find_shape(slots: Mapping[int, set[int]], root: int, raised: Mapping[int, int]) -> Shape | None:
    """Arrange the tokens that are connected to `root` in an AM tree.

    Args:
        slots: For each token, the tokens that it has a slot for.
        root: The token at the root of the tree.
        raised: For each raising verb, an argument of its complement that it takes as its own if it
            can.

    Returns:
        The shape, or None if the slots form a cycle or no attempt is well-typed.
    """
    try:
        bottom_up = list(TopologicalSorter({t: sorted(slots[t]) for t in slots}).static_order())
    except CycleError:
        return None
    reach: dict[int, set[int]] = {}  # each token, with all that its slots lead to
    for token in bottom_up:
        reach[token] = {token}.union(*(reach[other] for other in slots[token]))

    banned: set[int] = set()
    for _ in range(MAX_ATTEMPTS):
        attempt = _Attempt(slots, reach, raised, banned)
        fault = attempt.attach(root)
        if fault is None:
            fault = attempt.assign_types()
        if fault is None:
            return attempt.shape
        # Ban the nearest modifier root above the fault for which there was another candidate.
        while fault is not None and fault not in attempt.had_alternatives:
            fault = attempt.shape.heads.get(fault)
        if fault is None:
            break
        banned.add(fault)
    return None


class _Attempt:
    """One pass, in which no banned token is a modifier's root.

    `attach` and `assign_types` return the token at which they fail, or None if they succeed.
    """

    def __init__(
        self,
        slots: Mapping[int, set[int]],
        reach: Mapping[int, set[int]],
        raised: Mapping[int, int],
        banned: set[int],
    ) -> None:
        self.slots, self.reach, self.raised, self.banned = slots, reach, raised, banned
        self.shape = Shape()
        self.depth: dict[int, int] = {}
        self.had_alternatives: set[int] = set()

    def attach(self, root: int) -> int | None:
        """Give every token its head."""
        self.depth[root] = 0
        # A token comes with its region if it is a root whose region is yet to be divided.
        agenda: list[tuple[int, set[int] | None]] = [(root, set(self.slots))]
        modifiers: dict[int, list[tuple[int, set[int]]]] = {}
        while agenda:
            token, region = agenda.pop()
            if region is None:
                self.shape.order.append(token)
                agenda.extend(modifiers.get(token, ()))
                continue
            core = self.reach[token] & region
            # Whatever points at a token reaches more than it does.
            top_down = sorted(core, key=lambda member: (-len(self.reach[member]), member))
            needs = {member: self.slots[member] & core for member in core}
            for verb in core & self.raised.keys():
                needs[verb] |= core & {self.raised[verb]}
            pieces = []
            for piece in self._pieces(region - core):
                touched = core & set().union(*(self.slots[member] for member in piece))
                if not touched:  # not connected to the root
                    continue
                head = max(touched, key=lambda member: len(self.reach[member]))
                if not touched <= self.reach[head]:
                    return token
                needs[head] |= touched - {head}  # the modifier shares these slots with its head
                pieces.append((head, piece))
            self._attach_arguments(top_down, needs)
            for head, piece in pieces:
                modifier = self._modifier_root(piece, head)
                if modifier is None:
                    return token
                self._link(modifier, head)
                self.shape.modifiers.add(modifier)
                modifiers.setdefault(head, []).append((modifier, piece))
            agenda.extend((member, None) for member in reversed(top_down))
        return None

    def _pieces(self, tokens: set[int]) -> list[set[int]]:
        edges = ((token, other) for token in tokens for other in self.slots[token] & tokens)
        return components(edges, tokens)

    def _attach_arguments(self, top_down: list[int], needs: Mapping[int, set[int]]) -> None:
        """Attach each core token to the lowest common ancestor of the tokens that need it."""
        heads = self.shape.heads
        for token in top_down:
            if token in heads:
                self._link(token, heads[token])
            for argument in needs[token]:
                one, other = token, heads.get(argument, token)
                while one != other:
                    if self.depth[one] < self.depth[other]:
                        one, other = other, one
                    one = heads[one]
                heads[argument] = one

    def _link(self, token: int, head: int) -> None:
        self.shape.heads[token] = head
        self.depth[token] = self.depth[head] + 1

    def _modifier_root(self, piece: set[int], head: int) -> int | None:
        """The lowest token above all that point at `head`: in *cats that eat and sleep*, *and*."""
        touching = {token for token in piece if head in self.slots[token]}
        candidates = [token for token in piece - self.banned if head in self.reach[token]]

        def coverage(token: int) -> tuple[int, bool]:
            return len(self.reach[token] & touching), token in touching

        def tie_break(token: int) -> tuple[int, int]:
            size = len(self.reach[token] & piece)
            return -size if token in touching else size, token

        # Sizes are slow to compute in a long chain, so they only break ties.
        most = max(map(coverage, candidates), default=None)
        best = min((t for t in candidates if coverage(t) == most), key=tie_break, default=None)
        if best is not None and len(candidates) > 1:
            self.had_alternatives.add(best)
        return best

    def assign_types(self) -> int | None:
        """Work out, bottom-up, the sources of each token and which of them stay open."""
        shape = self.shape
        passed_up: dict[int, set[int]] = {token: set() for token in shape.order}
        arguments: dict[int, set[int]] = {token: set() for token in shape.order}
        modifiers_of: dict[int, list[int]] = {token: [] for token in shape.order}
        for token in reversed(shape.order):
            # A source that is not finished yet is a token that we are inside a modifier of.
            requested = [shape.open.get(source, frozenset()) for source in self.slots[token]]
            sources = self.slots[token].union(*requested)
            for modifier in modifiers_of[token]:
                if not shape.open[modifier] - {token} <= sources:
                    return modifier
            if token in sources or not passed_up[token] <= sources:
                return token
            shape.types[token] = {s: shape.open.get(s, frozenset()) for s in sources}
            shape.open[token] = frozenset(sources - arguments[token])
            if token in shape.modifiers:
                modifiers_of[shape.heads[token]].append(token)
            elif token in shape.heads:
                arguments[shape.heads[token]].add(token)
                passed_up[shape.heads[token]] |= shape.open[token] | {token}
        return None
