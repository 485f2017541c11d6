"""The paper's layers, after Kiperwasser and Goldberg (2016): what the `paper` presets use.

They take and return what their faster counterparts in `bilstm` and `scorers` do, except that the
arc and label scorers also take the learned state that stands for no head.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from amtool.network.padding import Padding
from amtool.settings import NetworkSettings


class VariationalLstm(nn.Module):
    """An LSTM in one direction, which drops the same hidden units at every step of a sentence."""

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
        """Run the LSTM over (N, inputs) in the order of `padding`, and return (N, size)."""
        hidden = cell = vectors.new_zeros(len(padding.lengths), self.size)
        kept = dropout(torch.ones_like(hidden), self.recurrent_dropout, self.training)
        states = []
        for step in padding.pad(self.input(vectors)).unbind(1):
            gates = step + self.recurrent(hidden)
            input_gate, forget_gate, candidate, output_gate = gates.chunk(4, dim=1)
            cell = forget_gate.sigmoid() * cell + input_gate.sigmoid() * candidate.tanh()
            hidden = output_gate.sigmoid() * cell.tanh() * kept
            states.append(hidden)
        return padding.unpad(torch.stack(states, dim=1))


class PaperEncoder(nn.Module):
    """A stacked BiLSTM with variational dropout. `size` is the width of its output."""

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
        """Encode (N, inputs) as (N, size)."""
        mirrored = padding.mirrored()
        for rightward, leftward in zip(self.rightward, self.leftward, strict=True):
            states = torch.cat([rightward(states, padding), leftward(states, mirrored)], dim=1)
            states = padding.dropout(states, self.dropout, self.training)
        return states


class PaperArcScorer(nn.Module):
    """Scores every pair of positions as v · tanh(W head + U dependent + b)."""

    PAIRS = 1 << 18  # that are scored at once, so that a long sentence fits in memory

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.head = nn.Linear(inputs, size)
        self.dependent = nn.Linear(inputs, size, bias=False)
        self.output = nn.Linear(size, 1, bias=False)

    def forward(self, states: Tensor, padding: Padding, no_head: Tensor) -> Tensor:
        """Score arcs as (N, 1 + T). Column 0 is no head, whose state is `no_head` (inputs,)."""
        heads = padding.pad(self.head(states))
        heads = torch.cat([self.head(no_head).expand(len(heads), 1, -1), heads], dim=1)
        rows = max(self.PAIRS // heads.shape[1], 1)
        parts = zip(padding.sentence.split(rows), self.dependent(states).split(rows), strict=True)
        scores = [
            self.output((heads[sentences] + dependents[:, None]).tanh())
            for sentences, dependents in parts
        ]
        return padding.only_possible_heads(torch.cat(scores).squeeze(2).float())


class PaperLabelScorer(nn.Module):
    """Scores the edge labels of given arcs as V tanh(W head + U dependent + b) + c."""

    def __init__(self, inputs: int, size: int, labels: int) -> None:
        super().__init__()
        self.head = nn.Linear(inputs, size)
        self.dependent = nn.Linear(inputs, size, bias=False)
        self.output = nn.Linear(size, labels)

    def forward(
        self, states: Tensor, padding: Padding, rows: Tensor | slice, heads: Tensor, no_head: Tensor
    ) -> Tensor:
        """Score the arcs into R `rows` as (R, labels). `heads` (R,) has positions, or NO_HEAD."""
        head_states = states[padding.rows[padding.sentence[rows], heads.clamp(min=0)]]
        head_states = torch.where(heads[:, None] < 0, no_head, head_states)
        scores: Tensor = self.output((self.head(head_states) + self.dependent(states[rows])).tanh())
        return scores.float()


class PaperTagger(nn.Module):
    """A perceptron with one hidden layer, which scores supertags or lexical labels."""

    def __init__(self, inputs: int, size: int, classes: int, rate: float) -> None:
        super().__init__()
        self.hidden = nn.Sequential(nn.Linear(inputs, size), nn.Tanh(), nn.Dropout(rate))
        self.output = nn.Linear(size, classes)

    def forward(self, states: Tensor, supertags: Tensor | None = None) -> Tensor:
        """Score (rows, inputs) as (rows, classes). The paper's taggers ignore `supertags`."""
        scores: Tensor = self.output(self.hidden(states))
        return scores.float()
