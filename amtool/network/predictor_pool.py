"""Parsing two batches at a time on a CPU, each on half of torch's threads.

A third of a sentence's time goes to Python, while all threads but one would wait. Torch releases
the GIL as it computes, so two worker threads predict trees, and meanwhile the calling thread turns
those that are ready into graphs.
"""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue
from typing import TypeVar

import torch

from amtool.network.prediction import Batch, Prediction

Predict = Callable[[Batch], list[Prediction]]
Item = TypeVar("Item")
Predicted = TypeVar("Predicted")
Result = TypeVar("Result")

# Seconds that a worker waits for the GIL between two of torch's operations. The default is 5 ms.
SWITCH_INTERVAL = 0.0001


class PredictorPool:
    """Worker threads with a predictor each, since a predictor's tables grow as it is used.

    Args:
        predictor: Makes a new predictor. It is called once now, and for further workers as needed.
        max_workers: The largest number of workers. With 1, all work is done in the calling thread.
    """

    def __init__(self, predictor: Callable[[], Predict], max_workers: int) -> None:
        self.max_workers = max_workers
        self._predictor, self._predictors = predictor, [predictor()]

    def map(
        self,
        work: Callable[[Predict, Item], Predicted],
        finish: Callable[[Predicted], Result],
        items: Sequence[Item],
    ) -> list[Result]:
        """Return `finish(work(predictor, item))` for each item, with `finish` run in this thread.

        Several workers start from the last item, so they finish together if the longest are last.
        """
        threads = torch.get_num_threads()
        workers = min(self.max_workers, threads, len(items))
        if workers < 2:
            return [finish(work(self._predictors[0], item)) for item in items]
        self._predictors += [self._predictor() for _ in range(len(self._predictors), workers)]
        idle: SimpleQueue[Predict] = SimpleQueue()
        for predict in self._predictors:
            idle.put(predict)

        def with_idle_predictor(item: Item) -> Predicted:
            predict = idle.get()
            try:
                return work(predict, item)
            finally:
                idle.put(predict)

        # The threads end with the call, so that a parser can be forked.
        pool = ThreadPoolExecutor(workers, "amtool", _use_threads, (threads // workers,))
        interval = sys.getswitchinterval()
        try:
            sys.setswitchinterval(min(interval, SWITCH_INTERVAL))
            places = reversed(range(len(items)))
            pending = {pool.submit(with_idle_predictor, items[at]): at for at in places}
            results = {pending.pop(done): finish(done.result()) for done in as_completed(pending)}
            return [results[at] for at in range(len(items))]
        finally:
            sys.setswitchinterval(interval)
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # a thread's first call takes the process's count, so that comes first
    torch.set_num_threads(count)
