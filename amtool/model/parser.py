"""A loaded model: sentences in, AM trees out.

Sentences are read a window at a time. Within a window those of like length share a batch, so
little work goes to padding; the trees come back in input order, and memory stays bounded.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from amtool.algebra import Tree
from amtool.decomposition.budget import MAX_NODES
from amtool.errors import AmtoolError, plural
from amtool.graphbanks.node_tokens import node_entries
from amtool.graphbanks.pipeline import Pipeline, postprocess_with_value
from amtool.graphs.graph import Graph, Sentence
from amtool.inference.confidence import Observation
from amtool.inference.lexicon import Lexicon
from amtool.model.folder import load
from amtool.model.lengths import batches_by_length, check_length
from amtool.model.locating import bundled_models, find_model
from amtool.model.model import Model
from amtool.model.task_choice import BUNDLED_TASK, bundled_task, task_index
from amtool.network.devices import find_device
from amtool.network.memory import in_parts_that_fit
from amtool.network.model import Network
from amtool.network.placement import FREE_MEMORY, Placement
from amtool.network.prediction import Attacher, Prediction, Predictor
from amtool.network.predictor_pool import Predict, PredictorPool
from amtool.settings import BATCH_SIZE
from amtool.util import process
from amtool.util.stopwatch import stage
from amtool.util.workers import batches

WINDOW = 8  # batches that are read ahead


@dataclass
class Tally:
    """Counts what a parser has read, and the tokens that it dropped to keep trees well-typed."""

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


Predicted = Sequence[tuple[_Tokenized, Prediction]]
Result = TypeVar("Result")
_NOTHING = Prediction((), 0, np.zeros((0, 4), dtype=np.float32))  # for a sentence with no tokens


class Parser:
    """Parses sentences with one task of a model, or into a graphbank that the model derives.

    Args:
        model: Its network should be in evaluation mode. It stays on the device where it is.
        task: A task's name, the graphbank of exactly one task, or a derived graphbank. It may be
            None if the model has only one task.
        device: Where to run, as for `find_device`. None is where the network is.
        precision: "float32", "bfloat16" or "int8".
        confidence: Whether each sentence is to get its graph, and that its confidence. None is
            True if the model has a calibration for the task.
        observing: Whether `observe` is to work, as it does with `confidence`.

    Attributes:
        task: The task that the network runs. A derived graphbank is made from its graphs.
        pipeline: That of the graphs that come out.
        tally: Running totals over all calls of `parse`.

    Raises:
        AmtoolError: If `task` does not pick out one task, the device is missing or lacks the
            precision, or the model lacks the confidence.
    """

    def __init__(
        self,
        model: Model,
        task: str | None = None,
        *,
        device: str | None = None,
        precision: str = "float32",
        confidence: bool | None = False,
        observing: bool = False,
    ) -> None:
        derived = Pipeline(task) if task and task in model.derived else None
        index = task_index(model, derived.graphbank.declaration.derived_from if derived else task)
        self.model, self.task, self.precision = model, model.tasks[index], precision
        self.pipeline = derived or self.task.pipeline
        self.name = derived.graphbank.name if derived else self.task.name
        self.calibration = None if confidence is False else model.calibrations.get(self.name)
        if confidence and not self.calibration:
            problem = f"the model has no confidence for {self.name}"
            remedy = "go on training it with `amtool train --init`, or leave out --confidence"
            raise AmtoolError(problem, remedy=remedy)
        self.tally = Tally()
        evidence = observing or self.calibration is not None
        make_pool = partial(_predictors, model, index, precision, evidence)
        self.placement = Placement(model.network, device, precision, make_pool)

    @property
    def pool(self) -> PredictorPool:
        """The predictors, on the device where this process runs them."""
        return self.placement.pool()

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the model. A copy finds its device, builds its tables and counts anew."""
        rebuild = partial(
            Parser,
            device=self.placement.name,
            precision=self.precision,
            confidence=bool(self.calibration),
        )
        return rebuild, (self.model, self.name)

    @staticmethod
    def load(
        model: str | Path | None = None,
        *,
        task: str | None = None,
        device: str = "auto",
        precision: str = "float32",
        confidence: bool | None = False,
    ) -> "Parser":
        """Load a model, and make a parser that runs one of its tasks on a device.

        Args:
            model: A folder, a Hub id or a bundled model's name. None is the default bundled model.
            task: As for `Parser`, except that None means EDS for a bundled model.
            device: As for `find_device`.
            precision: As for `Parser`.
            confidence: As for `Parser`.
        """
        if device != "auto":
            find_device(device)  # a wrong name is told before any download
        with process.gc_paused():
            folder = find_model(model)
            is_bundled = folder in bundled_models().values()
            loaded = load(folder, only=(task or BUNDLED_TASK) if is_bundled else task)
            if is_bundled:
                task = bundled_task(loaded, task)
            return Parser(loaded, task, device=device, precision=precision, confidence=confidence)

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
        trees: bool = True,
        then: Callable[[Sentence], Sentence] | None = None,
    ) -> Iterator[Sentence]:
        """Yield each sentence with its tokens and a tree, in order, reading one window ahead.

        Args:
            sentences: Each needs text or tokens. Any graph or tree that it has is ignored.
            batch_size: The most sentences that the network reads at once.
            on_invalid: Takes the error of a sentence that is too long or has no text. That sentence
                then comes back with no tokens.
            graphs: Whether to also evaluate each tree to its graph, which is quicker than to
                `postprocess` it afterwards.
            trees: Whether the trees are wanted beside the `graphs`. A derived graphbank is much
                quicker without them.
            then: A last step for each parse, which runs while the network has another batch.

        Raises:
            AmtoolError: For such a sentence, if there is no `on_invalid`. Also if the device has
                no memory for a sentence, even in a batch of its own.
        """

        def finish(batch: Predicted) -> list[Sentence]:
            if self.calibration:
                parsed = self.calibration.rate(self._observed(batch, trees))
            else:
                parsed = [
                    self._finished(each, found.tree, graphs, trees)[0] for each, found in batch
                ]
            return list(map(then, parsed)) if then else parsed

        for window in batches(sentences, WINDOW * batch_size):
            with process.gc_paused():
                parsed = self._parse_window(window, batch_size, on_invalid, finish)
            while parsed:  # release each at once, so that the garbage collector never visits it
                yield parsed.popleft()

    def observe(self, sentences: Sequence[Sentence]) -> list[Observation]:
        """Parse sentences, and return what their confidence would be computed from."""
        return list(self._parse_window(sentences, BATCH_SIZE, lambda _: None, self._observed))

    def _parse_window(
        self,
        window: Sequence[Sentence],
        batch_size: int,
        on_invalid: Callable[[AmtoolError], None] | None,
        finish: Callable[[Predicted], list[Result]],
    ) -> deque[Result]:
        """Predict the trees, and return in order what `finish` makes of each batch of them."""
        with stage("tokenise"):
            tokenized = [self._tokenize(sentence, on_invalid) for sentence in window]
        lengths = [len(sentence.read.tokens or ()) for sentence in tokenized]

        def parse_batch(predict: Predict, group: Sequence[int]) -> tuple[list[Result], int]:
            own = [tokenized[index] for index in group]
            predictions = in_parts_that_fit(
                lambda part: predict([each.read.tokens or () for each in part]), own, self._too_long
            )
            with stage("evaluate"):
                finished = finish(list(zip(own, predictions, strict=True)))
            return finished, sum(prediction.dropped for prediction in predictions)

        groups = list(batches_by_length(lengths, batch_size))
        results = self.pool.map(parse_batch, groups)
        parsed = dict(zip(chain(*groups), chain(*(own for own, _ in results)), strict=True))
        self.tally += Tally(len(window), sum(lengths), sum(dropped for _, dropped in results))
        # A sentence with no tokens is in no batch, and gets an empty tree.
        return deque(
            parsed[index] if index in parsed else finish([(sentence, _NOTHING)])[0]
            for index, sentence in enumerate(tokenized)
        )

    def _too_long(self, sentence: _Tokenized) -> AmtoolError:
        tokens = plural(len(sentence.read.tokens or ()), "token")
        problem = f"{self.placement.device} is out of memory for this sentence of {tokens}"
        return AmtoolError(problem, sentence.read.location, FREE_MEMORY)

    def _finished(
        self, tokenized: _Tokenized, tree: Tree, graphs: bool, trees: bool
    ) -> tuple[Sentence, Sentence]:
        """Give a sentence its tree, or the derived bank's tree, and with `graphs` its graph.

        Without `trees`, a derived bank gives only the graph, which is much quicker. The second
        result is the sentence as the network read it, with its own tree.
        """
        finish = Pipeline.with_parse if graphs else Pipeline.with_tree
        if tokenized.derived is None:
            read = finish(self.pipeline, tokenized.read, tree)
            return read, read
        read = self.task.pipeline.with_parse(tokenized.read, tree)
        source = read.graph or Graph()
        if not trees:
            return self.pipeline.with_derived_graph(tokenized.derived, source), read
        tree = self.pipeline.derived_tree(tokenized.derived, source)
        return finish(self.pipeline, tokenized.derived, tree), read

    def _observed(self, batch: Predicted, trees: bool = True) -> list[Observation]:
        observed = []
        for tokenized, (tree, _, evidence) in batch:
            assert evidence is not None, "the parser must be observing"
            value = None
            if self.pipeline.graphbank.declaration.kind == "anchored":  # its value is not kept
                read = self.pipeline.with_tree(tokenized.read, tree)
                sentence, value = postprocess_with_value(read)
            else:
                sentence, read = self._finished(tokenized, tree, graphs=True, trees=trees)
            entries = node_entries(sentence, read, value) if tree else []
            observed.append(Observation(sentence, tree, read.tree or (), evidence, entries))
        return observed

    def _tokenize(
        self, sentence: Sentence, on_invalid: Callable[[AmtoolError], None] | None
    ) -> _Tokenized:
        try:
            return self._checked_tokens(sentence)
        except AmtoolError as error:
            if on_invalid is None:
                raise
            # This raises again if the fault lies with the pipeline and not with the sentence.
            blank = self.pipeline.tokenize(sentence.blank())
            on_invalid(error)
            return _Tokenized(blank, None if self.pipeline is self.task.pipeline else blank)

    def _checked_tokens(self, sentence: Sentence) -> _Tokenized:
        if self.pipeline is self.task.pipeline:
            return _Tokenized(check_length(self.pipeline.tokenize(check_length(sentence))), None)
        # Each token may become a node, and a derived graph must be small enough to decompose.
        derived = check_length(self.pipeline.tokenize(check_length(sentence)), MAX_NODES)
        text = Sentence(text=derived.text if derived.tokens else "", location=derived.location)
        return _Tokenized(check_length(self.task.pipeline.tokenize(text)), derived)


def _predictors(
    model: Model, index: int, precision: str, evidence: bool, network: Network
) -> PredictorPool:
    """Make the predictors of the model's task `index`, which run `network`."""
    task, settings = model.tasks[index], model.settings.parsing
    inputs, outputs = model.inputs, task.vocabulary
    predictor: Callable[..., Predict]
    if outputs.has_supertags:
        # The workers share it, so that each word is looked up once.
        lexicon = Lexicon(outputs, task.pipeline.graphbank.labelling, settings.seen_bonus)
        predictor = partial(Predictor, network, index, inputs, outputs, settings, lexicon)
    else:
        predictor = partial(Attacher, network, index, inputs, outputs.labels)
    # With a pretrained encoder, Python has too little of the time for a second worker to help, and
    # the encoder's tokeniser serves only one thread.
    workers = 2 if network.device.type == "cpu" and not network.embeddings.mix else 1
    predictor = partial(predictor, precision=precision, evidence=evidence)
    return PredictorPool(predictor, max_workers=workers)
