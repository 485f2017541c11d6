"""Lightning's loop, on one device or on many."""

import logging
import os
import re
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

import torch
from pytorch_lightning import Callback, Trainer

from amtool.errors import AmtoolError, TerminatedError
from amtool.network.devices import find_device, has_bfloat16
from amtool.network.float32 import true_float32
from amtool.network.memory import needing_memory
from amtool.settings import TrainingSettings
from amtool.training.checkpoints import PlainFiles
from amtool.training.cluster import Member, find_member
from amtool.training.learner import Learner
from amtool.util import process


@dataclass(frozen=True)
class Hardware:
    """Where a run takes place: on `devices` of one kind in each of `nodes`.

    Attributes:
        device: That of this process. A machine's GPUs go to its processes in order.
        bfloat16: Whether it trains in mixed precision.
        member: Which of the run's processes this one is.
    """

    device: torch.device
    devices: int
    nodes: int
    bfloat16: bool
    member: Member

    @staticmethod
    def find(device: str, devices: int, nodes: int, precision: str) -> "Hardware":
        """Resolve the user's choices. `device` is a machine's first.

        The precision "auto" is bfloat16 if all of the machine's devices have it.

        Raises:
            AmtoolError: If a device is missing or lacks the precision that is asked for, or the
                cluster's environment is not that of such a run.
        """
        first = find_device(device)
        if first.type == "mps" and devices * nodes > 1:
            raise AmtoolError("mps trains only in one process", remedy="give --device cpu")
        places = [first] * devices
        if first.type == "cuda":
            places = [find_device(f"cuda:{first.index + n}") for n in range(devices)]
        is_able = all(map(has_bfloat16, places))
        if precision == "bfloat16" and not is_able:
            problem = f"this {first.type} does not compute in bfloat16"
            raise AmtoolError(problem, remedy="give --precision auto or float32")
        member = find_member(devices, nodes)
        bfloat16 = precision != "float32" and is_able
        return Hardware(places[member.local_rank], devices, nodes, bfloat16, member)

    @property
    def processes(self) -> int:
        return self.devices * self.nodes

    @property
    def is_main_process(self) -> bool:
        """Whether this process reports and writes, as one alone does on all the machines."""
        return self.member.rank == 0

    @property
    def lightning_devices(self) -> list[int] | int:
        """The machine's devices, as Lightning takes them: GPUs by index, and others by count."""
        if self.device.type != "cuda":
            return self.devices
        first = self.device.index - self.member.local_rank
        return list(range(first, first + self.devices))

    def holding_the_model(self) -> AbstractContextManager[None]:
        """Return a context that reports in one line that the device has no room for the model."""
        remedy = "free some, or give a smaller --encoder or --device cpu"
        return needing_memory(self.device, "the model", remedy)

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
        AmtoolError: If the device is out of memory, or the run's other processes are lost.
        KeyboardInterrupt: On SIGINT.
        TerminatedError: On SIGTERM.
    """
    device, alone = hardware.device, hardware.processes == 1
    with (
        _quiet_lightning(),
        _tuned_cpu(),
        nullcontext() if hardware.bfloat16 else true_float32(device),
        needing_memory(device, "training", _smaller_batches(learner.settings)),
        _reporting_lost_processes(),
    ):
        trainer = Trainer(
            # Under SLURM, Lightning resumes from any hpc_ckpt_N.ckpt in this folder, which is the
            # working one by default. It writes nothing there.
            default_root_dir=os.devnull,
            accelerator=device.type,
            devices=hardware.lightning_devices,
            num_nodes=hardware.nodes,
            # A batch uses the scorers of only one task.
            strategy="auto" if alone else "ddp_find_unused_parameters_true",
            use_distributed_sampler=False,
            plugins=[PlainFiles(), hardware.member.environment],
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


def _smaller_batches(settings: TrainingSettings) -> str:
    """Say how to make updates of the same size from batches of half the size."""
    key = "batch_sentences" if settings.batch_sentences else "batch_tokens"
    halved = max(getattr(settings, key) // 2, 1)
    options = f"--set {key}={halved} --accumulate {2 * settings.accumulate}"
    return f"free some and give --resume, or start again with --force {options}"


@contextmanager
def _reporting_lost_processes() -> Iterator[None]:
    """When one process fails, the others' next exchange does, which says nothing of the cause."""
    try:
        yield
    except RuntimeError as error:
        is_gloos = "gloo" in str(error).lower()  # whose errors have no class of their own
        if not (is_gloos or type(error).__module__ == "torch.distributed"):
            raise
        reason = re.sub(r"^\[.*?\] ", "", str(error).strip())  # a place in gloo's source
        reason = re.split(r"\n|\. ", reason)[0][:200]
        problem = f"another process of this run has ended, or cannot be reached ({reason})"
        raise AmtoolError(problem, remedy="see what that one said, and give --resume") from error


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
