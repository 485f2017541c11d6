"""The `fast` architecture's scorers of arcs, edge labels, supertags and lexical labels.

Each reads the encoder's states, which are `inputs` wide, through a hidden layer of `size` units,
and returns float32 logits.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import relu_

from amtool.network.embeddings import embedding
from amtool.network.linear import Linear
from amtool.network.padding import Padding

_DISTANCE_STEPS = (1, 2, 3, 4, 5, 6, 8, 11, 16, 24, 40)
DISTANCES = 2 * len(_DISTANCE_STEPS) + 1


def distance_class(offsets: Tensor) -> Tensor:
    """Bucket signed distances into DISTANCES classes: exact when near, coarse when far.

    >>> distance_class(torch.tensor([-1, 0, 1, 6, 7, 8, 100])).tolist()
    [10, 11, 12, 17, 17, 18, 22]
    """
    steps = torch.tensor(_DISTANCE_STEPS, device=offsets.device)
    return len(steps) + offsets.sign() * torch.bucketize(offsets.abs(), steps, right=True)


def distances_from(padding: Padding) -> Tensor:
    """Return the class (N, T) of the distance from each row to each position of its sentence."""
    columns = torch.arange(padding.width, device=padding.position.device)
    return distance_class(columns - columns[:, None])[padding.position]


def zero_linear(inputs: int, outputs: int) -> Linear:
    """Make a linear layer whose weights and bias start at zero, so that all scores start equal."""
    layer = Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class ArcScorer(nn.Module):
    """A biaffine score, plus a bias that the dependent gives to the arc's distance.

    The layer `liking` computes those biases, and the dependent's score for having no head.
    """

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.head = Linear(inputs, size)
        self.dependent = Linear(inputs, size)
        self.query = zero_linear(size, size)
        self.liking = zero_linear(size, 1 + DISTANCES)
        self.scale = size**-0.5

    def forward(self, states: Tensor, padding: Padding) -> Tensor:
        """Score (N, inputs) as (N, 1 + T). Column 0 is no head, and column h + 1 is position h."""
        heads, dependents = relu_(self.head(states)), relu_(self.dependent(states))
        queries = self.query(dependents).mul_(self.scale)
        scores = padding.unpad(padding.pad(queries) @ padding.pad(heads).mT).float()
        headless, by_distance = self.liking(dependents).float().split([1, DISTANCES], dim=1)
        scores = scores + by_distance.gather(1, distances_from(padding))
        return padding.only_possible_heads(torch.cat([headless, scores], dim=1))


class LabelScorer(nn.Module):
    """Scores the edge labels of only the arcs that it is given, which costs N and not N × T."""

    def __init__(self, inputs: int, size: int, labels: int) -> None:
        super().__init__()
        self.head = Linear(inputs, size, bias=False)
        self.dependent = Linear(inputs, size)
        self.distance = embedding(DISTANCES, size)
        self.output = Linear(size, labels)

    def forward(
        self, states: Tensor, padding: Padding, rows: Tensor | slice, heads: Tensor
    ) -> Tensor:
        """Score the arcs into R `rows` as (R, labels).

        `heads` (R,) has positions in each row's sentence. A row with NO_HEAD is read as its own
        head.
        """
        position = padding.position[rows]
        heads = torch.where(heads < 0, position, heads)
        head_rows = padding.rows[padding.sentence[rows], heads]
        if isinstance(rows, slice):  # the projections are narrower to gather than the states
            head_vectors = self.head(states).index_select(0, head_rows)
        else:
            head_vectors = self.head(states.index_select(0, head_rows))
        distance = self.distance(distance_class(heads - position))
        hidden = self.dependent(states[rows]) + head_vectors + distance
        scores: Tensor = self.output(relu_(hidden))
        return scores.float()


class SupertagScorer(nn.Module):
    """A perceptron with one hidden layer, which scores each row's supertags."""

    def __init__(self, inputs: int, size: int, supertags: int) -> None:
        super().__init__()
        self.hidden = Linear(inputs, size)
        self.output = Linear(size, supertags)

    def forward(self, states: Tensor) -> Tensor:
        """Score (N, inputs) as (N, supertags)."""
        scores: Tensor = self.output(relu_(self.hidden(states)))
        return scores.float()


class LexicalScorer(nn.Module):
    """Scores the templates of lexical labels given the supertag, so that the label fits it."""

    def __init__(self, inputs: int, size: int, supertags: int, templates: int) -> None:
        super().__init__()
        self.hidden = Linear(inputs, size)
        self.supertag = nn.Embedding(supertags, size)
        nn.init.zeros_(self.supertag.weight)
        self.output = Linear(size, templates)

    def forward(self, states: Tensor, supertags: Tensor) -> Tensor:
        """Score L rows as (L, templates), from their states (L, inputs) and supertags (L,)."""
        scores: Tensor = self.output(relu_(self.hidden(states) + self.supertag(supertags)))
        return scores.float()
