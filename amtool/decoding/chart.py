"""The cheapest well-typed analysis of a fixed tree, from a chart that is filled on demand.

Costs are as in `choices`. Subtrees are built bottom-up, and each finds its best item: its cheapest
analysis, whatever term type that has. Mostly the token's best type fits the best items of its
children. Where it does not, the token tries its types in order of cost, and queries each child for
its cheapest item that the type accepts. The child searches likewise, and memoises the answer.

In "cats want to sleep", let the best type of *sleep* be (), while *want*, as (o(s)), requests (s).
If *sleep* can be (s) at a cost of 1, then no type of *want* that costs more is looked at, and
*cats* is never queried for another type.

Every query has a cost limit, beyond which the answer is of no use. Limits start low and grow
geometrically, so a query is searched only a few times. With k types of bounded width per token, the
worst case is O(n·k²) look-ups, as for a full chart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from amtool.decoding.choices import Choices
from amtool.decoding.filling import Option, fillings
from amtool.decoding.type_table import BOTTOM, Demand, Operations, TypeTable

# These affect the speed, not the result: the extra cost that a first search allows for, and the
# extra cost beyond which the bound stops growing in steps.
_FIRST_BUDGET, _MAX_BUDGET = 4.0, 200.0
_MAX_DEPTH = 50  # of nested queries


@dataclass(slots=True)
class Item:
    """An analysis of a subtree, without the label of the edge into it.

    Attributes:
        cost: The sum over the subtree's tokens.
        lexical: The lexical type of the subtree's top token.
        term: The subtree's term type, as an index of `TypeTable.terms`.
        children: How each child is attached, or None if every token has its argmax.
    """

    cost: float
    lexical: int
    term: int
    children: "Sequence[Attachment] | None"


Attachment = tuple["Subtree", int, Item | None]  # a child, its label, and no item if it is ignored


class _TooDeepError(Exception):
    """Carries a query that must be answered first, so that Python's stack does not overflow."""


