"""Parsing in fewer bits than float32, where the hardware gains by it.

In bfloat16 the network runs under autocast, as it does in training. In int8 a copy of it has its
large matrices rounded to bytes.
"""

from copy import deepcopy

import torch
from torch import Tensor, nn

from amtool.errors import AmtoolError
from amtool.network.devices import has_bfloat16, has_int8
from amtool.network.model import Network

_LARGEST = 127
_FEWEST_INPUTS = 192  # with fewer, rounding and scaling cost more than the product saves


def for_parsing(network: Network, precision: str) -> Network:
    """The network to run under `arithmetic`. The one that is given stays as it is."""
    checks = {"float32": lambda _: True, "bfloat16": has_bfloat16, "int8": has_int8}
    if precision not in checks:
        remedy = "give --precision float32, bfloat16 or int8"
        raise AmtoolError(f"{precision!r} is not a precision", remedy=remedy)
    if not checks[precision](network.device):
        usable = " or ".join(name for name, check in checks.items() if check(network.device))
        raise AmtoolError(
            f"this machine's {network.device} has no instructions for {precision}",
            remedy=f"give --precision {usable}",
        )
    return _in_bytes(network) if precision == "int8" else network


def arithmetic(device: torch.device, precision: str) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=precision == "bfloat16")


def _in_bytes(network: Network) -> Network:
    copy = deepcopy(network, {id(weight): weight for weight in network.parameters()})
    for parent in list(copy.modules()):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer.in_features >= _FEWEST_INPUTS:
                setattr(parent, name, Int8Linear(layer.weight, layer.bias))
    return copy


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and each row's unit. A row has its own, so that the rest of a batch is no matter."""
    unit = rows.abs().amax(dim=1, keepdim=True).clamp_(min=1e-12).div_(_LARGEST)
    return (rows / unit).round_().to(torch.int8), unit


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        rounded, unit = _rounded(weight.detach())
        self.bytes, self.unit = rounded.T.contiguous(), unit.flatten()
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        rounded, unit = _rounded(vectors.reshape(-1, vectors.shape[-1]))
        product = torch._int_mm(rounded, self.bytes).float().mul_(unit)
        torch.addcmul(self.bias, product, self.unit, out=product)
        return product.view(*vectors.shape[:-1], len(self.bias))
