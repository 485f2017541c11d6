"""Local search over heads, for a tree whose argmax types and labels are ill-typed.

The heads are chosen before the types, so a close call between two heads can leave a verb without
its object, and cost a whole subtree. A *move* gives one token another head. Moves near a token that
lost its argmax are tried, the cheapest first, and each that raises the score of arcs, types and
labels together is kept.

Let *mice* in "owls eat mice" score 1 more under *owls* than under *eat*, though only *eat* has a
source for it. If ignoring *mice* costs 9, the move to *eat* is the better choice.

Trying a move takes one row of label scores, and new chart cells for the token and its old and new
ancestors.
"""

import numpy as np

from amtool.algebra import NO_HEAD
from amtool.decoding.choices import Choices
from amtool.decoding.fixed_tree import TypedTree
from amtool.decoding.heads import Scores
from amtool.decoding.type_table import BOTTOM

MIN_COST = 1.0  # a tree that costs less than this is left as it is
SHARE = 0.5  # of the tree's cost: a move whose arc loses more than this seldom pays


class Reattachment:
    """The search for one sentence, whose best result so far is `tree`.

    The caller takes a move from `propose`, scores its labels, and passes them to `consider`.
    """

    def __init__(self, tree: TypedTree, arcs: Scores, losses: Scores) -> None:
        """Start from a decoded tree.

        Args:
            arcs: The sentence's arc scores (n, 1 + T).
            losses: How far each arc scores below the token's present one (n, 1 + T), with inf for
                the arcs that are not to be tried.
        """
        self.tree, self.arcs, self.cost = tree, arcs, _total_cost(tree, arcs)
        self._moves: list[int] = []  # flat indices of `arcs`, the cheapest first
        if self.cost > MIN_COST:
            cheap = np.flatnonzero(losses < SHARE * self.cost)
            self._moves = cheap[losses.take(cheap).argsort(kind="stable")].tolist()

    def propose(self) -> tuple[int, int] | None:
        """Return the cheapest untried (token, new head) that is promising and makes no cycle.

        The token, its old head or its new head must have lost its argmax.
        """
        if self.cost <= MIN_COST:
            return None
        tree, width = self.tree, self.arcs.shape[1]
        heads, overrides = tree.heads, tree.overrides
        for at, move in enumerate(self._moves):
            token, head = move // width, move % width - 1
            if (
                (token in overrides or head in overrides or heads[token] in overrides)
                and (heads[head] != NO_HEAD or head == tree.root)
                and self._loss(token, head) < SHARE * self.cost
                and token not in tree.path_to_root(head)
            ):
                del self._moves[at]
                return token, head
        return None

    def consider(self, token: int, head: int, choices: Choices) -> None:
        """Make a move if it raises the total score. `choices` are the token's under `head`."""
        before = self.tree.subtrees[token].choices
        new_arc = self.arcs.item(token, head + 1) - self.arcs.item(token, 0)
        old_arc = self.arcs.item(token, self.tree.heads[token] + 1) - self.arcs.item(token, 0)
        gain = _argmax_gain(choices, new_arc) - _argmax_gain(before, old_arc)
        limit = self.cost + gain
        tree = self.tree.moved(token, head, choices, limit) if limit > 0 else None
        if tree:
            cost = _total_cost(tree, self.arcs)
            if cost < limit:
                self.tree, self.cost = tree, cost

    def _loss(self, token: int, head: int) -> float:
        return self.arcs.item(token, self.tree.heads[token] + 1) - self.arcs.item(token, head + 1)


def _argmax_gain(choices: Choices, arc: float) -> float:
    """How far a token's argmax, with its arc, scores above being ignored."""
    return choices.bottom_margin + arc if choices.bottom_margin > 0 else 0.0


def _total_cost(tree: TypedTree, arcs: Scores) -> float:
    """The tree's cost with that of its arcs, where an ignored token scores as headless."""
    cost = tree.cost
    for token, (type, _) in tree.overrides.items():
        if type == BOTTOM or tree.subtrees[token].choices.bottom_margin <= 0:
            arc = arcs.item(token, tree.heads[token] + 1) - arcs.item(token, 0)
            cost += arc if type == BOTTOM else -arc
    return cost
