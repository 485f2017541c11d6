"""From corpora to a model folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from amtool.errors import UsageError
from amtool.graphs.declarations import (
    DERIVED_BANKS,
)
from amtool.jobs.arguments import (
    File,
    check_choice,
    check_range,
    listed,
    optional_path,
    relabelling,
)
from amtool.jobs.reading import Reader, skipping
from amtool.jobs.training_tasks import ByTask, TaskOptions
from amtool.training import presets
from amtool.util import process
from amtool.util.progress import Callback, Progress


def train(
    graphbank: str | Sequence[str] | None = None,
    *,
    data: File = "data",
    output: File | None = None,
    train: ByTask[File] = None,
    dev: ByTask[File] = None,
    silver: ByTask[File] = None,
    weight: ByTask[float] = None,
    select: str | None = None,
    derive: str | Sequence[str] | None = None,
    preset: str | None = None,
    config: File | None = None,
    settings: Mapping[str, Any] | None = None,
    epochs: int | None = None,
    seed: int | None = None,
    encoder: File | None = None,
    vectors: File | None = None,
    spacy: str | None = None,
    rules: ByTask[File] = None,
    random_rules: int | None = None,
    lexicons: File | None = None,
    init: File | None = None,
    cache: File | None = None,
    device: str = "auto",
    devices: int = 1,
    num_nodes: int = 1,
    precision: str | None = None,
    accumulate: int | None = None,
    jobs: int = 1,
    format: str | None = None,
    encoding: str = "utf-8",
    skip_invalid: bool = False,
    components: int | None = None,
    label_map: File | Sequence[File] | None = None,
    resume: bool = False,
    force: bool = False,
    progress: Callback | None = None,
) -> Path:
    """Train a parser, write the epoch with the best dev score to a folder, and return that folder.

    `graphbank` names a task, whose corpus is in `data`, or a list of tasks. `train` and `dev` name
    files to use instead. With several tasks, those and `silver`, `weight` and `rules` are
    dictionaries by task. `settings` override single values of the `preset`.
    """
    names = list(dict.fromkeys(name.lower() for name in listed(graphbank)))
    for flag, count in ("--devices", devices), ("--num-nodes", num_nodes), ("--jobs", jobs):
        check_range(flag, count, 1)
    if not isinstance(random_rules, int | None):
        raise UsageError(f"--random-rules must be a whole number, and not {random_rules!r}")
    derived = listed(derive)
    for name in derived:
        check_choice("--derive", name, DERIVED_BANKS)
    if len(names) > 1 and output is None:
        raise UsageError("with several tasks, name the model folder with -o")
    if init and (preset or encoder or vectors):
        raise UsageError("--init brings its own preset, encoder and vectors")
    overrides = presets.overrides_of(
        settings,
        epochs=epochs,
        seed=seed,
        encoder=optional_path(encoder),
        vectors=optional_path(vectors),
        precision=precision,
        accumulate=accumulate,
    )
    preset, config = preset or presets.DEFAULT, Path(config) if config else None
    chosen = presets.settings_for(preset, config, overrides, multitask=len(names) > 1)
    if preset == "paper-glove" and not chosen.network.vectors:
        raise UsageError("paper-glove needs --vectors FILE; the paper's is glove.6B.200d.txt")

    progress = Progress.of(progress)
    with skipping(skip_invalid, progress) as skip:
        tasks = TaskOptions(
            names=names,
            data=Path(data),
            files={"train": train, "dev": dev, "silver": silver},
            weight=weight,
            rules=rules,
            random_rules=random_rules,
            lexicons=optional_path(lexicons),
            spacy=spacy,
            reader=Reader(None, format, encoding, None, skip, progress),
            labels=relabelling(components, label_map),
        )
        corpora = tasks.corpora()
        with process.loading():
            from amtool.model.folder import load
            from amtool.model.locating import find_model
            from amtool.training import run

        old = load(find_model(init if isinstance(init, str) else Path(init))) if init else None
        if old:
            chosen = presets.settings_for(old.settings, config, overrides)
            corpora = [tasks.continuing(corpus, old) for corpus in corpora]
        folder = Path(output) if output else Path("models", corpora[0].name)
        run.train(
            corpora,
            folder,
            preset=preset,
            settings=chosen,
            select=select and select.lower(),
            init=old,
            derive=derived,
            cache=Path(cache) if cache else None,
            device=device,
            devices=devices,
            nodes=num_nodes,
            jobs=jobs,
            resume=resume,
            force=force,
            progress=progress,
        )
    return folder
