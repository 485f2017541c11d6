"""A loaded model: sentences in, AM trees out.

Sentences are read a window at a time. Within a window those of like length share a batch, so
little work goes to padding; the trees come back in input order, and memory stays bounded.
"""

import shlex
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from amtool.algebra import Tree
from amtool.decomposition.budget import MAX_NODES
from amtool.errors import AmtoolError, plural
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.declarations import BANKS
from amtool.graphs.graph import Graph, Sentence
from amtool.inference.lexicon import Lexicon
from amtool.model.folder import load, names_in
from amtool.model.locating import bundled_models, find_model
from amtool.model.model import Model
from amtool.network.devices import find_device
from amtool.network.prediction import Attacher, Predictor
from amtool.network.predictor_pool import Predict, PredictorPool
from amtool.settings import BATCH_SIZE
from amtool.util import process
from amtool.util.limits import MAX_TOKENS
from amtool.util.stopwatch import stage
from amtool.util.workers import batches

BUNDLED_TASK = "eds"
WINDOW = 16  # batches that are read ahead
BATCH_TOKENS = 4000  # with padding: long sentences get smaller batches
MAX_TEXT = 25 * MAX_TOKENS  # characters; a longer text is refused before it is tokenised


@dataclass
class Tally:
    """What a parser has read, and the tokens that it dropped to keep its trees well-typed."""

    sentences: int = 0
    tokens: int = 0
    dropped: int = 0

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.sentences + other.sentences,
            self.tokens + other.tokens,
            self.dropped + other.dropped,
        )

    def __str__(self) -> str:
        return (
            f"parsed {plural(self.sentences, 'sentence')}; the decoder dropped "
            f"{self.dropped:,} of {self.tokens:,} tokens ({self.dropped / (self.tokens or 1):.2%})"
        )


class _Tokenized(NamedTuple):
    """A sentence as the network reads it and, for a derived bank, in that bank's own tokens."""

    read: Sentence
    derived: Sentence | None


