"""Process-wide switches that make a CPU train faster, and change nothing that is learned."""

import ctypes
import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # from glibc's malloc.h
_KEPT_BYTES = 1 << 29


@contextmanager
def tuned_cpu() -> Iterator[None]:
    _keep_freed_memory()
    # A confident network's gradients are full of denormal numbers, on which a CPU crawls.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def _keep_freed_memory() -> None:
    """Left alone, glibc gives each step's tensors back to the kernel, at a sixth of the time."""
    if platform.libc_ver()[0] == "glibc":
        for option in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(option, _KEPT_BYTES)
