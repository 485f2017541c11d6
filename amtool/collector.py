"""Keeping Python's cycle collector out of the way.

It runs whenever many objects have been made, and now and then visits all that there are. With torch
and spaCy loaded those are half a million, and tokens, trees and graphs have no cycles to find.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def paused() -> Iterator[None]:
    """Collect nothing until the end of a block, whose work must be bounded."""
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
    """Never visit what exists at the end of this block. Only for a process that is amtool's own."""
    with paused():
        yield
        gc.freeze()
