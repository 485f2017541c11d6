"""The sentences that are to be parsed, from one file or several."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from amtool.errors import AmtoolError, UsageError
from amtool.formats import TextOptions
from amtool.formats.documents.prose import split_further
from amtool.graphs.graph import Sentence, Span, Token
from amtool.jobs.arguments import File, check_one_stdin
from amtool.jobs.reading import Reader


@dataclass(frozen=True)
class Texts:
    """Some files, and the options of `parse` that say how their text becomes sentences."""

    sources: Sequence[File]
    text_field: str | None = None
    id_field: str | None = None
    split_sentences: bool = False
    pretokenized: bool = False

    def __post_init__(self) -> None:
        if not self.sources:
            raise UsageError("there are no files to read")
        check_one_stdin(self.sources)
        [(path, count)] = Counter(os.fspath(each) for each in self.sources).most_common(1)
        if count > 1:
            raise UsageError(f"{path} is given {count} times")

    def options(self) -> TextOptions:
        """Make the options for one reading of the files."""
        return TextOptions(self.text_field, self.id_field, len(self.sources) > 1)

    def read(self, reader: Reader) -> Iterator[Sentence]:
        """Yield the sentences of each file in turn, with blanks for those that are skipped."""
        reader = replace(reader, options=self.options())
        sentences = (
            reader.read_in_place(self.sources[0])[1]
            if len(self.sources) == 1
            else self._several(reader)
        )
        if self.split_sentences:
            sentences = chain.from_iterable(map(split_further, sentences))
        return map(with_spaced_tokens, sentences) if self.pretokenized else sentences

    def _several(self, reader: Reader) -> Iterator[Sentence]:
        """A reader that skips bad sentences also skips a file with no good one, if others have."""
        for source in self.sources:  # now, and not after hours of parsing
            if os.fspath(source) != "-" and not os.path.exists(source):  # noqa: PTH110
                reader.read_in_place(source)
        unread = 0
        for source in self.sources:
            try:
                _, sentences = reader.read_in_place(source)
            except AmtoolError as error:
                unread += 1
                if reader.skip is None or unread == len(self.sources):
                    raise
                reader.skip(error)
            else:
                yield from sentences


def with_spaced_tokens(sentence: Sentence) -> Sentence:
    """Take the stretches between a text's spaces as its tokens, unless it has tokens."""
    if sentence.tokens is not None or sentence.text is None:
        return sentence
    words = re.finditer(r"\S+", sentence.text)
    return replace(sentence, tokens=tuple(Token(word[0], Span(*word.span())) for word in words))
