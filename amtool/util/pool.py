"""A pool of worker processes that can be stopped at any moment, and that end with their parent.

The standard library's pools share one pipe and its locks among all workers, and hang if one dies
while it writes. Here each worker has a pipe of its own, which a thread of the parent serves, so the
death of either side is just the end of that pipe.
"""

import multiprocessing
import pickle
import signal
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing import resource_tracker
from queue import SimpleQueue
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from amtool.errors import AmtoolError
from amtool.util import process

if TYPE_CHECKING:
    from multiprocessing.connection import _ConnectionBase
    from multiprocessing.process import BaseProcess

    Pipe = _ConnectionBase[Any, Any]  # its class on Windows is another than on POSIX

Item = TypeVar("Item")
Result = TypeVar("Result")

# Forking is unsafe once torch or a progress bar has started a thread, and Windows cannot fork.
_CONTEXT = multiprocessing.get_context("spawn")


class Pool(Generic[Item, Result]):
    """Runs `function` on at most `size` processes, which start when there is work for them.

    The function, its arguments and its results must pickle. Call `close` at the end.
    """

    def __init__(self, function: Callable[[Item], Result], size: int) -> None:
        # As bytes, its tensors need no shared memory, and the workers all unpack it at once.
        self._function, self._size = pickle.dumps(function), size
        self._tasks: SimpleQueue[tuple[bytes, Future[Result]] | None] = SimpleQueue()
        self._unfinished: list[Future[Result]] = []
        self._workers: list[BaseProcess] = []

    def submit(self, item: Item) -> Future[Result]:
        """Queue an item. The future gets the result, the error, or an AmtoolError for a death."""
        future: Future[Result] = Future()
        self._tasks.put((pickle.dumps(item), future))
        self._unfinished = [*(each for each in self._unfinished if not each.done()), future]
        if len(self._workers) < min(self._size, len(self._unfinished)):
            with ThreadPoolExecutor(1) as thread:  # where no Ctrl-C can cut the start in half
                thread.submit(self._start_worker).result()
        return future

    def close(self) -> None:
        """End the workers, busy or not, and wait until they are gone."""
        for worker in self._workers:
            worker.terminate()
            self._tasks.put(None)
        for worker in self._workers:
            worker.join()

    def _start_worker(self) -> None:
        # The worker inherits this thread's mask, which shields it until it can ignore Ctrl-C.
        if hasattr(signal, "pthread_sigmask"):  # Windows has none
            resource_tracker.ensure_running()  # first, since its start lifts the mask
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        ours, theirs = _CONTEXT.Pipe()
        # Both are daemons, so that Python's exit does not wait for a pool that nobody has closed.
        worker = _CONTEXT.Process(target=_work, args=(theirs,), daemon=True)
        with theirs:
            worker.start()
        self._workers.append(worker)
        threading.Thread(target=self._serve, args=(ours,), daemon=True).start()

    def _serve(self, pipe: "Pipe") -> None:
        """Pass tasks to one worker, and its answers to their futures."""
        with pipe:
            with suppress(OSError):  # the first task reports it
                pipe.send_bytes(self._function)
            for item, future in iter(self._tasks.get, None):
                try:
                    future.set_result(_ask(pipe, item))
                except Exception as error:
                    future.set_exception(error)
                del item, future  # or they would stay until the next task


def _ask(pipe: "Pipe", item: bytes) -> Any:
    try:
        pipe.send_bytes(item)
        answer = pipe.recv_bytes()
    except (EOFError, OSError) as error:
        problem = "a worker process was killed, perhaps for want of memory"
        raise AmtoolError(problem, remedy="give fewer --jobs") from error
    result, fault = pickle.loads(answer)
    if fault is not None:
        raise fault
    return result


def _work(pipe: "Pipe") -> None:
    """Be a worker: take the function from the pipe, and then answer each item that comes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports Ctrl-C, once
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # whatever the program's main module has set
    parent = multiprocessing.parent_process()
    assert parent
    process.end_after(parent.join)
    function = None
    with suppress(EOFError, OSError):  # the parent has gone
        pickled = pipe.recv_bytes()
        while True:
            item = pipe.recv_bytes()
            try:
                if function is None:
                    with process.loading():
                        function, pickled = pickle.loads(pickled), b""
                answer = pickle.dumps((function(pickle.loads(item)), None))
            except Exception as error:
                error.add_note(f"In a worker process:\n{traceback.format_exc()}")
                answer = pickle.dumps((None, error))
            pipe.send_bytes(answer)
