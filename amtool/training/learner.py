"""The Lightning module: the loss, the optimiser and its schedule."""

from collections import defaultdict
from math import ceil

import numpy as np
import torch
from pytorch_lightning import LightningModule
from pytorch_lightning.utilities.types import OptimizerLRSchedulerConfig
from torch import Tensor
from torch.nn.utils import clip_grad_norm_
from torch.utils.data import DataLoader

from amtool.network.losses import loss
from amtool.network.model import Network
from amtool.settings import TrainingSettings
from amtool.training.batching import Batch, Batches


class Learner(LightningModule):
    def __init__(self, network: Network, batches: Batches, settings: TrainingSettings) -> None:
        super().__init__()
        self.network, self.batches, self.settings = network, batches, settings

    def train_dataloader(self) -> DataLoader[Batch]:
        """Lightning asks for each epoch's."""
        self.batches.shuffle(self.current_epoch, self.global_rank, self.trainer.world_size)
        # A loader draws a seed when it starts, which must not disturb the dropout's generator.
        return DataLoader(self.batches, batch_size=None, generator=torch.Generator())

    def on_train_epoch_start(self) -> None:
        """All chance comes from the seed and the epoch, so a resumed run equals an unbroken one."""
        seed_torch(self.settings.seed, self.current_epoch + 1, self.global_rank)
        self.train()

    def training_step(self, batch: Batch) -> Tensor:
        """The divisor is the same for all batches, so that every token weighs the same."""
        states = self.network(batch.inputs, batch.task)
        total = loss(self.network.scorers(batch.task), states, batch.targets, self.settings)
        processes = 0 if batch.stand_in else self.trainer.world_size  # gradients are averaged
        return total * (processes / self.batches.tokens_per_step)

    def on_before_optimizer_step(self, optimizer: torch.optim.Optimizer) -> None:
        # Lightning's own clipping refuses a fused optimiser under mixed precision.
        if self.settings.max_gradient_norm:
            clip_grad_norm_(self.parameters(), self.settings.max_gradient_norm)

    def configure_optimizers(self) -> OptimizerLRSchedulerConfig:
        settings, mix = self.settings, self.network.embeddings.mix
        pretrained = set(mix.transformer.parameters() if mix else ())
        groups: dict[tuple[float, float], list[Tensor]] = defaultdict(list)
        for weight in self.network.parameters():
            if weight.requires_grad:
                tuned = weight in pretrained
                rate = settings.encoder_learning_rate if tuned else settings.learning_rate
                groups[rate, settings.weight_decay if weight.dim() > 1 else 0.0].append(weight)
        optimizer = torch.optim.AdamW(
            [
                {"params": weights, "lr": rate, "weight_decay": decay}
                for (rate, decay), weights in groups.items()
            ],
            betas=(settings.beta1, settings.beta2),
            fused=True,
        )
        steps = sum(ceil(count / settings.accumulate) for count in self.batches.steps)
        falls = settings.schedule == "linear"
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: rate_at(step, steps, settings.warmup, falls=falls)
        )
        return {"optimizer": optimizer, "lr_scheduler": {"scheduler": schedule, "interval": "step"}}


def rate_at(step: int, steps: int, warmup: float, *, falls: bool = True) -> float:
    """The share of the learning rate at a step: it rises, then stays or falls in a line to zero.

    >>> [rate_at(step, 6, warmup=1 / 3) for step in range(6)]
    [0.5, 1.0, 1.0, 0.75, 0.5, 0.25]
    """
    rising = int(warmup * steps)
    if step < rising:
        return (step + 1) / rising
    return (steps - step) / (steps - rising) if falls else 1.0


def seed_torch(seed: int, epoch: int, rank: int = 0) -> None:
    """Epoch 0 draws the first weights."""
    torch.manual_seed(int(np.random.SeedSequence([seed, epoch, rank]).generate_state(1)[0]))
