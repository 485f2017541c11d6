"""Running the layers of BERT and its kin on a batch's pieces alone, without its padding.

Sentences of as many words differ in their pieces, so a fifth of a batch is padding. Only attention
needs the padded shape. All else, which is nearly all the work, treats each piece on its own, and so
runs on the R real pieces laid end to end. The weights are those of transformers' model.
"""

from collections.abc import Iterator
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from amtool.network.linear import by_onednn

_BERT_LAYERS = ("bert", "camembert", "roberta", "xlm-roberta")  # the model types that share them
# oneDNN compiles a kernel for each shape, and keeps 0.7 MB for it. So rows come in few numbers: in
# blocks of _BLOCK, and a last one that is filled up to a multiple of _STEP.
_BLOCK, _STEP = 512, 32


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

    `unpadded_rows` says where each piece is. A few rows at the end belong to none.

    Args:
        model: An encoder that `has_bert_layers`, in evaluation mode.
        pieces: (W, T) the windows' pieces, with padding at their ends.
        mask: (W, T) 1 outside the padding.
    """
    rows, real = unpadded_rows(mask), mask.flatten().nonzero().flatten()
    real = pad(real, (0, -len(real) % _STEP))
    visible = mask.bool()[:, None, None, :]
    shape = (*mask.shape, model.config.num_attention_heads, -1)
    states = model.embeddings(input_ids=pieces).flatten(0, 1).index_select(0, real)
    for layer in model.encoder.layer:
        heads, blocks = layer.attention.self, states.split(_BLOCK)
        projected = (
            torch.cat([by_onednn(projection, block) for block in blocks])
            for projection in (heads.query, heads.key, heads.value)
        )
        query, key, value = (x.index_select(0, rows).view(shape).transpose(1, 2) for x in projected)
        context = scaled_dot_product_attention(query, key, value, visible)
        context = context.transpose(1, 2).reshape(len(rows), -1).index_select(0, real)
        pairs = zip(context.split(_BLOCK), blocks, strict=True)
        states = torch.cat([_after_attention(layer, *pair) for pair in pairs])
        yield states


def _after_attention(layer: Any, context: Tensor, states: Tensor) -> Tensor:
    """Finish a layer: add the attended `context` to the states, and then feed them forward."""
    attention, middle, output = layer.attention.output, layer.intermediate, layer.output
    states = attention.LayerNorm(by_onednn(attention.dense, context) + states)
    hidden = middle.intermediate_act_fn(by_onednn(middle.dense, states))
    result: Tensor = output.LayerNorm(by_onednn(output.dense, hidden) + states)
    return result
