"""Give a token to each silent node, so that like phrases get like supertags.

A node that the table of hosts covers joins its host: `city` joins *Paris*. Any other joins a word
that hints at it, as `ever` joins *never*, or else the neighbour that depends on it, or else the one
that it depends on. Only a conjunction takes a token of its own, such as a comma.
"""

from collections.abc import Collection, Iterator, Sequence

from amtool.decomposition.rules import Rules
from amtool.graphbanks.amr.aligner import Anchors
from amtool.graphbanks.amr.draft import Draft
from amtool.graphbanks.amr.matching import PARTIAL, Matrix

CONJUNCTS = ("op", "snt")


class Placement:
    """`tokens` has the token of each node placed so far, and `lexical` those that came first."""

    def __init__(self, draft: Draft, anchors: Anchors, matches: Matrix, rules: Rules) -> None:
        self.draft, self.odds, self.matches = draft, anchors.odds, matches
        self.tokens = dict(anchors.tokens)
        self.lexical = set(anchors.tokens)
        self.neighbours = draft.neighbours()
        self.modifiers = [edge for edge in draft.edges if not draft.origin_owns(edge, rules)]

    def complete(self, reserved: Collection[int]) -> None:
        """Place the silent nodes, the deepest first. None may take a `reserved` token."""
        depths, hosts = self.draft.depths, self.draft.hosts()
        if not self.tokens:
            self.tokens = dict.fromkeys(range(len(depths)), 0)
        pending = [node for node in range(len(depths)) if node not in self.tokens]
        pending.sort(key=lambda node: -depths[node])
        while pending:
            hosted = ((n, self.tokens[h]) for n in pending for h in hosts[n] if h in self.tokens)
            node, token = next(hosted, None) or self._next(pending, reserved)
            if token not in self.tokens.values():
                self.lexical.add(node)
            self.tokens[node] = token
            pending.remove(node)

    def _next(self, pending: Sequence[int], reserved: Collection[int]) -> tuple[int, int]:
        node = next(n for n in pending if any(o in self.tokens for _, o in self.neighbours[n]))
        placed = [(role, other) for role, other in self.neighbours[node] if other in self.tokens]
        conjuncts = [self.tokens[other] for role, other in placed if _is_conjunct(role)]
        if conjuncts:
            taken = {*self.tokens.values(), *reserved}
            between = [t for t in range(min(conjuncts), max(conjuncts)) if t not in taken]
            if between:
                return node, max(between, key=lambda token: self.odds[node, token])
        depths = self.draft.depths
        below = [other for _, other in placed if depths[other] > depths[node]]
        return node, next(self._hinted(node), self.tokens[below[0] if below else placed[0][1]])

    def _hinted(self, node: int) -> Iterator[int]:
        """The tokens that match the node, of its neighbours and of its fellow modifiers."""
        heads = [edge.source for edge in self.modifiers if edge.target == node]
        fellows = [edge.target for edge in self.modifiers if edge.source in heads]
        for other in [other for _, other in self.neighbours[node]] + fellows:
            if other in self.tokens and self.matches[node, self.tokens[other]] >= PARTIAL:
                yield self.tokens[other]


def _is_conjunct(role: str) -> bool:
    return role.rstrip("0123456789") in CONJUNCTS
