"""What is worked out from a spelling alone, kept in bounded memory."""

from collections.abc import Callable
from typing import TypeVar

MAX_SPELLINGS = 1 << 15
MAX_LENGTH = 40  # a longer spelling seldom recurs, and its result may be large

Result = TypeVar("Result")


class SpellingCache(dict[str, Result]):
    """Maps any spelling to what a pure function makes of it. It is emptied whenever it is full.

    Unlike `lru_cache`, it bounds the size of its keys, and a hit is a plain look-up. Threads may
    share it: at worst, two of them work out the same result.

    >>> SpellingCache(str.upper)["owl"]
    'OWL'
    """

    def __init__(self, function: Callable[[str], Result]) -> None:
        self._function = function

    def __missing__(self, spelling: str) -> Result:
        result = self._function(spelling)
        if len(spelling) <= MAX_LENGTH:
            if len(self) >= MAX_SPELLINGS:
                self.clear()
            self[spelling] = result
        return result
