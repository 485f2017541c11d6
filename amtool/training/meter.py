"""Measures a run's loss and speed, and reports them: in a bar, and in one line for each epoch."""

from collections.abc import Mapping
from datetime import timedelta
from math import isfinite
from time import monotonic
from typing import Any

import torch
from pytorch_lightning import Callback, LightningModule, Trainer

from amtool.errors import AmtoolError
from amtool.training.batching import Batch, Batches
from amtool.util.progress import Progress, ShowBar

REFRESH = 0.5  # seconds


def with_and_without_tags(score: float, untagged: float | None, width: int = 0) -> str:
    """Write a dev score in percent and, if the corpus's tags helped it, the score without them.

    >>> with_and_without_tags(0.666, 0.501)
    "66.60 with the corpus's tags (50.10 without)"
    """
    percent = f"{100 * score:{width}.2f}"
    if untagged is None:
        return percent
    return f"{percent} with the corpus's tags ({100 * untagged:{width}.2f} without)"


class Meter(Callback):
    """Reports the loss per token, the speed and the time left.

    The speed leaves out dev scoring, and the time left includes it. `Selection` calls `scoring`,
    `epoch_done` and `stopped`.

    Args:
        progress: Takes the line of each epoch.
        show: Updates the bar.
        batches: Gives the number of steps in each epoch.
    """

    def __init__(self, progress: Progress, show: ShowBar, batches: Batches) -> None:
        self.progress, self.show = progress, show
        self.batches, self.epochs = batches, len(batches.steps)
        self.unread: list[torch.Tensor] = []  # the latest losses, still on their device

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.started = self.refreshed = monotonic()
        self.step = self.first_step = sum(self.batches.steps[: trainer.current_epoch])

    def on_train_epoch_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        self.epoch_started, self.loss, self.tokens = monotonic(), 0.0, 0
        self.description = f"epoch {trainer.current_epoch + 1}/{self.epochs}"
        self.steps = self.batches.steps[trainer.current_epoch]
        self.show(self.description, 0, self.steps, "")

    def on_train_batch_end(
        self, trainer: Trainer, pl_module: LightningModule, outputs: Any, batch: Batch, index: int
    ) -> None:
        """Keep a batch's loss, and now and then add them up, since that waits for the device."""
        self.unread.append(outputs["loss"])
        self.tokens += len(batch.inputs.forms) * trainer.world_size
        self.step += 1
        if index + 1 < self.steps and monotonic() - self.refreshed < REFRESH:
            return
        # Lightning reports a loss that it has divided. One process's share stands for all.
        for loss in torch.stack(self.unread).tolist():
            self.loss += loss * trainer.accumulate_grad_batches * self.batches.tokens_per_step
        if not isfinite(self.loss):
            raise AmtoolError(
                f"training diverged in epoch {trainer.current_epoch + 1}",
                remedy="its best model so far is kept; lower the setting learning_rate",
            )
        self.unread, self.refreshed = [], monotonic()
        self.speed = self.tokens / max(self.refreshed - self.epoch_started, 1e-6)
        figures = f"{self._figures()}  {self._time_left()}"
        self.show(self.description, index + 1, self.steps, figures)

    @property
    def mean_loss(self) -> float:
        """The loss per token in this epoch."""
        return self.loss / self.tokens

    def scoring(self) -> None:
        """Say in the bar that the dev set is being scored."""
        self.show(self.description, self.steps, self.steps, "scoring the dev set")

    def epoch_done(
        self, epoch: int, scores: Mapping[str, float], untagged: Mapping[str, float], *, best: bool
    ) -> None:
        """Report an epoch's line, with each task's dev score, and a star if it is the `best`.

        `untagged` has the scores without the corpus's tags, for the tasks that have such tags.
        """
        number = f"epoch {epoch:{len(str(self.epochs))}}/{self.epochs}"
        named = []
        for name, score in scores.items():
            percent = with_and_without_tags(score, untagged.get(name), width=5)
            named.append(f"{name} {percent}" if len(scores) > 1 else percent)
        dev = f"dev {', '.join(named)}{'*' if best else ' '}"
        self.progress(f"{number}  {dev}  {self._figures()}  {self._time_left()}")

    def stopped(self, since: int) -> None:
        """Report an early stop. `since` is the epoch that first reached the best score."""
        self.progress(f"stopping early: the dev score has not risen since epoch {since}")

    def _figures(self) -> str:
        return f"loss {self.mean_loss:.3f}  {self.speed:,.0f} tokens/s"

    def _time_left(self) -> str:
        pace = (monotonic() - self.started) / (self.step - self.first_step)
        return f"{timedelta(seconds=round(pace * (sum(self.batches.steps) - self.step)))} left"
