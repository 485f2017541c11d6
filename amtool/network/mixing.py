"""The learned mix of a pretrained encoder's layers."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from amtool.network.pretrained import Transformer
from amtool.settings import NetworkSettings

Features = Callable[[Sequence[Sequence[str]]], Tensor]


class Mix(nn.Module):
    """Softmax weights, even at first, times a scale.

    A frozen encoder is no part of the module, so it is neither trained nor saved. Training
    replaces it by a `cache` of what it gives.
    """

    def __init__(self, transformer: Transformer, settings: NetworkSettings) -> None:
        super().__init__()
        self.tuned = transformer if settings.tuned_layers else None
        self._unregistered = (transformer,)
        self.cache: Features | None = None
        self.size = transformer.size
        self.weights = nn.Parameter(torch.zeros(len(transformer.bands)))
        self.scale = nn.Parameter(torch.ones(1))

    @property
    def transformer(self) -> Transformer:
        return self._unregistered[0]

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Return (N, size) for the N words."""
        device = self.weights.device
        features = self.tuned or self.cache or self.transformer.to(device)
        bands = features(sentences).to(device, self.weights.dtype)
        return self.scale * (self.weights.softmax(0)[:, None] * bands).sum(1)  # quicker than `@`
