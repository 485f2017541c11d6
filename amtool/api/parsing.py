"""Loading a model, and parsing with it."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from amtool import graph as inner
from amtool.api.sentences import Sentence
from amtool.errors import AmtoolError, Location
from amtool.locating import HUB, find_model
from amtool.settings import BATCH_SIZE


class _Recipe(NamedTuple):
    """How to load a parser, in any process. `model` is None, an absolute path or `hf:ID`."""

    model: str | None
    graphbank: str | None
    device: str
    precision: str


class Parser:
    """A model, set to one graphbank. `amtool.load` makes it.

    Its pickle is small: it says where the model is, and does not hold the weights.
    """

    def __init__(self, recipe: _Recipe, folder: Path, /) -> None:
        """Parsers come from `load`; this constructor is private."""
        from amtool import model, parser

        self._recipe, self._folder = recipe, folder.absolute()
        self._parser = parser.Parser.load(
            None if recipe.model is None else folder,
            task=recipe.graphbank,
            device=recipe.device,
            precision=recipe.precision,
        )
        self._digest = hashlib.sha256((folder / model.CONFIG).read_bytes()).hexdigest()

    @property
    def graphbank(self) -> str:
        """The kind of graph that it gives, such as `eds`."""
        return self._parser.task.pipeline.graphbank.name

    def parse(self, text: str) -> Sentence:
        """Parse the text of one sentence."""
        if not isinstance(text, str):
            raise TypeError("parse takes a string; use parse_tokens or parse_many for a list")
        return Sentence(self._parser.parse_text(text))

    def parse_tokens(self, tokens: Sequence[str]) -> Sentence:
        """Parse one sentence that is split into words already. They are kept as they are."""
        if isinstance(tokens, str):
            raise TypeError("parse_tokens takes a list of words; give text to parse")
        return Sentence(next(self._parser.parse([_of_tokens(tokens)])))

    def parse_many(
        self, sentences: Iterable[str | Sequence[str] | Sentence], *, batch_size: int = BATCH_SIZE
    ) -> Iterator[Sentence]:
        """Parse in batches, lazily and in order. Each item gives exactly one sentence.

        An item is a sentence's text, its list of words, or a `Sentence` of a corpus.
        """
        if isinstance(sentences, str):
            raise TypeError("parse_many takes many sentences; give one to parse")
        if batch_size < 1:
            raise ValueError("batch_size must be at least 1")
        return map(Sentence, self._parser.parse(map(_input, sentences), batch_size=batch_size))

    def __repr__(self) -> str:
        return f"<Parser graphbank={self.graphbank!r} model={self._recipe.model!r}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickle, (self._digest, *self._recipe)


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    graphbank: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> Parser:
    """Load the bundled model, a model folder, or one from the Hugging Face Hub (`owner/name`).

    `graphbank` chooses among the tasks of a model that has several. `device` is auto, cpu, cuda,
    cuda:N or mps. `precision` is float32 or bfloat16.
    """
    name = model if model is None or isinstance(model, str) else Path(model)
    folder = find_model(name)
    if name is not None:
        name = str(folder.resolve()) if folder == Path(name) else HUB + str(name).removeprefix(HUB)
    return Parser(_Recipe(name, graphbank and graphbank.lower(), device, precision), folder)


@lru_cache(maxsize=4)  # a pool of workers is sent the parser again with each job
def _unpickle(
    digest: str, model: str | None, graphbank: str | None, device: str, precision: str
) -> Parser:
    parser = load(model, graphbank=graphbank, device=device, precision=precision)
    if parser._digest != digest:
        problem = "the model has changed since its parser was pickled"
        raise AmtoolError(problem, Location(str(parser._folder)), "load it anew with amtool.load")
    return parser


def _input(item: str | Sequence[str] | Sentence) -> inner.Sentence:
    if isinstance(item, str):
        return inner.Sentence(text=item)
    return item._sentence if isinstance(item, Sentence) else _of_tokens(item)


def _of_tokens(tokens: Iterable[str]) -> inner.Sentence:
    words = tuple(tokens) if isinstance(tokens, Iterable) else (tokens,)
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"a text or a word must be a string, not {type(word).__name__}")
        if not word.strip():
            raise AmtoolError(f"the word {word!r} is blank", remedy="leave it out")
    return inner.Sentence(tokens=tuple(map(inner.Token, words)))
