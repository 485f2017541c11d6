"""The scorer of each node's properties, such as tense and number.

A node's properties come as one *bundle*, since few of their combinations occur: EDS has about 150.
"""

from torch import Tensor, nn, repeat_interleave
from torch.nn.functional import relu_

from amtool.network.embeddings import embedding
from amtool.network.linear import Linear
from amtool.network.padding import Padding
from amtool.network.spans import NodeBatch


class PropertyScorer(nn.Module):
    """Scores a node's bundle from its token, its supertag, and which node of that it is."""

    def __init__(self, inputs: int, size: int, supertags: int, kinds: int, bundles: int) -> None:
        super().__init__()
        self.token = Linear(inputs, size)
        self.kind = nn.Embedding(kinds, size)
        self.supertag = embedding(supertags, size)
        self.output = Linear(size, bundles)

    def forward(
        self, states: Tensor, padding: Padding, supertags: Tensor, nodes: NodeBatch
    ) -> Tensor:
        """Score M nodes as (M, bundles), from all rows' states (N, inputs) and supertags (N,)."""
        rows = padding.rows[repeat_interleave(nodes.counts), nodes.tokens]
        owners = self.token(states) + self.supertag(supertags)
        scores: Tensor = self.output(relu_(owners.index_select(0, rows) + self.kind(nodes.kinds)))
        return scores.float()
