"""Text files in and out. `-` is the standard stream, and gzip is transparent.

Output is always UTF-8, and takes the place of an existing file only once it is whole.
"""

import errno
import gzip
import io
import os
import secrets
import shutil
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, TextIO, cast

from amtool.errors import AmtoolError, Location

STANDARD_STREAM = "-"
MAX_LINE = 10_000_000  # characters
_GZIP_MAGIC = b"\x1f\x8b"
_NAME_THE_ENCODING = "name its encoding with --encoding, such as latin-1 or utf-16"


class Line(NamedTuple):
    """A line, counted from 1, with no byte-order mark and no white space at its end."""

    number: int
    text: str


def input_name(path: str | Path) -> str:
    """What messages call an input."""
    return "<stdin>" if str(path) == STANDARD_STREAM else str(path)


def suffix(path: str | Path) -> str:
    """The suffix that tells a file's format: `.mrp` for `dev.MRP.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_lines(path: str | Path, encoding: str = "utf-8") -> Generator[Line, None, None]:
    """Yield each line as soon as it arrives. Only LF, CRLF and CR end a line."""
    name, number = input_name(path), 0
    try:
        with _open_input(path, encoding) as stream:
            while text := stream.readline(MAX_LINE + 1):
                number += 1
                if len(text) > MAX_LINE and not text.endswith("\n"):
                    problem = f"the line has more than {MAX_LINE:,} characters"
                    raise AmtoolError(problem, Location(name, number), "check its line breaks")
                if "\0" in text:
                    problem = f"the file holds a NUL byte, so it is not {encoding} text"
                    raise AmtoolError(problem, Location(name, number), _NAME_THE_ENCODING)
                yield Line(number, text.lstrip("\ufeff").rstrip())
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # it may lie some lines into the next buffer
            number += error.object.count(b"\n", 0, error.start)
        problem = f"the file is not {encoding} text"
        raise AmtoolError(problem, Location(name, number + 1), _NAME_THE_ENCODING) from error
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        problem = "the gzip data is cut short or damaged"
        raise AmtoolError(problem, Location(name, number + 1), "copy the file again") from error
    except OSError as error:
        remedy = "name a file in it" if isinstance(error, IsADirectoryError) else "check the path"
        raise AmtoolError(f"cannot read it: {_reason(error)}", Location(name), remedy) from error


@contextmanager
def _open_input(path: str | Path, encoding: str) -> Iterator[TextIO]:
    with ExitStack() as stack:
        if str(path) == STANDARD_STREAM:
            source = sys.stdin.buffer
        else:
            source = stack.enter_context(Path(path).open("rb"))
        if not isinstance(source, io.BufferedReader):  # a stand-in for stdin, which cannot peek
            source = io.BufferedReader(io.BytesIO(source.read()))
        compressed = source.peek(len(_GZIP_MAGIC)).startswith(_GZIP_MAGIC)
        stream = io.TextIOWrapper(gzip.GzipFile(fileobj=source) if compressed else source, encoding)
        stack.callback(stream.detach)  # or it would close stdin
        yield stream


@contextmanager
def open_output(path: str | Path) -> Iterator[TextIO]:
    """Open a text file for writing. If the block fails, an existing file stays as it was."""
    standard = str(path) == STANDARD_STREAM
    where = Location("<stdout>" if standard else str(path))
    try:
        if standard:
            yield sys.stdout
            sys.stdout.flush()
            return
        with ExitStack() as stack:
            binary = stack.enter_context(_open_binary_output(Path(path)))
            if str(path).lower().endswith(".gz"):
                # With no name and no time in the header, equal text gives equal bytes.
                packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=binary, mtime=0)
                binary = cast(IO[bytes], stack.enter_context(packed))
            yield stack.enter_context(io.TextIOWrapper(binary, "utf-8", newline="\n"))
    except BrokenPipeError:
        raise
    except UnicodeEncodeError as error:
        problem = f"cannot write {error.object[error.start]!a} as {error.encoding}"
        raise AmtoolError(problem, where, "remove it from the input") from error
    except OSError as error:
        if error.filename is not None and not _concerns(error, Path(path)):
            raise
        remedy = "create its folder" if error.errno == errno.ENOENT else "choose another output"
        raise AmtoolError(f"cannot write it: {_reason(error)}", where, remedy) from error


@contextmanager
def _open_binary_output(path: Path) -> Iterator[IO[bytes]]:
    if _is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    partial = target.with_name(f".amtool-{secrets.token_hex(4)}.part")
    stream = partial.open("xb")
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, partial)
            yield stream
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Whether the path is a device, a pipe or an open descriptor, which must not be replaced."""
    descriptor = str(path) in ("/dev/stdout", "/dev/stderr") or path.parent == Path("/dev/fd")
    return descriptor or (path.exists() and not path.is_file())


def _concerns(error: OSError, output: Path) -> bool:
    """Whether an error is about the output, and not about some file that the caller opened."""
    return Path(str(error.filename)) == output or str(error.filename).endswith(".part")


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
