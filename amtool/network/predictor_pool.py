"""Parsing two batches at a time on a CPU, each on half of torch's threads.

Two fifths of a batch's time go to Python, while all threads but one wait. Torch releases the GIL as
it computes, so one worker thread can run its network while the other decodes, evaluates and writes.
"""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from threading import Lock
from typing import TypeVar

import torch

from amtool.network.prediction import Batch, Prediction
from amtool.network.turns import in_turn

Predict = Callable[[Batch], list[Prediction]]
Item = TypeVar("Item")
Result = TypeVar("Result")

# Seconds that a worker waits for the GIL between two of torch's operations. The default is 5 ms.
SWITCH_INTERVAL = 0.00002


class PredictorPool:
    """Worker threads with a predictor each, since a predictor's tables grow as it is used.

    Args:
        predictor: Makes a new predictor. It is called once now, and for further workers as needed.
        max_workers: The largest number of workers. With 1, all work is done in the calling thread.
    """

    def __init__(self, predictor: Callable[[], Predict], max_workers: int) -> None:
        self.max_workers = max_workers
        self._predictor, self._predictors = predictor, [predictor()]

    def map(self, work: Callable[[Predict, Item], Result], items: Sequence[Item]) -> list[Result]:
        """Call `work(predictor, item)` on each item, and return the results in the items' order.

        Several workers start from the last item, so they finish together if the longest are last.
        """
        threads = torch.get_num_threads()
        workers = min(self.max_workers, threads, len(items))
        if workers < 2:
            return [work(self._predictors[0], item) for item in items]
        self._predictors += [self._predictor() for _ in range(len(self._predictors), workers)]
        idle: SimpleQueue[Predict] = SimpleQueue()
        for predict in self._predictors:
            idle.put(predict)
        turn = Lock()

        def with_idle_predictor(item: Item) -> Result:
            predict = idle.get()
            try:
                with in_turn(turn):
                    return work(predict, item)
            finally:
                idle.put(predict)

        # The threads end with the call, so that a parser can be forked.
        pool = ThreadPoolExecutor(workers, "amtool", _use_threads, (threads // workers,))
        interval = sys.getswitchinterval()
        try:
            sys.setswitchinterval(min(interval, SWITCH_INTERVAL))
            return list(pool.map(with_idle_predictor, reversed(items)))[::-1]
        finally:
            sys.setswitchinterval(interval)
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # a thread's first call takes the process's count, so that comes first
    torch.set_num_threads(count)
