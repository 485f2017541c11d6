"""From sentences to a file: the steps that are the same for every format."""

from collections.abc import Iterable
from pathlib import Path

from amtool import files
from amtool.errors import AmtoolError
from amtool.formats.format import Format
from amtool.formats.registry import FORMATS, WRITABLE
from amtool.graph import Sentence


def write(sentences: Iterable[Sentence], path: str | Path, *, format: str) -> None:
    """Write each sentence as it comes. An existing file is replaced only after the last."""
    if format not in WRITABLE:
        remedy = f"choose one of: {', '.join(WRITABLE)}"
        raise AmtoolError(f"amtool does not write the format {format}", remedy=remedy)
    chosen = FORMATS[format]
    with files.open_output(path) as stream:
        for position, sentence in enumerate(chosen.prepare(sentences)):
            header = chosen.header(sentence) if chosen.header and position == 0 else ""
            stream.write(header + _encode(chosen, sentence))
            if str(path) == files.STANDARD_STREAM:  # the next command need not wait
                stream.flush()


def _encode(format: Format, sentence: Sentence) -> str:
    assert format.encode
    try:
        _check_layers(format, sentence)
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
