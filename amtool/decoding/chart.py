"""The well-typed analysis of a fixed tree that has the least regret.

Subtrees are built bottom-up, and each finds its best item: its best analysis, whatever term type
that has. Mostly the token's first type simply fits the best items of its children. Where it does
not, the token tries its types in order, and asks each child what it would cost to meet that type's
demands. The child searches likewise, and remembers its answer.

In "cats want to sleep", let *sleep* like () best, while *want*, as (o(s)), demands (s) of it. If
*sleep* can be (s) for a regret of 1, then no type of *want* that has more regret is looked at, and
*cats* is never asked to be anything else.

Every question has a limit, beyond which the answer is of no use. Limits start low and grow
geometrically, so a question is searched only a few times. With k types of bounded width per
token, the worst case is O(n·k²) look-ups, as for a full chart.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from amtool.decoding.choices import Choices
from amtool.decoding.filling import Option, fillings
from amtool.decoding.type_table import BOTTOM, Demand, Operations, TypeTable

# These bear on the speed, not on the result: the regret that a first search allows for, and from
# where on a search has no bound.
_FIRST_ROOM, _MOST_ROOM = 4.0, 200.0
_MAX_DEPTH = 50


@dataclass(slots=True)
class Item:
    """An analysis of a subtree, less its label. With no `children`, all have their first choice."""

    regret: float
    lexical: int
    term: int
    children: "Sequence[Attachment] | None"


Attachment = tuple["Subtree", int, Item | None]  # a child, its label, and no item if it is ignored


class _TooDeepError(Exception):
    """Holds a question that must be answered first, lest Python's stack overflow."""


