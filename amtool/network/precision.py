"""Parsing in fewer bits than float32, where the hardware gains by it.

In bfloat16 the network runs under autocast, as it does in training. In int8 a copy of it is
quantised dynamically: its large matrices are rounded once, and their inputs at each call. Every row
has a scale of its own, which maps its largest magnitude to 127. So [0.5, -2.0] is stored as [32,
-127], with the scale 2 / 127.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy

import torch
from torch import Tensor, nn

from amtool.errors import AmtoolError
from amtool.network.devices import has_bfloat16, has_int8
from amtool.network.float32 import true_float32
from amtool.network.model import Network

_INT8_MAX = 127
# In smaller layers, rounding and scaling cost more than the product saves.
_MIN_INPUTS, _MIN_HIDDEN_SIZE = 256, 192


def check_precision(device: torch.device, precision: str) -> None:
    """Raise AmtoolError if the precision is unknown, or the device does not have it."""
    checks = {"float32": lambda _: True, "bfloat16": has_bfloat16, "int8": has_int8}
    if precision not in checks:
        remedy = "give --precision float32, bfloat16 or int8"
        raise AmtoolError(f"{precision!r} is not a precision", remedy=remedy)
    if not checks[precision](device):
        usable = " or ".join(name for name, check in checks.items() if check(device))
        problem = f"this machine's {device} has no instructions for {precision}"
        if precision == "int8" and device.type != "cpu":
            problem = f"int8 runs only on a CPU, and not on {device}"
        or_cpu = ", or --device cpu" if checks[precision](torch.device("cpu")) else ""
        raise AmtoolError(problem, remedy=f"give --precision {usable}{or_cpu}")


def for_parsing(network: Network, precision: str) -> Network:
    """Return the network to run under `computing_in`: a quantised copy for int8, else the same one.

    Raises:
        AmtoolError: If the precision is unknown, or the network's device does not have it.
    """
    check_precision(network.device, precision)
    return _quantized_copy(network) if precision == "int8" else network


@contextmanager
def computing_in(device: torch.device, precision: str) -> Iterator[None]:
    """Run a network's operations under autocast for bfloat16, and otherwise in true float32."""
    is_mixed = precision == "bfloat16"
    with (
        torch.autocast(device.type, torch.bfloat16, enabled=is_mixed),
        nullcontext() if is_mixed else true_float32(device),
    ):
        yield


def quantize_layers(modules: Iterable[nn.Module]) -> None:
    """Quantise in place the large linear and LSTM layers that are children of these modules."""
    for parent in list(modules):
        for name, layer in parent.named_children():
            if isinstance(layer, nn.Linear) and layer.in_features >= _MIN_INPUTS:
                setattr(parent, name, Int8Linear(layer.weight, layer.bias))
            elif isinstance(layer, nn.LSTM) and layer.hidden_size >= _MIN_HIDDEN_SIZE:
                setattr(parent, name, Int8Lstm(layer))


def _quantized_copy(network: Network) -> Network:
    """Copy a network in int8, but for its embeddings, which it shares with the original.

    Those include any pretrained encoder, and some have outliers that int8 cannot hold.
    """
    shared = [*network.parameters(), network.embeddings]
    copy = deepcopy(network, {id(part): part for part in shared})
    embeddings = set(copy.embeddings.modules())
    quantize_layers(module for module in copy.modules() if module not in embeddings)
    return copy


def _quantize(rows: Tensor) -> tuple[Tensor, Tensor]:
    """Round (..., size) to int8, and return that with the scale (..., 1) of each row.

    A row has its own scale so that its result does not depend on the rest of its batch.
    """
    scale = rows.abs().amax(dim=-1, keepdim=True).clamp_(min=1e-12).div_(_INT8_MAX)
    return (rows / scale).round_().to(torch.int8), scale


class Int8Linear(nn.Module):
    """A quantised linear layer: `bytes` (inputs, outputs), with each output's scale in `unit`."""

    def __init__(self, weight: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        rounded, scale = _quantize(weight.detach())
        self.bytes, self.unit = rounded.T.contiguous(), scale.flatten()
        self.bias = torch.zeros(len(weight)) if bias is None else bias.detach()

    def forward(self, vectors: Tensor) -> Tensor:
        return self.scaled(*self.product(vectors))

    def product(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        """Quantise (..., inputs), and return the integer product and each row's scale."""
        rounded, scale = _quantize(vectors)
        product = torch._int_mm(rounded.reshape(-1, len(self.bytes)), self.bytes)
        return product.view(*vectors.shape[:-1], len(self.bias)), scale

    def scaled(self, product: Tensor, scale: Tensor) -> Tensor:
        """Turn what `product` returns into float32 (..., outputs), and add the bias."""
        result = product.float().mul_(scale)
        return torch.addcmul(self.bias, result, self.unit, out=result)


class Int8Lstm(nn.Module):
    """A quantised LSTM of one layer and one direction.

    As tanh(x) = 2·sigmoid(2x) - 1, doubling the candidate's weights lets one sigmoid serve it and
    the three gates.
    """

    def __init__(self, lstm: nn.LSTM) -> None:
        super().__init__()
        self.size = lstm.hidden_size
        doubled = torch.tensor([1.0, 1.0, 2.0, 1.0]).repeat_interleave(self.size)
        input, recurrent, *biases = (weight.detach() for weight in lstm.parameters())
        self.input = Int8Linear(input * doubled[:, None], torch.add(*biases) * doubled)
        # A hidden state lies between -1 and 1, so one scale fits them all.
        self.recurrent = Int8Linear(recurrent * doubled[:, None] / _INT8_MAX, None)

    def forward(self, steps: Tensor) -> tuple[Tensor, None]:
        """Encode (T, B, inputs) as (T, B, size), in a pair as torch's LSTM gives it."""
        states = steps.new_empty(*steps.shape[:2], self.size)
        hidden, cell = steps.new_zeros(2, steps.shape[1], self.size)
        products, scales = self.input.product(steps)
        for product, scale, state in zip(products, scales, states, strict=True):
            gates = self.input.scaled(product, scale)  # a step at a time, which stays in the cache
            rounded = (hidden * _INT8_MAX).round_().to(torch.int8)
            gates.addcmul_(
                torch._int_mm(rounded, self.recurrent.bytes).float(), self.recurrent.unit
            )
            input_gate, forget_gate, candidate, output_gate = gates.sigmoid_().chunk(4, dim=1)
            # cell = forget_gate * cell + input_gate * (2 * candidate - 1)
            cell.mul_(forget_gate).addcmul_(input_gate, candidate, value=2).sub_(input_gate)
            hidden = torch.mul(output_gate, cell.tanh(), out=state)
        return states, None
