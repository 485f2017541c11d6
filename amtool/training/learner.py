"""The Lightning module: the loss, the optimiser and its schedule."""

from collections import defaultdict
from math import ceil
from typing import Any

import numpy as np
import torch
from pytorch_lightning import LightningModule
from pytorch_lightning.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor
from torch.nn.utils import clip_grad_norm_
from torch.utils.data import DataLoader

from amtool.errors import AmtoolError
from amtool.network.losses import loss
from amtool.network.model import Network
from amtool.settings import TrainingSettings
from amtool.training.batching import Batch, Batches

_ENCODER = "frozen_encoder"  # the key of its fingerprint in a checkpoint


class Learner(LightningModule):
    """Trains a network on its batches with AdamW."""

    def __init__(self, network: Network, batches: Batches, settings: TrainingSettings) -> None:
        super().__init__()
        self.network, self.batches, self.settings = network, batches, settings

    def train_dataloader(self) -> DataLoader[Batch]:
        """Draw the current epoch's batches. Lightning calls this before every epoch."""
        self.batches.shuffle(self.current_epoch, self.global_rank, self.trainer.world_size)
        # A loader draws a seed when it starts, which must not disturb the dropout's generator.
        return DataLoader(self.batches, batch_size=None, generator=torch.Generator())

    def on_train_epoch_start(self) -> None:
        """Seed torch from the seed and the epoch, so that a resumed run equals an unbroken one."""
        seed_torch(self.settings.seed, self.current_epoch + 1, self.global_rank)
        self.train()

    def training_step(self, batch: Batch) -> Tensor:
        """Return a batch's loss, divided by a constant so that all tokens weigh the same."""
        states = self.network(batch.inputs, batch.task)
        total = loss(self.network.scorers(batch.task), states, batch.targets, self.settings)
        # The processes' gradients are averaged, and this factor makes that their sum.
        factor = 0 if batch.is_placeholder else self.trainer.world_size
        return total * (factor / self.batches.tokens_per_step)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimiser under mixed precision.
        if self.settings.max_gradient_norm:
            clip_grad_norm_(self.parameters(), self.settings.max_gradient_norm)

    def on_save_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        mix = self.network.embeddings.mix
        if mix and not mix.tuned:
            checkpoint[_ENCODER] = mix.transformer.fingerprint()

    def on_load_checkpoint(self, checkpoint: dict[str, Any]) -> None:
        """Refuse to go on over a frozen encoder that has changed since the run began."""
        mix = self.network.embeddings.mix
        if mix and _ENCODER in checkpoint and not mix.transformer.matches(checkpoint[_ENCODER]):
            problem = f"the encoder {mix.transformer.name} is not the one that this run began with"
            remedy = "put that one back, or give --force without --resume to start again"
            raise AmtoolError(problem, remedy=remedy)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        """Set up AdamW, with a rate of its own for a tuned encoder and no decay on vectors."""
        settings, mix = self.settings, self.network.embeddings.mix
        pretrained = set(mix.transformer.parameters() if mix else ())
        groups: dict[tuple[float, float], list[Tensor]] = defaultdict(list)
        for weight in self.network.parameters():
            if weight.requires_grad:
                tuned = weight in pretrained
                rate = settings.encoder_learning_rate if tuned else settings.learning_rate
                decay = settings.weight_decay if weight.dim() > 1 else 0.0
                groups[rate, decay].append(weight)
        optimizer = torch.optim.AdamW(
            [
                {"params": weights, "lr": rate, "weight_decay": decay}
                for (rate, decay), weights in groups.items()
            ],
            betas=(settings.beta1, settings.beta2),
            fused=True,
        )
        steps = sum(ceil(count / settings.accumulate) for count in self.batches.steps)
        decays = settings.schedule == "linear"
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: rate_at(step, steps, settings.warmup, decays=decays)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def rate_at(step: int, steps: int, warmup: float, *, decays: bool = True) -> float:
    """Return the factor of the learning rate at a step, counted from 0.

    It rises over the share `warmup` of all `steps`. Then it `decays` linearly to zero, or stays.

    >>> [rate_at(step, 6, warmup=1 / 3) for step in range(6)]
    [0.5, 1.0, 1.0, 0.75, 0.5, 0.25]
    """
    warmup_steps = int(warmup * steps)
    if step < warmup_steps:
        return (step + 1) / warmup_steps
    return (steps - step) / (steps - warmup_steps) if decays else 1.0


def seed_torch(seed: int, epoch: int, rank: int = 0) -> None:
    """Seed torch for one epoch of one process. Epoch 0 draws the initial weights."""
    torch.manual_seed(int(np.random.SeedSequence([seed, epoch, rank]).generate_state(1)[0]))
