"""From a file to its sentences: the steps that are the same for every format."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, tee
from pathlib import Path

from amtool import files
from amtool.errors import AmtoolError, Location
from amtool.files import Line
from amtool.formats import registry
from amtool.formats.companion import Companion
from amtool.formats.format import Format, Record
from amtool.graph import Sentence


def read(
    path: str | Path,
    *,
    format: str | None = None,
    default: str | None = None,
    encoding: str = "utf-8",
    graphbank: str | None = None,
    text: str | Path | None = None,
    on_invalid: Callable[[AmtoolError], None] | None = None,
    skip: Callable[[AmtoolError], None] | None = None,
) -> Iterator[Sentence]:
    """Yield a file's sentences, one at a time. A file with none is an error.

    The format is `format`, or else what the suffix, the content or `default` says. `text` is a
    file with the text of sentences that lack it. A malformed sentence raises AmtoolError, unless
    `on_invalid` takes the error: then a sentence with only an id and a location keeps its place.
    If `skip` takes it, the sentence is left out.
    """
    name = files.input_name(path)
    graphbank = graphbank and graphbank.partition("-")[0]  # a corpus, such as amr-bio, names one
    named_graphbank = registry.graphbank_in_name(path)
    companion = None if text is None else Companion(text, encoding)
    with closing(files.read_lines(path, encoding)) as lines:
        opening = _opening(lines)
        filled = [line for line in opening if line.text]
        if not filled:
            raise AmtoolError("the file is empty", Location(name, 1), "give a file with sentences")
        where = Location(name, filled[-1].number)
        chosen = registry.input_format(path, [line.text for line in filled], where, format, default)
        runs = chosen.split(chain(opening, lines))
        if chosen.find_graphbank and not graphbank:
            runs, ahead = tee(runs)
            graphbank = chosen.find_graphbank(ahead, named_graphbank)
            del ahead  # or it would keep the whole file in memory
        count = skipped = 0
        for record in (Record(name, run) for run in runs):
            try:
                sentence = _decode(chosen, record, companion, count)
            except AmtoolError as error:
                if skip:
                    skip(error)
                    count, skipped = count + 1, skipped + 1
                    continue
                if on_invalid is None:
                    raise
                on_invalid(error)
                sentence = Sentence(id=record.id)
            if sentence is not None:
                count += 1
                bank = graphbank or sentence.graphbank or named_graphbank
                yield replace(sentence, graphbank=bank, location=record.location)
    if not count:
        raise AmtoolError("the file holds only comments", where, "give a file with sentences")
    if skipped == count:
        remedy = f"give --from if the file is not {chosen.name}"
        raise AmtoolError("none of its sentences can be read", where, remedy)
    if companion:
        companion.check_count(count)


def _opening(lines: Iterator[Line]) -> list[Line]:
    """Take lines up to the first that is neither blank nor a comment, and wait for no more."""
    taken = []
    for line in lines:
        taken.append(line)
        if line.text and not line.text.lstrip().startswith("#"):
            break
    return taken


def _decode(
    format: Format, record: Record, companion: Companion | None, position: int
) -> Sentence | None:
    assert format.decode
    try:
        sentence = format.decode(record)
        if sentence is not None:
            if companion and sentence.text is None:
                sentence = replace(sentence, text=companion.text_of(sentence.id, position))
            _check_spans(sentence)
    except AmtoolError as error:
        subject = "" if record.id is None else f"sentence {record.id}: "
        remedy = error.remedy or f"mend it, or give --from if the file is not {format.name}"
        raise AmtoolError(
            subject + error.problem, error.location or record.location, remedy
        ) from error
    return sentence


def _check_spans(sentence: Sentence) -> None:
    spans = [token.span for token in sentence.tokens or () if token.span]
    if sentence.graph:
        spans += [anchor for node in sentence.graph.nodes for anchor in node.anchors]
    for start, end in spans:
        if not 0 <= start <= end:
            raise AmtoolError(f"the anchor {start}:{end} is not a range of characters")
        if sentence.text is not None and end > len(sentence.text):
            raise AmtoolError(
                f"the anchor {start}:{end} is past the text's end, at {len(sentence.text)}",
                remedy="check that the text is the one that was annotated",
            )
