"""Lightning's loop, on one device or on many."""

import logging
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from lightning_fabric.utilities.rank_zero import rank_zero_only
from pytorch_lightning import Callback, Trainer

from amtool.errors import AmtoolError, TerminatedError
from amtool.network.devices import find_device, has_bfloat16
from amtool.training.checkpoints import PlainFiles
from amtool.training.learner import Learner
from amtool.util import process


@dataclass(frozen=True)
class Hardware:
    """Where a run takes place: on `devices` of one kind, from `device` on, in each of `nodes`.

    `bfloat16` says whether it trains in mixed precision.
    """

    device: torch.device
    devices: int
    nodes: int
    bfloat16: bool

    @staticmethod
    def find(device: str, devices: int, nodes: int, precision: str) -> "Hardware":
        """Resolve the user's choices. The precision "auto" is bfloat16 if the device has it.

        Raises:
            AmtoolError: If a device is missing, or lacks the precision that is asked for.
        """
        place = find_device(device)
        if place.type != "cpu":
            find_device(f"{place.type}:{place.index + devices - 1}")  # the last must exist too
        if precision == "bfloat16" and not has_bfloat16(place):
            problem = f"this {place.type} does not compute in bfloat16"
            raise AmtoolError(problem, remedy="give --precision auto or float32")
        return Hardware(place, devices, nodes, precision != "float32" and has_bfloat16(place))

    @property
    def processes(self) -> int:
        return self.devices * self.nodes

    @property
    def is_main_process(self) -> bool:
        """Whether this process reports and writes. Lightning reruns the command in the others."""
        return self.processes == 1 or rank_zero_only.rank == 0  # type: ignore[attr-defined]

    def private_random_state(self) -> AbstractContextManager[None]:
        """Return a context that restores torch's random state, so that seeding stays inside it."""
        gpus = range(torch.cuda.device_count() if self.device.type == "cuda" else 0)
        state: AbstractContextManager[None] = torch.random.fork_rng(list(gpus))
        return state

    def __str__(self) -> str:
        return f"{self.processes} × {self.device.type}" if self.processes > 1 else str(self.device)


def fit(
    learner: Learner, callbacks: list[Callback], hardware: Hardware, resumed: Path | None
) -> None:
    """Run Lightning's training loop, from the checkpoint file `resumed` if there is one.

    Raises:
        KeyboardInterrupt: On SIGINT.
        TerminatedError: On SIGTERM.
    """
    device, count, alone = hardware.device, hardware.devices, hardware.processes == 1
    with _quiet_lightning(), _tuned_cpu():
        trainer = Trainer(
            accelerator=device.type,
            devices=[device.index + n for n in range(count)] if device.type == "cuda" else count,
            num_nodes=hardware.nodes,
            # A batch uses the scorers of only one task.
            strategy="auto" if alone else "ddp_find_unused_parameters_true",
            use_distributed_sampler=False,
            # One process is alone even inside a cluster's job.
            plugins=[PlainFiles(), LightningEnvironment()] if alone else [PlainFiles()],
            precision="bf16-mixed" if hardware.bfloat16 else "32-true",
            accumulate_grad_batches=learner.settings.accumulate,
            max_epochs=learner.settings.epochs,
            reload_dataloaders_every_n_epochs=1,
            callbacks=callbacks,
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(learner, ckpt_path=resumed, weights_only=True)
        except SystemExit:  # Lightning's answer to both signals, with status 0 for SIGTERM
            if trainer.received_sigterm:
                raise TerminatedError("stopped by SIGTERM", remedy="go on with --resume") from None
            signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None


@contextmanager
def _tuned_cpu() -> Iterator[None]:
    process.keep_freed_memory()
    # A confident network's gradients are full of denormal numbers, on which a CPU crawls.
    was_flushing = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(was_flushing)


@contextmanager
def _quiet_lightning() -> Iterator[None]:
    """Silence Lightning's tips and warnings, which are about choices that users do not make."""
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        try:
            for logger in loggers:
                logger.setLevel(logging.ERROR)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
