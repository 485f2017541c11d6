"""Parsing in fewer bits than float32, where the hardware gains by it.

In bfloat16 the network runs under autocast, as it does in training. In int8 a copy of it has its
large matrices rounded to bytes.
"""

from collections.abc import Iterable
from copy import deepcopy

import torch
from torch import Tensor, nn

from amtool.errors import AmtoolError
from amtool.network.devices import has_bfloat16, has_int8
from amtool.network.model import Network

_LARGEST = 127
# In smaller layers, rounding and scaling cost more than the product saves.
_FEWEST_INPUTS, _FEWEST_UNITS = 256, 192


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


def round_to_bytes(modules: Iterable[nn.Module]) -> None:
    """Replace the large layers that are children of these modules."""
    for parent in list(modules):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer.in_features >= _FEWEST_INPUTS:
                setattr(parent, name, Int8Linear(layer.weight, layer.bias))
            elif isinstance(layer, nn.LSTM) and layer.hidden_size >= _FEWEST_UNITS:
                setattr(parent, name, Int8Lstm(layer))


def _in_bytes(network: Network) -> Network:
    """A pretrained encoder is left alone: some have outliers that bytes cannot hold."""
    shared = [*network.parameters(), network.embeddings]
    copy = deepcopy(network, {id(part): part for part in shared})
    embeddings = set(copy.embeddings.modules())
    round_to_bytes(module for module in copy.modules() if module not in embeddings)
    return copy


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Bytes, and each row's unit. A row has its own, so that the rest of a batch is no matter."""
    unit = rows.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-12).div_(_LARGEST)
    return (rows / unit).round_().to(torch.int8), unit


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        rounded, unit = _rounded(weight.detach())
        self.bytes, self.unit = rounded.T.contiguous(), unit.flatten()
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        return self.scaled(*self.product(vectors))

    def product(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """The product in whole numbers, and the unit of each row."""
        rounded, unit = _rounded(vectors)
        product = torch._int_mm(rounded.reshape(-1, len(self.bytes)), self.bytes)
        return product.view(*vectors.shape[:-1], len(self.bias)), unit

    def scaled(self, product: Tensor, unit: Tensor) -> Tensor:
        result = product.float().mul_(unit)
        return torch.addcmul(self.bias, result, self.unit, out=result)


class Int8Lstm(nn.Module):
    """One layer, forwards. As tanh(x) = 2·sigmoid(2x) - 1, one sigmoid serves all four gates."""

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.size = lstm.hidden_size
        doubled = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(self.size)
        input, recurrent, *biases = (weight.detach() for weight in lstm.parameters())
        self.input = Int8Linear(input * doubled[:, None], torch.add(*biases) * doubled)
        # A hidden state lies between -1 and 1, so one unit fits them all.
        self.recurrent = Int8Linear(recurrent * doubled[:, None] / _LARGEST, None)

    def forward(self, steps: Tensor) -> tuple[Tensor, None]:
        """(T, B, inputs) to (T, B, size), in a pair as torch's LSTM gives it."""
        states = steps.new_empty(*steps.shape[:2], self.size)
        hidden, cell = steps.new_zeros(2, steps.shape[1], self.size)
        for product, unit, state in zip(*self.input.product(steps), states, strict=True):
            gates = self.input.scaled(product, unit)  # a step at a time, which stays in the cache
            rounded = (hidden * _LARGEST).round_().to(torch.int8)
            gates.addcmul_(
                torch._int_mm(rounded, self.recurrent.bytes).float(), self.recurrent.unit
            )
            write, forget, news, show = gates.sigmoid_().chunk(4, dim=1)
            cell.mul_(forget).addcmul_(write, news, value=2).sub_(write)
            hidden = torch.mul(show, cell.tanh(), out=state)
        return states, None
