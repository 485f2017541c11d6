"""One training run: from corpora to a model folder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from amtool.errors import AmtoolError
from amtool.graphbanks import get_graphbank
from amtool.graphs.graph import Sentence
from amtool.inference.outputs import TrainingSentence
from amtool.model import trust
from amtool.model.folder import read_weights, save_calibrations
from amtool.model.model import Model
from amtool.network.pretrained import Transformer
from amtool.network.targets import Target
from amtool.settings import Settings
from amtool.training.batching import Batches, Source, scaled_to
from amtool.training.calibration import calibrated
from amtool.training.checkpoints import Checkpoint
from amtool.training.compact import Example, PackedExamples
from amtool.training.corpus import Corpus
from amtool.training.feature_cache import FeatureCache
from amtool.training.initialization import continued_model, new_model
from amtool.training.learner import Learner, seed_torch
from amtool.training.loop import Hardware, fit
from amtool.training.meter import Meter
from amtool.training.selection import Best, Selection
from amtool.training.tasks import Prepared, digest, prepare
from amtool.util import process
from amtool.util.progress import NO_PROGRESS, Progress


def train(
    corpora: Sequence[Corpus],
    folder: Path,
    *,
    preset: str,
    settings: Settings,
    select: str | None = None,
    init: Model | None = None,
    derive: Sequence[str] = (),
    cache: Path | None = None,
    device: str = "auto",
    devices: int = 1,
    nodes: int = 1,
    jobs: int = 1,
    resume: bool = False,
    force: bool = False,
    progress: Progress = NO_PROGRESS,
) -> Best:
    """Train one model on the corpora, and write its best epoch to `folder`.

    Args:
        corpora: One for each task.
        folder: The model folder. A checkpoint lies beside it until the run ends.
        preset: The name under which the model records its `settings`. `init` keeps its own.
        settings: All the settings, as `presets.settings_for` gives them.
        select: The task whose dev score picks the epoch. None takes the mean of all tasks.
        init: A trained model to continue from.
        derive: Graphbanks whose graphs the model is to make by rule from those of a task.
        cache: The folder for trees and a frozen encoder's features. None is the user's cache.
        device: As for `find_device`.
        devices: How many devices to use in each node, from `device` on.
        nodes: How many machines take part.
        jobs: How many processes decompose the corpora.
        resume: Whether to continue from the checkpoint, if there is one.
        force: Whether to replace a finished model or an unfinished run.
        progress: Takes the messages and shows the bars.

    Returns:
        The best epoch and its dev score.

    Raises:
        AmtoolError: If the options or the corpora are not usable, another run is writing the
            folder, or training diverges.
    """
    names = [corpus.name for corpus in corpora]
    if select is not None and select not in names:
        raise AmtoolError(
            f"--select names {select!r}, which is no task", remedy=f"give one of {', '.join(names)}"
        )
    derived = _derived(corpora, derive, init)
    hardware = Hardware.find(device, devices, nodes, settings.training.precision)
    progress = progress if hardware.is_main_process else NO_PROGRESS
    checkpoint = Checkpoint(folder, settings, is_main_process=hardware.is_main_process)
    cache = cache or trust.cache_folder()
    with ExitStack() as stack:
        stack.enter_context(checkpoint.claim(resume=resume, force=force))
        if hardware.processes > 1:
            stack.enter_context(process.supervising())
        return _train(
            corpora,
            checkpoint,
            preset=preset,
            settings=settings,
            select=select,
            init=init,
            derived=derived,
            cache=cache,
            hardware=hardware,
            jobs=jobs,
            progress=progress,
        )


def _train(
    corpora: Sequence[Corpus],
    checkpoint: Checkpoint,
    *,
    preset: str,
    settings: Settings,
    select: str | None,
    init: Model | None,
    derived: list[str],
    cache: Path,
    hardware: Hardware,
    jobs: int,
    progress: Progress,
) -> Best:
    """Do the work of `train`, once its options are checked and its folder is claimed."""
    folder = checkpoint.folder
    with hardware.private_random_state(), progress.bar() as show:
        show("reading and decomposing", 0, None, "")
        seed_torch(settings.training.seed, epoch=0)
        needs_encoder = settings.network.encoder and not init  # `init` brings its own
        transformer = Transformer.load(settings.network) if needs_encoder else None
        tasks = prepare(corpora, settings.training, jobs=jobs, cache=cache, progress=progress)
        with process.gc_paused():
            if init:
                model = continued_model(tasks, settings, init)
            else:
                model = new_model(tasks, preset, settings, transformer)
            model = replace(model, derived=derived, calibrations={})
            batches = _batches(tasks, model)
        resumed = checkpoint.start(f"{digest(tasks)} {select}")
        dev = {task.name: task.dev for task in tasks}
        untagged = {task.name: task.untagged_dev for task in tasks if task.untagged_dev}
        del tasks  # frees the trees, which `batches` holds in packed form
    if hardware.is_main_process:
        _trust(model, progress)

    with hardware.private_random_state(), hardware.holding_the_model(), ExitStack() as stack:
        mix = model.network.embeddings.mix
        if mix and not mix.tuned:
            encoder = mix.transformer.to(hardware.device)
            precision = "bfloat16" if hardware.bfloat16 else "float32"
            features = FeatureCache(encoder, cache, precision)
            mix.cache = stack.enter_context(closing(features))
            features.fill(_texts(model, batches, list(dev.values())), progress)
            mix.transformer.cpu()
        count = sum(w.numel() for w in model.network.parameters() if w.requires_grad)
        progress(f"{'resuming' if resumed else 'training'} {count:,} parameters on {hardware}")
        meter = Meter(progress, stack.enter_context(progress.bar()), batches)
        selection = Selection(model, dev, untagged, select, folder, checkpoint, meter)
        learner = Learner(model.network, batches, settings.training)
        fit(learner, [meter, selection, checkpoint], hardware, resumed)
        if hardware.is_main_process:
            model.network.to(hardware.device).load_state_dict(read_weights(folder))
            save_calibrations(calibrated(model, dev), folder)
    checkpoint.remove()
    best = selection.best
    progress(f"wrote {folder}: {best}")
    return best


def _derived(corpora: Sequence[Corpus], wanted: Sequence[str], init: Model | None) -> list[str]:
    """List the banks to derive: those that are `wanted`, and those of `init` that still can be."""
    learned = [corpus.pipeline.graphbank.name for corpus in corpora]
    derived = []
    for name in dict.fromkeys([*wanted, *(init.derived if init else ())]):
        source = get_graphbank(name).declaration.derived_from
        if learned.count(source or "") == 1 and name not in learned:
            derived.append(name)
        elif name in wanted:
            problem = f"deriving {name} takes one task of {source}, and none of {name}"
            raise AmtoolError(problem, remedy="change -g, or leave out --derive")
    return derived


def _trust(model: Model, progress: Progress) -> None:
    """Trust the encoder and spaCy pipelines that the user chose, so that the model loads later."""
    network = model.settings.network
    frozen = None if network.tuned_layers else network.encoder
    try:
        for name in filter(None, [frozen, *(task.pipeline.spacy for task in model.tasks)]):
            trust.trust(name)
    except OSError as error:
        progress(f"warning: cannot add {name} to {trust.list_path()}: {error.strerror}")


def _batches(tasks: Sequence[Prepared], model: Model) -> Batches:
    tokens = sum(len(example.tree) for task in tasks for example in task.examples)
    settings, sources = scaled_to(tokens, model.settings.training), []
    for number, task in enumerate(tasks):
        sources.append(Source(number, _examples(task.gold, model, number), task.weight, settings))
        if task.silver.trees:
            examples = _examples(task.silver, model, number)
            weight = task.weight * settings.silver_weight
            sources.append(Source(number, examples, weight, settings, is_silver=True))
    return Batches(sources, model.inputs, settings)


def _examples(trees: Iterable[TrainingSentence], model: Model, task: int) -> PackedExamples:
    return PackedExamples(
        Example(
            model.inputs.encode(tree.tokens, artificial_root=len(tree.tree) > len(tree.tokens)),
            Target.of(tree, model.tasks[task].vocabulary),
        )
        for tree in trees
    )


def _texts(
    model: Model, batches: Batches, dev: Sequence[Sequence[Sentence]]
) -> Iterator[Sequence[str]]:
    """Yield the words of every sentence that the run will show to its encoder."""
    for source in batches.sources:
        yield from (source.examples[at].words.text for at in range(len(source.examples)))
    for task, sentences in zip(model.tasks, dev, strict=True):
        rooted = task.vocabulary.artificial_root
        for sentence in sentences:
            if sentence.tokens:
                yield model.inputs.encode(sentence.tokens, artificial_root=rooted).text
