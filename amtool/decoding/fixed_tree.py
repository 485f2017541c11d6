"""The fixed-tree decoder for one sentence: the best well-typed types and labels for given heads.

An ignored token takes its subtree with it, and each source that stays open at the root costs a
penalty. A tree with another head or other choices for a few tokens shares all the subtrees that
do not hold them, with all that these have found out.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from math import inf

import numpy as np

from amtool.algebra import NO_HEAD
from amtool.decoding.chart import Subtree
from amtool.decoding.choices import LAST_RESORT, Choices
from amtool.decoding.type_table import BOTTOM, TypeTable


@dataclass(slots=True)
class TypedTree:
    """`departures` has the type and label of each token that does not get its first choice.

    `movers` are the tokens that have been given another head.
    """

    table: TypeTable
    open_penalty: float
    root: int
    heads: list[int]
    subtrees: list[Subtree]
    movers: tuple[int, ...] = ()
    regret: float = inf
    departures: dict[int, tuple[int, int]] = field(default_factory=dict)

    @staticmethod
    def of(
        table: TypeTable, heads: list[int], root: int, choices: list[Choices], open_penalty: float
    ) -> "TypedTree":
        """Any other token than `root` that has no head must be a leaf."""
        children: list[list[int]] = [[] for _ in range(len(heads) + 1)]  # the last: of NO_HEAD
        for token, head in enumerate(heads):
            children[head].append(token)
        order = children[NO_HEAD]
        for token in order:
            order += children[token]
        built: dict[int, Subtree] = {}
        for token in reversed(order):
            below = [built[child] for child in children[token]]
            built[token] = Subtree(table, token, choices[token], below, inf)
        subtrees = [built[token] for token in range(len(heads))]
        tree = TypedTree(table, open_penalty, root, heads, subtrees)
        tree._solve(inf)
        return tree

    def choice(self, token: int) -> tuple[int, int]:
        return self.departures.get(token) or self.subtrees[token].choices.first(self.table)

    def moved(self, token: int, head: int, choices: Choices, limit: float) -> "TypedTree | None":
        """The tree in which a token has this head and these choices, if it beats `limit`."""
        heads = self.heads.copy()
        heads[token] = head
        tree = self._rebuilt(heads, {token: choices}, [token, self.heads[token]], limit)
        if tree:
            tree.movers += (token,)
        return tree

    def has_top(self) -> bool:
        return any(self.choice(child.token)[0] for child in self.subtrees[self.root].children)

    def with_top(self, words: Iterable[int]) -> "TypedTree":
        """Hang the first of these words that can stand there under the artificial root.

        An argument of the root is a top, which a graph should have. A modifier is second best.
        """
        table = self.table
        for operation, word in product((table.applications, table.modifications), words):
            choices, allowed = self.subtrees[word].choices, list(operation.values())
            scores = np.full(len(table.labels), -inf)
            scores[allowed] = choices.label_scores[allowed] if self.heads[word] == self.root else 0
            label = int(scores.argmax())
            if scores[label] > -inf:
                forced = replace(choices, lead=LAST_RESORT, label=label, label_margin=0.0)
                forced.label_scores, forced.labels_known = scores, 0.0
                tree = self.moved(word, self.root, forced, inf)
                if tree and (tree := tree.widened()).has_top():
                    return tree
        return self

    def above(self, token: int) -> Iterator[int]:
        """The token and its ancestors."""
        while token != NO_HEAD:
            yield token
            token = self.heads[token]

    def widened(self) -> "TypedTree":
        """Let dropped tokens and their heads choose from all the types."""
        tree, k = self, len(self.table.types)
        while tree.regret < inf and (
            wider := {
                token: replace(choices, k=k, ranked_types=None)
                for dropped, (type, _) in tree.departures.items()
                if type == BOTTOM
                for token in (dropped, tree.heads[dropped])
                if (choices := tree.subtrees[token].choices).k < k
            }
        ):
            if not (better := tree._rebuilt(tree.heads, wider, wider, tree.regret)):
                break
            tree = better
        return tree

    def _rebuilt(
        self, heads: list[int], choices: dict[int, Choices], changed: Iterable[int], limit: float
    ) -> "TypedTree | None":
        subtrees = self.subtrees.copy()
        tree = TypedTree(self.table, self.open_penalty, self.root, heads, subtrees, self.movers)
        stale: dict[int, None] = {}  # heads come before their children
        for token in changed:
            stale |= dict.fromkeys(reversed([*tree.above(token)]))
        arrivals = {heads[token]: token for token in choices if heads[token] != self.heads[token]}
        for token in reversed(stale):
            old = subtrees[token]
            children = [subtrees[c.token] for c in old.children if heads[c.token] == token]
            if token in arrivals:
                children.append(subtrees[arrivals[token]])
            new = Subtree(self.table, token, choices.get(token, old.choices), children, limit)
            if new.least >= limit:
                return None
            subtrees[token] = new
        return tree if tree._solve(limit) else None

    def _solve(self, limit: float) -> bool:
        """A root with no item ignores everything."""
        root = self.subtrees[self.root]
        item = root.as_root(self.open_penalty, limit)
        if item or limit == inf:
            self.regret = item.regret if item else inf
            self.departures = root.departures(item)
        return item is not None
