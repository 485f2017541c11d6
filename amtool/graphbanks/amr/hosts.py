"""Give a token to each silent node, so that the constants stay few and each needs one root.

A node that the table of hosts covers joins its host: `city` joins *Paris*. Any other joins a word
that hints at it (the `-` of *unhappy*), or its one dependent. If that would give the constant a
second root, the node takes a token that has none, such as a comma.
"""

from collections.abc import Collection, Iterator, Sequence

from amtool.decomposition.rules import Rules
from amtool.graphbanks.amr.aligner import Anchors
from amtool.graphbanks.amr.draft import Draft
from amtool.graphbanks.amr.matching import PARTIAL, Matrix


class Placement:
    """`tokens` has the token of each node placed so far, and `lexical` those that came first."""

    def __init__(self, draft: Draft, anchors: Anchors, matches: Matrix, rules: Rules) -> None:
        self.draft, self.odds, self.matches = draft, anchors.odds, matches
        self.depths = draft.depths
        self.tokens = dict(anchors.tokens)
        self.lexical = set(anchors.tokens)
        self.neighbours = [[other for _, other in near] for near in draft.neighbours()]
        self.pointers: list[list[int]] = [[] for _ in draft.labels]  # who owns an edge to a node
        for edge in draft.edges:
            owner, other = edge[:2] if draft.origin_owns(edge, rules) else edge[1::-1]
            self.pointers[other].append(owner)

    def complete(self, reserved: Collection[int]) -> None:
        """Place the silent nodes, the deepest first. None may take a `reserved` token."""
        if not self.tokens:
            self.tokens = dict.fromkeys(range(len(self.depths)), 0)
        hosts = self.draft.hosts()
        pending = [node for node in range(len(self.depths)) if node not in self.tokens]
        pending.sort(key=lambda node: -self.depths[node])
        while pending:
            hosted = ((n, self.tokens[h]) for n in pending for h in hosts[n] if h in self.tokens)
            node, token = next(hosted, None) or self._next(pending, reserved)
            if token not in self.tokens.values():
                self.lexical.add(node)
            self.tokens[node] = token
            pending.remove(node)

    def _next(self, pending: Sequence[int], reserved: Collection[int]) -> tuple[int, int]:
        node = next(n for n in pending if any(o in self.tokens for o in self.neighbours[n]))
        placed = [other for other in self.neighbours[node] if other in self.tokens]
        below = [other for other in placed if self.depths[other] > self.depths[node]]
        choices = list(self._hinted(node))
        if len(below) < 2:
            choices += [self.tokens[other] for other in below or placed]
        for token in choices:
            if self._has_one_root(node, token):
                return node, token
        taken = {*self.tokens.values(), *reserved}
        if free := [token for token in range(self.odds.shape[1]) if token not in taken]:
            near = [self.tokens[other] for other in below or placed]
            return node, max(free, key=lambda token: self._fitness(node, token, near))
        return node, self.tokens[(below or placed)[0]]

    def _hinted(self, node: int) -> Iterator[int]:
        """The tokens of neighbours and siblings that match the node."""
        near = self.neighbours[node]
        siblings = [sibling for other in near for sibling in self.neighbours[other]]
        for other in near if node in self.draft.names else near + siblings:
            if other in self.tokens and self.matches[node, self.tokens[other]] >= PARTIAL:
                yield self.tokens[other]

    def _fitness(self, node: int, token: int, near: Sequence[int]) -> tuple[int, float]:
        outside = max(min(near) - token - 1, token - max(near), 0)
        return -(outside // 2), float(self.odds[node, token])

    def _has_one_root(self, node: int, token: int) -> bool:
        group = {node, *(other for other, at in self.tokens.items() if at == token)}
        roots = [
            member
            for member in group
            if member == self.draft.root
            or any(
                other not in group
                and (other in self.tokens or self.depths[other] < self.depths[member])
                for other in self.pointers[member]
            )
        ]
        return len(roots) < 2
