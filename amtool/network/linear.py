"""Linear layers that are quick on a CPU.

torch multiplies in float32 with MKL, and in bfloat16 with oneDNN. For a wide output, and on AMD's
processors, oneDNN is up to twice as fast in float32 too. But it compiles and keeps a kernel for
each shape that it meets. With a new number of rows in each batch, that takes a third of the
training time on a CPU with AMX, and over 2 GB. So rows are padded to a few sizes.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import linear, pad

ROW_STEP = 128
# The operation is that of torch's own compiler, and is no public one.
_HAS_BOTH = torch.backends.mkl.is_available() and hasattr(torch.ops.mkldnn, "_linear_pointwise")


class Linear(nn.Linear):
    """`nn.Linear`, which pads its rows to a multiple of ROW_STEP where it uses oneDNN."""

    def forward(self, input: Tensor) -> Tensor:
        if torch.is_autocast_enabled("cpu"):
            input = input.to(torch.get_autocast_dtype("cpu"))
        elif not (self._is_wide(input) and _suits_onednn(input)):
            return super().forward(input)
        rows = input.flatten(0, -2)
        padded = pad(rows, (0, 0, 0, -len(rows) % ROW_STEP))
        return by_onednn(self, padded)[: len(rows)].view(*input.shape[:-1], self.out_features)

    def _is_wide(self, input: Tensor) -> bool:
        return self.out_features > 2 * self.in_features and len(input) > 2 * ROW_STEP


def by_onednn(layer: nn.Linear, rows: Tensor) -> Tensor:
    """Apply a layer to (rows, inputs), with oneDNN in place of MKL unless it is being trained."""
    if not _suits_onednn(rows):
        return linear(rows, layer.weight, layer.bias)
    result: Tensor = torch.ops.mkldnn._linear_pointwise(
        rows, layer.weight, layer.bias, "none", [], ""
    )
    return result


def _suits_onednn(rows: Tensor) -> bool:
    is_plain = not torch.is_grad_enabled() and not torch.is_autocast_enabled("cpu")
    return _HAS_BOTH and is_plain and rows.is_cpu and rows.dtype == torch.float32