@dataclass(slots=True, init=False, repr=False, eq=False)
class Subtree:
    """The chart cell of a token and its descendants.

    It depends on nothing above it, so trees can share it.

    Attributes:
        best: The cheapest item. It may be None if no item beats both `ignore_cost` and the limit
            that the subtree was built with.
        ignore_cost: The cost of ignoring the whole subtree.
        attach_cost: The cost of `best`, or without one a lower bound on the cost of any item.
        min_cost: The lesser of those two costs.
        margin: A lower bound on what any label but the best adds to `min_cost`. IGNORE counts as a
            label here.
    """

    table: TypeTable
    token: int
    choices: Choices
    children: "list[Subtree]"
    best: Item | None
    ignore_cost: float
    attach_cost: float
    min_cost: float
    margin: float
    _base_cost: float  # the cost if the token had its best type, and each child its `min_cost`
    _argmax_sources: int  # the sources that the children's best attachments fill
    _child_margin: float  # the smallest `margin` of a child
    _memo: dict[Demand, Item | float]  # the best item, or a limit below which there is none

    def __init__(
        self,
        table: TypeTable,
        token: int,
        choices: Choices,
        children: list["Subtree"],
        limit: float,
    ) -> None:
        """Find the best item, given finished children. Only one below `limit` is searched for.

        This runs for every token of a searched sentence, so it avoids function calls.
        """
        self.table, self.token, self.choices, self.children = table, token, choices, children
        self._memo = {}
        all_argmax = choices.bottom_margin > 0  # in the whole subtree
        if all_argmax:
            ignore_cost, cost = choices.bottom_margin, 0.0
        else:
            ignore_cost, cost = 0.0, -choices.bottom_margin

        # Check whether the best type fits the best attachment of every child.
        operations, filled, fits = table.operations(choices.type), 0, True
        child_margin = inf
        for child in children:
            ignore_cost += child.ignore_cost
            cost += child.min_cost
            if child.margin < child_margin:
                child_margin = child.margin
            if child.attach_cost >= child.ignore_cost:
                all_argmax = all_argmax and not child.ignore_cost
                continue
            item, operation = child.best, operations.get(child.choices.label)
            bit = table.bits[child.choices.label]
            if item and operation and not filled & bit and operation[1].accepts(item.term):
                all_argmax = all_argmax and item.children is None
            else:
                fits = False
            filled |= bit
        self._argmax_sources, self._child_margin = filled, child_margin
        self.ignore_cost = ignore_cost
        self.attach_cost = self._base_cost = cost

        term = table.term_type(choices.type, filled) if fits else None
        if term is not None:
            attached = None if all_argmax else [child._best_attachment() for child in children]
            self.best = Item(cost, choices.type, term, attached)
        else:
            limit = min(limit, ignore_cost)
            self.best = self._ask(table.anything, limit)
            self.attach_cost = self.best.cost if self.best else max(cost, limit)
        if self.attach_cost < ignore_cost:
            self.min_cost, gap = self.attach_cost, ignore_cost - self.attach_cost
            self.margin = gap if gap < choices.label_margin else choices.label_margin
        else:
            self.min_cost, self.margin = ignore_cost, self.attach_cost - ignore_cost

    def as_root(self, open_penalty: float, limit: float) -> Item | None:
        """Return the best item below `limit`, with `open_penalty` added for each open source."""
        if not self.best or self.best.cost >= limit:
            return None
        if not self.table.terms[self.best.term].sources:
            return self.best
        self._memo.pop(self.table.anything, None)
        return self._ask(self.table.anything, limit, open_penalty)

    def overrides(self, item: Item | None) -> dict[int, tuple[int, int]]:
        """Map each token that does not get its argmax to its (type, label).

        `item` is an item of this subtree, or None to ignore all of it.
        """
        found, ignored = {}, self.table.ignore_label
        attachments: list[Attachment] = [(self, self.choices.label, item)]
        for subtree, label, item in attachments:
            choices = subtree.choices
            if item:
                if (
                    choices.bottom_margin <= 0
                    or item.lexical != choices.type
                    or label != choices.label
                ):
                    found[subtree.token] = item.lexical, label
                attachments += item.children or ()
            elif subtree.ignore_cost:
                if choices.bottom_margin > 0:
                    found[subtree.token] = BOTTOM, ignored
                attachments += [(child, ignored, None) for child in subtree.children]
        return found

    def _best_attachment(self) -> Attachment:
        if self.attach_cost < self.ignore_cost:
            return self, self.choices.label, self.best
        return self, self.table.ignore_label, None

    def _ask(self, demand: Demand, limit: float, penalty: float = 0.0) -> Item | None:
        """Run `_meet` on a tree of any depth, by keeping a stack of the interrupted queries."""
        queries = [(self, demand, limit)]
        while True:
            try:
                own_penalty = penalty if len(queries) == 1 else 0.0
                item = Subtree._meet(*queries[-1], depth=0, penalty=own_penalty)
            except _TooDeepError as error:
                queries.append(error.args)
            else:
                queries.pop()
                if not queries:
                    return item

    def _meet(self, demand: Demand, limit: float, depth: int, penalty: float = 0.0) -> Item | None:
        """Return the best item that meets a demand, if it costs less than `limit`."""
        answer = self._memo.get(demand, self.attach_cost)
        while not isinstance(answer, Item):
            if answer >= limit:
                return None
            if depth == _MAX_DEPTH:
                raise _TooDeepError(self, demand, limit)
            tried = answer - self.attach_cost
            bound = answer + _FIRST_BUDGET + tried if tried < _MAX_BUDGET else inf
            if bound == answer:  # so large a cost that rounding swallows the step
                bound = inf
            if bound > limit:
                # Stop at the limit, but grow by a quarter at least, so that searches stay few.
                bound = limit if limit > answer + tried / 4 else answer + tried / 4
            answer = self._search(demand, bound, depth, penalty) or bound
            self._memo[demand] = answer
        return answer if answer.cost < limit else None

    def _search(self, demand: Demand, limit: float, depth: int, penalty: float) -> Item | None:
        """Try the types in order of cost. Each item that is found lowers the limit for the next."""
        table, best, argmax_sources = self.table, None, self._argmax_sources
        for cost, lexical in self.choices.types(limit - self._base_cost, table):
            cost += self._base_cost
            if cost >= limit:
                break
            goal = demand.goal(lexical)
            if goal is None:
                continue
            required, allowed = goal
            # Skip the type if some child would have to change its label, and none can afford to.
            if cost + self._child_margin >= limit and (
                required & ~argmax_sources or argmax_sources & ~allowed
            ):
                continue
            operations, options, budget = table.operations(lexical), [], limit - cost
            for child in self.children:
                cheapest, of_child = child._options(operations, allowed, budget, depth + 1)
                if not of_child:
                    break
                options.append(of_child)
                budget -= cheapest
            else:
                for filled, (extra, taken) in fillings(options, table, lexical, goal, penalty):
                    total = cost + extra
                    if required & ~filled or total >= limit:
                        continue
                    term = table.term_type(lexical, filled)
                    if term is not None and demand.accepts(term):
                        if penalty:
                            total += penalty * len(table.terms[term].sources)
                        if total < limit:
                            limit, best = total, Item(total, lexical, term, taken)
        return best

    def _options(
        self, operations: Operations, allowed: int, budget: float, depth: int
    ) -> tuple[float, list[Option[Attachment]]]:
        """List the ways in which this subtree can attach to its head.

        Args:
            operations: The edges that the head's type permits.
            allowed: The sources of the head that may be filled.
            budget: An option must cost less than this.
            depth: How many queries are in progress.

        Returns:
            The cost of the cheapest option, and the options: at most one for each source, and one
            that fills none. These costs and `budget` count from `min_cost`.
        """
        best, min_cost, attach_cost = self.best, self.min_cost, self.attach_cost
        options: list[Option[Attachment]] = []
        no_source: Attachment | None = None  # the best attachment by MOD or IGNORE
        limit = no_source_cost = cheapest = min_cost + budget
        if self.ignore_cost < limit:
            no_source, no_source_cost = (self, self.table.ignore_label, None), self.ignore_cost
        labels = self.choices.labels(limit - attach_cost) if attach_cost < limit else ()
        for cost, label in labels:
            if cost + attach_cost >= limit:
                break
            operation = operations.get(label)
            if operation is None:
                continue
            bit, demand = operation
            if bit & ~allowed or (not bit and cost + attach_cost >= no_source_cost):
                continue
            item = best
            if not (item and demand.accepts(item.term)):
                item = self._meet(demand, (limit if bit else no_source_cost) - cost, depth)
                if item is None:
                    continue
            cost += item.cost
            if not bit:
                no_source, no_source_cost = (self, label, item), cost
                continue
            options.append((cost - min_cost, bit, (self, label, item)))
            if cost < cheapest:
                cheapest = cost
        if no_source:
            options.append((no_source_cost - min_cost, 0, no_source))
        return (cheapest if cheapest < no_source_cost else no_source_cost) - min_cost, options
