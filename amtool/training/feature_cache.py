"""What a frozen encoder gives each sentence, kept on disk so that it runs once and not every epoch.

One SQLite file holds one encoder's features, in half precision, under a hash of the words. Its name
is a hash of the encoder's weights and vocabulary, of how its layers and pieces are pooled, and of
the precision that it ran in.
"""

import hashlib
import json
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from rich.filesize import decimal
from torch import Tensor

from amtool.errors import AmtoolError, Location
from amtool.model.lengths import batches_by_length
from amtool.network.memory import in_parts_that_fit
from amtool.network.precision import computing_in
from amtool.network.pretrained import Transformer
from amtool.util.progress import Progress

BATCH_SIZE = 32
_HALF = np.finfo(np.float16)


class FeatureCache:
    """Stands in for a frozen encoder, on the sentences that `fill` was given.

    Args:
        transformer: The encoder, on the device where `fill` is to run it.
        folder: Where the SQLite file lies. Both are made if they are missing.
        precision: "float32" or "bfloat16", in which the encoder runs.
    """

    def __init__(self, transformer: Transformer, folder: Path, precision: str) -> None:
        self.transformer, self.precision = transformer, precision
        self.path = folder / f"features-{_fingerprint(transformer, precision)}.sqlite"
        self.shape = (len(transformer.bands), transformer.size)
        with self._reporting():
            folder.mkdir(parents=True, exist_ok=True)
            self.database = sqlite3.connect(self.path, timeout=600)
            self.database.execute("CREATE TABLE IF NOT EXISTS features (key PRIMARY KEY, value)")

    def fill(self, sentences: Iterable[Sequence[str]], progress: Progress) -> None:
        """Encode and store the sentences that are new. An interruption loses only one batch.

        Raises:
            AmtoolError: If the disk or the device has too little room, or the file cannot be used.
        """
        with self._reporting():
            known = {key for (key,) in self.database.execute("SELECT key FROM features")}
        missing = {}
        for sentence in sentences:
            key = _key(sentence)
            if key not in known:
                missing[key] = sentence
        new = list(missing.values())
        if not new:
            return
        needed = sum(map(len, new)) * self.shape[0] * self.shape[1] * _HALF.dtype.itemsize
        amount = f"{decimal(needed)} for the encoder's features of {len(new):,} sentences"
        free = shutil.disk_usage(self.path.parent).free
        if needed > free:
            problem = f"training needs {amount}, and {decimal(free)} is free"
            remedy = "give --cache a folder with more room, or lower the setting layer_bands"
            raise AmtoolError(problem, Location(str(self.path.parent)), remedy)
        progress(f"writing {amount} to {self.path}")
        batches = list(batches_by_length(self.transformer.split.lengths(new), BATCH_SIZE))
        for batch in progress.track(batches, "Encoding"):
            self._add([new[at] for at in batch])

    def __call__(self, sentences: Sequence[Sequence[str]]) -> Tensor:
        """Look up sentences of N words in all, and return (N, bands, size) in float16."""
        query = "SELECT value FROM features WHERE key = ?"
        with self._reporting():
            rows = [self.database.execute(query, [_key(s)]).fetchone()[0] for s in sentences]
        return torch.frombuffer(bytearray().join(rows), dtype=torch.float16).view(-1, *self.shape)

    def close(self) -> None:
        self.database.close()

    def _add(self, sentences: Sequence[Sequence[str]]) -> None:
        parts = in_parts_that_fit(self._encode, sentences, self._too_long)
        rows = [(_key(s), part.numpy().tobytes()) for s, part in zip(sentences, parts, strict=True)]
        with self._reporting(), self.database:
            self.database.executemany("INSERT OR IGNORE INTO features VALUES (?, ?)", rows)

    @property
    def _device(self) -> torch.device:
        return next(self.transformer.parameters()).device

    def _encode(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        with torch.inference_mode(), computing_in(self._device, self.precision):
            features = self.transformer(sentences).clamp(float(_HALF.min), float(_HALF.max)).half()
        return list(features.cpu().split([len(words) for words in sentences]))

    def _too_long(self, words: Sequence[str]) -> AmtoolError:
        problem = f"{self._device} is out of memory for encoding a sentence of {len(words):,} words"
        return AmtoolError(problem, remedy="free some, or give a smaller --encoder or --device cpu")

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except (OSError, sqlite3.Error) as error:
            remedy = "make room, delete this file, or give another --cache"
            problem = f"cannot use the cache of features: {error}"
            raise AmtoolError(problem, Location(str(self.path)), remedy) from error


def _key(words: Sequence[str]) -> bytes:
    return hashlib.sha256(json.dumps(list(words)).encode()).digest()


def _fingerprint(transformer: Transformer, precision: str) -> str:
    vocabulary = sorted(transformer.split.tokenizer.get_vocab().items())
    pooling = (transformer.pooling, len(transformer.bands), transformer.split.room)
    found = hashlib.sha256(json.dumps([pooling, precision, vocabulary]).encode())
    for name, weight in transformer.named_parameters():
        if "pooler" not in name:  # unused, and drawn at random where a checkpoint lacks it
            found.update(weight.detach().cpu().numpy().tobytes())
    return found.hexdigest()[:24]
