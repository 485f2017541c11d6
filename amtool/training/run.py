"""One training run: from sentences to a model folder."""

import hashlib
import logging
import signal
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import torch
from lightning_fabric.plugins.environments.lightning import LightningEnvironment
from pytorch_lightning import Callback, Trainer
from rich.console import Console

from amtool.algebra import format_graph
from amtool.errors import AmtoolError
from amtool.graph import Sentence
from amtool.model import Model, Task
from amtool.network.devices import find_device, has_bfloat16
from amtool.network.inputs import InputVocabulary
from amtool.network.outputs import Annotated, OutputVocabulary
from amtool.network.targets import Target
from amtool.parser import MAX_TOKENS, check_length
from amtool.pipeline import Pipeline, postprocess
from amtool.settings import Settings
from amtool.training.batching import Batches, Example
from amtool.training.checkpoints import Checkpoint
from amtool.training.module import Learner, seed_torch
from amtool.training.progress import Progress, say
from amtool.training.selection import Best, Selection
from amtool.training.tuning import tuned_cpu


def train(
    name: str,
    sentences: Iterable[Sentence],
    dev: Iterable[Sentence],
    folder: Path,
    *,
    preset: str,
    settings: Settings,
    spacy: str | None = None,
    lexicons: str | Path | None = None,
    device: str = "auto",
    jobs: int = 1,
    resume: bool = False,
    force: bool = False,
    console: Console | None = None,
) -> Best:
    """Train the task `name`, write its best epoch to `folder`, and say which that was.

    The sentences may be raw, preprocessed or decomposed. Progress goes to `console`, if any.
    """
    console = console or Console(quiet=True)
    place, pipeline = find_device(device), Pipeline(name, spacy=spacy, lexicons=lexicons)
    checkpoint = Checkpoint(folder, settings)
    checkpoint.claim(resume=resume, force=force)

    with console.status("reading and decomposing"):
        gold = _dev_set(list(dev), pipeline, settings.training.dev_sentences)
        pipeline, trees = _decomposed(list(sentences), pipeline, jobs, console)
        model, batches = _prepared(name, trees, pipeline, preset, settings)
        resumed = checkpoint.start(_digest(trees, gold))
        del trees
    parameters = sum(weight.numel() for weight in model.network.parameters())
    say(
        console,
        f"{'resuming' if resumed else 'training'} {parameters:,} parameters on {place}; "
        f"{len(model.tasks[0].vocabulary.supertags) - 1:,} supertags, {len(gold):,} dev sentences",
    )

    progress = Progress(console, batches, settings.training.epochs)
    selection = Selection(model, gold, folder, checkpoint, progress, Best())
    try:
        learner = Learner(model.network, batches, settings.training)
        _fit(learner, [progress, selection, checkpoint], place, resumed)
    finally:
        progress.close()
    checkpoint.remove()
    return selection.best


