"""The end of each epoch: score the dev sets, keep the best model, leave a checkpoint, or stop."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from statistics import fmean
from typing import Any

from pytorch_lightning import Callback, LightningModule, Trainer

from amtool.errors import AmtoolError, Location
from amtool.graphs.graph import Sentence
from amtool.model.folder import is_model, save
from amtool.model.model import Model
from amtool.model.parser import Parser
from amtool.scoring import main_score
from amtool.training.checkpoints import Checkpoint
from amtool.training.curves import DEV, UNTAGGED, write_metrics, write_plot
from amtool.training.meter import Meter, with_and_without_tags
from amtool.training.trees import without_tagger


@dataclass
class Best:
    """The best dev score so far.

    Of epochs with that score, `epoch` is the last, whose model is kept. `first_reached` is the
    first, from which patience is counted. `untagged` is that epoch's score without the dev set's
    own tags, or None if it has none.
    """

    score: float = -1.0
    epoch: int = 0
    first_reached: int = 0
    untagged: float | None = None

    def __str__(self) -> str:
        return f"epoch {self.epoch}, dev score {with_and_without_tags(self.score, self.untagged)}"

    def update(self, score: float, untagged: float | None, epoch: int) -> None:
        if score > self.score:
            self.first_reached = epoch
        if score >= self.score:
            self.score, self.untagged, self.epoch = score, untagged, epoch


@dataclass(eq=False)
class Selection(Callback):
    """Scores each epoch, saves the model if it is the best so far, and stops early.

    Attributes:
        dev: Each task's dev sentences, with tagged tokens and gold graphs.
        untagged_dev: The same without the corpus's own tags, for the tasks that have any.
        select: The task whose score picks the epoch. None takes the mean of all tasks.
        history: The rows of metrics.csv. It is kept in the checkpoint, as `best` is.
    """

    model: Model
    dev: Mapping[str, Sequence[Sentence]]
    untagged_dev: Mapping[str, Sequence[Sentence]]
    select: str | None
    folder: Path
    checkpoint: Checkpoint
    meter: Meter
    best: Best = field(default_factory=Best)
    history: list[dict[str, float]] = field(default_factory=list)

    def on_train_start(self, trainer: Trainer, pl_module: LightningModule) -> None:
        """On resuming, write what a run killed just after its checkpoint had not yet written."""
        if trainer.current_epoch and trainer.is_global_zero:
            if self.best.epoch != trainer.current_epoch and not is_model(self.folder):
                problem = f"the model of this run's best epoch, {self.best.epoch}, is gone"
                remedy = "put it back, or give --force without --resume to start again"
                raise AmtoolError(problem, Location(str(self.folder)), remedy)
            self.keep(trainer.current_epoch)

    def on_train_epoch_end(self, trainer: Trainer, pl_module: LightningModule) -> None:
        epoch = trainer.current_epoch + 1
        self.meter.scoring()
        scores: dict[str, float] = {}
        untagged: dict[str, float] = {}
        if trainer.is_global_zero:
            scores, untagged = self.dev_scores(), self._scores(self.untagged_dev)
        scores, untagged = trainer.strategy.broadcast((scores, untagged))
        selected_untagged = None
        if self.select in untagged or (untagged and not self.select):
            selected_untagged = self._selected(scores | untagged)
        self.best.update(self._selected(scores), selected_untagged, epoch)
        by_task = {DEV + name: score for name, score in scores.items()}
        by_task |= {UNTAGGED + name: score for name, score in untagged.items()}
        self.history.append({"epoch": epoch, "loss": self.meter.mean_loss, **by_task})
        # Patience only starts to run out once the epochs with silver are over.
        waited = epoch - max(self.best.first_reached, self.meter.batches.silver_epochs)
        if waited >= self.model.settings.training.patience:
            trainer.should_stop = True
        elif epoch != trainer.max_epochs:
            self.checkpoint.save(trainer)  # first, since a model with none counts as finished
        elif epoch == 1:
            self.checkpoint.begin()
        if trainer.is_global_zero:
            self.keep(epoch)
        self.meter.epoch_done(epoch, scores, untagged, best=self.best.epoch == epoch)
        if trainer.should_stop and epoch != trainer.max_epochs:
            self.meter.stopped(since=self.best.first_reached)

    def teardown(self, trainer: Trainer, pl_module: LightningModule, stage: str) -> None:
        if trainer.is_global_zero:
            write_plot(self.history, self.best.epoch, self.folder)

    def keep(self, epoch: int) -> None:
        """Write the metrics, and the model too if `epoch`, which has just ended, is the best."""
        if self.best.epoch == epoch:
            scores = self.history[-1]
            tasks = [
                replace(
                    task,
                    dev_score=scores[DEV + task.name],
                    untagged_dev_score=scores.get(UNTAGGED + task.name),
                )
                for task in self.model.tasks
            ]
            save(replace(self.model, tasks=tasks, epoch=epoch), self.folder)
        write_metrics(self.history, self.folder)

    def dev_scores(self) -> dict[str, float]:
        """Parse each task's dev set, and return its graphbank's main score, from 0 to 1."""
        return self._scores(self.dev)

    def _selected(self, scores: Mapping[str, float]) -> float:
        return scores[self.select] if self.select else fmean(scores.values())

    def _scores(self, dev: Mapping[str, Sequence[Sentence]]) -> dict[str, float]:
        self.model.network.eval()
        tasks = [replace(task, pipeline=without_tagger(task.pipeline)) for task in self.model.tasks]
        scores = {}
        for name, gold in dev.items():
            parser = Parser(replace(self.model, tasks=tasks), name)
            parsed = list(parser.parse(gold, graphs=True))
            scores[name] = main_score(gold, parsed, parser.pipeline.graphbank.name)
        return scores

    def state_dict(self) -> dict[str, Any]:
        return {"best": asdict(self.best), "history": self.history}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self.best, self.history = Best(**state_dict["best"]), state_dict["history"]
