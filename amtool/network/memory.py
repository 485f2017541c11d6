"""What happens when a device runs out of memory: a smaller batch, or else an error of one line."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import torch

from amtool.errors import AmtoolError

Item = TypeVar("Item")
Result = TypeVar("Result")

# Only CUDA's allocator raises OutOfMemoryError. The driver, cuBLAS, cuDNN, MPS and the CPU's
# allocator say it in the text of a RuntimeError.
_NO_MEMORY = re.compile(r"out of memory|ALLOC(ATION)?_FAILED|DefaultCPUAllocator")


def is_out_of_memory(error: BaseException) -> bool:
    """Tell whether torch raised this error for want of memory, on any device."""
    if isinstance(error, torch.OutOfMemoryError):
        return True
    return isinstance(error, RuntimeError) and _NO_MEMORY.search(str(error)) is not None


@contextmanager
def needing_memory(device: torch.device, purpose: str, remedy: str) -> Iterator[None]:
    """Turn a want of memory in the block into an AmtoolError. `purpose` is such as "the model"."""
    try:
        yield
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        raise AmtoolError(f"{device} is out of memory for {purpose}", remedy=remedy) from error


def in_parts_that_fit(
    run: Callable[[Sequence[Item]], list[Result]],
    batch: Sequence[Item],
    too_large: Callable[[Item], AmtoolError],
) -> list[Result]:
    """Call `run` on a batch or, where memory runs out, on each half of it in the same way.

    Returns:
        The results of the parts, joined in order.

    Raises:
        AmtoolError: The one that `too_large` makes for an item that does not fit even alone.
    """
    try:
        return run(batch)
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        if len(batch) == 1:
            raise too_large(batch[0]) from error
    # Only here, past the handler, has the traceback let go of the failed attempt's tensors.
    halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
    return [result for half in halves for result in in_parts_that_fit(run, half, too_large)]
