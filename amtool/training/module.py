"""The Lightning module: the loss, the optimiser and its schedule."""

from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningModule
from pytorch_lightning.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor
from torch.nn.utils import clip_grad_norm_
from torch.utils.data import DataLoader

from amtool.errors import AmtoolError
from amtool.network.model import Network
from amtool.settings import TrainingSettings
from amtool.training.batching import Batch, Batches


class Learner(LightningModule):
    def __init__(self, network: Network, batches: Batches, settings: TrainingSettings) -> None:
        super().__init__()
        self.network, self.batches, self.settings = network, batches, settings

    def train_dataloader(self) -> DataLoader[Batch]:
        # A loader draws a seed when it starts, which must not disturb the dropout's generator.
        return DataLoader(self.batches, batch_size=None, generator=torch.Generator())

    def on_train_epoch_start(self) -> None:
        """All chance comes from the seed and the epoch, so a resumed run equals an unbroken one."""
        seed_torch(self.settings.seed, self.current_epoch + 1)
        self.batches.shuffle(self.current_epoch)
        self.train()

    def training_step(self, batch: Batch) -> Tensor:
        """The divisor is the same for all batches, so that every token weighs the same."""
        states, layout = self.network(batch.inputs)
        loss = self.network.scorers(0).loss(states, layout, batch.targets)
        if not loss.isfinite():
            raise AmtoolError(
                f"training diverged in epoch {self.current_epoch + 1}",
                remedy="start again with a lower --set learning_rate",
            )
        return loss * (len(self.batches) / self.batches.positions)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimiser under mixed precision.
        clip_grad_norm_(self.parameters(), self.settings.max_gradient_norm)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        settings, parameters = self.settings, list(self.network.parameters())
        groups: list[dict[str, Any]] = [
            {"params": [matrix for matrix in parameters if matrix.dim() > 1]},
            {"params": [bias for bias in parameters if bias.dim() == 1], "weight_decay": 0.0},
        ]
        optimizer = torch.optim.AdamW(
            groups,
            lr=settings.learning_rate,
            betas=(settings.beta1, settings.beta2),
            weight_decay=settings.weight_decay,
            fused=True,
        )
        steps = settings.epochs * len(self.batches)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: rate_at(step, steps, settings.warmup)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def rate_at(step: int, steps: int, warmup: float) -> float:
    """The share of the learning rate at a step: it rises, then falls in a line to zero.

    >>> [rate_at(step, 6, warmup=1 / 3) for step in range(6)]
    [0.5, 1.0, 1.0, 0.75, 0.5, 0.25]
    """
    rising = int(warmup * steps)
    return (step + 1) / rising if step < rising else (steps - step) / (steps - rising)


def seed_torch(seed: int, epoch: int) -> None:
    """Epoch 0 draws the first weights."""
    torch.manual_seed(int(np.random.SeedSequence([seed, epoch]).generate_state(1)[0]))
