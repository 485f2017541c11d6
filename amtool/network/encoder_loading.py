"""Building a text encoder with transformers: from a folder, whole, and with no fetched code.

Left to its defaults, transformers swaps in kernels from the Hub, and fills at random the layers
that it finds no weights for. Here the first never happens, and the second is an error.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from amtool.errors import AmtoolError
from amtool.network.empty_weights import EmptyWeights

# Where there is a GPU, these fetch a kernel as they are built, whatever `use_kernels` says.
FETCH_KERNELS = ("mra", "rwkv", "yoso")
_DECODER_DEPTHS = ("num_decoder_layers", "decoder_layers")
_OPTIONS: dict[str, Any] = {
    "trust_remote_code": False,
    "dtype": torch.float32,
    # None is transformers' own code. A config could name a kernel on the Hub instead.
    "attn_implementation": None,
    "experts_implementation": None,
}


def read_config_and_tokenizer(folder: str) -> tuple[Any, Any]:
    """Read an encoder's architecture and tokeniser from its folder.

    Raises:
        ValueError: If there is no tokeniser, or the architecture needs code from the Hub.
    """
    from transformers import AutoConfig, AutoTokenizer

    config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    if getattr(config, "quantization_config", None):
        raise ValueError("its weights are quantised, which takes code from elsewhere")
    if config.model_type in FETCH_KERNELS and torch.cuda.is_available():
        raise ValueError(f"where there is a GPU, {config.model_type} runs code from the Hub")
    vars(config).pop("transformers_weights", None)  # which could name a pickle
    for depth in _DECODER_DEPTHS:  # a decoder is never run
        if hasattr(config, depth):
            setattr(config, depth, 0)
    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no tokeniser")
    return config, tokenizer


def pretrained_encoder(folder: str, config: Any, *, safetensors_only: bool) -> nn.Module:
    """Build the encoder of `config`, with the weights in `folder`.

    Unless `safetensors_only`, those may be in torch's format, of which only tensors are read.

    Raises:
        ValueError: If a weight that the encoder uses is missing, or has another shape.
    """
    from transformers import AutoModel

    model, report = AutoModel.from_pretrained(
        folder,
        config=config,
        use_kernels=False,
        use_safetensors=safetensors_only or None,
        weights_only=True,
        ignore_mismatched_sizes=True,  # so that they are in the report
        output_loading_info=True,
        **_OPTIONS,
    )
    encoder = _encoder_of(model)
    unfit = {*report["missing_keys"], *(name for name, *_ in report["mismatched_keys"])}
    used = {id(weight) for weight in used_weights(encoder)}
    weights = model.state_dict(keep_vars=True)
    if names := sorted(name for name in unfit if id(weights.get(name)) in used):
        raise ValueError(
            f"its weights do not fit {type(model).__name__}: {len(names):,} missing or of "
            f"another shape, such as {names[0]}"
        )
    return encoder


def empty_encoder(config: Any, weights: Mapping[str, Tensor]) -> nn.Module:
    """Build the encoder of `config` with unset weights, in no more room than `weights` call for."""
    from transformers import AutoModel

    # An encoder-decoder makes its table of pieces three times, before it ties them.
    with EmptyWeights(weights, "cpu", copies=4):
        return _encoder_of(AutoModel.from_config(config, **_OPTIONS))


def used_weights(encoder: nn.Module) -> list[Tensor]:
    """List an encoder's stored tensors but for its pooler's, which many checkpoints lack."""
    weights = encoder.state_dict(keep_vars=True)
    return [weight for name, weight in weights.items() if "pooler" not in name]


def _encoder_of(model: Any) -> nn.Module:
    """A config that was saved from T5's encoder alone denies the decoder that its class has."""
    has_decoder = hasattr(model, "decoder") or getattr(model.config, "is_encoder_decoder", False)
    encoder: nn.Module = model.get_encoder() if has_decoder else model
    return encoder.eval()


@contextmanager
def reporting(failure: str, remedy: str) -> Iterator[None]:
    """Keep transformers quiet in the block, and turn its errors into a one-line AmtoolError."""
    try:
        with _quiet_transformers():
            yield
    except AmtoolError:
        raise
    except Exception as error:  # the hub, the tokenisers and the weights each have their own
        reason = str(error).strip().partition("\n")[0].rstrip(".")[:200]
        raise AmtoolError(f"{failure}: {reason}", remedy=remedy) from error


@contextmanager
def _quiet_transformers() -> Iterator[None]:
    """Silence transformers, whose report on the unused weights of its heads would only alarm."""
    from transformers.utils import logging

    level, bar = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(level)
        if bar:
            logging.enable_progress_bar()
