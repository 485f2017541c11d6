"""A few sentences that show a set of mistakes, with what every system has in the same place."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from typing import NamedTuple

from amtool.diagnosis.arcs import Arc, Item, Parse
from amtool.diagnosis.mistakes import Confusion, Mistake

# Short sentences are the easiest to read, but the very shortest are mostly headings.
_BEST_LENGTH = 10


class Answer(NamedTuple):
    """A system's edge, if it has one, and its mistake, if it made one."""

    parse: Parse
    arc: Arc | None
    confusion: Confusion | None


@dataclass(frozen=True, slots=True)
class Example:
    """`arc` is the gold edge, or None where the mistake is an edge too many."""

    id: str
    gold: Parse
    arc: Arc | None
    answers: Sequence[Answer]


class Marked(NamedTuple):
    """A sentence, with the mistakes of each system."""

    item: Item
    mistakes: Sequence[Sequence[Mistake]]


def examples(
    corpus: Iterable[Marked], wanted: Callable[[Arc, Parse], bool], limit: int
) -> list[Example]:
    """Take one of each kind of mistake on the `wanted` edges in turn, the commonest kind first."""
    cases: dict[Confusion, list[tuple[Marked, Mistake]]] = defaultdict(list)
    for marked in sorted(corpus, key=_awkwardness):
        for parse, mistakes in zip(marked.item.systems, marked.mistakes, strict=True):
            for mistake in mistakes:
                side = marked.item.gold if mistake.gold else parse
                if wanted(mistake.arc, side):
                    cases[mistake.confusion].append((marked, mistake))
    turns = zip_longest(*sorted(cases.values(), key=len, reverse=True))
    return list(islice(_one_a_sentence(filter(None, chain.from_iterable(turns))), limit))


def _awkwardness(marked: Marked) -> int:
    """A mistake is clearest where it is not the outcome of many others."""
    gold = marked.item.gold
    return abs((gold.words or len(gold.nodes)) - _BEST_LENGTH) + max(map(len, marked.mistakes))


def _one_a_sentence(cases: Iterable[tuple[Marked, Mistake]]) -> Iterator[Example]:
    shown = set()
    for (item, mistakes), mistake in cases:
        if (key := item.gold.text or item.id) not in shown:
            shown.add(key)
            sides = zip(item.systems, mistakes, strict=True)
            yield Example(item.id, item.gold, mistake.gold, [_answer(mistake, *s) for s in sides])


def _answer(shown: Mistake, parse: Parse, mistakes: Sequence[Mistake]) -> Answer:
    for own in mistakes:
        if own.gold == shown.gold and own.arc == shown.arc:
            return Answer(parse, own.system, own.confusion)
    return Answer(parse, shown.gold, None)
