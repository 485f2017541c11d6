"""Two batches at a time on a CPU, each on half of torch's threads.

A third of a batch's time goes to Python, while all threads but one wait. Torch lets go of Python's
lock as it computes, so one lane's network runs while the other lane decodes.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import torch

from amtool.network.prediction import Batch, Prediction

Predict = Callable[[Batch], list[Prediction]]


class Lanes:
    """Each lane has a predictor of its own, since their tables grow as they are used."""

    def __init__(self, predictor: Callable[[], Predict], most: int) -> None:
        self.most = most
        self._predictor, self._predictors = predictor, [predictor()]

    def map(self, batches: Sequence[Batch]) -> list[list[Prediction]]:
        """The predictions of each batch. The longest batches are expected last."""
        threads = torch.get_num_threads()
        lanes = min(self.most, threads, len(batches))
        if lanes < 2:
            return list(map(self._predictors[0], batches))
        self._predictors += [self._predictor() for _ in range(len(self._predictors), lanes)]
        idle: SimpleQueue[Predict] = SimpleQueue()
        for predict in self._predictors:
            idle.put(predict)

        def work(batch: Batch) -> list[Prediction]:
            predict = idle.get()
            try:
                return predict(batch)
            finally:
                idle.put(predict)

        # The threads end with the call, so that a parser can be forked.
        pool = ThreadPoolExecutor(lanes, "amtool", _use_threads, (threads // lanes,))
        try:
            return list(pool.map(work, reversed(batches)))[::-1]
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)


def _use_threads(count: int) -> None:
    torch.get_num_threads()  # a thread's first call takes the process's count, so that comes first
    torch.set_num_threads(count)
