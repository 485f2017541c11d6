"""The end of each epoch: score the dev set, keep the best model, leave a checkpoint, or stop."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer

from amtool.graph import Sentence
from amtool.model import Model, save
from amtool.parser import Parser
from amtool.pipeline import postprocess
from amtool.scoring import main_score
from amtool.training.checkpoints import Checkpoint
from amtool.training.progress import Progress


@dataclass
class Best:
    """The best dev score so far. Of equal epochs the last is kept, but patience counts on."""

    score: float = -1.0
    epoch: int = 0
    first_reached: int = 0

    def update(self, score: float, epoch: int) -> None:
        if score > self.score:
            self.first_reached = epoch
        if score >= self.score:
            self.score, self.epoch = score, epoch


@dataclass(eq=False)
class Selection(Callback):
    model: Model
    dev: Sequence[Sentence]  # with tokens and gold graphs
    folder: Path
    checkpoint: Checkpoint
    progress: Progress
    best: Best

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """A resumed run may have been killed between its checkpoint and its model."""
        if trainer.current_epoch:
            self.keep_if_best(trainer.current_epoch)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        epoch = trainer.current_epoch + 1
        self.progress.scoring()
        score = self.dev_score()
        self.best.update(score, epoch)
        if epoch - self.best.first_reached >= self.model.settings.training.patience:
            trainer.should_stop = True
        elif epoch != trainer.max_epochs:
            self.checkpoint.save(trainer)  # first, since a model with none counts as finished
        self.keep_if_best(epoch)
        self.progress.epoch_done(epoch, score, best=self.best.epoch == epoch)
        if trainer.should_stop and epoch != trainer.max_epochs:
            self.progress.stopped(since=self.best.first_reached)

    def keep_if_best(self, epoch: int) -> None:
        if self.best.epoch == epoch:
            tasks = [replace(self.model.tasks[0], dev_score=self.best.score)]
            save(replace(self.model, tasks=tasks, epoch=epoch), self.folder)

    def dev_score(self) -> float:
        self.model.network.eval()
        parser = Parser(self.model)
        parsed = [postprocess(sentence) for sentence in parser.parse(self.dev)]
        return main_score(self.dev, parsed, parser.task.pipeline.graphbank.name)

    def state_dict(self) -> dict[str, Any]:
        return asdict(self.best)

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best = Best(**state_dict)
