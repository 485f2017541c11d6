"""What concerns the whole process: switches that make it faster, and ending with its parent.

Python's cycle collector runs whenever many objects have been made, and now and then visits all that
there are. With torch and a model loaded those are half a million, and tokens, trees and graphs have
no cycles to find. What cannot be undone is done only in a process that is amtool's own.
"""

import gc
import os
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_KEPT_BYTES = 1 << 29
_PARENT = "AMTOOL_PARENT_PID"  # how `supervising` tells a child whom to watch
_POLL = 0.2  # seconds between two looks at that process
_is_owned = ContextVar("is_owned", default=False)


@contextmanager
def owned() -> Iterator[None]:
    """Declare that the process exists only to run this block, as that of a command does.

    If it was started inside a `supervising` block, it ends with the process that started it.
    """
    if parent := os.environ.get(_PARENT):
        end_after(lambda: _wait_for(int(parent)))
    token = _is_owned.set(True)
    try:
        yield
    finally:
        _is_owned.reset(token)


@contextmanager
def supervising() -> Iterator[None]:
    """Make the `owned` processes that start in this block end with this one, however it ends.

    It works through the environment, and so also for those that Lightning starts.
    """
    before = os.environ.get(_PARENT, "")
    os.environ[_PARENT] = str(os.getpid())
    try:
        yield
    finally:
        os.environ.pop(_PARENT, None)
        if before:
            os.environ[_PARENT] = before


def end_after(wait: Callable[[], object]) -> None:
    """Call `wait` in a thread, and end this process at once when it returns."""

    def watch() -> None:
        wait()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _wait_for(pid: int) -> None:
    """Wait until a process has died, whether or not its own parent has noticed."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        watched = psutil.Process(pid)
        while watched.is_running() and watched.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_POLL)


@contextmanager
def gc_paused() -> Iterator[None]:
    """Turn the cycle collector off for a block, whose work must therefore be bounded."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


@contextmanager
def loading() -> Iterator[None]:
    """Pause the cycle collector while a block loads libraries or models.

    In an `owned` process, all objects alive at its end are exempt from later collections. Any
    other process gets back the settings that libraries change as they are imported.
    """
    with gc_paused():
        if _is_owned.get():
            yield
            gc.freeze()
        else:
            with _callers_settings_kept():
                yield


@contextmanager
def _callers_settings_kept() -> Iterator[None]:
    """Restore the loggers that exist already, the format of warnings, and the state of `random`."""
    import logging
    import random

    known = logging.root.manager.loggerDict.values()
    loggers = [logger for logger in known if isinstance(logger, logging.Logger)]
    saved = [(logger.level, logger.propagate, list(logger.handlers)) for logger in loggers]
    format_warning, random_state = warnings.formatwarning, random.getstate()
    try:
        yield
    finally:
        for logger, (level, propagate, handlers) in zip(loggers, saved, strict=True):
            logger.setLevel(level)
            logger.propagate, logger.handlers = propagate, handlers
        warnings.formatwarning = format_warning
        random.setstate(random_state)


def keep_freed_memory() -> None:
    """Make glibc keep freed memory for reuse, in an `owned` process.

    Otherwise it gives each batch's tensors back to the system, which costs a sixth of the time of
    training, and a little of that of parsing.
    """
    import ctypes
    import platform

    if _is_owned.get() and platform.libc_ver()[0] == "glibc":
        for option in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, _KEPT_BYTES)
