"""From sentences to a file: the steps that are the same for every format."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from amtool.errors import AmtoolError
from amtool.formats.format import Encoded, Format, is_placeholder
from amtool.formats.losses import losses_of_graph
from amtool.formats.registry import FORMATS, WRITABLE
from amtool.graphs.graph import Graph, Sentence
from amtool.util import files


def write(
    sentences: Iterable[Sentence],
    path: str | Path,
    *,
    format: str,
    on_invalid: Callable[[AmtoolError], None] | None = None,
) -> None:
    """Write each sentence as it comes. An existing file is replaced only after the last.

    Args:
        sentences: What to write.
        path: The file, or `-` for standard output.
        format: One of `WRITABLE`.
        on_invalid: Takes the error of each sentence that the format cannot hold, for which a
            placeholder is written.

    Raises:
        AmtoolError: If the format cannot be written, or if it cannot hold a sentence and there is
            no `on_invalid`, or if it can hold none of them.
    """
    if format not in WRITABLE:
        remedy = f"choose one of: {', '.join(WRITABLE)}"
        raise AmtoolError(f"amtool does not write the format {format}", remedy=remedy)
    chosen = FORMATS[format]
    failed = written = 0
    with files.open_output(path) as stream:
        for count, sentence in enumerate(chosen.prepare(sentences), 1):
            try:
                text = _encode(chosen, sentence)
                written += not is_placeholder(sentence)
            except AmtoolError as error:
                if on_invalid is None:
                    raise
                on_invalid(error)
                failed += 1
                text = _encode(chosen, _blank(chosen, sentence))
            if chosen.header and count == 1:
                text = chosen.header(sentence) + text
            stream.write(text)
            if str(path) == files.STANDARD_STREAM:  # the next command need not wait
                stream.flush()
        if failed and not written:
            problem = f"none of the sentences can be written as {format}"
            raise AmtoolError(problem, remedy="choose another format")


def encoded(sentence: Sentence, format: str) -> Sentence:
    """Do the costly part of `write` ahead of it, in the thread or process that has a parse.

    Returns:
        An `Encoded` for `write` in that format. A sentence whose text depends on the rest of the
        file, or that the format cannot hold, comes back as it is.
    """
    chosen = FORMATS[format]
    if chosen.header or not sentence.id or is_placeholder(sentence):
        return sentence
    try:
        record = _encode(chosen, sentence)
    except AmtoolError:
        return sentence  # `write` reports it in its turn
    return Encoded(sentence.id, record=record, losses=tuple(losses_of_graph(sentence, format)))


def _blank(format: Format, sentence: Sentence) -> Sentence:
    """Under a header, the metadata is what `prepare` gave the whole file, such as SDP's version."""
    blank = sentence.blank()
    return replace(blank, metadata=sentence.metadata) if format.header else blank


def _encode(format: Format, sentence: Sentence) -> str:
    if isinstance(sentence, Encoded):
        return sentence.record
    assert format.encode
    try:
        if not is_placeholder(sentence):
            _check_layers(format, sentence)
        elif format.needs:
            sentence = replace(sentence, tokens=(), graph=Graph())
        return format.encode(sentence)
    except AmtoolError as error:
        subject = "" if sentence.id is None else f"sentence {sentence.id}: "
        raise AmtoolError(subject + error.problem, sentence.location, error.remedy) from error


def _check_layers(format: Format, sentence: Sentence) -> None:
    """Name the command that makes what the format needs and the sentence lacks."""
    if format.holds_graphs and sentence.graph is None and sentence.tree is not None:
        problem = f"it has an AM tree, and {format.name} holds graphs"
        raise AmtoolError(problem, remedy="run amtool postprocess, which turns trees into graphs")
    if format.needs and getattr(sentence, format.needs) is None:
        command = "parse" if sentence.graph is None else "decompose"
        problem = f"it has no {format.needs}, which {format.name} needs"
        raise AmtoolError(problem, remedy=f"run amtool {command}")
