"""The model that a run starts from: a new one, or a trained one that takes on new corpora."""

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
from amtool.network.pretrained import Transformer
from amtool.network.vectors import read_vectors
from amtool.settings import Settings
from amtool.training.tasks import Prepared

_OF_A_TASK = re.compile(r"(?P<owner>tasks\.|\w+\.own\.)(?P<task>\d+)\.(?P<rest>.*)")
_INPUT_TABLE = re.compile(r"^embeddings\.(features|spelling\.characters)\.")


def new_model(
    tasks: Sequence[Prepared], preset: str, settings: Settings, transformer: Transformer | None
) -> Model:
    network = settings.network
    tokens = [token for task in tasks for tree in task.examples for token in tree.tokens]
    vectors = None
    if network.vectors:
        words = {token.form.lower() for token in tokens}
        vectors = read_vectors(network.vectors, words, network.max_vectors)
    # With one task there is nothing to keep apart.
    network = replace(network, task_lstms=network.task_lstms and len(tasks) > 1)
    if network.encoder and Path(network.encoder).is_dir():  # so that it is found from anywhere
        network = replace(network, encoder=str(Path(network.encoder).resolve()))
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
    """The old weights, with room for the new words and classes."""
    tokens = (token for task in tasks for tree in task.examples for token in tree.tokens)
    inputs = old.inputs.extended(InputVocabulary.of(tokens, settings.network))
    donors = [old.task_like(task.name, task.pipeline.graphbank.name) for task in tasks]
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
    model = Model.untrained(old.preset, settings, inputs, new_tasks, transformer)
    with torch.no_grad():
        for name, new, known, rows in _inherited(model, old, donors):
            if new.shape[1:] != known.shape[1:] or (rows is None and new.shape != known.shape):
                problem = f"the settings change the shape of the --init model, at {name}"
                raise AmtoolError(problem, remedy="keep its sizes, or train without --init")
            if rows is not None and ".output." in name:
                # Drawn at random, a new class would outscore the old ones that seldom win.
                new[:] = known.mean(dim=0)
            new[slice(None) if rows is None else rows] = known
    return model


def _task(task: Prepared, settings: Settings) -> Task:
    bank = task.pipeline.graphbank
    trees = [*task.gold.trees, *task.silver.trees]
    variants = [*task.gold.variants, *task.silver.variants]
    vocabulary = OutputVocabulary.of(trees, bank, settings.network, variants)
    return Task(task.name, task.pipeline, vocabulary)


def _inherited(
    model: Model, old: Model, donors: Sequence[int | None]
) -> Iterator[tuple[str, Tensor, Tensor, list[int] | None]]:
    """Each new weight that has an old one, with the rows that the old ones become, if not all."""
    known = old.network.state_dict()
    if mix := old.network.embeddings.mix:  # a frozen encoder may be tuned from now on
        known |= mix.transformer.state_dict(prefix="embeddings.mix.tuned.")
    for name, new in model.network.state_dict().items():
        rows, old_name = None, name
        if match := _OF_A_TASK.match(name):
            task = int(match["task"])
            if (donor := donors[task]) is None:
                continue
            old_name = f"{match['owner']}{donor}.{match['rest']}"
            rows = _rows(match["rest"], old.tasks[donor].vocabulary, model.tasks[task].vocabulary)
        if old_name not in known and ".properties." in name:
            continue  # the old corpus had none
        if old_name not in known:
            problem = f"the --init model has no {name}"
            raise AmtoolError(problem, remedy="keep its settings, or train without --init")
        if _INPUT_TABLE.search(name):
            rows = list(range(len(known[old_name])))
        yield name, new, known[old_name], rows


def _rows(weight: str, old: OutputVocabulary, new: OutputVocabulary) -> list[int] | None:
    """Where the old classes lie among the new, for a weight that has a row for each."""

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
