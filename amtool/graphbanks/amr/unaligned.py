"""Give a token to each unaligned node, so that similar phrases get similar supertags.

A node that the table of hosts covers joins its host: `city` joins *Paris*. Any other joins a
neighbour's word that matches it, as `ever` joins *never*. Failing that, a leaf joins its parent,
and a predicate that only links a phrase to its head, such as `mean-01`, joins the phrase. A node
that heads a phrase takes a free token in it or beside it: an implicit `and` the comma, an implicit
noun *the*.
"""

from collections.abc import Collection, Iterator, Sequence

from amtool.decomposition.rules import Rules
from amtool.graphbanks.amr.aligner import Anchors
from amtool.graphbanks.amr.draft import Draft
from amtool.graphbanks.amr.matching import PARTIAL, Matrix

NEAR = 3  # how far from its dependents a node looks for a free token


class Placement:
    """An alignment that starts from the aligner's, and that `complete` extends to all nodes.

    Attributes:
        tokens: The token of each node placed so far.
        lexical: The nodes that were the first on their token.
        modifiers: The edges that belong to their target.
        heads: The nodes that head a phrase: the root, arguments below their predicate, and
            modifiers.
    """

    def __init__(self, draft: Draft, anchors: Anchors, matches: Matrix, rules: Rules) -> None:
        self.draft, self.odds, self.matches = draft, anchors.odds, matches
        self.tokens = dict(anchors.tokens)
        self.lexical = set(anchors.tokens)
        self.neighbours = draft.neighbours()
        self.modifiers = [edge for edge in draft.edges if not draft.origin_owns(edge, rules)]
        arguments = (edge for edge in draft.edges if edge not in self.modifiers)
        self.heads = {draft.root}.union(
            target for source, target, _ in arguments if draft.depths[source] < draft.depths[target]
        )
        self.heads.update(edge.target for edge in self.modifiers)

    def complete(self, reserved: Collection[int]) -> None:
        """Place the unaligned nodes: those with a placed host first, and otherwise the deepest.

        A node that looks for a free token passes over the `reserved` ones. If the aligner aligned
        nothing, all nodes go to the first token.
        """
        depths, hosts = self.draft.depths, self.draft.hosts()
        if not self.tokens:
            self.tokens = dict.fromkeys(range(len(depths)), 0)
        pending = [node for node in range(len(depths)) if node not in self.tokens]
        pending.sort(key=lambda node: -depths[node])
        while pending:
            hosted = ((n, self.tokens[h]) for n in pending for h in hosts[n] if h in self.tokens)
            node, token = next(hosted, None) or self._next_placement(pending, reserved)
            if token not in self.tokens.values():
                self.lexical.add(node)
            self.tokens[node] = token
            pending.remove(node)

    def _next_placement(self, pending: Sequence[int], reserved: Collection[int]) -> tuple[int, int]:
        """Return the first pending node that has a placed neighbour, and a token for it."""
        node = next(n for n in pending if any(o in self.tokens for _, o in self.neighbours[n]))
        matching = next(self._matching_tokens(node), None)
        if matching is not None:
            return node, matching
        depths = self.draft.depths
        placed = [other for _, other in self.neighbours[node] if other in self.tokens]
        below = [self.tokens[other] for other in placed if depths[other] > depths[node]]
        if not below:
            return node, self.tokens[placed[0]]
        if node in self.heads or len(set(below)) > 1:
            taken = {*self.tokens.values(), *reserved}
            positions = range(self.odds.shape[1])
            inside = positions[min(below) : max(below)]
            around = positions[max(min(below) - NEAR, 0) : max(below) + NEAR + 1]
            for window in inside, around:
                if free := sorted(set(window) - taken):
                    return node, max(free, key=lambda token: self.odds[node, token])
        return node, below[0]

    def _matching_tokens(self, node: int) -> Iterator[int]:
        """Yield the tokens that match a node, among its neighbours' and its sibling modifiers'."""
        heads = [edge.source for edge in self.modifiers if edge.target == node]
        siblings = [edge.target for edge in self.modifiers if edge.source in heads]
        for other in [other for _, other in self.neighbours[node]] + siblings:
            if other in self.tokens and self.matches[node, self.tokens[other]] >= PARTIAL:
                yield self.tokens[other]
