"""Loading a model, and parsing with it."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from amtool.api.messages import lazily_naming_keywords, naming_keywords
from amtool.api.sentences import Sentence
from amtool.errors import AmtoolError, Location, UsageError
from amtool.formats.documents.fields import sentences_of
from amtool.formats.format import Fault, TextOptions
from amtool.graphs import graph as inner
from amtool.jobs.texts import with_spaced_tokens
from amtool.settings import BATCH_SIZE

if TYPE_CHECKING:
    from amtool.model.parser import Parser as InnerParser

_GIVING_IDS = "to give ids, use parse_documents([(id, text), ...])"


class Parser:
    """A model, set to one graphbank. `amtool.load` makes it.

    It pickles with its weights, and a copy looks for its device anew.
    """

    def __init__(self, parser: "InnerParser", /) -> None:
        """Parsers come from `load`; this constructor is private."""
        self._parser = parser

    @property
    def graphbank(self) -> str:
        """The kind of graph that it gives, such as `eds`."""
        return self._parser.pipeline.graphbank.name

    def parse(self, text: str) -> Sentence:
        """Parse the text of one sentence."""
        if not isinstance(text, str):
            raise TypeError("parse takes a string; use parse_tokens or parse_many for a list")
        return Sentence(self._parser.parse_text(_checked(text)))

    def parse_tokens(self, tokens: Sequence[str]) -> Sentence:
        """Parse one sentence that is split into words already. They are kept as they are."""
        if isinstance(tokens, str):
            raise TypeError("parse_tokens takes a list of words; give text to parse")
        return Sentence(next(self._parser.parse([_of_tokens(tokens)])))

    def parse_many(
        self, sentences: Iterable[str | Sequence[str] | Sentence], *, batch_size: int = BATCH_SIZE
    ) -> Iterator[Sentence]:
        """Parse in batches, lazily and in order. Each item gives exactly one sentence.

        An item is a sentence's text, its list of words, or a `Sentence` of a corpus. One that is
        too long raises AmtoolError when its turn comes.
        """
        if isinstance(sentences, str):
            raise TypeError("parse_many takes many sentences; give one to parse")
        if isinstance(sentences, Mapping):
            raise UsageError("parse_many takes no ids", remedy=_GIVING_IDS)
        if batch_size < 1:
            raise UsageError("batch_size must be at least 1")
        return lazily_naming_keywords(self._in_turn(map(_input, sentences, count(1)), batch_size))

    def parse_documents(
        self,
        documents: Mapping[str, str] | Mapping[int, str] | Iterable[tuple[str | int, str]],
        *,
        pretokenized: bool = False,
        batch_size: int = BATCH_SIZE,
    ) -> Iterator[Sentence]:
        """Split each text into sentences and parse them, lazily and in order.

        `documents` are pairs of an id and a text, or a mapping from ids to texts. A text of one
        sentence gives it its id. Those of a longer one get that id with `.1`, `.2` and so on.
        """
        if isinstance(documents, str):
            raise TypeError("parse_documents takes pairs of an id and a text; give [(id, text)]")
        sentences = _sentences(documents.items() if isinstance(documents, Mapping) else documents)
        if pretokenized:
            sentences = map(with_spaced_tokens, sentences)
        return self.parse_many(map(Sentence, sentences), batch_size=batch_size)

    def _in_turn(self, sentences: Iterable[inner.Sentence], batch_size: int) -> Iterator[Sentence]:
        faults: list[AmtoolError] = []
        parsed = self._parser.parse(
            sentences, batch_size=batch_size, on_invalid=faults.append, graphs=True
        )
        for each in parsed:
            if faults and faults[0].location == each.location:
                raise faults[0]
            yield Sentence(each)

    def __repr__(self) -> str:
        return f"<Parser graphbank={self.graphbank!r}>"


@naming_keywords()
def load(
    model: str | os.PathLike[str] | None = None,
    *,
    graphbank: str | None = None,
    device: str = "auto",
    precision: str = "float32",
    confidence: bool = False,
) -> Parser:
    """Load a model: `bundled` (the default), `bundled-large`, a folder, or a Hub id.

    `graphbank` chooses among the tasks of a model that has several. `device` is auto, cpu, cuda,
    cuda:N or mps. `precision` is float32, bfloat16 or int8. With `confidence`, each graph, node and
    edge has the chance that it is right.
    """
    from amtool.model.parser import Parser as InnerParser  # late, because it imports torch

    name = model if model is None or isinstance(model, str) else Path(model)
    task = graphbank and graphbank.lower()
    return Parser(
        InnerParser.load(name, task=task, device=device, precision=precision, confidence=confidence)
    )


def _sentences(documents: Iterable[Any]) -> Iterator[inner.Sentence]:
    options = TextOptions()
    for number, item in enumerate(documents, 1):
        match item:
            case (str() | Integral() as id, str(text)):
                location = Location(f"item {number}")
            case _:
                raise TypeError(f"item {number} is no pair of an id and a text: {item!r:.60}")
        for found in sentences_of(_checked(text), _checked(str(id)), location, options):
            if isinstance(found, Fault):
                raise AmtoolError(found.error.problem, location, "mend it, or leave it out")
            yield found


def _input(item: str | Sequence[str] | Sentence, number: int) -> inner.Sentence:
    if isinstance(item, Sentence):
        sentence = item._sentence
    elif isinstance(item, str):
        sentence = inner.Sentence(text=_checked(item))
    elif _is_id_and_text(item):
        problem = f"item {number} looks like an id and a text, and not like two words"
        raise UsageError(problem, remedy=_GIVING_IDS)
    else:
        sentence = _of_tokens(item)
    return replace(sentence, location=sentence.location or Location(f"item {number}"))


def _is_id_and_text(item: object) -> bool:
    """Words hold no spaces, but for a rare one such as *New York* in a list of them."""
    match item:
        case (Integral(), str()):
            return True
        case (str(id), str(text)):
            is_id, words = bool(re.fullmatch(r"[^\W\d]+[-_]?\d+", id)), len(text.split())
            if isinstance(item, tuple):
                return is_id or words > 1
            return words > 3 or (words > 1 and (is_id or text.rstrip()[-1] in ".!?"))
    return False


def _checked(text: str) -> str:
    if half := re.search("[\ud800-\udfff]", text):
        problem = f"the text holds {half[0]!r}, which is half of a character"
        raise AmtoolError(problem, remedy="decode it again from its source")
    return text


def _of_tokens(tokens: Iterable[str]) -> inner.Sentence:
    if isinstance(tokens, Mapping):
        raise TypeError(f"a sentence must be a text or words, not {type(tokens).__name__}")
    words = tuple(tokens) if isinstance(tokens, Iterable) else (tokens,)
    for word in words:
        if not isinstance(word, str):
            raise TypeError(f"a text or a word must be a string, not {type(word).__name__}")
        if not _checked(word).strip():
            raise AmtoolError(f"the word {word!r} is blank", remedy="leave it out")
    return inner.Sentence(tokens=tuple(map(inner.Token, words)))
