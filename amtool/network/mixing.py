"""The learned mix of a pretrained encoder's layers."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from amtool.network.pretrained import Transformer
from amtool.settings import NetworkSettings

Features = Callable[[Sequence[Sequence[str]]], Tensor]


class Mix(nn.Module):
    """A scalar mix, as in ELMo: a softmax-weighted sum of the encoder's bands, times a scale.

    A fine-tuned encoder is the submodule `tuned`. A frozen one is no submodule, so it is neither
    trained nor saved, and training sets `cache` to read its stored output instead.
    """

    def __init__(self, transformer: Transformer, settings: NetworkSettings) -> None:
        super().__init__()
        self.tuned = transformer if settings.tuned_layers else None
        self._unregistered = (transformer,)  # torch does not look for submodules in a tuple
        self.cache: Features | None = None
        self.size = transformer.size
        self.weights = nn.Parameter(torch.zeros(len(transformer.bands)))
        self.scale = nn.Parameter(torch.ones(1))

    @property
    def transformer(self) -> Transformer:
        """The pretrained encoder, whether frozen or fine-tuned."""
        return self._unregistered[0]

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Encode sentences of N words in all, and return (N, size)."""
        device = self.weights.device
        features = self.tuned or self.cache or self.transformer.to(device)
        bands = features(sentences).to(device, self.weights.dtype)
        return self.scale * (self.weights.softmax(0)[:, None] * bands).sum(1)  # quicker than `@`
