"""Loading a model, and parsing with it."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from amtool import graph as inner
from amtool.api.sentences import Sentence
from amtool.errors import AmtoolError
from amtool.settings import BATCH_SIZE

if TYPE_CHECKING:
    from amtool.parser import Parser as InnerParser


class Parser:
    """A model, set to one graphbank. `amtool.load` makes it. It pickles, with its weights."""

    def __init__(self, parser: "InnerParser", /) -> None:
        """Parsers come from `load`; this constructor is private."""
        self._parser = parser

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
        return f"<Parser graphbank={self.graphbank!r}>"


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    graphbank: str | None = None,
    device: str = "auto",
    precision: str = "float32",
) -> Parser:
    """Load the bundled model, a model folder, or one from the Hugging Face Hub (`owner/name`).

    `graphbank` chooses among the tasks of a model that has several. `device` is auto, cpu, cuda,
    cuda:N or mps. `precision` is float32, bfloat16 or int8.
    """
    from amtool.parser import Parser as InnerParser  # late, because it imports torch

    name = model if model is None or isinstance(model, str) else Path(model)
    task = graphbank and graphbank.lower()
    return Parser(InnerParser.load(name, task=task, device=device, precision=precision))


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
