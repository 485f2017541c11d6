"""Choosing where the network runs, and in which precision."""

import torch

from amtool.errors import AmtoolError

_REMEDY = "give --device auto, cpu, cuda, cuda:N or mps"


def find_device(name: str = "auto") -> torch.device:
    """The device of that name, checked to exist. `auto` is a CUDA GPU if there is one."""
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
    """Whether the hardware computes in bfloat16. Emulating it is slow, and breaks the LSTM."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return (
        device.type == "cpu"
        and torch.cpu._is_avx512_bf16_supported()
        and bool(torch.ops.mkldnn._is_mkldnn_bf16_supported())
    )


def has_int8(device: torch.device) -> bool:
    """Whether the CPU multiplies bytes by AVX-512 VNNI. Without it torch falls back on a loop."""
    return device.type == "cpu" and torch.cpu._is_vnni_supported()
