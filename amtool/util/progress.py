"""How a job tells what it is doing, without printing."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Callback = Callable[[str], object]
# Updates a bar with its description, the steps done, the steps in all if known, and some figures.
ShowBar = Callable[[str, int, int | None, str], None]


class Progress:
    """Passes each progress message to a callback, if there is one. A subclass may draw bars too.

    >>> Progress(print)("wrote models/eds")
    wrote models/eds
    """

    def __init__(self, callback: Callback | None = None) -> None:
        self._callback = callback

    @staticmethod
    def of(given: Callback | None) -> "Progress":
        """Wrap a job's `progress` argument in a `Progress`, unless it is one already."""
        return given if isinstance(given, Progress) else Progress(given)

    def __call__(self, line: str) -> None:
        if self._callback is not None:
            self._callback(line)

    def track(self, items: Iterable[Item], description: str) -> Iterable[Item]:
        """Return the items. A subclass may count them in a bar with this description."""
        return items

    @contextmanager
    def bar(self) -> Iterator[ShowBar]:
        """Open a bar for the block, and yield the function that updates it. This one is a no-op."""
        yield lambda description, done, total, figures: None


NO_PROGRESS = Progress()
