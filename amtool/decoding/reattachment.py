"""Other heads for a tree whose types clash.

The heads are chosen before the types, so a close call between two heads can leave a verb without
its object, and cost a whole subtree. Where the typing had to give up some score, a move that gives
up less of the arcs' score may do better. Moves near a clash are tried, the cheapest first, and
each that raises the score of arcs, types and labels together is kept.
"""

import numpy as np

from amtool.algebra import NO_HEAD
from amtool.decoding.choices import Choices
from amtool.decoding.fixed_tree import TypedTree
from amtool.decoding.heads import Scores
from amtool.decoding.type_table import BOTTOM

MIN_SLACK = 1.0  # a typing that gives up less than this is not worth another tree
SHARE = 0.5  # of the slack: a move whose arc loses more than this seldom pays


class Reattachment:
    """The best tree so far. `propose` names a move, and `consider` takes its label scores."""

    def __init__(self, tree: TypedTree, arcs: Scores, losses: Scores) -> None:
        """`arcs` is (n, 1 + T), and so is `losses`: what each other head would cost."""
        self.tree, self.arcs, self.slack = tree, arcs, _slack(tree, arcs)
        self._moves: list[int] = []
        if self.slack > MIN_SLACK:
            cheap = np.flatnonzero(losses < SHARE * self.slack)
            self._moves = cheap[losses.take(cheap).argsort(kind="stable")].tolist()

    def propose(self) -> tuple[int, int] | None:
        """The next (token, head) that keeps a tree.

        It takes a token that did not get its way elsewhere, or takes or gives it a child.
        """
        if self.slack <= MIN_SLACK:
            return None
        tree, width = self.tree, self.arcs.shape[1]
        heads, troubled = tree.heads, tree.departures
        for at, move in enumerate(self._moves):
            token, head = move // width, move % width - 1
            if (
                (token in troubled or head in troubled or heads[token] in troubled)
                and (heads[head] != NO_HEAD or head == tree.root)
                and self._loss(token, head) < SHARE * self.slack
                and token not in tree.above(head)
            ):
                del self._moves[at]
                return token, head
        return None

    def consider(self, token: int, head: int, choices: Choices) -> None:
        before = self.tree.subtrees[token].choices
        stays = self.arcs.item(token, head + 1) - self.arcs.item(token, 0)
        left = self.arcs.item(token, self.tree.heads[token] + 1) - self.arcs.item(token, 0)
        gain = _worth(choices, stays) - _worth(before, left)
        limit = self.slack + gain
        if limit > 0 and (tree := self.tree.moved(token, head, choices, limit)):
            slack = _slack(tree, self.arcs)
            if slack < limit:
                self.tree, self.slack = tree, slack

    def _loss(self, token: int, head: int) -> float:
        return self.arcs.item(token, self.tree.heads[token] + 1) - self.arcs.item(token, head + 1)


def _worth(choices: Choices, arc: float) -> float:
    """What a token's first choice scores, with its arc, above being ignored."""
    return choices.lead + arc if choices.lead > 0 else 0.0


def _slack(tree: TypedTree, arcs: Scores) -> float:
    """The regret, and that of the arcs: an ignored token scores as headless."""
    slack = tree.regret
    for token, (type, _) in tree.departures.items():
        if type == BOTTOM or tree.subtrees[token].choices.lead <= 0:
            arc = arcs.item(token, tree.heads[token] + 1) - arcs.item(token, 0)
            slack += arc if type == BOTTOM else -arc
    return slack
