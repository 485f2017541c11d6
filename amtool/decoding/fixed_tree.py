"""The fixed-tree decoder for one sentence: the best well-typed types and labels for given heads.

An ignored token takes its subtree with it, and each source that stays open at the root costs a
penalty. Changing a token's head or choices gives a new tree, in which only the chart cells of the
affected tokens and their ancestors are built again.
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
    """An unlabelled tree with its cheapest well-typed analysis. Build one with `TypedTree.of`.

    Attributes:
        subtrees: The chart cell of each token.
        moved_tokens: The tokens that `moved` has been applied to.
        cost: The cost of the analysis, or inf if there is none and all tokens are ignored.
        overrides: The (type, label) of each token that does not get its argmax.
    """

    table: TypeTable
    open_penalty: float
    root: int
    heads: list[int]
    subtrees: list[Subtree]
    moved_tokens: tuple[int, ...] = ()
    cost: float = inf
    overrides: dict[int, tuple[int, int]] = field(default_factory=dict)

    @staticmethod
    def of(
        table: TypeTable, heads: list[int], root: int, choices: list[Choices], open_penalty: float
    ) -> "TypedTree":
        """Decode one sentence.

        Args:
            heads: Each token's head, or NO_HEAD. A headless token other than `root` must be a leaf.
            choices: Each token's options under that head.
            open_penalty: The cost of each source that stays open at the root.
        """
        # The extra list at the end is `children[NO_HEAD]`, since that index is -1.
        children: list[list[int]] = [[] for _ in range(len(heads) + 1)]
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
        """Return the (type, label) that the analysis gives to a token."""
        return self.overrides.get(token) or self.subtrees[token].choices.argmax(self.table)

    def moved(self, token: int, head: int, choices: Choices, limit: float) -> "TypedTree | None":
        """Give a token this head and these choices. Return None if no analysis beats `limit`."""
        heads = self.heads.copy()
        heads[token] = head
        tree = self._rebuilt(heads, {token: choices}, [token, self.heads[token]], limit)
        if tree:
            tree.moved_tokens += (token,)
        return tree

    def has_top(self) -> bool:
        """Check that the root has a child that is not ignored."""
        choices = (self.choice(child.token) for child in self.subtrees[self.root].children)
        return any(type != BOTTOM for type, _ in choices)

    def with_top(self, words: Iterable[int]) -> "TypedTree":
        """Attach the first of `words` that allows a well-typed tree to the artificial root.

        An argument of the root is a top, which a graph should have, so all words are tried with APP
        before any is tried with MOD. If none fits, this tree is returned.
        """
        table = self.table
        for operation, word in product((table.applications, table.modifications), words):
            choices, allowed = self.subtrees[word].choices, list(operation.values())
            scores = np.full(len(table.labels), -inf)
            scores[allowed] = choices.label_scores[allowed] if self.heads[word] == self.root else 0
            label = int(scores.argmax())
            if scores[label] > -inf:
                forced = replace(choices, bottom_margin=LAST_RESORT, label=label, label_margin=0.0)
                forced.label_scores, forced.ranked_up_to = scores, 0.0
                tree = self.moved(word, self.root, forced, inf)
                if tree:
                    tree = tree.widened()
                    if tree.has_top():
                        return tree
        return self

    def path_to_root(self, token: int) -> Iterator[int]:
        """Yield the token and then its ancestors."""
        while token != NO_HEAD:
            yield token
            token = self.heads[token]

    def widened(self) -> "TypedTree":
        """Let dropped tokens and their heads choose from all types, while that lowers the cost."""
        tree = self
        while tree.cost < inf:
            wider = tree._wider_choices()
            if not wider:
                break
            better = tree._rebuilt(tree.heads, wider, wider, tree.cost)
            if not better:
                break
            tree = better
        return tree

    def _wider_choices(self) -> dict[int, Choices]:
        """Lift the top-k limit of each dropped token and its head, where they still have it."""
        k, wider = len(self.table.types), {}
        for dropped, (type, _) in self.overrides.items():
            if type != BOTTOM:
                continue
            for token in (dropped, self.heads[dropped]):
                choices = self.subtrees[token].choices
                if choices.k < k:
                    wider[token] = replace(choices, k=k, ranked_types=None)
        return wider

    def _rebuilt(
        self, heads: list[int], choices: dict[int, Choices], changed: Iterable[int], limit: float
    ) -> "TypedTree | None":
        """Decode with new `heads` and some new `choices`, or return None if nothing beats `limit`.

        Only the cells of the `changed` tokens and their ancestors are built again.
        """
        subtrees = self.subtrees.copy()
        tree = TypedTree(
            self.table, self.open_penalty, self.root, heads, subtrees, self.moved_tokens
        )
        stale: dict[int, None] = {}  # heads come before their children
        for token in changed:
            stale |= dict.fromkeys(reversed([*tree.path_to_root(token)]))
        arrivals = {heads[token]: token for token in choices if heads[token] != self.heads[token]}
        for token in reversed(stale):
            old = subtrees[token]
            children = [subtrees[c.token] for c in old.children if heads[c.token] == token]
            if token in arrivals:
                children.append(subtrees[arrivals[token]])
            new = Subtree(self.table, token, choices.get(token, old.choices), children, limit)
            if new.min_cost >= limit:
                return None
            subtrees[token] = new
        return tree if tree._solve(limit) else None

    def _solve(self, limit: float) -> bool:
        """Set `cost` and `overrides` from the root's best item, and say whether there is one."""
        root = self.subtrees[self.root]
        item = root.as_root(self.open_penalty, limit)
        if item or limit == inf:
            self.cost = item.cost if item else inf
            self.overrides = root.overrides(item)
        return item is not None