class Parser:
    """One task of a model, or a graphbank that it derives. With no `task`, that is its only one.

    `pipeline` is that of the graphs that come out. For a derived bank, `task` is its source.
    """

    def __init__(
        self, model: Model, task: str | None = None, *, precision: str = "float32"
    ) -> None:
        derived = Pipeline(task) if task and task in model.derived else None
        index = _task_index(model, derived.graphbank.declaration.derived_from if derived else task)
        self.model, self.task, self.precision = model, model.tasks[index], precision
        self.pipeline = derived or self.task.pipeline
        self.name = derived.graphbank.name if derived else self.task.name
        self.tally = Tally()
        network, inputs, outputs = model.network, model.inputs, self.task.vocabulary
        predictor: Callable[..., Predict] = partial(
            Attacher, network, index, inputs, outputs.labels
        )
        if outputs.has_supertags:
            settings = model.settings.parsing
            # The lanes share it, so that each word is looked up once.
            lexicon = Lexicon(outputs, self.task.pipeline.graphbank.labelling, settings.seen_bonus)
            predictor = partial(Predictor, network, index, inputs, outputs, settings, lexicon)
        # An encoder leaves Python little of the time, and its tokeniser serves one thread.
        overlaps = network.device.type == "cpu" and not network.embeddings.mix
        self.lanes = PredictorPool(
            partial(predictor, precision=precision), most=2 if overlaps else 1
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """Only the model travels. A copy builds its own tables and caches, and counts anew."""
        return partial(Parser, precision=self.precision), (self.model, self.name)

    @staticmethod
    def load(
        model: str | Path | None = None,
        *,
        task: str | None = None,
        device: str = "auto",
        precision: str = "float32",
    ) -> "Parser":
        """Load a folder or a Hub id. With no name, that is the bundled model."""
        place = find_device(device)
        with process.gc_paused():
            folder = find_model(model)
            loaded = load(folder)
            loaded.network.to(place)
            if folder in bundled_models().values():
                task = _bundled_task(loaded, task)
            return Parser(loaded, task, precision=precision)

    def parse_text(self, text: str) -> Sentence:
        """Parse the text of one sentence."""
        return next(self.parse([Sentence(text=text)]))

    def parse(
        self,
        sentences: Iterable[Sentence],
        *,
        batch_size: int = BATCH_SIZE,
        on_invalid: Callable[[AmtoolError], None] | None = None,
        graphs: bool = False,
    ) -> Iterator[Sentence]:
        """Give each sentence its tokens and a tree. Any graph or tree that it had is ignored.

        One that is too long or has no text raises AmtoolError, unless `on_invalid` takes the
        error: then it comes back with no tokens. With `graphs`, each also gets its tree's graph,
        which is quicker than to `postprocess` it afterwards.
        """
        for window in batches(sentences, WINDOW * batch_size):
            with process.gc_paused():
                parsed = self._parse_window(window, batch_size, on_invalid, graphs)
            while parsed:  # each is let go at once, so that the collector never has to visit it
                yield parsed.popleft()

    def _parse_window(
        self,
        window: Sequence[Sentence],
        batch_size: int,
        on_invalid: Callable[[AmtoolError], None] | None,
        graphs: bool,
    ) -> deque[Sentence]:
        with stage("tokenise"):
            tokenized = [self._tokenize(sentence, on_invalid) for sentence in window]
        lengths = [len(sentence.read.tokens or ()) for sentence in tokenized]

        def parse_batch(predict: Predict, group: Sequence[int]) -> list[tuple[Sentence, int]]:
            predictions = predict([tokenized[index].read.tokens or () for index in group])
            return [
                (self._finished(tokenized[index], tree, graphs), dropped)
                for index, (tree, dropped) in zip(group, predictions, strict=True)
            ]

        groups = list(batches_by_length(lengths, batch_size))
        found = dict(zip(chain(*groups), chain(*self.lanes.map(parse_batch, groups)), strict=True))
        self.tally += Tally(len(window), sum(lengths), sum(count for _, count in found.values()))
        return deque(
            found[index][0] if index in found else self._finished(sentence, (), graphs)
            for index, sentence in enumerate(tokenized)
        )

    def _finished(self, tokenized: _Tokenized, tree: Tree, graphs: bool) -> Sentence:
        with stage("evaluate"):
            sentence = self.task.pipeline.with_tree(tokenized.read, tree)
            if (wanted := tokenized.derived) is not None:
                source = postprocess(sentence).graph or Graph()
                tree = self.pipeline.derived_tree(wanted, source)
                sentence = self.pipeline.with_tree(wanted, tree)
            return postprocess(sentence) if graphs else sentence

    def _tokenize(
        self, sentence: Sentence, on_invalid: Callable[[AmtoolError], None] | None
    ) -> _Tokenized:
        try:
            return self._checked_tokens(sentence)
        except AmtoolError as error:
            if on_invalid is None:
                raise
            blank = self.pipeline.tokenize(sentence.blank())  # raises a fault of the set-up
            on_invalid(error)
            return _Tokenized(blank, None if self.pipeline is self.task.pipeline else blank)

    def _checked_tokens(self, sentence: Sentence) -> _Tokenized:
        if self.pipeline is self.task.pipeline:
            return _Tokenized(check_length(self.pipeline.tokenize(check_length(sentence))), None)
        # Each token may become a node, and a derived graph must be small enough to decompose.
        derived = check_length(self.pipeline.tokenize(check_length(sentence)), MAX_NODES)
        text = Sentence(text=derived.text if derived.tokens else "", location=derived.location)
        return _Tokenized(check_length(self.task.pipeline.tokenize(text)), derived)


def check_length(sentence: Sentence, max_tokens: int = MAX_TOKENS) -> Sentence:
    """Return a sentence, or refuse it if its tokens, or else its text, are too long to parse."""
    if sentence.tokens is None:
        length, limit, unit = len(sentence.text or ""), MAX_TEXT, "characters"
    else:
        length, limit, unit = len(sentence.tokens), max_tokens, "tokens"
    if length > limit:
        raise AmtoolError(
            f"this sentence has {length:,} {unit}, and the limit is {limit:,}",
            sentence.location,
            "split it into sentences, as `amtool parse --split-sentences` does",
        )
    return sentence


def batches_by_length(lengths: Sequence[int], size: int) -> Iterator[list[int]]:
    """Group the sentences that have any tokens, by their index.

    >>> list(batches_by_length([9, 2, 0, 8, 3], 2))
    [[1, 4], [3, 0]]
    """
    batch: list[int] = []
    for length, index in sorted((n, index) for index, n in enumerate(lengths) if n):
        if len(batch) == size or (len(batch) + 1) * length > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def _task_index(model: Model, name: str | None) -> int:
    found = _tasks_called(model, name)
    if len(found) != 1:
        problem = "the model has several tasks" if found else f"the model has no task {name!r}"
        names = ", ".join(model.names)
        raise AmtoolError(problem, remedy=f"give -g one of: {names}")
    return found[0]


def _tasks_called(model: Model, name: str | None) -> list[int]:
    """The task with this name or, failing that, those of this graphbank."""
    tasks = list(enumerate(model.tasks))
    return [index for index, task in tasks if task.name == name] or [
        index for index, task in tasks if name in (None, task.pipeline.graphbank.name)
    ]


def _bundled_task(model: Model, name: str | None) -> str:
    """The task to take of a bundled model. For one that it lacks, say how to get a model."""
    name = name or BUNDLED_TASK
    if _tasks_called(model, name) or name in model.derived:
        return name
    others = [other for other, folder in bundled_models().items() if name in names_in(folder)]
    if Path("models", name).is_dir():
        others.append(shlex.quote(f"models/{name}"))
    remedies = [f"give -m {other}" for other in others]
    if name.partition("-")[0] in BANKS:
        command = f"amtool train -g {shlex.quote(name)} --data DIR"
        remedies.append(f"train a model with `{command}` and name it with -m")
    problem = f"the bundled model parses {', '.join(model.names)}, not {name}"
    raise AmtoolError(problem, remedy=", or ".join(remedies) or "give -g one of those")
