"""Work on a stream in batches, in order and on several processes, reading only a little ahead."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import closing
from functools import partial
from itertools import chain, islice
from queue import Empty, Queue
from time import monotonic
from typing import NamedTuple, TypeVar

from amtool.util.pool import Pool

Item = TypeVar("Item")
Result = TypeVar("Result")

CHUNK = 64
BATCH_WAIT = 0.05  # seconds that a batch waits for more of a slow stream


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
    reading stays about two batches per job ahead. The workers end when the iterator is finished or
    closed, or when this process dies.

    Raises:
        AmtoolError: A worker was killed.
    """
    if jobs == 1:
        yield from map(function, filter(None, stream))
        return
    pending: deque[Future[Result]] = deque()
    with closing(Pool(function, jobs)) as pool:
        for batch in stream:
            if batch:
                pending.append(pool.submit(batch))
            while pending and (len(pending) > 2 * jobs or pending[0].done()):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def _each(function: Callable[[Item], Result], batch: list[Item]) -> list[Result]:
    return [function(item) for item in batch]
