"""The model that a run starts from: a new one, or a trained one that takes on new corpora.

A trained model's weights are copied by name. Where a weight has one row for each word or class, the
old rows go to wherever their words or classes lie in the extended vocabulary.
"""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import torch
from torch import Tensor

from amtool.errors import AmtoolError
from amtool.inference.outputs import OutputVocabulary
from amtool.model.model import Model, Task
from amtool.network.inputs import InputVocabulary
from amtool.network.pinned_encoder import repository_of
from amtool.network.pretrained import Transformer
from amtool.network.vectors import read_vectors
from amtool.settings import NetworkSettings, Settings
from amtool.training.tasks import Prepared

# The names of weights that belong to one task: its scorers, and its own encoders.
_OF_A_TASK = re.compile(r"(?P<owner>tasks\.|\w+\.own\.)(?P<task>\d+)\.(?P<rest>.*)")
_INPUT_TABLE = re.compile(r"^embeddings\.(features|spelling\.characters)\.")
_ENCODER_SETTINGS = ("encoder_layers", "layer_bands", "pooling")  # fixed once it is loaded


def new_model(
    tasks: Sequence[Prepared], preset: str, settings: Settings, transformer: Transformer | None
) -> Model:
    """Build the vocabularies from the tasks' trees, and an untrained model for them.

    `transformer` is the pretrained encoder that the settings name, if any. The model's settings may
    differ from those given: one task gets no LSTM of its own, and an encoder is named by its
    absolute path, or with its commit on the Hub.

    Raises:
        AmtoolError: If the encoder cannot be trained with.
    """
    network = settings.network
    tokens = [token for task in tasks for tree in task.examples for token in tree.tokens]
    vectors = None
    if network.vectors:
        words = {token.form.lower() for token in tokens}
        vectors = read_vectors(network.vectors, words, network.max_vectors)
    # With one task there is nothing to keep apart.
    network = replace(network, task_lstms=network.task_lstms and len(tasks) > 1)
    if transformer:
        transformer.check_trainable(network)
        network = replace(network, encoder=transformer.name)
    model = Model.untrained(
        preset,
        replace(settings, network=network),
        InputVocabulary.of(tokens, network, vectors),
        [_task(task, settings) for task in tasks],
        transformer,
    )
    if vectors:
        model.network.embeddings.set_vectors(vectors)
    return model


def continued_model(tasks: Sequence[Prepared], settings: Settings, old: Model) -> Model:
    """Build a model for the tasks that starts from `old`, with rows for new words and classes.

    A task inherits the scorers of the old task with its name, or else of the first with its
    graphbank. With neither, its scorers are new.

    Raises:
        AmtoolError: If the settings do not fit the old model's weights.
    """
    tokens = (token for task in tasks for tree in task.examples for token in tree.tokens)
    inputs = old.inputs.extended(InputVocabulary.of(tokens, settings.network))
    donors = [old.find_task(task.name, task.pipeline.graphbank.name) for task in tasks]
    new_tasks = [_task(task, settings) for task in tasks]
    for at, donor in enumerate(donors):
        if donor is not None:
            vocabulary = old.tasks[donor].vocabulary.extended(new_tasks[at].vocabulary)
            new_tasks[at] = replace(new_tasks[at], vocabulary=vocabulary)
    mix = old.network.embeddings.mix
    if mix and mix.tuned and not settings.network.tuned_layers:
        problem = "the --init model's encoder was tuned, so its name no longer stands for it"
        raise AmtoolError(problem, remedy="keep tuned_layers above 0")
    transformer = mix.transformer.tune(settings.network.tuned_layers) if mix else None
    name = transformer.name if transformer else ""
    network = _with_encoder_of(old.settings.network, settings.network, name)
    settings = replace(settings, network=network)
    if transformer:
        transformer.check_trainable(network)
    model = Model.untrained(old.preset, settings, inputs, new_tasks, transformer)
    with torch.no_grad():
        for name, new, old_weight, rows in _inherited(model, old, donors):
            same_width = new.shape[1:] == old_weight.shape[1:]
            if not same_width or (rows is None and new.shape != old_weight.shape):
                problem = f"the settings change the shape of the --init model, at {name}"
                raise AmtoolError(problem, remedy="keep its sizes, or train without --init")
            if rows is not None and ".output." in name:
                # Drawn at random, a new class would outscore the old ones that seldom win.
                new[:] = old_weight.mean(dim=0)
            new[slice(None) if rows is None else rows] = old_weight
    return model


