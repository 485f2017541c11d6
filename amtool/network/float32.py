"""Making float32 mean float32.

By default cuDNN runs a float32 LSTM in TF32, which has 10 bits of mantissa and not 23, and a
program that imports amtool may have allowed the like for matrix products. torch's switches for this
hold for the whole process, so they are changed only while some thread computes, and then put back.
"""

import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import torch

_LOCK = threading.Lock()
_blocks: Counter[str] = Counter()  # how many are open, by the type of their device
_undo: dict[str, ExitStack] = {}


@contextmanager
def true_float32(device: torch.device) -> Iterator[None]:
    """Have float32 operations on this device use all their bits in the block, in any thread."""
    kind = device.type
    with _LOCK:
        if not _blocks[kind]:
            has_switches = hasattr(torch.backends, "fp32_precision")  # since torch 2.9
            _undo[kind] = _set_ieee(kind) if has_switches else _forbid_tf32(kind)
        _blocks[kind] += 1
    try:
        yield
    finally:
        with _LOCK:
            _blocks[kind] -= 1
            if not _blocks[kind]:
                _undo.pop(kind).close()


def _set_ieee(kind: str) -> ExitStack:
    """Set the switches of a type of device, and return what sets them back.

    An operation follows its backend's switch until its own is set, and cuDNN's never do so again.
    So the backend's is tried first.
    """
    backends: Any = torch.backends
    undo, operations = ExitStack(), []
    if kind == "cuda":
        undo.callback(_set_back, backends.cudnn, backends.cudnn.fp32_precision)
        backends.cudnn.fp32_precision = "ieee"  # despite its place, that of cuBLAS too
        operations = [backends.cudnn.rnn, backends.cudnn.conv, backends.cuda.matmul]
    elif kind == "cpu":
        operations = [backends.mkldnn.rnn, backends.mkldnn.conv, backends.mkldnn.matmul]
    for operation in operations:
        if (precision := operation.fp32_precision) not in ("ieee", "none"):
            undo.callback(_set_back, operation, precision)
            operation.fp32_precision = "ieee"
    return undo


def _set_back(switch: Any, precision: str) -> None:
    """A switch reads the same whether it is set or follows another, so the latter comes first."""
    switch.fp32_precision = "none"
    if switch.fp32_precision != precision:
        switch.fp32_precision = precision


def _forbid_tf32(kind: str) -> ExitStack:
    """Do as `_set_ieee` does, with the switches that torch had before 2.9."""
    undo = ExitStack()
    if kind == "cuda":
        undo.callback(setattr, torch.backends.cudnn, "allow_tf32", torch.backends.cudnn.allow_tf32)
        torch.backends.cudnn.allow_tf32 = False
    undo.callback(torch.set_float32_matmul_precision, torch.get_float32_matmul_precision())
    torch.set_float32_matmul_precision("highest")
    return undo