@dataclass(slots=True, init=False, repr=False, eq=False)
class Subtree:
    """A token and all under it. It depends on nothing above it, so trees can share it."""

    table: TypeTable
    token: int
    choices: Choices
    children: "list[Subtree]"
    best: Item | None  # None if no item beats both `ignoring` and the limit that it was built with
    ignoring: float  # the regret of ignoring it all
    joining: float  # no item has less
    least: float  # the lesser of those two
    firmness: float  # any label but the one it likes, IGNORE included, adds at least this
    _unavoidable: float  # the regret if the token had its first type, and each child its `least`
    _wanted: int  # the sources that the children would like to fill
    _yielding: float  # the least firmness of a child
    _answers: dict[Demand, Item | float]  # an item, or a limit below which there is none

    def __init__(
        self,
        table: TypeTable,
        token: int,
        choices: Choices,
        children: list["Subtree"],
        limit: float,
    ) -> None:
        """This runs for every token of a sentence that is searched, so it calls little."""
        self.table, self.token, self.choices, self.children = table, token, choices, children
        self._answers = {}
        plain = choices.lead > 0  # whether every token has its first choice
        ignoring, regret = (choices.lead, 0.0) if plain else (0.0, -choices.lead)
        operations, filled, fits = table.operations(choices.type), 0, True
        yielding = inf
        for child in children:
            ignoring += child.ignoring
            regret += child.least
            if child.firmness < yielding:
                yielding = child.firmness
            if child.joining >= child.ignoring:
                plain = plain and not child.ignoring
                continue
            item, operation = child.best, operations.get(child.choices.label)
            bit = table.bits[child.choices.label]
            if item and operation and not filled & bit and operation[1].accepts(item.term):
                plain = plain and item.children is None
            else:
                fits = False
            filled |= bit
        self._wanted, self._yielding = filled, yielding
        self.ignoring = ignoring
        self.joining = self._unavoidable = regret
        if fits and (term := table.remainder(choices.type, filled)) is not None:
            attached = None if plain else [child._as_it_likes() for child in children]
            self.best = Item(regret, choices.type, term, attached)
        else:
            limit = min(limit, ignoring)
            self.best = self._ask(table.anything, limit)
            self.joining = self.best.regret if self.best else max(regret, limit)
        if self.joining < ignoring:
            self.least, gap = self.joining, ignoring - self.joining
            self.firmness = gap if gap < choices.label_margin else choices.label_margin
        else:
            self.least, self.firmness = ignoring, self.joining - ignoring

    def as_root(self, open_penalty: float, limit: float) -> Item | None:
        """The best item below `limit`, with a penalty for each source that stays open."""
        if not self.best or self.best.regret >= limit:
            return None
        if not self.table.terms[self.best.term].sources:
            return self.best
        self._answers.pop(self.table.anything, None)
        return self._ask(self.table.anything, limit, open_penalty)

    def departures(self, item: Item | None) -> dict[int, tuple[int, int]]:
        """The type and label of each token that an item of the root denies its first choice."""
        found, ignored = {}, self.table.ignore_label
        attachments: list[Attachment] = [(self, self.choices.label, item)]
        for subtree, label, item in attachments:
            choices = subtree.choices
            if item:
                if choices.lead <= 0 or item.lexical != choices.type or label != choices.label:
                    found[subtree.token] = item.lexical, label
                attachments += item.children or ()
            elif subtree.ignoring:
                if choices.lead > 0:
                    found[subtree.token] = BOTTOM, ignored
                attachments += [(child, ignored, None) for child in subtree.children]
        return found

    def _as_it_likes(self) -> Attachment:
        if self.joining < self.ignoring:
            return self, self.choices.label, self.best
        return self, self.table.ignore_label, None

    def _ask(self, demand: Demand, limit: float, penalty: float = 0.0) -> Item | None:
        """As `_meet`, for a tree of any depth."""
        questions = [(self, demand, limit)]
        while True:
            try:
                item = Subtree._meet(*questions[-1], 0, penalty if len(questions) == 1 else 0.0)
            except _TooDeepError as error:
                questions.append(error.args)
            else:
                questions.pop()
                if not questions:
                    return item

    def _meet(self, demand: Demand, limit: float, depth: int, penalty: float = 0.0) -> Item | None:
        """The best item that meets a demand, if it has less regret than `limit`."""
        answer = self._answers.get(demand, self.joining)
        while not isinstance(answer, Item):
            if answer >= limit:
                return None
            if depth == _MAX_DEPTH:
                raise _TooDeepError(self, demand, limit)
            tried = answer - self.joining
            reach = answer + _FIRST_ROOM + tried if tried < _MOST_ROOM else inf
            if reach == answer:  # so large a regret that rounding swallows the step
                reach = inf
            if reach > limit:
                reach = limit if limit > answer + tried / 4 else answer + tried / 4
            answer = self._answers[demand] = self._search(demand, reach, depth, penalty) or reach
        return answer if answer.regret < limit else None

    def _search(self, demand: Demand, limit: float, depth: int, penalty: float) -> Item | None:
        """Try the types in order. Each item that is found lowers the limit for the next."""
        table, best, wanted = self.table, None, self._wanted
        for regret, lexical in self.choices.types(limit - self._unavoidable, table):
            regret += self._unavoidable
            if regret >= limit:
                break
            if (goal := demand.goal(lexical)) is None:
                continue
            required, allowed = goal
            if regret + self._yielding >= limit and (required & ~wanted or wanted & ~allowed):
                continue
            operations, options, room = table.operations(lexical), [], limit - regret
            for child in self.children:
                least, of_child = child._options(operations, allowed, room, depth + 1)
                if not of_child:
                    break
                options.append(of_child)
                room -= least
            else:
                for filled, (extra, taken) in fillings(options, table, lexical, goal, penalty):
                    if required & ~filled or (total := regret + extra) >= limit:
                        continue
                    term = table.remainder(lexical, filled)
                    if term is not None and demand.accepts(term):
                        if penalty:
                            total += penalty * len(table.terms[term].sources)
                        if total < limit:
                            limit, best = total, Item(total, lexical, term, taken)
        return best

    def _options(
        self, operations: Operations, allowed: int, room: float, depth: int
    ) -> tuple[float, list[Option[Attachment]]]:
        """The ways to attach for less than `room` above `least`, and the cost of the cheapest."""
        best, least, joining = self.best, self.least, self.joining
        options: list[Option[Attachment]] = []
        aside: Attachment | None = None  # the best way to fill no source, at `slotless`
        limit = slotless = cheapest = least + room
        if self.ignoring < limit:
            aside, slotless = (self, self.table.ignore_label, None), self.ignoring
        for regret, label in self.choices.labels(limit - joining) if joining < limit else ():
            if regret + joining >= limit:
                break
            if (operation := operations.get(label)) is None:
                continue
            bit, demand = operation
            if bit & ~allowed or (not bit and regret + joining >= slotless):
                continue
            item = best
            if not (item and demand.accepts(item.term)):
                item = self._meet(demand, (limit if bit else slotless) - regret, depth)
                if item is None:
                    continue
            regret += item.regret
            if not bit:
                aside, slotless = (self, label, item), regret
                continue
            options.append((regret - least, bit, (self, label, item)))
            if regret < cheapest:
                cheapest = regret
        if aside:
            options.append((slotless - least, 0, aside))
        return (cheapest if cheapest < slotless else slotless) - least, options
