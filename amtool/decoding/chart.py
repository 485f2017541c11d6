"""The cheapest well-typed analysis of a fixed tree, given each token's candidate types.

Tokens are finished bottom-up, and each keeps its cheapest item per term type. The order of a
head's operations does not matter, so for each candidate every child is first counted as a
modifier or as ignored, whichever is cheaper, and then offers to fill a source instead.

In "cats want to sleep", *sleep* has the candidates (s) and (), no children, and so one item
for each. *want* as (o(s)) gets an offer for `o` from the first of them, and one for `s` from
*cats*. That gives items for (o(s)), (s) and (), but none for filling `s` alone.

With k candidates of bounded width this costs O(n·k²) look-ups.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from amtool.decoding.filling import Filling, Offer, assign, scan, subsets
from amtool.decoding.table import BOTTOM, Goal, TypeTable

# A type with more sources than this has too many sets of them to scan.
WIDE = 5

Candidate = tuple[float, int]  # a cost and a lexical type
Candidates = Sequence[Sequence[Candidate]]  # by token


@dataclass(frozen=True)
class Problem:
    """A tree and its costs. `order` lists the tokens under the root, heads before children."""

    table: TypeTable
    heads: Sequence[int]
    children: Sequence[Sequence[int]]
    order: Sequence[int]
    bottom_costs: Sequence[float]
    label_costs: Sequence[Sequence[float]]
    open_penalty: float


class Analysis(NamedTuple):
    """A type and a label for every token. The cost is that of the tokens under the root."""

    cost: float
    types: list[int]
    labels: list[int]


# An item is (cost, lexical type, offers taken), and an attachment is (cost, label, term type).
_Item = tuple[float, int, tuple[Offer, ...]]
_Attachment = tuple[float, int, int]


def cheapest(problem: Problem, candidates: Candidates) -> Analysis:
    chart = _Chart(problem, candidates)
    for token in reversed(problem.order):
        chart.finish(token)
    return chart.read_off()


class _Chart:
    def __init__(self, problem: Problem, candidates: Candidates) -> None:
        self.problem = problem
        self.table = problem.table
        self.candidates = candidates
        self.items: dict[int, dict[int, _Item]] = {}
        self.ignoring = list(problem.bottom_costs)  # of a whole subtree, once it is finished
        self.modifying: dict[int, list[_Attachment]] = {}

    def finish(self, token: int) -> None:
        """Find a token's items, given those of its children."""
        table, children = self.table, self.problem.children[token]
        items = self.items[token] = {}
        for cost, lexical in self.candidates[token]:
            offers = []
            for child in children:
                otherwise = self._without_a_slot(child, lexical)[0]
                cost += otherwise
                if of_child := self._offers(child, lexical, otherwise):
                    offers.append(of_child)
            narrow = len(offers) <= 1 or len(table.sources[lexical]) <= WIDE
            fillings = scan(offers).items() if narrow else self._assigned(token, lexical, offers)
            for filled, (extra, taken) in fillings:
                term = table.remainder(lexical, filled)
                if term is not None and (term not in items or cost + extra < items[term][0]):
                    items[term] = cost + extra, lexical, taken
        for child in children:
            self.ignoring[token] += self.ignoring[child]
        label_costs = self.problem.label_costs[token]
        self.modifying[token] = sorted(
            [
                (item[0] + label_costs[label], label, term)
                for term, item in items.items()
                for label in table.modifications(term)
            ]
        )

    def _without_a_slot(self, child: int, head: int) -> _Attachment:
        """The cheapest way for a child to modify the lexical type `head`, or to be ignored."""
        for attachment in self.modifying[child]:
            cost, label, term = attachment
            if cost > self.ignoring[child]:
                break
            if self.table.can_modify(term, label, head):
                return attachment
        return self.ignoring[child], self.table.ignore_label, BOTTOM

    def _offers(self, child: int, head: int, otherwise: float) -> list[Offer]:
        items, label_costs = self.items[child], self.problem.label_costs[child]
        return [
            Offer(items[slot.request][0] + label_costs[label] - otherwise, child, slot)
            for label, slot in self.table.slots(head).items()
            if slot.request in items and label_costs[label] < inf
        ]

    def _assigned(
        self, token: int, lexical: int, offers: list[list[Offer]]
    ) -> Iterator[tuple[int, Filling]]:
        """For a wide type, only the fillings that the token's head has a use for.

        An assignment cannot make one source wait for another. So the requested sources, of
        which even wide types have few, are settled beforehand in every way.
        """
        table, problem = self.table, self.problem
        if token == problem.order[0]:
            goals = {Goal(0, (1 << len(table.sources[lexical])) - 1)}
            penalty = problem.open_penalty
        else:
            above = self.candidates[problem.heads[token]]
            goals = {goal for _, head in above for goal in table.goals(lexical, head)}
            penalty = 0.0
        requested = table.requested(lexical)
        for goal in goals:
            for chosen in subsets(goal.optional & requested, at_most=len(offers)):
                required = goal.required | chosen
                required |= table.requesters(lexical, required)
                optional = goal.optional & ~requested & ~required
                if filling := assign(offers, required, optional, penalty):
                    yield sum(offer.slot.bit for offer in filling[1]), filling

    def read_off(self) -> Analysis:
        """Choose the root's item, and follow it down. A root with no item ignores everything."""
        table, problem = self.table, self.problem
        root, size = problem.order[0], len(problem.heads)
        types, labels = [BOTTOM] * size, [table.ignore_label] * size
        totals = {
            term: item[0] + problem.open_penalty * len(table.terms[term].sources)
            for term, item in self.items[root].items()
        }
        if not totals:
            return Analysis(inf, types, labels)
        top = min(totals, key=totals.__getitem__)
        attached = [(root, table.root_label, top)]
        for token, label, term in attached:
            _, lexical, taken = self.items[token][term]
            types[token], labels[token] = lexical, label
            slots = {offer.child: offer.slot for offer in taken}
            for child in problem.children[token]:
                if slot := slots.get(child):
                    attached.append((child, slot.label, slot.request))
                else:
                    _, how, modifier = self._without_a_slot(child, lexical)
                    if how != table.ignore_label:
                        attached.append((child, how, modifier))
        return Analysis(totals[top], types, labels)
