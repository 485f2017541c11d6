"""Choosing where the network runs, and in which precision."""

import torch

from amtool.errors import AmtoolError

_REMEDY = "give --device auto, cpu, cuda, cuda:N or mps"


def find_device(name: str = "auto") -> torch.device:
    """Return the torch device with this name. `auto` is a CUDA GPU if there is one, else the CPU.

    Raises:
        AmtoolError: If the name is malformed, or the machine has no such device.
    """
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    counts = {"cpu": 1, "cuda": torch.cuda.device_count(), "mps": torch.mps.device_count()}
    kind, colon, number = name.partition(":")
    if kind not in counts or (colon and not number.isdecimal()):
        raise AmtoolError(f"{name!r} is not a device", remedy=_REMEDY)
    if int(number or 0) >= counts[kind]:
        raise AmtoolError(
            f"torch {torch.__version__} finds no device {name} on this machine",
            remedy="give --device cpu, or install a build of torch for your GPU",
        )
    return torch.device("cpu") if kind == "cpu" else torch.device(kind, int(number or 0))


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
