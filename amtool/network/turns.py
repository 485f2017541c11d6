"""Threads that take turns at Python, and run the network out of turn.

Python runs one thread at a time. Two that both want it would pass the GIL to and fro all the time,
and each pass costs a system call and the processor's caches. So one waits until the other is done.
"""

from _thread import LockType
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_turn: ContextVar[LockType | None] = ContextVar("turn", default=None)


@contextmanager
def in_turn(turn: LockType) -> Iterator[None]:
    """Hold the lock `turn` for a block, except where that is `out_of_turn`."""
    with turn:
        token = _turn.set(turn)
        try:
            yield
        finally:
            _turn.reset(token)


@contextmanager
def out_of_turn() -> Iterator[None]:
    """Let another thread have the turn during a block that mostly runs without the GIL."""
    turn = _turn.get()
    if turn is None:
        yield
        return
    turn.release()
    try:
        yield
    finally:
        turn.acquire()
