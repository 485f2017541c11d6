"""A Hugging Face encoder as a source of word vectors, frozen or with its top layers tuned.

Its layers are averaged in bands of neighbours, and a word gets one vector for each band. The
network learns how to mix those. No code from a hub or a folder is ever run.
"""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from amtool.network import pinned_encoder
from amtool.network.encoder_loading import (
    empty_encoder,
    pretrained_encoder,
    read_config_and_tokenizer,
    reporting,
    used_weights,
)
from amtool.network.pieces import Splitter, Windows
from amtool.network.saved_encoder import write_plain_copy
from amtool.network.unpadded import has_bert_layers, unpadded_layers, unpadded_rows
from amtool.settings import NetworkSettings
from amtool.util.locks import scratch_folder

DEFAULT_WINDOW = 512
_POSITION_OFFSET = 2  # RoBERTa and its kin number their positions from 2
_FINGERPRINT_STEP = 50
_ANOTHER = "give a text encoder's name on the Hugging Face Hub, or its folder"


class Transformer(nn.Module):
    """A Hugging Face encoder with its tokeniser. Make one with `load` or `from_files`.

    `bands` lists the layers of each band, and `size` is the width of a band's vector. `name` finds
    the same encoder again from anywhere: it is an absolute path, or has the Hub's commit.
    """

    def __init__(
        self, name: str, model: Any, config: Any, tokenizer: Any, settings: NetworkSettings
    ) -> None:
        super().__init__()
        self.name, self.model, self.config = name, model, config
        self.size: int = config.hidden_size
        layers = config.num_hidden_layers
        self.bands = np.array_split(np.arange(layers), min(settings.layer_bands or layers, layers))
        self.pooling = settings.pooling
        positions = getattr(config, "max_position_embeddings", DEFAULT_WINDOW) - _POSITION_OFFSET
        self.split = Splitter(tokenizer, min(tokenizer.model_max_length, positions))
        self.tune(settings.tuned_layers)
        self._files: Mapping[str, bytes] = {}

    @staticmethod
    def load(
        settings: NetworkSettings, *, safetensors_only: bool = False, or_copy: bool = False
    ) -> "Transformer":
        """Load the encoder that the settings name, without the layers above `encoder_layers`.

        The name is a folder, a Hub id or `owner/name@commit`, so this may download it. With
        `safetensors_only`, weights in torch's format are not read. `or_copy` lets AMTOOL_ENCODER
        stand in for a download, and is for a caller that checks the `fingerprint`.

        Raises:
            AmtoolError: If it cannot be found or read, or its weights do not fit its class.
        """
        name, failure = settings.encoder, f"cannot load the encoder {settings.encoder}"
        remedy = _ANOTHER
        if pinned_encoder.is_pinned(name):
            folder = str(
                pinned_encoder.folder_of(name, safetensors_only=safetensors_only, or_copy=or_copy)
            )
            remedy = f"delete {folder} and fetch it again, or {_ANOTHER}"
        elif Path(name).is_dir():
            name = folder = str(Path(name).resolve())
        else:
            with reporting(failure, remedy):
                name = pinned_encoder.pin(name)
                folder = str(
                    pinned_encoder.folder_of(name, safetensors_only=safetensors_only, or_copy=False)
                )
        with reporting(failure, remedy):
            config, tokenizer = read_config_and_tokenizer(folder)
            if 0 < settings.encoder_layers < config.num_hidden_layers:
                config.num_hidden_layers = settings.encoder_layers
            model = pretrained_encoder(folder, config, safetensors_only=safetensors_only)
            return Transformer(name, model, config, tokenizer, settings)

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
        with reporting("cannot load the model's encoder", "copy the model folder again"):
            return Transformer._rebuilt(files, settings, weights)

    @staticmethod
    def _rebuilt(
        files: Mapping[str, bytes], settings: NetworkSettings, weights: Mapping[str, Tensor]
    ) -> "Transformer":
        with scratch_folder() as folder:
            write_plain_copy(files, folder)
            config, tokenizer = read_config_and_tokenizer(str(folder))
            model = empty_encoder(config, weights)
            transformer = Transformer(settings.encoder, model, config, tokenizer, settings)
        transformer._files = files
        return transformer

    def check_trainable(self, settings: NetworkSettings) -> None:
        """Find out before training that this encodes text and, if it is to be tuned, loads again.

        Raises:
            AmtoolError: If it does not.
        """
        words = [["Owls", "don't", "sing", "in", "Zürich", "."]]
        failure = f"cannot use the encoder {settings.encoder}"
        with torch.no_grad(), torch.random.fork_rng([]):
            with reporting(failure, _ANOTHER):
                expected = self._encode(words)
            if not settings.tuned_layers:
                return
            failure += ", since a model that had tuned it would not load"
            with reporting(failure, "give another --encoder, or --set tuned_layers=0"):
                copy = Transformer._rebuilt(self.files(), settings, self.state_dict())
                copy.load_state_dict(self.state_dict(), assign=True)
                if not torch.allclose(copy._encode(words), expected, atol=1e-4):
                    raise ValueError("its saved copy gives other vectors")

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
        """Return what tells this encoder from others, and from itself with any weight changed."""
        return f"{self._embeddings_hash()}-{self._checksum()}"

    def matches(self, fingerprint: str) -> bool:
        """Tell whether this is the encoder of a saved fingerprint, which may have no checksum."""
        embeddings, _, checksum = fingerprint.partition("-")
        if embeddings != self._embeddings_hash():
            return False
        return not checksum or checksum == self._checksum()

    def _embeddings_hash(self) -> str:
        rows = self.model.get_input_embeddings().weight[::_FINGERPRINT_STEP]
        return hashlib.sha256(rows.detach().cpu().numpy().tobytes()).hexdigest()[:16]

    def _checksum(self) -> str:
        """Add up the weights' bits, so that their names, order and shapes may change."""
        weights = {
            weight for weight in used_weights(self.model) if isinstance(weight, nn.Parameter)
        }
        arrays = (weight.detach().float().cpu().numpy().view(np.uint32) for weight in weights)
        return f"{sum(int(array.sum(dtype=np.uint64)) for array in arrays):x}"

    def files(self) -> Mapping[str, bytes]:
        """Return the files of the architecture and the tokeniser, by name, for `from_files`."""
        if self._files:
            return self._files
        with scratch_folder() as folder:
            self.config.save_pretrained(folder)
            self.split.tokenizer.save_pretrained(folder)
            found = sorted(filter(Path.is_file, folder.iterdir()))
            return {file.name: file.read_bytes() for file in found}

    def forward(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Encode sentences of N words in all, and return (N, bands, size)."""
        return self._encode(sentences)

    def _encode(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        device = next(self.parameters()).device
        windows = Windows(*(tensor.to(device) for tensor in self.split(sentences)))
        layers, rows = self._layers(windows)
        bands = (reduce(torch.add, islice(layers, len(band))) / len(band) for band in self.bands)
        return torch.stack([self._pooled(band, rows, windows.counts) for band in bands], dim=1)

    def _layers(self, windows: Windows) -> tuple[Iterator[Tensor], Tensor]:
        """Return each layer's states (R, size), and the row (P,) of each of the words' pieces."""
        pieces, mask, cells, _ = windows
        if pieces.is_cpu and not self.model.training and has_bert_layers(self.config):
            return unpadded_layers(self.model, pieces, mask), unpadded_rows(mask)[cells]
        output = self.model(input_ids=pieces, attention_mask=mask, output_hidden_states=True)
        return (states.flatten(0, 1) for states in output.hidden_states[1:]), cells

    def _pooled(self, states: Tensor, rows: Tensor, counts: Tensor) -> Tensor:
        """Pool the `rows` of the states (R, size) into N words (N, size) of `counts` pieces."""
        if self.pooling == "mean":
            words = torch.repeat_interleave(counts)
            sums = states.new_zeros(len(counts), self.size).index_add(0, words, states[rows])
            return sums / counts[:, None]
        ends = counts.cumsum(0)
        return states[rows[ends - 1 if self.pooling == "last" else ends - counts]]
