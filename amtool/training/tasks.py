"""A run's tasks: their sentences as given, and as trees to learn and graphs to score against."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from amtool.algebra import format_graph
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Sentence
from amtool.inference.outputs import TrainingSentence
from amtool.model.lengths import check_length
from amtool.settings import TrainingSettings
from amtool.training import tree_cache
from amtool.training.augmentation import augment
from amtool.training.compact import CompressedSentences, Interner
from amtool.training.corpus import Corpus
from amtool.training.held_out import HeldOut, without_corpus_tags
from amtool.training.trees import TrainingTrees, decompose_corpus, without_tagger
from amtool.util import process
from amtool.util.progress import Progress

_REPEATED = "left out for being in a dev or test set"


@dataclass(frozen=True)
class Part:
    """The gold or the silver trees of a task, and the `variants` that augmentation made of them."""

    trees: Sequence[TrainingSentence]
    variants: Sequence[TrainingSentence]

    def __iter__(self) -> Iterator[TrainingSentence]:
        return chain(self.trees, self.variants)


@dataclass(frozen=True)
class Prepared:
    """A task that is ready for training.

    Its `pipeline` has learned from the training set, and `dev` has tokens and gold graphs.
    `untagged_dev` is `dev` without the corpus's own tags, or empty if it has none.
    """

    name: str
    pipeline: Pipeline
    gold: Part
    silver: Part
    dev: Sequence[Sentence]
    weight: float
    untagged_dev: Sequence[Sentence] = ()

    @property
    def examples(self) -> Iterator[TrainingSentence]:
        """All the training trees: gold and silver, each followed by its variants."""
        return chain(self.gold, self.silver)


def prepare(
    corpora: Sequence[Corpus],
    settings: TrainingSettings,
    *,
    jobs: int,
    cache: Path,
    progress: Progress,
) -> list[Prepared]:
    """Decompose and augment each corpus, and take a sample of its dev set.

    A sentence that is in a dev or test set is left out of training, as `HeldOut` says.

    Args:
        corpora: One for each task.
        settings: Give the size of the dev sample, and the amount and the seed of augmentation.
        jobs: How many processes decompose.
        cache: The folder in which trees are kept between runs.
        progress: Takes a summary of each task.

    Raises:
        AmtoolError: If a task has no gold tree, or no annotated dev set.
    """
    devs = [list(corpus.dev) for corpus in corpora]
    tasks = list(zip(corpora, devs, strict=True))
    samples = [_sample(dev, settings.dev_sentences, corpus.name) for corpus, dev in tasks]
    held_outs = HeldOut.of_tasks((dev, corpus.test) for corpus, dev in tasks)
    del devs, tasks
    prepared = []
    for corpus, sample, held_out in zip(corpora, samples, held_outs, strict=True):
        remarks = Counter[str]()
        parts = _parts(corpus, held_out, remarks, progress)
        trees = _trees(corpus, parts, jobs, cache, progress)
        remarks.update(trees.remarks)
        gold = _augmented(trees.gold, trees.pipeline, settings)
        silver = _augmented(trees.silver, trees.pipeline, settings)
        progress(f"{corpus.name}: {_summary(corpus.name, gold, silver, remarks)}")
        dev = [_with_graph(sentence, trees.pipeline) for sentence in sample]
        retagged = without_corpus_tags(sample, trees.pipeline) or ()
        untagged = [_with_graph(each, without_tagger(trees.pipeline)) for each in retagged]
        prepared.append(
            Prepared(corpus.name, trees.pipeline, gold, silver, dev, corpus.weight, untagged)
        )
    return prepared


def _parts(
    corpus: Corpus, held_out: HeldOut, remarks: Counter[str], progress: Progress
) -> tuple[CompressedSentences, CompressedSentences]:
    """Read the gold and the silver sentences that are not held out, and count the others.

    To give one corpus as both train and dev is no split, but a check that it can be learned.
    """
    repeats: list[Sentence] = []

    def new(sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        for sentence in sentences:
            if sentence in held_out:
                repeats.append(sentence)
            else:
                yield sentence

    gold = CompressedSentences(new(corpus.train))
    if repeats and not len(gold):
        if not held_out.is_all_dev(repeats):
            problem = f"every training sentence of {corpus.name} is in a dev or test set"
            raise AmtoolError(problem, repeats[0].location, "hold other sentences out")
        progress(
            f"warning: the dev set of {corpus.name} is its training set, "
            "so its score shows only what the model remembers"
        )
        gold = CompressedSentences(repeats)
        repeats.clear()
    silver = CompressedSentences(new(corpus.silver or ()))
    remarks[_REPEATED] += len(repeats)
    return gold, silver


def _trees(
    corpus: Corpus,
    parts: tuple[CompressedSentences, CompressedSentences],
    jobs: int,
    cache: Path,
    progress: Progress,
) -> TrainingTrees:
    """Read the trees of the gold and silver `parts` from the cache, or find and cache them."""
    path = tree_cache.path_for(cache, corpus.pipeline, *parts)
    with process.gc_paused():
        trees = tree_cache.read(path) if path else None
    if trees:
        progress(f"{corpus.name}: reusing the trees in {path}")
        return trees
    trees = decompose_corpus(corpus.pipeline, *parts, jobs)
    if path:
        try:
            tree_cache.write(path, trees)
        except OSError as error:
            progress(f"warning: cannot keep the trees in {path.parent}: {error.strerror}")
    return trees


def _augmented(
    trees: Sequence[TrainingSentence], pipeline: Pipeline, settings: TrainingSettings
) -> Part:
    interner = Interner()
    variants = augment(trees, pipeline, settings.augmentation, settings.seed)
    return Part(trees, [interner.sentence(*variant) for variant in variants])


def _summary(name: str, gold: Part, silver: Part, remarks: Counter[str]) -> str:
    """Say how much there is to train on. Raises AmtoolError if there is no gold tree."""
    noted = "".join(f"; {count:,} {what}" for what, count in remarks.items() if count)
    if not gold.trees:
        remedy = "see why with `amtool decompose CORPUS --report report.json`"
        raise AmtoolError(f"no training sentence has a tree in {name}{noted}", remedy=remedy)
    trees = [*gold.trees, *silver.trees]
    summary = f"{len(trees):,} training sentences"
    if silver.trees:
        summary += f", {len(silver.trees):,} of them silver"
    summary += f", {sum(len(tree.tokens) for tree in trees):,} tokens{noted}"
    if variants := len(gold.variants) + len(silver.variants):
        summary += f"; {variants:,} variants of them"
    return summary


def digest(tasks: Sequence[Prepared]) -> str:
    """Hash the tasks' names, weights, trees and dev tokens, so that a checkpoint knows its data."""
    found = hashlib.sha256()
    for task in tasks:
        found.update(ascii((task.name, task.weight, len(task.silver.trees))).encode())
        for part in chain(task.examples, (sentence.tokens for sentence in task.dev)):
            found.update(json.dumps(part, default=format_graph, check_circular=False).encode())
    return found.hexdigest()


def _sample(dev: Sequence[Sentence], limit: int, name: str) -> list[Sentence]:
    """Take up to `limit` dev sentences, evenly spread, or all of them if `limit` is 0."""
    if not dev:
        raise AmtoolError(f"the dev set of {name} is empty", remedy="give --dev a corpus")
    for sentence in dev:
        if sentence.graph is None and sentence.tree is None:
            problem = "this dev sentence has neither a graph nor a tree to score against"
            raise AmtoolError(problem, sentence.location, "give --dev an annotated corpus")
    count = min(limit or len(dev), len(dev))
    return [dev[at * len(dev) // count] for at in range(count)]


def _with_graph(sentence: Sentence, pipeline: Pipeline) -> Sentence:
    """Tokenise a dev sentence, and give it its tree's graph if it has no other."""
    graph = (
        sentence.graph or postprocess(replace(sentence, graphbank=pipeline.graphbank.name)).graph
    )
    return replace(check_length(pipeline.tokenize(sentence)), graph=graph)
