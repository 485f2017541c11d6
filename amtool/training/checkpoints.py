"""The checkpoint that lies beside a model folder until its training ends.

It records the run's settings and a digest of its data, so that only the same run resumes it.
A model with no checkpoint beside it is a finished one.
"""

import io
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import torch
from pytorch_lightning import Callback, LightningModule, Trainer
from pytorch_lightning.plugins import CheckpointIO

from amtool.errors import AmtoolError, Location
from amtool.model.folder import is_model
from amtool.settings import Settings, flattened
from amtool.util.folders import replace_file
from amtool.util.locks import claim_folder

_RUN = "amtool"  # the key of our record in Lightning's checkpoint
_ANEW = "give --force without --resume to start again"


def is_finished(folder: Path) -> bool:
    """Tell whether a folder holds a model whose training has ended."""
    return is_model(folder) and not has_checkpoint(folder)


def has_checkpoint(folder: Path) -> bool:
    """Tell whether a run into this folder is under way, or was interrupted."""
    return _beside(folder).exists()


def _beside(folder: Path) -> Path:
    named = folder if folder.name not in ("", "..") else folder.resolve()
    return named.with_name(f"{named.name}.ckpt")


class PlainFiles(CheckpointIO):
    """Writes checkpoints atomically, and reads them without running pickled code.

    Lightning's own class writes by way of the temporary folder, and ignores a PermissionError.
    """

    def save_checkpoint(
        self, checkpoint: dict[str, Any], path: str | Path, storage_options: Any = None
    ) -> None:
        content = io.BytesIO()
        torch.save(checkpoint, content)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        replace_file(Path(path), content.getvalue())

    def load_checkpoint(self, path: str | Path, *_: Any, **__: Any) -> dict[str, Any]:
        checkpoint: dict[str, Any] = torch.load(path, "cpu", weights_only=True)
        return checkpoint

    def remove_checkpoint(self, path: str | Path) -> None:
        Path(path).unlink(missing_ok=True)


class Checkpoint(Callback):
    """The checkpoint of a run into `folder`, which is the file `folder.ckpt`.

    Inside `claim`, a run calls `start`, then `save` between epochs, and `remove` when it has ended.
    All its processes read the checkpoint, and only the main one writes it.
    """

    def __init__(self, folder: Path, settings: Settings, *, is_main_process: bool) -> None:
        self.folder, self.is_main_process, self.path = folder, is_main_process, _beside(folder)
        self._run: dict[str, Any] = {"settings": flattened(settings), "data": None}
        self._resumed: Mapping[str, Any] | None = None
        self._has_weights = False

    @contextmanager
    def claim(self, *, resume: bool, force: bool) -> Iterator[None]:
        """Check that this run may write its model there and can, and keep other runs out.

        The main process holds the folder on behalf of all the run's processes.

        Args:
            resume: Whether to continue from the checkpoint, if there is one.
            force: Whether to replace a finished model or an interrupted run. A live one stays.

        Raises:
            AmtoolError: If the folder is taken or cannot be written, or the checkpoint to resume is
                damaged or has other settings.
        """
        self._check_place()
        with claim_folder(self.folder) if self.is_main_process else nullcontext():
            if resume and self.path.exists():
                self._read()
            elif not force and self.is_main_process:
                self._check_unused()
            yield

    def _check_unused(self) -> None:
        location = Location(str(self.folder))
        if self.path.exists():
            problem = "an unfinished run was interrupted here"
            raise AmtoolError(problem, location, "give --resume, or --force to start again")
        if is_model(self.folder):
            problem = "there is a finished model here"
            raise AmtoolError(problem, location, "give another -o, or --force to replace it")

    def _check_place(self) -> None:
        """Refuse a folder of other files, and a place that cannot be written."""
        location = Location(str(self.folder))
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
        """Record the digest of the run's `data`, and return the file to resume from, if any.

        Raises:
            AmtoolError: If the checkpoint to resume was trained on other data.
        """
        self._run["data"] = data
        if self._resumed is None:
            if is_model(self.folder):
                self.begin()
            else:
                self.remove()
            return None
        if self._resumed["data"] != data:
            problem = (
                "this checkpoint was trained on other data, or with another --select or --weight"
            )
            raise AmtoolError(problem, Location(str(self.path)), f"give that data, or {_ANEW}")
        return self.path if self._has_weights else None

    def begin(self) -> None:
        """Write a checkpoint of no epochs, which marks the folder's model as unfinished."""
        if self.is_main_process:
            with self._writing():
                PlainFiles().save_checkpoint({_RUN: self._run}, self.path)

    def save(self, trainer: Trainer) -> None:
        """Write the trainer's whole state. Every process must call this."""
        with self._writing():
            trainer.save_checkpoint(self.path, weights_only=False)

    def remove(self) -> None:
        """Delete the checkpoint, which marks any model in the folder as finished."""
        if self.is_main_process:
            self.path.unlink(missing_ok=True)

    def on_save_checkpoint(
        self, trainer: Trainer, pl_module: LightningModule, checkpoint: dict[str, Any]
    ) -> None:
        checkpoint[_RUN] = self._run

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            problem = f"cannot write the checkpoint: {error.strerror}"
            remedy = "make room, and --resume"
            raise AmtoolError(problem, Location(str(self.path)), remedy) from None

    def _read(self) -> None:
        """Load the record of the run to resume, and check that it has this run's settings."""
        location = Location(str(self.path))
        try:
            checkpoint = PlainFiles().load_checkpoint(self.path)
            run = checkpoint[_RUN]
        except (OSError, EOFError, RuntimeError, LookupError, ValueError, pickle.PickleError):
            raise AmtoolError("this checkpoint is damaged", location, _ANEW) from None
        for key, value in self._run["settings"].items():
            old = run["settings"].get(key)
            if old != value:
                problem = f"this checkpoint was trained with {key} = {old}, not {value}"
                raise AmtoolError(problem, location, f"repeat its settings, or {_ANEW}")
        self._resumed, self._has_weights = run, "state_dict" in checkpoint
