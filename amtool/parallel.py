"""A map over several processes that keeps the order, and reads only a little ahead."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import islice
from typing import Any, TypeVar

from amtool.errors import AmtoolError

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 64
_function: Callable[[Any], Any]  # in a worker, which is sent it only once


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Like `map`. With more than one job, `function`, the items and the results must pickle."""
    if jobs == 1:
        yield from map(function, items)
        return
    stream = iter(items)
    pending: deque[Future[list[Result]]] = deque()
    # Forking is unsafe once torch or a progress bar has started a thread.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start, (function,))
    try:
        while chunk := list(islice(stream, CHUNK)):
            pending.append(pool.submit(_run, chunk))
            if len(pending) > 2 * jobs:
                yield from pending.popleft().result()
        while pending:
            yield from pending.popleft().result()
    except BrokenProcessPool as error:
        problem = "a worker process was killed, perhaps for want of memory"
        raise AmtoolError(problem, remedy="give fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C, once


def _run(chunk: list[Any]) -> list[Any]:
    return [_function(item) for item in chunk]
