"""A model, and the folder that holds it.

    config.json                 format version, settings, tasks and their dev scores, libraries
    inputs.json                 the words, lemmas, tags and characters that the network knows
    task-1.outputs.json         the first task's supertags, labels and templates
    task-1.pipeline.json        how it tokenises and decomposes
    weights.safetensors
    encoder/                    a fine-tuned encoder's architecture and tokeniser

Every file is plain data and has a fixed name, so loading runs no code and stays in the folder.
"""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch

from amtool import __version__
from amtool.errors import AmtoolError, Location
from amtool.network.inputs import InputVocabulary
from amtool.network.model import Network
from amtool.network.outputs import OutputVocabulary
from amtool.network.pretrained import Transformer
from amtool.pipeline import Pipeline
from amtool.settings import NetworkSettings, Settings, checked

FORMAT_VERSION = 1
CONFIG, INPUTS, WEIGHTS = "config.json", "inputs.json", "weights.safetensors"
OUTPUTS, PIPELINE = "task-{}.outputs.json", "task-{}.pipeline.json"
ENCODER = "encoder"
LIBRARIES = ("torch", "pytorch-lightning", "transformers", "spacy", "numpy")

_RESTORE = "copy the model folder again, or train it anew"


@dataclass(frozen=True)
class Task:
    """One corpus that a model has learned to parse, under the name that `-g` gave it."""

    name: str
    pipeline: Pipeline
    vocabulary: OutputVocabulary
    dev_score: float | None = None


@dataclass(frozen=True)
class Model:
    preset: str
    settings: Settings
    inputs: InputVocabulary
    tasks: Sequence[Task]
    network: Network
    epoch: int = 0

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

    def task_like(self, name: str, graphbank: str) -> int | None:
        """The index of the task with this name or, failing that, of the first of this graphbank."""
        tasks = list(enumerate(self.tasks))
        same_bank = (at for at, task in tasks if task.pipeline.graphbank.name == graphbank)
        return next((at for at, task in tasks if task.name == name), next(same_bank, None))


def is_model(folder: Path) -> bool:
    """Whether amtool wrote this folder. Other libraries have a config.json too."""
    try:
        return "format_version" in json.loads((folder / CONFIG).read_bytes())
    except (OSError, ValueError, TypeError):
        return False


def save(model: Model, folder: Path) -> None:
    """Write every file in full before any takes the place of an old one, the config last."""
    files = dict(_files(model))
    drafts = {name: folder / f".{name.replace('/', '-')}.new" for name in files}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try:
            for name, content in files.items():
                with drafts[name].open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file.fileno())
            for name, draft in drafts.items():
                (folder / name).parent.mkdir(exist_ok=True)
                draft.replace(folder / name)
            for old in (*folder.glob("task-*.json"), *folder.glob(f"{ENCODER}/*")):
                if old.relative_to(folder).as_posix() not in files:  # of a model that we replace
                    old.unlink()
        finally:
            for draft in drafts.values():
                draft.unlink(missing_ok=True)
    except OSError as error:
        problem = f"cannot write the model: {error.strerror}"
        raise AmtoolError(problem, Location(str(folder)), "make room, or give another -o") from None


def load(folder: Path) -> Model:
    """Read a model folder. The network is on the CPU."""
    _check_present(folder)
    with _reading(folder / CONFIG) as path:
        config = _json(path)
        _check_version(config["format_version"], folder)
        settings = Settings.of(checked(config["settings"]))
        preset, epoch = config["preset"], config["epoch"]
        listed = [(str(task["name"]), task["dev_score"]) for task in config["tasks"]]
        if not listed:
            raise ValueError("no tasks")
    with _reading(folder / INPUTS) as path:
        inputs = InputVocabulary(**_json(path))
    tasks = []
    for number, (name, dev_score) in enumerate(listed, 1):
        with _reading(folder / PIPELINE.format(number)) as path:
            pipeline = Pipeline.from_dict(_json(path))
        with _reading(folder / OUTPUTS.format(number)) as path:
            tasks.append(Task(name, pipeline, OutputVocabulary.from_dict(_json(path)), dev_score))
    with _reading(folder / WEIGHTS) as path:
        weights = safetensors.torch.load(path.read_bytes())
    transformer = _transformer(folder, settings.network)
    try:
        model = Model.untrained(preset, settings, inputs, tasks, transformer)
        model.network.eval().load_state_dict(weights)
    except (RuntimeError, LookupError, TypeError):
        problem = "the model's weights do not fit its settings and vocabularies"
        raise AmtoolError(problem, Location(str(folder)), _RESTORE) from None
    return replace(model, epoch=epoch)


