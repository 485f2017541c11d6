"""Where the time goes. Code names its stages, which costs next to nothing unless someone is timing.

A stage's time leaves out that of the stages inside it. With a clock that ticks at every look:

>>> from itertools import count
>>> with timing(clock=count().__next__) as seconds, stage("types"), stage("network"):
...     pass
>>> seconds
{'types': 2.0, 'network': 1.0}
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from time import perf_counter


class _Stopwatch:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.clock, self.since = clock, clock()
        self.seconds: dict[str, float] = {}
        self.stage: str | None = None

    def switch(self, stage: str | None) -> str | None:
        """Charge the time since the last switch to the stage that ran, and return that stage."""
        now, ran = self.clock(), self.stage
        if ran is not None:
            self.seconds[ran] = self.seconds.get(ran, 0.0) + now - self.since
        self.stage, self.since = stage, now
        return ran


_running: ContextVar[_Stopwatch | None] = ContextVar("stopwatch", default=None)


@contextmanager
def timing(clock: Callable[[], float] = perf_counter) -> Iterator[dict[str, float]]:
    """Time the stages that this thread runs in the block. Yield a dict of their seconds by name."""
    stopwatch = _Stopwatch(clock)
    token = _running.set(stopwatch)
    try:
        yield stopwatch.seconds
    finally:
        _running.reset(token)


@contextmanager
def stage(name: str) -> Iterator[None]:
    """Charge the time of a block to the stage `name`. A generator must not yield inside it."""
    stopwatch = _running.get()
    if stopwatch is None:
        yield
        return
    outer = stopwatch.switch(name)
    try:
        yield
    finally:
        stopwatch.switch(outer)
