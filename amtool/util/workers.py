"""Work on a stream in batches, in order and on several processes, reading only a little ahead."""

import multiprocessing
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from itertools import chain, islice
from queue import Empty, Queue
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from amtool.errors import AmtoolError
from amtool.util import process

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 64
BATCH_WAIT = 0.05  # seconds that a batch waits for more of a slow stream
_function: Callable[[Any], Any]  # in a worker, which is sent it only once


def batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Split a stream lazily into lists of `size` items. The last may be shorter."""
    stream = iter(items)
    return iter(lambda: list(islice(stream, size)), [])


class _End(NamedTuple):
    """Marks the end of a stream in a queue, with the error that ended it, if any."""

    error: BaseException | None


def live_batches(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Batch a stream that may stall, such as a pipe, without waiting for a batch to fill.

    A thread reads the stream. Each batch has what arrives within BATCH_WAIT seconds, up to `size`
    items, so batches are empty while the stream stalls. An error in the stream is raised after the
    items that came before it.
    """
    arrived: Queue[Item | _End] = Queue(size)

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
        except BaseException as error:
            arrived.put(_End(error))
        else:
            arrived.put(_End(None))

    threading.Thread(target=read, daemon=True).start()
    while True:
        batch: list[Item] = []
        deadline = monotonic() + BATCH_WAIT
        while len(batch) < size:
            try:
                item = arrived.get(timeout=max(deadline - monotonic(), 0))
            except Empty:
                break
            if isinstance(item, _End):
                yield batch
                if item.error:
                    raise item.error
                return
            batch.append(item)
        yield batch


def parallel_map(
    function: Callable[[Item], Result], items: Iterable[Item], jobs: int
) -> Iterator[Result]:
    """Apply `function` to each item on `jobs` processes, and yield the results in order.

    With more than one job, `function`, the items and the results must pickle.
    """
    if jobs == 1:
        return map(function, items)
    return chain.from_iterable(map_batches(partial(_each, function), batches(items, CHUNK), jobs))


def map_batches(
    function: Callable[[list[Item]], Result], stream: Iterable[list[Item]], jobs: int
) -> Iterator[Result]:
    """Apply `function` to each batch on `jobs` processes, and yield the results in order.

    An empty batch has no result, but lets finished ones out while the stream stalls. With one job,
    all runs in this process. With more, `function`, the batches and the results must pickle, and
    reading stays about two batches per job ahead.

    Raises:
        AmtoolError: A worker was killed.
    """
    if jobs == 1:
        yield from map(function, filter(None, stream))
        return
    pending: deque[Future[Result]] = deque()
    # Forking is unsafe once torch or a progress bar has started a thread. A function that is sent
    # as bytes needs no shared memory for its tensors, and the workers all unpack it at once.
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _start, (pickle.dumps(function),))
    try:
        for batch in stream:
            if batch:
                pending.append(pool.submit(_run, batch))
            while pending and (len(pending) > 2 * jobs or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    except BrokenProcessPool as error:
        problem = "a worker process was killed, perhaps for want of memory"
        raise AmtoolError(problem, remedy="give fewer --jobs") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _each(function: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return [function(item) for item in batch]


def _start(pickled: bytes) -> None:
    global _function
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C, once
    with process.loading():
        _function = pickle.loads(pickled)


def _run(batch: list[Any]) -> Any:
    return _function(batch)
