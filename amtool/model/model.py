"""A model in memory: its settings, its vocabularies, its tasks and its network."""

from collections.abc import Sequence
from dataclasses import dataclass

from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.outputs import OutputVocabulary
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.pretrained import Transformer
from amtool.settings import Settings


@dataclass(frozen=True)
class Task:
    """One corpus that a model has learned to parse, under the name that `-g` gave it."""

    name: str
    pipeline: Pipeline
    vocabulary: OutputVocabulary
    dev_score: float | None = None


@dataclass(frozen=True)
class Model:
    """`derived` names the graphbanks whose graphs it makes by rule from those of a task."""

    preset: str
    settings: Settings
    inputs: InputVocabulary
    tasks: Sequence[Task]
    network: Network
    epoch: int = 0
    derived: Sequence[str] = ()

    @staticmethod
    def untrained(
        preset: str,
        settings: Settings,
        inputs: InputVocabulary,
        tasks: Sequence[Task],
        transformer: Transformer | None = None,
    ) -> "Model":
        vocabularies = [task.vocabulary for task in tasks]
        network = Network(inputs, vocabularies, settings.network, transformer)
        return Model(preset, settings, inputs, tasks, network)

    @property
    def names(self) -> list[str]:
        """What `-g` may ask of this model."""
        return [*(task.name for task in self.tasks), *self.derived]

    def task_like(self, name: str, graphbank: str) -> int | None:
        """The index of the task with this name or, failing that, of the first of this graphbank."""
        tasks = list(enumerate(self.tasks))
        same_bank = (at for at, task in tasks if task.pipeline.graphbank.name == graphbank)
        return next((at for at, task in tasks if task.name == name), next(same_bank, None))
