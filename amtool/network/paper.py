"""The paper's layers, after Kiperwasser and Goldberg (2016): what the `paper` presets use.

They take and return what their faster namesakes in `encoder` and `scorers` do.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from amtool.network.padding import Padding
from amtool.settings import NetworkSettings


class VariationalLstm(nn.Module):
    """One direction. A sentence loses the same units of its hidden state at every step."""

    def __init__(self, inputs: int, size: int, recurrent_dropout: float) -> None:
        super().__init__()
        self.size, self.recurrent_dropout = size, recurrent_dropout
        self.input = nn.Linear(inputs, 4 * size, bias=False)
        self.recurrent = nn.Linear(size, 4 * size)
        with torch.no_grad():
            for gate in (*self.input.weight.chunk(4), *self.recurrent.weight.chunk(4)):
                nn.init.orthogonal_(gate)
            self.recurrent.bias.zero_()[size : 2 * size] = 1  # the forget gate starts open

    def forward(self, vectors: Tensor, padding: Padding) -> Tensor:
        """(N, inputs) to (N, size), read in the order of `padding`."""
        hidden = cell = vectors.new_zeros(len(padding.lengths), self.size)
        kept = dropout(torch.ones_like(hidden), self.recurrent_dropout, self.training)
        states = []
        for step in padding.pad(self.input(vectors)).unbind(1):
            write, forget, news, show = (step + self.recurrent(hidden)).chunk(4, dim=1)
            cell = forget.sigmoid() * cell + write.sigmoid() * news.tanh()
            hidden = show.sigmoid() * cell.tanh() * kept
            states.append(hidden)
        return padding.unpad(torch.stack(states, dim=1))


class PaperEncoder(nn.Module):
    def __init__(self, inputs: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.dropout = settings.dropout
        self.size = inputs
        self.rightward, self.leftward = nn.ModuleList(), nn.ModuleList()
        for _ in range(settings.lstm_layers):
            for stack in (self.rightward, self.leftward):
                stack.append(
                    VariationalLstm(self.size, settings.lstm_size, settings.recurrent_dropout)
                )
            self.size = 2 * settings.lstm_size

    def forward(self, states: Tensor, padding: Padding) -> Tensor:
        """(N, inputs) to (N, size)."""
        mirrored = padding.mirrored()
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            states = torch.cat([rightward(states, padding), leftward(states, mirrored)], dim=1)
            states = padding.dropout(states, self.dropout, self.training)
        return states


class PaperArcScorer(nn.Module):
    """v · tanh(W head + U dependent + b), for every pair."""

    PAIRS = 1 << 18  # that are scored at once, so that a long sentence fits in memory

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.head = nn.Linear(inputs, size)
        self.dependent = nn.Linear(inputs, size, bias=False)
        self.output = nn.Linear(size, 1, bias=False)

    def forward(self, states: Tensor, padding: Padding, no_head: Tensor) -> Tensor:
        """Return (N, 1 + T). Column 0 is no head, whose state is `no_head`."""
        heads = padding.pad(self.head(states))
        heads = torch.cat([self.head(no_head).expand(len(heads), 1, -1), heads], dim=1)
        rows = max(self.PAIRS // heads.shape[1], 1)
        parts = zip(padding.sentence.split(rows), self.dependent(states).split(rows), strict=True)
        scores = torch.cat(
            [self.output((heads[sentence] + own[:, None]).tanh()) for sentence, own in parts]
        )
        return padding.only_possible_heads(scores.squeeze(2).float())


class PaperLabelScorer(nn.Module):
    def __init__(self, inputs: int, size: int, labels: int) -> None:
        super().__init__()
        self.head = nn.Linear(inputs, size)
        self.dependent = nn.Linear(inputs, size, bias=False)
        self.output = nn.Linear(size, labels)

    def forward(
        self, states: Tensor, padding: Padding, rows: Tensor | slice, heads: Tensor, no_head: Tensor
    ) -> Tensor:
        """Return (R, labels), given some rows' head positions (R,), or -1."""
        above = states[padding.rows[padding.sentence[rows], heads.clamp(min=0)]]
        above = torch.where(heads[:, None] < 0, no_head, above)
        scores: Tensor = self.output((self.head(above) + self.dependent(states[rows])).tanh())
        return scores.float()


class PaperTagger(nn.Module):
    """Of supertags, or of lexical labels, which it chooses without looking at the supertag."""

    def __init__(self, inputs: int, size: int, classes: int, rate: float) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(inputs, size), nn.Tanh(), nn.Dropout(rate))
        self.output = nn.Linear(size, classes)

    def forward(self, states: Tensor, supertags: Tensor | None = None) -> Tensor:
        scores: Tensor = self.output(self.hidden(states))
        return scores.float()
