"""A Hugging Face encoder as a source of word vectors, frozen or with its top layers tuned.

Its layers are averaged in bands of neighbours, and a word gets one vector for each band. The
network learns how to mix those. No code from a hub or a folder is ever run.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from amtool.errors import AmtoolError
from amtool.network import pinned_encoder
from amtool.network.empty_weights import EmptyWeights
from amtool.network.pieces import Splitter, Windows
from amtool.network.saved_encoder import write_plain_copy
from amtool.settings import NetworkSettings

DEFAULT_WINDOW = 512
_POSITION_OFFSET = 2  # RoBERTa and its kin number their positions from 2
_FINGERPRINT_STEP = 50
_OPTIONS: dict[str, Any] = {"trust_remote_code": False, "dtype": torch.float32}


class Transformer(nn.Module):
    """A Hugging Face encoder with its tokeniser. Make one with `load` or `from_files`.

    `bands` lists the layers of each band, and `size` is the width of a band's vector.
    """

    def __init__(self, model: Any, tokenizer: Any, settings: NetworkSettings) -> None:
        super().__init__()
        config = model.config
        self.config = config
        self.model = model.get_encoder() if getattr(config, "is_encoder_decoder", False) else model
        self.size: int = config.hidden_size
        layers = config.num_hidden_layers
        self.bands = np.array_split(np.arange(layers), min(settings.layer_bands or layers, layers))
        self.pooling = settings.pooling
        positions = getattr(config, "max_position_embeddings", DEFAULT_WINDOW) - _POSITION_OFFSET
        self.split = Splitter(tokenizer, min(tokenizer.model_max_length, positions))
        self.tune(settings.tuned_layers)
        self._files: Mapping[str, bytes] = {}

    @staticmethod
    def load(settings: NetworkSettings) -> "Transformer":
        """Load the encoder that the settings name, without the layers above `encoder_layers`.

        The name is a folder, a Hub id or `owner/name@commit`, so this may download it.

        Raises:
            AmtoolError: If it cannot be found or read.
        """
        source = settings.encoder
        remedy = "give a text encoder's name on the Hugging Face Hub, or its folder"
        if pinned_encoder.is_pinned(source):
            source = str(pinned_encoder.folder_of(source))
            remedy = f"delete {source}, and fetch it again"
        with _loading(f"the encoder {settings.encoder}", remedy):
            from transformers import AutoModel

            config, tokenizer = _config_and_tokenizer(source)
            if 0 < settings.encoder_layers < config.num_hidden_layers:
                config.num_hidden_layers = settings.encoder_layers
            model = AutoModel.from_pretrained(source, config=config, **_OPTIONS)
            return Transformer(model.eval(), tokenizer, settings)

    @staticmethod
    def from_files(
        files: Mapping[str, bytes], settings: NetworkSettings, weights: Mapping[str, Tensor]
    ) -> "Transformer":
        """Rebuild a fine-tuned encoder from a model folder. The caller then loads its weights.

        Args:
            files: What `files` returned when the model was saved.
            settings: Those of the saved model.
            weights: The model's saved weights, which only limit the size of what is built.

        Raises:
            AmtoolError: If the files are damaged, or ask for far more than the weights hold.
        """
        remedy = "copy the model folder again"
        with _loading("the model's encoder", remedy), TemporaryDirectory() as folder:
            from transformers import AutoModel

            write_plain_copy(files, Path(folder))
            config, tokenizer = _config_and_tokenizer(folder)
            with EmptyWeights(weights, "cpu"):
                model = AutoModel.from_config(config, **_OPTIONS)
            transformer = Transformer(model.eval(), tokenizer, settings)
        transformer._files = files
        return transformer

    def tune(self, top: int) -> "Transformer":
        """Freeze all but the `top` layers, and return self.

        If `top` exceeds the number of layers, the embeddings are trained too.
        """
        layers = self.config.num_hidden_layers
        self.requires_grad_(top > layers)
        stacks = (m for m in self.modules() if isinstance(m, nn.ModuleList) and len(m) == layers)
        stack = list(next(stacks, [self.model]))  # ALBERT has no list of layers
        for layer in stack[::-1][:top]:
            layer.requires_grad_(True)
        return self

    def fingerprint(self) -> str:
        """Hash a sample of the piece embeddings, to tell this encoder from others."""
        rows = self.model.get_input_embeddings().weight[::_FINGERPRINT_STEP]
        return hashlib.sha256(rows.detach().cpu().numpy().tobytes()).hexdigest()[:16]

    def files(self) -> Mapping[str, bytes]:
        """Return the files of the architecture and the tokeniser, by name, for `from_files`."""
        if self._files:
            return self._files
        with TemporaryDirectory() as folder:
            self.config.save_pretrained(folder)
            self.split.tokenizer.save_pretrained(folder)
            found = sorted(filter(Path.is_file, Path(folder).iterdir()))
            return {file.name: file.read_bytes() for file in found}

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Encode sentences of N words in all, and return (N, bands, size)."""
        device = next(self.parameters()).device
        windows = Windows(*(tensor.to(device) for tensor in self.split(sentences)))
        _, *layers = self.model(
            input_ids=windows.pieces, attention_mask=windows.mask, output_hidden_states=True
        ).hidden_states
        bands = (torch.stack([layers[at] for at in band]).mean(0) for band in self.bands)
        return torch.stack([self._pooled(band.flatten(0, 1), windows) for band in bands], dim=1)

    def _pooled(self, states: Tensor, windows: Windows) -> Tensor:
        """Pool the states (W * T, size) of the windows' pieces into those of words (N, size)."""
        cells, counts = windows.cells, windows.counts
        if self.pooling == "mean":
            words = torch.repeat_interleave(counts)
            sums = states.new_zeros(len(counts), self.size).index_add(0, words, states[cells])
            return sums / counts[:, None]
        ends = counts.cumsum(0)
        return states[cells[ends - 1 if self.pooling == "last" else ends - counts]]


def _config_and_tokenizer(name: str) -> tuple[Any, Any]:
    from transformers import AutoConfig, AutoTokenizer

    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise ValueError("it has no tokeniser")
    return config, tokenizer


@contextmanager
def _loading(what: str, remedy: str) -> Iterator[None]:
    """Report any failure in the block as a one-line AmtoolError."""
    try:
        with _quiet_transformers():
            yield
    except Exception as error:  # the hub, the tokenisers and the weights each have their own
        reason = str(error).strip().partition("\n")[0].rstrip(".")[:200]
        raise AmtoolError(f"cannot load {what}: {reason}", remedy=remedy) from error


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
