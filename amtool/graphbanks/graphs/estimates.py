"""How likely a label is to have something, judged from a corpus in which most labels are rare.

Each case is predicted from the others, so that a label seen once proves nothing about itself. A
rare label is taken to behave as those of its *shape*, which keeps a part of speech or a sense.
"""

import re
from collections import Counter
from collections.abc import Hashable, Mapping
from functools import lru_cache
from math import log
from typing import TypeVar

SMOOTHING = 2.0  # the cases that a back-off weighs as much as

Event = TypeVar("Event", bound=Hashable)


@lru_cache(maxsize=1 << 16)
def shape_of(label: str) -> str:
    """Return a label without its stem, which stands in for the label where that is rare.

    >>> shape_of("give_up.v.02"), shape_of("_owl_n_1"), shape_of("New York"), shape_of("1999")
    ('a_a.v.0', '_a_n_0', 'A A', '0')
    """

    def stem(run: re.Match[str]) -> str:
        is_tag = run.start() > 1 and len(run[0]) == 1
        return run[0] if is_tag else "A" if run[0][0].isupper() else "a"

    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", stem, label))


class Labels:
    """The labels of a corpus, given how often each occurs."""

    def __init__(self, counts: Mapping[str, int]) -> None:
        self.counts, self.shapes = counts, Counter[str]()
        for label, count in counts.items():
            self.shapes[shape_of(label)] += count

    def costs(self, cases: Mapping[tuple[str, Event], int]) -> dict[tuple[str, Event], float]:
        """Find the negative log-probability of each event given its label, from their counts."""
        by_shape, overall = Counter[tuple[str, Event]](), Counter[Event]()
        for (label, event), count in cases.items():
            by_shape[shape_of(label), event] += count
            overall[event] += count
        total, costs = self.shapes.total(), {}
        for (label, event), count in cases.items():
            shape = shape_of(label)
            back_off = _smoothed(by_shape[shape, event], self.shapes[shape], overall[event] / total)
            costs[label, event] = -log(min(_smoothed(count, self.counts[label], back_off), 1))
        return costs


def _smoothed(count: int, total: int, back_off: float) -> float:
    return (count - 1 + SMOOTHING * back_off) / (total - 1 + SMOOTHING)