def _transformer(folder: Path, settings: NetworkSettings) -> Transformer | None:
    """A frozen encoder is only named. A tuned one is in the folder."""
    if not settings.encoder:
        return None
    if not settings.tuned_layers:
        return Transformer.load(settings)
    with _reading(folder / ENCODER / CONFIG) as path:
        _json(path)  # with no such file, the folder's name would be looked up on the hub
    return Transformer.load(settings, saved=folder / ENCODER)


def _files(model: Model) -> Iterator[tuple[str, bytes]]:
    yield INPUTS, _encoded(model.inputs.to_dict())
    for number, task in enumerate(model.tasks, 1):
        yield OUTPUTS.format(number), _encoded(task.vocabulary.to_dict())
        yield PIPELINE.format(number), _encoded(task.pipeline.to_dict())
    if (mix := model.network.embeddings.mix) and mix.tuned:
        yield from ((f"{ENCODER}/{name}", content) for name, content in mix.tuned.files())
    # Copies, since safetensors refuses weights that share their memory.
    weights = {k: v.cpu().contiguous().clone() for k, v in model.network.state_dict().items()}
    yield WEIGHTS, safetensors.torch.save(weights)
    config = {
        "format_version": FORMAT_VERSION,
        "preset": model.preset,
        "seed": model.settings.training.seed,
        "epoch": model.epoch,
        "tasks": [
            {
                "name": task.name,
                "graphbank": task.pipeline.graphbank.name,
                "tokenizer": task.pipeline.spacy or "blank",
                "dev_score": task.dev_score,
            }
            for task in model.tasks
        ],
        "settings": asdict(model.settings),
        "libraries": {"amtool": __version__, **{name: version(name) for name in LIBRARIES}},
    }
    yield CONFIG, _encoded(config, indent=2)


def _encoded(data: object, indent: int | None = None) -> bytes:
    return (json.dumps(data, indent=indent) + "\n").encode()


def _json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _check_present(folder: Path) -> None:
    if (folder / CONFIG).exists():
        return
    remedy = "give -m the folder that amtool train wrote"
    if not folder.exists():
        problem = "there is no such model folder"
    elif not folder.is_dir():
        problem = "this is a file, not a model folder"
    else:
        problem = f"this is not a model folder, since it has no {CONFIG}"
        if inside := sorted(folder.glob(f"*/{WEIGHTS}")):
            remedy = f"did you mean {inside[0].parent}?"
    raise AmtoolError(problem, Location(str(folder)), remedy)


def _check_version(found: int, folder: Path) -> None:
    if found > FORMAT_VERSION:
        problem = (
            f"the model has format version {found}, "
            f"which is newer than the {FORMAT_VERSION} that amtool {__version__} reads"
        )
        raise AmtoolError(problem, Location(str(folder)), "upgrade amtool")


@contextmanager
def _reading(path: Path) -> Iterator[Path]:
    """Turn whatever a damaged file raises into an error that names it."""
    location = Location(str(path))
    try:
        yield path
    except FileNotFoundError:
        raise AmtoolError("this file of the model is missing", location, _RESTORE) from None
    except OSError as error:
        raise AmtoolError(f"cannot read the model: {error.strerror}", location) from None
    except (ValueError, LookupError, TypeError, AttributeError, safetensors.SafetensorError):
        problem = "this file of the model is cut short, damaged or not amtool's"
        raise AmtoolError(problem, location, _RESTORE) from None
    except AmtoolError as error:
        raise AmtoolError(error.problem, error.location or location, error.remedy) from None
