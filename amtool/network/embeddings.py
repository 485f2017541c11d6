"""A vector for each position, from its word, lemma, tags, characters and pretrained vectors.

Training applies word dropout: it replaces words by UNKNOWN at random, rare ones most often, so that
the network learns to read unknown words by their spelling. It also drops all the part-of-speech and
entity tags of some sentences, since raw text has none.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import dropout, embedding_bag

from amtool.errors import AmtoolError
from amtool.network.inputs import RESERVED, TAGS, UNKNOWN, Inputs, InputVocabulary, feature_sizes
from amtool.network.linear import Linear
from amtool.network.mixing import Mix
from amtool.network.padding import Padding
from amtool.network.pretrained import Transformer
from amtool.network.vectors import Vectors
from amtool.settings import NetworkSettings

CHARACTER_SIZE = 24
CHARACTER_WINDOW = 4


def embedding(count: int, size: int) -> nn.Embedding:
    """Make an embedding table that starts small, so that a few updates outweigh its noise."""
    table = nn.Embedding(count, size)
    nn.init.normal_(table.weight, std=0.1)
    return table


class Spelling(nn.Module):
    """A convolution over a word's characters, max-pooled."""

    def __init__(self, characters: int, size: int) -> None:
        super().__init__()
        self.characters = embedding(characters, CHARACTER_SIZE)
        self.filters = Linear(CHARACTER_WINDOW * CHARACTER_SIZE, size)

    def forward(self, spellings: Tensor) -> Tensor:
        """Embed W word forms: character indices (W, characters) to vectors (W, size)."""
        windows = spellings.unfold(1, CHARACTER_WINDOW, 1)
        if spellings.is_cpu and not torch.is_grad_enabled():  # MPS may lack `embedding_bag`
            return self._by_table(windows)
        responses: Tensor = self.filters(self.characters(windows).flatten(2))
        return responses.max(dim=1).values  # whose backward pass is quicker than that of `amax`

    def _by_table(self, windows: Tensor) -> Tensor:
        """Compute the same in a quarter of the time, by adding up what each character contributes.

        The table has a row for each character at each place of a window.
        """
        filters = self.filters.weight.view(-1, CHARACTER_WINDOW, CHARACTER_SIZE)
        table = torch.einsum("ce,fpe->cpf", self.characters.weight, filters).flatten(0, 1)
        rows = windows * CHARACTER_WINDOW + torch.arange(CHARACTER_WINDOW)
        responses = embedding_bag(rows.flatten(0, 1), table.float().contiguous(), mode="sum")
        return responses.view(*windows.shape[:2], -1).amax(dim=1) + self.filters.bias


class Feature(nn.Module):
    """The embedding of one feature, such as the lemma. Each value has its own dropout rate."""

    dropout_rates: Tensor

    def __init__(self, size: int, dropout_rates: list[float]) -> None:
        super().__init__()
        self.values = embedding(RESERVED + len(dropout_rates), size)
        rates = torch.tensor([0.0] * RESERVED + dropout_rates)
        self.register_buffer("dropout_rates", rates, persistent=False)

    def forward(self, values: Tensor, draws: Tensor | None) -> Tensor:
        """Embed the indices `values` (N,) as (N, size).

        `draws` (N,) has a uniform random number for each row, or is None for no dropout. A value
        becomes UNKNOWN where its draw is below its dropout rate.
        """
        if draws is not None:
            values = values.masked_fill(draws < self.dropout_rates[values], UNKNOWN)
        vectors: Tensor = self.values(values)
        return vectors


class Embeddings(nn.Module):
    """Concatenates all that is known of a position into one vector of `size` numbers.

    In order: the spelling, the learned features, the static word vector, and the pretrained
    encoder's output. The settings may leave out any of them.
    """

    def __init__(
        self,
        vocabulary: InputVocabulary,
        settings: NetworkSettings,
        transformer: Transformer | None,
    ) -> None:
        super().__init__()
        self.paper, self.dropout = settings.architecture == "paper", settings.input_dropout
        self.tag_dropout = settings.tag_dropout
        sizes = feature_sizes(settings) | {"vector": vocabulary.vector_size}
        self.features = nn.ModuleDict()
        for name in vocabulary.features:
            counts = vocabulary.counts[name].values()
            rates = [_dropout_rate(name, count, settings) for count in counts]
            self.features[name] = Feature(sizes[name], rates).requires_grad_(name != "vector")
        characters = vocabulary.size("character")
        self.spelling = (
            Spelling(characters, settings.spelling_size) if settings.spelling_size else None
        )
        self.mix = Mix(transformer, settings) if transformer else None

        # Pretrained vectors have scales of their own, so each kind is normalised apart.
        learned = sum(sizes[name] for name in self.features if name != "vector")
        widths = (
            learned + settings.spelling_size,
            sizes["vector"],
            self.mix.size if self.mix else 0,
        )
        self.widths = [width for width in widths if width]
        self.size = sum(self.widths)
        if not self.size:
            raise AmtoolError("the network would read nothing", remedy="set word_size above 0")
        self.norms = nn.ModuleList(
            nn.Identity() if self.paper else nn.LayerNorm(width) for width in self.widths
        )

    def set_vectors(self, vectors: Vectors) -> None:
        """Copy in the static word vectors that the vocabulary was built with. They stay frozen."""
        table = self.features["vector"].get_parameter("values.weight")
        table[RESERVED:] = torch.from_numpy(vectors.values)

    def forward(self, inputs: Inputs, padding: Padding) -> Tensor:
        """Embed a batch, and return (N, size)."""
        draws = self._dropout_draws(inputs, padding) if self.training else {}
        parts = [
            feature(inputs.features[:, column], draws.get(name))
            for column, (name, feature) in enumerate(self.features.items())
        ]
        if self.spelling:
            parts.insert(0, self.spelling(inputs.spellings).float().index_select(0, inputs.forms))
        if self.mix:
            parts.append(self.mix(inputs.sentences).float())
        groups = torch.cat(parts, dim=1).split(self.widths, dim=1)
        normalized = [norm(group) for norm, group in zip(self.norms, groups, strict=True)]
        vectors = torch.cat(normalized, dim=1) if len(normalized) > 1 else normalized[0]
        if self.paper:
            return dropout(vectors, self.dropout, self.training)
        return padding.dropout(vectors, self.dropout, self.training)

    def _dropout_draws(self, inputs: Inputs, padding: Padding) -> dict[str, Tensor]:
        """Draw the random numbers (N,) that decide where each feature is dropped.

        A word and its lemma share a draw, since either would give the other away. All the tags of a
        sentence share one too. A tagged corpus has lemmas of its own, which raw text lacks, so
        those are also dropped whenever the tags are.
        """
        word = lemma = torch.rand(inputs.forms.shape, device=inputs.forms.device)
        tag = torch.rand(inputs.lengths.shape, device=word.device)[padding.sentence]
        if "pos" in self.features:
            tagged = inputs.features[:, list(self.features).index("pos")] >= RESERVED
            lemma = word.masked_fill(tagged & (tag < self.tag_dropout), -1)
        return {"word": word, "lemma": lemma, **dict.fromkeys(TAGS, tag)}


def _dropout_rate(feature: str, count: int, settings: NetworkSettings) -> float:
    """Return the probability that training drops a value that the corpus has `count` times."""
    if feature in TAGS:
        return settings.tag_dropout
    if feature == "vector":
        return 0.0
    kept = (1 - settings.word_dropout) * count / (count + settings.rare_word_count)
    return 1 - kept
