"""A run's tasks: their sentences as given, and as trees to learn and graphs to score against."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from itertools import chain

from rich.console import Console

from amtool import collector
from amtool.algebra import IGNORED, format_graph
from amtool.data import Corpus
from amtool.errors import AmtoolError
from amtool.graph import Sentence
from amtool.network.outputs import Annotated
from amtool.parser import MAX_TOKENS, check_length
from amtool.pipeline import Pipeline, postprocess
from amtool.settings import TrainingSettings
from amtool.training.augmentation import augment
from amtool.training.progress import say

MIN_OVERLAP = 6  # words: shorter sentences, such as "Thank you.", recur by chance


@dataclass(frozen=True)
class Prepared:
    """`dev` has tokens and gold graphs, and `pipeline` has learned from the training set.

    `variants` are what augmentation has made of the gold `trees`.
    """

    name: str
    pipeline: Pipeline
    trees: Sequence[Annotated]
    dev: Sequence[Sentence]
    weight: float
    variants: Sequence[Annotated] = ()

    @property
    def examples(self) -> Iterator[Annotated]:
        return chain(self.trees, self.variants)


def prepare(
    corpora: Sequence[Corpus], settings: TrainingSettings, *, jobs: int, console: Console
) -> list[Prepared]:
    """Graphbanks share their text, so no task of several may train on what any holds out."""
    devs = [list(corpus.dev) for corpus in corpora]
    held_out: set[str] = set()
    if len(corpora) > 1:
        for sentences in (*devs, *(corpus.test for corpus in corpora)):
            held_out.update("".join(_words(sentence)) for sentence in sentences)
    prepared = []
    for corpus, dev in zip(corpora, devs, strict=True):
        sample = _sample(dev, settings.dev_sentences, corpus.name)
        pipeline, trees, summary = _decomposed(corpus, held_out, jobs)
        with collector.paused():
            variants = augment(trees, pipeline, settings.augmentation, settings.seed)
        if variants:
            summary += f"; {len(variants):,} variants of them"
        say(console, f"{corpus.name}: {summary}")
        gold = [_with_graph(sentence, pipeline) for sentence in sample]
        prepared.append(Prepared(corpus.name, pipeline, trees, gold, corpus.weight, variants))
    return prepared


def without_tagger(pipeline: Pipeline) -> Pipeline:
    """For tokens that the pipeline has tagged already, and would only tag the same again."""
    plain = copy(pipeline)
    plain.spacy = None
    return plain


def _overlaps(sentence: Sentence, held_out: Collection[str]) -> bool:
    words = _words(sentence) if held_out else []
    return len(words) >= MIN_OVERLAP and "".join(words) in held_out


def _words(sentence: Sentence) -> list[str]:
    """Only letters and digits count, since the banks spell punctuation differently.

    >>> _words(Sentence(text="“ Owls do n’t hoot . ”"))
    ['owls', 'do', 'nt', 'hoot']
    """
    text = (sentence.anchored().text or "").lower()
    return [bare for word in text.split() if (bare := re.sub(r"[\W_]", "", word))]


def digest(tasks: Sequence[Prepared]) -> str:
    """What a checkpoint remembers of its data."""
    found = hashlib.sha256()
    for task in tasks:
        found.update(ascii((task.name, task.weight)).encode())
        for part in (*task.examples, *(sentence.tokens for sentence in task.dev)):
            found.update(json.dumps(part, default=format_graph, check_circular=False).encode())
    return found.hexdigest()


def _sample(dev: Sequence[Sentence], limit: int, name: str) -> list[Sentence]:
    """Up to `limit` sentences, evenly spread."""
    if not dev:
        raise AmtoolError(f"the dev set of {name} is empty", remedy="give --dev a corpus")
    for sentence in dev:
        if sentence.graph is None and sentence.tree is None:
            problem = "this dev sentence has neither a graph nor a tree to score against"
            raise AmtoolError(problem, sentence.location, "give --dev an annotated corpus")
    count = min(limit or len(dev), len(dev))
    return [dev[at * len(dev) // count] for at in range(count)]


def _with_graph(sentence: Sentence, pipeline: Pipeline) -> Sentence:
    graph = (
        sentence.graph or postprocess(replace(sentence, graphbank=pipeline.graphbank.name)).graph
    )
    return replace(check_length(pipeline.tokenize(sentence)), graph=graph)


def _decomposed(
    corpus: Corpus, held_out: Collection[str], jobs: int
) -> tuple[Pipeline, list[Annotated], str]:
    """The pipeline that has learned from the sentences, the trees to train on, and a summary."""
    with collector.paused():
        given = list(corpus.train)
    sentences = [sentence for sentence in given if not _overlaps(sentence, held_out)]
    notes = Counter({"left out for being in a dev or test set": len(given) - len(sentences)})
    pipeline = corpus.pipeline.fit(sentences)
    trees, plain = [], without_tagger(pipeline)
    outcomes = pipeline.decompose_all(sentences, jobs)
    for (sentence, status, _), source in zip(outcomes, sentences, strict=True):
        # Decomposing tags a raw sentence. Others may lack the tags that the parser will be given.
        raw = source.tree is None and source.aligned is None
        tokens = (plain if raw else pipeline).tokenize(sentence).tokens
        if not tokens or not sentence.tree or all(entry == IGNORED for entry in sentence.tree):
            notes["left out for having no tree"] += 1
        elif len(tokens) > MAX_TOKENS:
            notes[f"left out for having over {MAX_TOKENS:,} tokens"] += 1
        else:
            notes["with an approximate tree"] += status == "approximate"
            trees.append(Annotated(tokens, sentence.tree))
    remarks = "".join(f"; {count:,} {what}" for what, count in notes.items() if count)
    if not trees:
        remedy = "see why with: amtool decompose CORPUS --report report.json"
        raise AmtoolError(
            f"no training sentence has a tree in {corpus.name}{remarks}", remedy=remedy
        )
    size = sum(len(tree.tokens) for tree in trees)
    return pipeline, trees, f"{len(trees):,} training sentences, {size:,} tokens{remarks}"
