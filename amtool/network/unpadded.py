"""Running the layers of BERT and its kin on a batch's pieces alone, without its padding.

Sentences of as many words differ in their pieces, so a fifth of a batch is padding. Only attention
needs the padded shape. All else, which is nearly all the work, treats each piece on its own, and so
runs on the R real pieces laid end to end. The weights and the sublayers are transformers' own.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

_BERT_LAYERS = ("bert", "camembert", "roberta", "xlm-roberta")  # the model types that share them
_BLOCK = 512  # rows at a time in the feed-forward sublayer, whose middle is four times as wide


def has_bert_layers(config: Any) -> bool:
    """Tell whether an encoder of this configuration is one that `unpadded_layers` can run."""
    positions = getattr(config, "position_embedding_type", "absolute")
    return config.model_type in _BERT_LAYERS and not config.is_decoder and positions == "absolute"


def unpadded_rows(mask: Tensor) -> Tensor:
    """Give each cell of the windows (W, T) its row among the real pieces.

    Padding gets the row of its window's last piece:

    >>> unpadded_rows(torch.tensor([[1, 1, 0], [1, 1, 1]])).tolist()
    [0, 1, 1, 2, 3, 4]
    """
    return mask.flatten().cumsum(0) - 1


def unpadded_layers(model: Any, pieces: Tensor, mask: Tensor) -> Iterator[Tensor]:
    """Yield the states (R, size) that each layer gives the real pieces, with no dropout.

    Args:
        model: An encoder that `has_bert_layers`, in evaluation mode.
        pieces: (W, T) the windows' pieces, with padding at their ends.
        mask: (W, T) 1 outside the padding.
    """
    rows, real = unpadded_rows(mask), mask.flatten().nonzero().flatten()
    visible = mask.bool()[:, None, None, :]
    shape = (*mask.shape, model.config.num_attention_heads, -1)
    states = model.embeddings(input_ids=pieces).flatten(0, 1).index_select(0, real)
    for layer in model.encoder.layer:
        heads = layer.attention.self
        query, key, value = (
            projection(states).index_select(0, rows).view(shape).transpose(1, 2)
            for projection in (heads.query, heads.key, heads.value)
        )
        context = scaled_dot_product_attention(query, key, value, visible)
        context = context.transpose(1, 2).reshape(len(rows), -1).index_select(0, real)
        blocks = layer.attention.output(context, states).split(_BLOCK)
        states = torch.cat([layer.output(layer.intermediate(block), block) for block in blocks])
        yield states
