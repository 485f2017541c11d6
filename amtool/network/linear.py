"""A linear layer that is quick in bfloat16 on a CPU."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

ROW_STEP = 128


class Linear(nn.Linear):
    """`nn.Linear`, which under CPU autocast pads its rows to a multiple of ROW_STEP.

    In bfloat16, torch compiles and keeps a kernel for each shape that it meets. With a new number
    of rows in each batch, that takes a third of the training time on a CPU with AMX, and over 2 GB.
    """

    def forward(self, input: Tensor) -> Tensor:
        if not torch.is_autocast_enabled("cpu"):
            return super().forward(input)
        rows = input.flatten(0, -2)
        padded = pad(rows.to(torch.get_autocast_dtype("cpu")), (0, 0, 0, -len(rows) % ROW_STEP))
        return super().forward(padded)[: len(rows)].view(*input.shape[:-1], self.out_features)
