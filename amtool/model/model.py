"""A model in memory: its settings, its vocabularies, its tasks and its network."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.confidence import Calibration
from amtool.inference.outputs import OutputVocabulary
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.pretrained import Transformer
from amtool.settings import Settings


@dataclass(frozen=True)
class Task:
    """One corpus that a model has learned to parse, under the name that `-g` gave it.

    If its dev set has tags of its own, `dev_score` is with them and `untagged_dev_score` without.
    """

    name: str
    pipeline: Pipeline
    vocabulary: OutputVocabulary
    dev_score: float | None = None
    untagged_dev_score: float | None = None


@dataclass(frozen=True)
class Model:
    """Everything that a model folder holds. `Parser` parses with it.

    Attributes:
        preset: The name of the preset that `settings` started from.
        tasks: In the order of the network's scorers.
        epoch: The epoch that the weights are from, counted from 1, or 0 if untrained.
        derived: The graphbanks whose graphs the model makes by rule from those of a task.
        calibrations: By the name of a task or a derived graphbank, what gives its confidence.
    """

    preset: str
    settings: Settings
    inputs: InputVocabulary
    tasks: Sequence[Task]
    network: Network
    epoch: int = 0
    derived: Sequence[str] = ()
    calibrations: Mapping[str, Calibration] = field(default_factory=dict)

    @staticmethod
    def untrained(
        preset: str,
        settings: Settings,
        inputs: InputVocabulary,
        tasks: Sequence[Task],
        transformer: Transformer | None = None,
    ) -> "Model":
        """Make a model with a new network. A pretrained `transformer` keeps its weights."""
        vocabularies = [task.vocabulary for task in tasks]
        network = Network(inputs, vocabularies, settings.network, transformer)
        return Model(preset, settings, inputs, tasks, network)

    @property
    def names(self) -> list[str]:
        """The names that `-g` may ask of this model: its tasks, then its derived graphbanks."""
        return [*(task.name for task in self.tasks), *self.derived]

    def find_task(self, name: str, graphbank: str) -> int | None:
        """Find the index of the task with this name, or else of the first of this graphbank."""
        for index, task in enumerate(self.tasks):
            if task.name == name:
                return index
        for index, task in enumerate(self.tasks):
            if task.pipeline.graphbank.name == graphbank:
                return index
        return None
