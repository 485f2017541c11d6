"""The folder that holds a model: saving it, and loading it.

    config.json                 format version, settings, tasks, dev scores, confidence, libraries
    inputs.json                 the words, lemmas, tags and characters that the network knows
    task-1.outputs.json         the first task's classes, and the labels that its words had
    task-1.pipeline.json        how it tokenises and decomposes
    task-1.rules.toml           the rule table of a bank that learns one; a copy for people to edit
    weights.safetensors
    encoder/                    a fine-tuned encoder's architecture and tokeniser

Every file is plain data, so loading runs no code. `util.folders` follows no link out of the folder,
and `trust` checks the two things that a model only names: a spaCy pipeline and a frozen encoder.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import msgspec
import safetensors
import safetensors.torch
from torch import Tensor

from amtool import __version__
from amtool.errors import AmtoolError, Location
from amtool.graphbanks.pipeline import Pipeline
from amtool.inference.confidence import Calibration
from amtool.inference.outputs import OutputVocabulary
from amtool.model import trust
from amtool.model.locating import bundled_models
from amtool.model.migration import outputs_from_version_1
from amtool.model.model import Model, Task
from amtool.model.one_task import needed_task, weights_of_task
from amtool.network.empty_weights import EmptyWeights
from amtool.network.inputs import InputVocabulary
from amtool.network.pinned_encoder import LOCAL_COPY
from amtool.network.pretrained import Transformer
from amtool.settings import NetworkSettings, Settings, checked
from amtool.util import folders

FORMAT_VERSION = 2
CONFIG, INPUTS, WEIGHTS = "config.json", "inputs.json", "weights.safetensors"
OUTPUTS, PIPELINE = "task-{}.outputs.json", "task-{}.pipeline.json"
RULES = "task-{}.rules.toml"
ENCODER = "encoder"
CONFIDENCE = "confidence"  # a key of the config
UNTAGGED = "untagged_dev_score"  # in config.json, for a task whose dev set has tags
LIBRARIES = ("torch", "pytorch-lightning", "transformers", "spacy", "numpy")

_RESTORE = "copy the model folder again, or train it anew"
# What the content of a damaged file can raise.
_DAMAGE_ERRORS = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError)


def is_model(folder: Path) -> bool:
    """Tell whether amtool wrote this folder. Other libraries have a config.json too."""
    try:
        return "format_version" in _json(folder, CONFIG)
    except (*_DAMAGE_ERRORS, OSError, AmtoolError):
        return False


def save(model: Model, folder: Path, *, float16: bool = False) -> None:
    """Write a model to a folder, in place of any model that is there.

    If this is interrupted, either the old model or the new one loads. With `float16` the weights
    take half the room. They are loaded as float32 all the same.

    Raises:
        AmtoolError: If the folder cannot be written.
    """
    with _writing(folder):
        files = dict(_files(model, float16))
        folders.replace_files(folder, files.items())
        kept = {name.partition("/")[0] for name in files}
        for old in (*folder.glob("task-*.json"), *folder.glob(RULES.format("*")), folder / ENCODER):
            if old.name not in kept:
                folders.remove(old)


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        problem = f"cannot write the model: {error.strerror}"
        raise AmtoolError(problem, Location(str(folder)), "make room, or give another -o") from None


def load(folder: Path, *, only: str | None = None) -> Model:
    """Read a model folder. The network is on the CPU, in evaluation mode.

    A frozen encoder is loaded by its name, which may download it. If `only` is the name of a task,
    or of a bank that the model derives from one, then the other tasks are left out.

    Raises:
        AmtoolError: If the folder is missing, damaged or of a newer format, or if it names an
            encoder or a spaCy pipeline that is not trusted or not available.
    """
    _check_present(folder)
    with _reading(folder / CONFIG):
        config = _json(folder, CONFIG)
        version = config["format_version"]
        _check_version(version, folder)
        settings = Settings.of(checked(config["settings"]))
        preset, epoch = config["preset"], config["epoch"]
        listed = [
            (str(task["name"]), task["dev_score"], task.get(UNTAGGED)) for task in config["tasks"]
        ]
        derived, fingerprint = list(map(str, config.get("derived", ()))), config.get("encoder")
        fitted = config.get(CONFIDENCE, {})
        calibrations = {name: Calibration.from_dict(own) for name, own in fitted.items()}
        if not listed:
            raise ValueError("no tasks")
    with _reading(folder / INPUTS):
        inputs = InputVocabulary(**_json(folder, INPUTS))
    index = needed_task(only, [name for name, _, _ in listed], derived)
    tasks = [
        _task(folder, version, inputs, at + 1, *task)
        for at, task in enumerate(listed)
        if index in (None, at)
    ]
    weights = read_weights(folder)
    if index is not None:
        weights = weights_of_task(weights, index)
        derived = [name for name in derived if name == only]
    transformer = _transformer(
        folder, settings.network, weights, is_checked=fingerprint is not None
    )
    if transformer and fingerprint is not None and not transformer.matches(str(fingerprint)):
        problem = f"the encoder {settings.network.encoder} is not the one that the model learned on"
        remedy = f"put that one back, or check the folder that {LOCAL_COPY} names"
        raise AmtoolError(problem, Location(str(folder)), remedy)
    try:
        with EmptyWeights(weights, "meta"):
            model = Model.untrained(preset, settings, inputs, tasks, transformer)
        model.network.eval().load_state_dict(weights, assign=True)
    except _DAMAGE_ERRORS:
        problem = "the model's weights do not fit its settings and vocabularies"
        raise AmtoolError(problem, Location(str(folder)), _RESTORE) from None
    return replace(model, epoch=epoch, derived=derived, calibrations=calibrations)


def read_weights(folder: Path) -> dict[str, Tensor]:
    """Read the state of a saved model's network, in float32."""
    with _reading(folder / WEIGHTS):
        saved = safetensors.torch.load(folders.read_file(folder, WEIGHTS))
        return {k: v.float() if v.is_floating_point() else v for k, v in saved.items()}


