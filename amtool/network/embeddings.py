"""A vector for each position, from its word, lemma, tags and characters.

Training hides words at random, rare ones most often, so that the network learns to read unknown
words by their spelling. It hides all the tags of some sentences, since raw text has none.
"""

import torch
from torch import Tensor, nn

from amtool.network.inputs import RESERVED, TAGS, UNKNOWN, Inputs, InputVocabulary
from amtool.network.layout import Layout
from amtool.settings import NetworkSettings

CHARACTER_SIZE = 24
CHARACTER_WINDOW = 4


def embedding(count: int, size: int) -> nn.Embedding:
    """An embedding that starts small, so that a few updates outweigh a rare item's noise."""
    table = nn.Embedding(count, size)
    nn.init.normal_(table.weight, std=0.1)
    return table


class Spelling(nn.Module):
    """A convolution over a word's characters, max-pooled."""

    def __init__(self, characters: int, size: int) -> None:
        super().__init__()
        self.characters = embedding(characters, CHARACTER_SIZE)
        self.filters = nn.Linear(CHARACTER_WINDOW * CHARACTER_SIZE, size)

    def forward(self, spellings: Tensor) -> Tensor:
        """(W, characters) to (W, size)."""
        windows = self.characters(spellings.unfold(1, CHARACTER_WINDOW, 1)).flatten(2)
        responses: Tensor = self.filters(windows)
        return responses.max(dim=1).values


class Feature(nn.Module):
    """The embedding of one feature, with the chance that training hides each of its values."""

    hiding: Tensor

    def __init__(self, size: int, hiding: list[float]) -> None:
        super().__init__()
        self.values = embedding(RESERVED + len(hiding), size)
        self.register_buffer("hiding", torch.tensor([0.0] * RESERVED + hiding), persistent=False)

    def forward(self, values: Tensor, luck: Tensor | None) -> Tensor:
        """(N,) to (N, size). A value is hidden where its `luck`, from 0 to 1, is too low."""
        if luck is not None:
            values = values.masked_fill(luck < self.hiding[values], UNKNOWN)
        vectors: Tensor = self.values(values)
        return vectors


class Embeddings(nn.Module):
    def __init__(self, vocabulary: InputVocabulary, settings: NetworkSettings) -> None:
        super().__init__()
        sizes = {"word": settings.word_size, "lemma": settings.lemma_size}
        sizes |= dict.fromkeys(TAGS, settings.tag_size)
        self.features = nn.ModuleDict()
        for name in vocabulary.features:
            hiding = [_hiding(name, count, settings) for count in vocabulary.counts[name].values()]
            self.features[name] = Feature(sizes[name], hiding)
        self.spelling = Spelling(vocabulary.size("character"), settings.spelling_size)
        self.size = settings.spelling_size + sum(sizes[name] for name in vocabulary.features)
        self.norm = nn.LayerNorm(self.size)

    def forward(self, inputs: Inputs, layout: Layout) -> Tensor:
        """Return (N, size)."""
        word_luck = tag_luck = None
        if self.training:  # one draw hides a word with its lemma, which would give it away
            word_luck = torch.rand(inputs.forms.shape, device=inputs.forms.device)
            tag_luck = torch.rand(inputs.lengths.shape, device=word_luck.device)[layout.sentence]
        parts = [
            feature(inputs.features[:, column], tag_luck if name in TAGS else word_luck)
            for column, (name, feature) in enumerate(self.features.items())
        ]
        parts.append(self.spelling(inputs.spellings).float().index_select(0, inputs.forms))
        vectors: Tensor = self.norm(torch.cat(parts, dim=1))
        return vectors


def _hiding(feature: str, count: int, settings: NetworkSettings) -> float:
    if feature in TAGS:
        return settings.tag_dropout
    kept = (1 - settings.word_dropout) * count / (count + settings.rare_word_count)
    return 1 - kept
