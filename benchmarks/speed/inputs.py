"""The files that the benchmark works on, made from the corpora of the data folder."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, count, cycle, islice, product
from pathlib import Path
from typing import TypeVar

from amtool import formats
from amtool.errors import AmtoolError
from amtool.formats import data_folder as layout
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Sentence
from benchmarks.speed.table import Unavailable

Item = TypeVar("Item")

WARM = 1000  # sentences
_SENTENCE = 20  # words in a sentence of made-up words
_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aeiou")]


class Inputs:
    """Reads the corpora in the folder `data`, and writes files in the folder `scratch`.

    Whatever needs a corpus that is not there raises `Unavailable`.
    """

    def __init__(self, data: Path, scratch: Path) -> None:
        self.data, self.scratch = data, scratch

    def paths(self, name: str, *splits: str) -> list[Path]:
        """Find the files that hold these splits of a task."""
        try:
            return [path for split in splits for path in layout.find(self.data, name, split)]
        except AmtoolError:
            raise Unavailable(f"{self.data} has no {' or '.join(splits)} set of {name}") from None

    def corpus(self, name: str, *splits: str, limit: int | None = None) -> Iterator[Sentence]:
        """Read these splits of a task, up to `limit` sentences in all."""
        return islice(layout.read(self.paths(name, *splits), name), limit)

    def lines(self, name: str, *splits: str, limit: int | None = None) -> list[str]:
        """Read the text of the same, with each sentence on one line."""
        texts = (sentence.text or "" for sentence in self.corpus(name, *splits, limit=limit))
        return [" ".join(text.split()) for text in texts if text.strip()]

    def text_file(self, name: str, lines: Iterable[str]) -> str:
        """Write the file `name`.txt, and return its path."""
        path = self.scratch / f"{name}.txt"
        path.write_text("".join(f"{line}\n" for line in lines), "utf-8")
        return str(path)

    def graph_file(self, name: str, sentences: Iterable[Sentence]) -> str:
        """Write the file `name` in the format of its suffix, and return its path."""
        path = self.scratch / name
        formats.write(sentences, path, format=formats.format_for_parses(path, None) or "mrp")
        return str(path)

    @cached_property
    def warm(self) -> str:
        """A file of training text, which a system reads before it is timed on `held_out`."""
        return self.text_file("warm", self.lines("eds", "train", limit=WARM))

    @cached_property
    def held_out(self) -> list[str]:
        """The text of the EDS test and dev sets."""
        return self.lines("eds", "test", "dev")

    @cached_property
    def training(self) -> list[str]:
        """The text of the EDS training set."""
        return self.lines("eds", "train")


def tokens(lines: Iterable[str]) -> list[str]:
    """Split text into the tokens of EDS, which every rate counts, whatever the system."""
    pipeline = Pipeline("eds")
    tokenized = (pipeline.tokenize(Sentence(text=line)) for line in lines)
    return [token.form for sentence in tokenized for token in sentence.tokens or ()]


def repeated(items: Iterable[Item], length: int) -> list[Item]:
    """Take `length` items, starting again from the first if there are too few."""
    return list(islice(cycle(items), length))


def tenfold(items: Sequence[Item]) -> tuple[Sequence[Item], Sequence[Item]]:
    """Return every tenth item, and ten times as many."""
    if len(items) < 10:
        raise Unavailable("the corpus has fewer than ten sentences")
    whole = items[: len(items) // 10 * 10]
    return whole[::10], whole


def made_up_text(words: int, different: int) -> list[str]:
    """Make sentences of `words` words in all, which are spelled in `different` ways."""
    spellings = chain.from_iterable(product(_SYLLABLES, repeat=length) for length in count(4))
    text = repeated(map("".join, islice(spellings, different)), words)
    return [" ".join(text[at : at + _SENTENCE]) + "." for at in range(0, words, _SENTENCE)]
