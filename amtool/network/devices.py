"""Choosing where the network runs, and in which precision."""

import torch

from amtool.errors import AmtoolError

_REMEDY = "give --device auto, cpu, cuda, cuda:N or mps"
_KINDS = {"cpu": torch.cpu, "cuda": torch.cuda, "mps": torch.mps}


def find_device(name: str = "auto") -> torch.device:
    """Return the torch device with this name. `auto` is a CUDA GPU if one is usable, else the CPU.

    Raises:
        AmtoolError: If the name is malformed, or this process has no such device.
    """
    if name == "auto":
        name = "cuda" if not is_lost_to_fork("cuda") and torch.cuda.is_available() else "cpu"
    kind, colon, number = name.partition(":")
    if kind not in _KINDS or (colon and not number.isdecimal()):
        raise AmtoolError(f"{name!r} is not a device", remedy=_REMEDY)
    if is_lost_to_fork(kind):
        raise AmtoolError(
            f"{name} cannot be used in a process that was forked after its parent had used {kind}",
            remedy="give --device auto, or start processes with multiprocessing's method `spawn`",
        )
    # Only the kind that is asked for is counted, since counting GPUs may wake their driver.
    count = _KINDS[kind].device_count()
    if int(number or 0) >= count:
        remedy = "give --device cpu, or install a build of torch for your GPU"
        raise AmtoolError(
            f"torch {torch.__version__} finds no device {name} on this machine",
            remedy=f"the last that it sees is {kind}:{count - 1}" if count else remedy,
        )
    return torch.device("cpu") if kind == "cpu" else torch.device(kind, int(number or 0))


def is_lost_to_fork(kind: str) -> bool:
    """Tell whether this process was forked after its parent had used this type of device."""
    return kind in ("cuda", "mps") and bool(_KINDS[kind]._is_in_bad_fork())


def has_bfloat16(device: torch.device) -> bool:
    """Tell whether the hardware has bfloat16. Emulating it is slow, and breaks the LSTM."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return (
        device.type == "cpu"
        and torch.cpu._is_avx512_bf16_supported()
        and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )


def has_int8(device: torch.device) -> bool:
    """Tell whether this is a CPU with AVX-512 VNNI, without which int8 products are a slow loop."""
    return device.type == "cpu" and torch.cpu._is_vnni_supported()