def _dev_set(sentences: Sequence[Sentence], pipeline: Pipeline, limit: int) -> list[Sentence]:
    """Up to `limit` sentences, evenly spread, each with its tokens and its gold graph."""
    if not sentences:
        raise AmtoolError("the dev set is empty", remedy="give --dev a corpus")
    count = min(limit or len(sentences), len(sentences))
    gold = []
    for sentence in (sentences[i * len(sentences) // count] for i in range(count)):
        if sentence.graph is None and sentence.tree is None:
            problem = "this dev sentence has neither a graph nor a tree to score against"
            raise AmtoolError(problem, sentence.location, "give --dev an annotated corpus")
        graph = (
            sentence.graph
            or postprocess(replace(sentence, graphbank=pipeline.graphbank.name)).graph
        )
        gold.append(replace(check_length(pipeline.tokenize(sentence)), graph=graph))
    return gold


def _decomposed(
    sentences: Sequence[Sentence], pipeline: Pipeline, jobs: int, console: Console
) -> tuple[Pipeline, list[Annotated]]:
    """The pipeline that has learned from the sentences, and the trees to train on."""
    pipeline = pipeline.fit(sentences)
    trees = []
    statuses: Counter[str] = Counter()
    for sentence, status, _ in pipeline.decompose_all(sentences, jobs):
        # Trees from a file may lack the tags that the parser will be given.
        tokens = pipeline.tokenize(sentence).tokens
        if not tokens or not sentence.tree or not any(entry.supertag for entry in sentence.tree):
            statuses["left out for having no tree"] += 1
        elif len(tokens) > MAX_TOKENS:
            statuses[f"left out for having over {MAX_TOKENS:,} tokens"] += 1
        else:
            statuses["with an approximate tree"] += status == "approximate"
            trees.append(Annotated(tokens, sentence.tree))
    if not trees:
        remedy = "see why with: amtool decompose CORPUS --report report.json"
        raise AmtoolError("no training sentence has a tree", remedy=remedy)
    notes = "".join(f"; {count:,} {what}" for what, count in statuses.items() if count)
    size = sum(len(tree.tokens) for tree in trees)
    say(console, f"{len(trees):,} training sentences, {size:,} tokens{notes}")
    return pipeline, trees


def _prepared(
    name: str, trees: Sequence[Annotated], pipeline: Pipeline, preset: str, settings: Settings
) -> tuple[Model, Batches]:
    inputs = InputVocabulary.of((t for tree in trees for t in tree.tokens), settings.network)
    outputs = OutputVocabulary.of(trees, settings.network, spans=pipeline.graphbank.spans)
    examples = [
        Example(
            inputs.encode(tree.tokens, artificial_root=len(tree.tree) > len(tree.tokens)),
            Target.of(tree, outputs),
        )
        for tree in trees
    ]
    seed_torch(settings.training.seed, epoch=0)
    model = Model.untrained(preset, settings, inputs, [Task(name, pipeline, outputs)])
    return model, Batches(examples, inputs, settings.training)


def _digest(trees: Sequence[Annotated], dev: Sequence[Sentence]) -> str:
    digest = hashlib.sha256()
    for tokens, tree in trees:
        entries = [(e.supertag and format_graph(e.supertag), *e[1:]) for e in tree]
        digest.update(ascii((tokens, entries)).encode())
    for sentence in dev:
        digest.update(ascii(sentence.tokens).encode())
    return digest.hexdigest()


def _fit(
    learner: Learner, callbacks: list[Callback], device: torch.device, resumed: Path | None
) -> None:
    settings = learner.settings
    mixed = settings.precision == "auto" and has_bfloat16(device)
    with _quiet_lightning(), tuned_cpu():
        trainer = Trainer(
            accelerator=device.type,
            devices=[device.index] if device.type == "cuda" else 1,
            precision="bf16-mixed" if mixed else "32-true",
            max_epochs=settings.epochs,
            callbacks=callbacks,
            plugins=[LightningEnvironment()],  # one process, even inside a cluster's job
            logger=False,
            enable_checkpointing=False,
            enable_progress_bar=False,
            enable_model_summary=False,
        )
        on_interrupt = signal.getsignal(signal.SIGINT)
        try:
            trainer.fit(learner, ckpt_path=resumed, weights_only=True)
        except SystemExit:  # Lightning's answer to both signals, with status 0 for SIGTERM
            if trainer.received_sigterm:
                raise SystemExit(128 + signal.SIGTERM) from None
            signal.signal(signal.SIGINT, on_interrupt)
            raise KeyboardInterrupt from None


@contextmanager
def _quiet_lightning() -> Iterator[None]:
    """Lightning's tips and warnings are about choices that amtool's users do not make."""
    loggers = [logging.getLogger(name) for name in ("pytorch_lightning", "lightning_fabric")]
    levels = [logger.level for logger in loggers]
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="pytorch_lightning|lightning_fabric")
        try:
            for logger in loggers:
                logger.setLevel(logging.ERROR)
            yield
        finally:
            for logger, level in zip(loggers, levels, strict=True):
                logger.setLevel(level)
