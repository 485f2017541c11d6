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
    """A sentence that shows a mistake, with each system's answer at that edge.

    `arc` is the gold edge, or None where the mistake is a spurious edge.
    """

    id: str
    gold: Parse
    arc: Arc | None
    answers: Sequence[Answer]


class ItemMistakes(NamedTuple):
    """A sentence, with the mistakes of each system."""

    item: Item
    mistakes: Sequence[Sequence[Mistake]]


def examples(
    corpus: Iterable[ItemMistakes], wanted: Callable[[Arc, Parse], bool], limit: int
) -> list[Example]:
    """Choose at most `limit` examples of mistakes, each from another sentence.

    The kinds of mistake take turns, the commonest first. Within a kind, the sentences that are
    easiest to read come first. `wanted` tells whether an edge of a parse is of interest.
    """
    cases: dict[Confusion, list[tuple[ItemMistakes, Mistake]]] = defaultdict(list)
    for sentence in sorted(corpus, key=_reading_effort):
        for parse, mistakes in zip(sentence.item.systems, sentence.mistakes, strict=True):
            for mistake in mistakes:
                side = sentence.item.gold if mistake.gold else parse
                if wanted(mistake.arc, side):
                    cases[mistake.confusion].append((sentence, mistake))
    turns = zip_longest(*sorted(cases.values(), key=len, reverse=True))
    return list(islice(_one_per_sentence(filter(None, chain.from_iterable(turns))), limit))


def _reading_effort(sentence: ItemMistakes) -> int:
    """Rank a sentence by its distance from the best length, plus its number of mistakes.

    A mistake is clearest where it is not the outcome of many others.
    """
    gold = sentence.item.gold
    return abs((gold.words or len(gold.nodes)) - _BEST_LENGTH) + max(map(len, sentence.mistakes))


def _one_per_sentence(cases: Iterable[tuple[ItemMistakes, Mistake]]) -> Iterator[Example]:
    shown = set()
    for (item, mistakes), mistake in cases:
        key = item.gold.text or item.id
        if key not in shown:
            shown.add(key)
            sides = zip(item.systems, mistakes, strict=True)
            answers = [_answer(mistake, parse, own) for parse, own in sides]
            yield Example(item.id, item.gold, mistake.gold, answers)


def _answer(shown: Mistake, parse: Parse, mistakes: Sequence[Mistake]) -> Answer:
    """Find what one system, with these `mistakes`, has at the edge of the mistake `shown`."""
    for own in mistakes:
        if own.gold == shown.gold and own.arc == shown.arc:
            return Answer(parse, own.system, own.confusion)
    return Answer(parse, shown.gold, None)
