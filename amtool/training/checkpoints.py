"""The checkpoint that lies beside a model folder until its training ends.

It records the run's settings and a digest of its data, so that only the same run resumes it.
"""

import pickle
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import torch
from pytorch_lightning import Callback, LightningModule, Trainer

from amtool.errors import AmtoolError, Location
from amtool.model import is_model
from amtool.settings import Settings, flattened

_RUN = "amtool"
_ANEW = "give --force without --resume to start again"


class Checkpoint(Callback):
    """Of several processes, all read the checkpoint, and the one that `leads` writes it."""

    def __init__(self, folder: Path, settings: Settings, *, leads: bool) -> None:
        self.folder, self.leads = folder, leads
        named = folder if folder.name not in ("", "..") else folder.resolve()
        self.path = named.with_name(f"{named.name}.ckpt")
        self._draft = named.with_name(f".{named.name}.ckpt.new")
        self._run: dict[str, Any] = {"settings": flattened(settings), "data": None}
        self._resumed: Mapping[str, Any] | None = None

    def claim(self, *, resume: bool, force: bool) -> None:
        """Check, before any work is done, that this run may write its model there and can."""
        location = Location(str(self.folder))
        if resume and self.path.exists():
            self._resumed = self._read()
        elif not force and self.leads:
            if self.path.exists():
                problem = "an unfinished run is writing here, or was interrupted"
                raise AmtoolError(problem, location, "give --resume, or --force to start again")
            if is_model(self.folder):
                problem = "there is a finished model here"
                raise AmtoolError(problem, location, "give another -o, or --force to replace it")
        ours = self.path.exists() or is_model(self.folder)
        if self.folder.is_file() or (not ours and any(self.folder.glob("[!.]*"))):
            problem = "this exists, and is not a model folder"
            raise AmtoolError(problem, location, "give -o a new or empty folder")
        try:
            nearest = next(filter(Path.exists, self.path.parents))
            for place in filter(Path.exists, (nearest, self.folder)):
                TemporaryFile(dir=place).close()
        except OSError as error:
            problem = f"cannot write here: {error.strerror}"
            raise AmtoolError(problem, location, "give another -o") from None

    def start(self, data: str) -> Path | None:
        """Take the digest of the run's data, and return the file to resume from, if any."""
        self._run["data"] = data
        if self._resumed is None:
            self.remove()
            return None
        if self._resumed["data"] != data:
            problem = (
                "this checkpoint was trained on other data, or with another --select or --weight"
            )
            raise AmtoolError(problem, Location(str(self.path)), f"give that data, or {_ANEW}")
        return self.path

    def save(self, trainer: Trainer) -> None:
        try:
            trainer.save_checkpoint(self._draft, weights_only=False)
            if trainer.is_global_zero:
                self._draft.replace(self.path)
        except OSError as error:
            self._draft.unlink(missing_ok=True)
            problem = f"cannot write the checkpoint: {error.strerror}"
            raise AmtoolError(
                problem, Location(str(self.path)), "make room, and --resume"
            ) from None

    def remove(self) -> None:
        if self.leads:
            self.path.unlink(missing_ok=True)

    def on_save_checkpoint(
        self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        checkpoint[_RUN] = self._run

    def _read(self) -> Mapping[str, Any]:
        location = Location(str(self.path))
        try:
            run: Mapping[str, Any] = torch.load(self.path, "cpu", weights_only=True)[_RUN]
        except (OSError, EOFError, RuntimeError, LookupError, ValueError, pickle.PickleError):
            raise AmtoolError("this checkpoint is damaged", location, _ANEW) from None
        for key, value in self._run["settings"].items():
            if (old := run["settings"].get(key)) != value:
                problem = f"this checkpoint was trained with {key} = {old}, not {value}"
                raise AmtoolError(problem, location, f"repeat its settings, or {_ANEW}")
        return run