def save_calibrations(model: Model, folder: Path) -> None:
    """Add the model's calibrations to the folder that holds its weights."""
    with _reading(folder / CONFIG):
        config = _json(folder, CONFIG) | _calibrations(model)
    with _writing(folder):
        folders.replace_files(folder, [(CONFIG, _encoded(config, indent=2))])


def _calibrations(model: Model) -> dict[str, Any]:
    return {CONFIDENCE: {name: asdict(own) for name, own in model.calibrations.items()}}


def _task(
    folder: Path,
    version: int,
    inputs: InputVocabulary,
    number: int,
    name: str,
    dev_score: float | None,
    untagged_dev_score: float | None,
) -> Task:
    with _reading(folder / PIPELINE.format(number)) as path:
        pipeline = Pipeline.from_dict(_json(folder, path.name))
        if pipeline.spacy is not None:
            trust.check_spacy(pipeline.spacy)
    with _reading(folder / OUTPUTS.format(number)) as path:
        outputs = _json(folder, path.name)
        if version == 1:
            words = inputs.counts.get("word", ())
            outputs = outputs_from_version_1(outputs, pipeline.graphbank.labelling, words)
        vocabulary = OutputVocabulary.from_dict(outputs)
        return Task(name, pipeline, vocabulary, dev_score, untagged_dev_score)


def _transformer(
    folder: Path, settings: NetworkSettings, weights: Mapping[str, Tensor], *, is_checked: bool
) -> Transformer | None:
    """Load the pretrained encoder, if any: by its name if frozen, from the folder if tuned."""
    if not settings.encoder:
        return None
    if not settings.tuned_layers:
        with _reading(folder / CONFIG):
            trust.check_encoder(settings.encoder)
        is_listed = trust.is_listed(settings.encoder)
        return Transformer.load(settings, safetensors_only=not is_listed, or_copy=is_checked)
    with _reading(folder / ENCODER):
        return Transformer.from_files(folders.read_subfolder(folder, ENCODER), settings, weights)


def _files(model: Model, float16: bool) -> Iterator[tuple[str, bytes]]:
    """Yield the path within the folder, and the content, of each file of a model."""
    from importlib.metadata import version

    yield INPUTS, _encoded(model.inputs.to_dict())
    for number, task in enumerate(model.tasks, 1):
        yield OUTPUTS.format(number), _encoded(task.vocabulary.to_dict())
        yield PIPELINE.format(number), _encoded(task.pipeline.to_dict())
        if rules := task.pipeline.graphbank.learned_rules():
            yield RULES.format(number), rules.encode()
    mix = model.network.embeddings.mix
    if mix and mix.tuned:
        for name, content in mix.tuned.files().items():
            yield f"{ENCODER}/{name}", content
    weights = model.network.state_dict()
    yield WEIGHTS, safetensors.torch.save({k: _stored(v, float16) for k, v in weights.items()})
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
                UNTAGGED: task.untagged_dev_score,
            }
            for task in model.tasks
        ],
        "derived": model.derived,
        "encoder": mix.transformer.fingerprint() if mix and not mix.tuned else None,
        "settings": asdict(model.settings),
        "libraries": {"amtool": __version__, **{name: version(name) for name in LIBRARIES}},
        **_calibrations(model),
    }
    yield CONFIG, _encoded(config, indent=2)


def _stored(weight: Tensor, float16: bool) -> Tensor:
    """Copy a weight, since safetensors refuses shared memory. One too large stays in float32."""
    copy = weight.cpu().contiguous().clone()
    if float16 and copy.is_floating_point():
        half = copy.half()
        if half.isfinite().all():
            return half
    return copy


def _encoded(data: object, indent: int | None = None) -> bytes:
    separators = None if indent else (",", ":")
    return (json.dumps(data, indent=indent, separators=separators) + "\n").encode()


def _json(folder: Path, name: str) -> Any:
    content = folders.read_file(folder, name)
    try:
        return msgspec.json.decode(content)
    except msgspec.DecodeError:  # it is the faster reader, but lacks NaN and lone surrogates
        return json.loads(content)


def _check_present(folder: Path) -> None:
    if folders.has(folder, CONFIG):
        return
    remedy = "give -m the folder that amtool train wrote"
    if not folder.exists():
        problem = "there is no such model folder"
        remedy += f", or one of: {', '.join(bundled_models())}"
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
    except (*_DAMAGE_ERRORS, safetensors.SafetensorError):
        problem = "this file of the model is cut short, damaged or not amtool's"
        raise AmtoolError(problem, location, _RESTORE) from None
    except AmtoolError as error:
        raise AmtoolError(error.problem, error.location or location, error.remedy) from None