def _with_encoder_of(old: NetworkSettings, new: NetworkSettings, name: str) -> NetworkSettings:
    """Name the old model's encoder in the new settings, which must not ask for another."""
    changed = [key for key in _ENCODER_SETTINGS if name and getattr(old, key) != getattr(new, key)]
    is_same = new.encoder in (old.encoder, name, repository_of(name))
    if not (is_same or Path(new.encoder).resolve() == Path(name)):
        changed.append("encoder")
    if changed:
        problem = f"the settings change the --init model's {changed[0]}"
        raise AmtoolError(problem, remedy="keep that, or train without --init")
    return replace(new, encoder=name)


def _task(task: Prepared, settings: Settings) -> Task:
    bank = task.pipeline.graphbank
    trees = [*task.gold.trees, *task.silver.trees]
    variants = [*task.gold.variants, *task.silver.variants]
    vocabulary = OutputVocabulary.of(trees, bank, settings.network, variants)
    return Task(task.name, task.pipeline, vocabulary)


def _inherited(
    model: Model, old: Model, donors: Sequence[int | None]
) -> Iterator[tuple[str, Tensor, Tensor, list[int] | None]]:
    """Pair the new model's weights with the old ones that they start from.

    `donors` has, for each new task, the index of the old task that it inherits from, or None.

    Yields:
        A weight's name, its new tensor, its old tensor, and the new index of each old row. The last
        is None if the tensor is copied whole.
    """
    old_weights = old.network.state_dict()
    if mix := old.network.embeddings.mix:  # a frozen encoder may be tuned from now on
        old_weights |= mix.transformer.state_dict(prefix="embeddings.mix.tuned.")
    for name, new in model.network.state_dict().items():
        rows, old_name = None, name
        if match := _OF_A_TASK.match(name):
            task = int(match["task"])
            donor = donors[task]
            if donor is None:
                continue
            old_name = f"{match['owner']}{donor}.{match['rest']}"
            rows = _rows(match["rest"], old.tasks[donor].vocabulary, model.tasks[task].vocabulary)
        if old_name not in old_weights and ".properties." in name:
            continue  # the old corpus had none
        if old_name not in old_weights:
            problem = f"the --init model has no {name}"
            raise AmtoolError(problem, remedy="keep its settings, or train without --init")
        if _INPUT_TABLE.search(name):
            rows = list(range(len(old_weights[old_name])))
        yield name, new, old_weights[old_name], rows


def _rows(weight: str, old: OutputVocabulary, new: OutputVocabulary) -> list[int] | None:
    """Find each old class's index among the new, if this weight has a row for each class."""

    def classes(vocabulary: OutputVocabulary) -> Sequence[Hashable]:
        with_unknown = [*vocabulary.supertags, None]
        return {
            "labels.output": vocabulary.labels,
            "taggers.supertags.output": vocabulary.supertags,
            "taggers.lexical.output": vocabulary.templates,
            "taggers.lexical.supertag": with_unknown,
            "taggers.spans.supertag": with_unknown,
            "taggers.spans.kind": vocabulary.kinds,
            "taggers.properties.supertag": with_unknown,
            "taggers.properties.kind": vocabulary.kinds,
            "taggers.properties.output": vocabulary.bundles,
        }.get(weight.rpartition(".")[0], ())

    index = {item: at for at, item in enumerate(classes(new))}
    return [index[item] for item in classes(old)] or None
