"""A stacked BiLSTM that needs no packed sequences.

Each direction is a forward LSTM of its own, the second over mirrored sentences. Padding thus
always comes last and reaches no real token, and a CPU can use its fused kernel, which is more
than twice as fast as the one for packed sequences.
"""

import torch
from torch import Tensor, nn

from amtool.network.padding import Padding
from amtool.settings import NetworkSettings


class Direction(nn.Module):
    """One direction of one layer. Whether `padding` is mirrored decides which."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(inputs, size)
        with torch.no_grad():
            for gate in self.lstm.get_parameter("weight_hh_l0").chunk(4):
                nn.init.orthogonal_(gate)

    def forward(self, vectors: Tensor, padding: Padding) -> Tensor:
        """Run the LSTM over (N, inputs) in the order of `padding`, and return (N, size)."""
        steps = padding.steps(vectors)
        if not steps.is_cuda:
            return padding.from_steps(self.lstm(steps)[0])
        # Autocast may give cuDNN's LSTM float16 for bfloat16, in which small gradients vanish.
        with torch.autocast("cuda", enabled=False):
            return padding.from_steps(self.lstm(steps.float())[0])


class Layer(nn.Module):
    """One bidirectional layer, with layer normalisation of its output."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.rightward = Direction(inputs, size)
        self.leftward = Direction(inputs, size)
        self.norm = nn.LayerNorm(2 * size)

    def forward(self, vectors: Tensor, padding: Padding, mirrored: Padding) -> Tensor:
        """Encode (N, inputs) as (N, 2 * size). `mirrored` is `padding.mirrored()`."""
        both = [self.rightward(vectors, padding), self.leftward(vectors, mirrored)]
        states: Tensor = self.norm(torch.cat(both, dim=1))
        return states


class Encoder(nn.Module):
    """The BiLSTM of the `fast` architecture. `size` is the width of its output.

    Layers after the first have residual connections, which speed up learning.
    """

    def __init__(self, inputs: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.size = 2 * settings.lstm_size if settings.lstm_layers else inputs
        self.dropout = settings.dropout
        self.layers = nn.ModuleList(
            Layer(self.size if depth else inputs, settings.lstm_size)
            for depth in range(settings.lstm_layers)
        )

    def forward(self, vectors: Tensor, padding: Padding) -> Tensor:
        """Encode (N, inputs) as (N, size). With no layers, return the input as it is."""
        if not self.layers:
            return vectors
        mirrored = padding.mirrored()
        first, *others = self.layers
        states = first(vectors, padding, mirrored)
        for layer in others:
            below = padding.dropout(states, self.dropout, self.training)
            states = states + layer(below, padding, mirrored)
        return padding.dropout(states, self.dropout, self.training)
