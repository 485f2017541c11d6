"""The kinds of argument that jobs share, and the checks on them."""

import os
import sys
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from amtool import formats
from amtool.errors import UsageError
from amtool.graphs.graph import Sentence
from amtool.graphs.labels import Relabelling, read_label_map
from amtool.graphs.labels.components import SIZES
from amtool.util.files import STANDARD_STREAM, suffix

if TYPE_CHECKING:
    from typing_extensions import TypeIs


class SentenceView(Protocol):
    """An `amtool.Sentence`, as the Python API hands them out."""

    @property
    def _sentence(self) -> Sentence: ...


File = str | os.PathLike[str]
Corpus = File | Iterable[SentenceView]


def is_file(value: object) -> "TypeIs[File]":
    """Whether an argument names a file, and does not hold the sentences itself."""
    return isinstance(value, str | os.PathLike)


def optional_path(path: File | None) -> str | None:
    """A path as a string, which may be `-`."""
    return None if path is None else os.fspath(path)


def listed(value: Any) -> list[Any]:
    """The values of an option that may repeat, given as None, as one value or as a list."""
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple) else [value]


def unwrapped(views: Iterable[SentenceView]) -> Iterable[Sentence]:
    """The sentences behind the Python API's views of them."""
    for view in views:
        if not hasattr(view, "_sentence"):
            kind = type(view).__name__
            raise TypeError(f"expected sentences from a parser or from amtool.read, not {kind}")
        yield view._sentence


def relabelling(components: int | None, label_map: File | Sequence[File] | None) -> Relabelling:
    """What `components` and `label_map` ask for. A map is a TOML file, or a built-in one's name."""
    check_choice("--components", components, SIZES)
    maps = (read_label_map(os.fspath(name)) for name in listed(label_map))
    return Relabelling(components, tuple(maps))


def check_range(flag: str, value: int | None, least: int, most: int | None = None) -> None:
    """Refuse a value that is no whole number from `least` to `most`. None passes."""
    if value is None:
        return
    if not isinstance(value, int) or value < least or (most is not None and value > most):
        allowed = f"at least {least}" if most is None else f"from {least} to {most}"
        raise UsageError(f"{flag} must be a whole number, {allowed}, and not {value!r}")


def check_choice(flag: str, value: object, choices: Collection[object]) -> None:
    """Refuse a value that is not among the choices. None passes."""
    if value is not None and value not in choices:
        raise UsageError(f"{flag} is {value!r}", remedy=f"use {', '.join(map(str, choices))}")


def format_for_parses(output: File, requested: str | None) -> str | None:
    """The format in which trees or graphs are to be written, if `requested` or the suffix tells."""
    if not requested and (ending := suffix(Path(output))) in (".json", ".html"):
        raise UsageError(f"no corpus format ends in {ending}; mrp and jsonl hold JSON lines")
    return formats.format_for_parses(Path(output), requested)


def check_suffix(output: File, written: str) -> None:
    """Refuse an output whose suffix promises another format than the one that is `written`."""
    if (named := format_for_parses(output, None)) not in (None, written):
        raise UsageError(f"this command writes {written}, not {named}; end -o in .{written}")


def check_one_stdin(inputs: Iterable[object]) -> None:
    """Refuse inputs of which several are `-`."""
    if sum(is_file(path) and os.fspath(path) == STANDARD_STREAM for path in inputs) > 1:
        raise UsageError("only one of the files can be stdin")


def check_not_an_input(flag: str, output: File, inputs: Iterable[object]) -> None:
    """Refuse to write a file that is also one of the `inputs`. Those that are no paths pass."""
    target = Path(output)
    if str(output) == STANDARD_STREAM or (target.exists() and not target.is_file()):
        return
    for path in (os.fspath(each) for each in inputs if is_file(each)):
        if _is_stdin(target) if path == STANDARD_STREAM else _is_same(Path(path), target):
            which = "stdin" if path == STANDARD_STREAM else path
            raise UsageError(f"{flag} would replace {which}; write to another file")


def _is_same(path: Path, other: Path) -> bool:
    """Whether two paths are one file, or will be once it is written."""
    if path.exists() and other.exists():
        return path.samefile(other)
    return os.path.realpath(path) == os.path.realpath(other)


def _is_stdin(path: Path) -> bool:
    try:
        return os.path.samestat(os.fstat(sys.stdin.fileno()), path.stat())
    except (OSError, ValueError):  # no such file yet, or stdin is no file
        return False
