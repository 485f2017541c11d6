"""Two batches at a time on a CPU, each on half of torch's threads.

A third of a batch's time goes to Python, while all threads but one wait. Torch lets go of Python's
lock as it computes, so one lane's network runs while the other lane decodes.
"""

import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue
from typing import TypeVar

import torch

from amtool.network.prediction import Batch, Prediction

Predict = Callable[[Batch], list[Prediction]]
Item = TypeVar("Item")
Result = TypeVar("Result")

# How long a lane waits for Python's lock between two of torch's operations. Python's own is 5 ms.
SWITCH_INTERVAL = 0.0001


class PredictorPool:
    """Each lane has a predictor of its own, since their tables grow as they are used."""

    def __init__(self, predictor: Callable[[], Predict], most: int) -> None:
        self.most = most
        self._predictor, self._predictors = predictor, [predictor()]

    def map(self, work: Callable[[Predict, Item], Result], items: Sequence[Item]) -> list[Result]:
        """Do `work` on each item with a lane's predictor. The longest items are expected last."""
        threads = torch.get_num_threads()
        lanes = min(self.most, threads, len(items))
        if lanes < 2:
            return [work(self._predictors[0], item) for item in items]
        self._predictors += [self._predictor() for _ in range(len(self._predictors), lanes)]
        idle: SimpleQueue[Predict] = SimpleQueue()
        for predict in self._predictors:
            idle.put(predict)

        def in_a_lane(item: Item) -> Result:
            predict = idle.get()
            try:
                return work(predict, item)
            finally:
                idle.put(predict)

        # The threads end with the call, so that a parser can be forked.
        pool = ThreadPoolExecutor(lanes, "amtool", _use_threads, (threads // lanes,))
        interval = sys.getswitchinterval()
        try:
            sys.setswitchinterval(min(interval, SWITCH_INTERVAL))
            return list(pool.map(in_a_lane, reversed(items)))[::-1]
        finally:
            sys.setswitchinterval(interval)
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # a thread's first call takes the process's count, so that comes first
    torch.set_num_threads(count)
