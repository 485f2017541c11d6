"""How a command ends on Ctrl-C, SIGTERM or SIGHUP: once, tidily, and without fail.

The signal becomes an exception, so that `with` blocks remove their drafts and locks. Signals that
arrive meanwhile are ignored, since they would cut that short. A thread sees to it that the process
does end: Python drops an exception that is raised in a finaliser, and raises none while C code
waits.
"""

import _thread
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

GRACE = 10  # seconds for tidying up, after which the process ends as if it were killed
_SIGNALS = [each for each in signal.Signals if each.name in ("SIGINT", "SIGTERM", "SIGHUP")]


class Stopped(KeyboardInterrupt):
    """A signal asks the command to end. No `except Exception` takes this for a fault."""

    def __init__(self, number: int = signal.SIGINT) -> None:
        name = signal.Signals(number).name
        super().__init__("interrupted" if number == signal.SIGINT else f"stopped by {name}")
        self.status = 128 + number  # as shells report it


@dataclass
class _State:
    received: int | None = None  # the first signal
    is_ending: bool = False


_state = _State()


@contextmanager
def stoppable() -> Iterator[None]:
    """Raise `Stopped` in the block on a signal. The block must be all that the process is for.

    A signal that the process was told to ignore, as by `nohup`, stays ignored.
    """
    numbers = [each for each in _SIGNALS if signal.getsignal(each) != signal.SIG_IGN]
    arrivals, wakeup = socket.socketpair()  # Windows takes no pipe for this
    wakeup.setblocking(False)
    signal.set_wakeup_fd(wakeup.fileno(), warn_on_full_buffer=False)
    threading.Thread(target=_enforce, args=(arrivals,), daemon=True).start()
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is Stopped else report(lost)
    for number in numbers:
        signal.signal(number, _stop)
    try:
        yield
    except Exception as error:
        if stop := stop_behind(error):
            raise stop from error
        raise
    finally:
        _state.is_ending = True
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)
        signal.set_wakeup_fd(-1)
        wakeup.close()


def stop_behind(error: BaseException) -> Stopped | None:
    """Return the stop that has caused an error, if any, and from then on let no signal raise.

    Libraries turn an interrupt into errors of their own, such as an ImportError.
    """
    if _state.received is not None:
        _state.is_ending = True
        return Stopped(_state.received)
    return Stopped() if isinstance(error, KeyboardInterrupt) else None


def _stop(number: int, frame: object) -> None:
    _state.received = _state.received or number
    if not (_state.is_ending or _is_tidying()):
        raise Stopped(_state.received)


def _is_tidying() -> bool:
    """Tell whether the main thread is in an `except`, `finally` or `__exit__` that a stop began."""
    error = sys.exception()
    while error is not None and not isinstance(error, Stopped):
        error = error.__context__
    return error is not None


def _enforce(arrivals: socket.socket) -> None:
    """Wait for a signal, repeat it each second in case it was lost, and at last end the process."""
    with arrivals:
        numbers = (byte[0] for byte in iter(lambda: arrivals.recv(1), b""))
        number = next((each for each in numbers if each in _SIGNALS), None)
        if number is None:
            return
        for _ in range(GRACE):
            time.sleep(1)
            _thread.interrupt_main(signal.Signals(number))
    os._exit(Stopped(number).status)
