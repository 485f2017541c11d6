"""Text files in and out. `-` is the standard stream, and gzip is transparent.

Output is always UTF-8, and takes the place of an existing file only once it is whole. A file
has one writer at a time.
"""

import errno
import gzip
import io
import os
import re
import shutil
import sys
import zlib
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, NamedTuple, TextIO, cast

from amtool.errors import AmtoolError, Location
from amtool.util import locks
from amtool.util.limits import MAX_CHARACTERS, MAX_TABLE

STANDARD_STREAM = "-"
STDIN = "<stdin>"  # what messages call it
CUT = "\0"  # ends what is kept of a line that is too long; no text holds it
_KEPT = 1000  # characters of such a line
_GZIP_MAGIC = b"\x1f\x8b"
_DESCRIPTORS = re.compile(r"/dev/(stdout|stderr|fd/\d+)|/proc/\w+/fd/\d+")


class Line(NamedTuple):
    """A line, counted from 1, with no byte-order mark and no white space at its end.

    That white space is its `tail`, as saved. `start` is its offset in the file, in characters. A
    line end counts as one, and a byte-order mark at the top of the file as none.
    """

    number: int
    text: str
    start: int = 0
    tail: str = "\n"


def input_name(path: str | Path) -> str:
    """Return what messages call an input: its path, or `<stdin>`."""
    return STDIN if str(path) == STANDARD_STREAM else str(path)


def suffix(path: str | Path) -> str:
    """Return the suffix that tells a file's format: `.mrp` for `dev.MRP.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_text(path: str | Path) -> str:
    """Read a whole UTF-8 file of at most MAX_TABLE characters, such as a table of settings.

    Lines may have any length. Each is stripped as a `Line` is, and ends in a newline.
    """
    text = io.StringIO()
    for line in read_lines(path, limit=MAX_TABLE):
        text.write(line.text + "\n")
        if text.tell() > MAX_TABLE:
            problem = f"the file has more than {MAX_TABLE:,} characters, which is the limit"
            raise AmtoolError(problem, Location(input_name(path), line.number), "check the path")
    return text.getvalue()


def line_too_long_error(where: Location, limit: int = MAX_CHARACTERS) -> AmtoolError:
    """Build the error for a line of more than `limit` characters."""
    problem = f"the line has more than {limit:,} characters, which is the limit"
    return AmtoolError(problem, where, "check its line breaks")


def read_lines(
    path: str | Path, encoding: str | None = None, *, limit: int = MAX_CHARACTERS, cut: bool = False
) -> Generator[Line, None, None]:
    """Yield each line as soon as it arrives. Only LF, CRLF and CR end a line.

    Args:
        path: A file, gzipped or not, or `-` for standard input.
        encoding: None is UTF-8, for a file whose encoding users have no option to name. An error
            then tells them to save it as UTF-8.
        limit: The most characters in a line.
        cut: Yield a longer line as its start followed by CUT, instead of raising.

    Raises:
        AmtoolError: The file cannot be read, unzipped or decoded, or a line is too long.
    """
    name, number, end = input_name(path), 0, 0
    if encoding:
        encoding_remedy = "name its encoding with --encoding, such as cp1252 or utf-16"
    else:
        encoding, encoding_remedy = "utf-8", "save it as UTF-8"
    try:
        with _open_input(path, encoding) as stream:
            while text := stream.readline(limit + 2):
                number += 1
                if "\0" in text:
                    problem = f"the file holds a NUL byte, so it is not {encoding} text"
                    raise AmtoolError(problem, Location(name, number), encoding_remedy)
                unmarked = text.lstrip("\ufeff")
                start = end + (len(text) - len(unmarked) if number > 1 else 0)
                end = start + len(unmarked) - text.endswith("\r\n")
                if len(text.rstrip("\r\n")) <= limit:
                    kept = unmarked.rstrip()
                    yield Line(number, kept, start, unmarked[len(kept) :])
                    continue
                if not cut:
                    raise line_too_long_error(Location(name, number), limit)
                yield Line(number, unmarked[:_KEPT] + CUT, start)
                while text and not text.endswith(("\n", "\r")):
                    text = stream.readline(limit)
                    end += len(text) - text.endswith("\r\n")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):  # it may lie some lines into the next buffer
            number += error.object.count(b"\n", 0, error.start)
        problem = f"the file is not {encoding} text"
        raise AmtoolError(problem, Location(name, number + 1), encoding_remedy) from error
    except LookupError:
        remedy = "try cp1252 or utf-16"
        raise AmtoolError(f"{encoding!r} is no text encoding", Location(name), remedy) from None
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
        stream = io.TextIOWrapper(
            gzip.GzipFile(fileobj=source) if compressed else source, encoding, newline=""
        )
        stack.callback(stream.detach)  # or it would close stdin
        yield stream


@contextmanager
def open_output(path: str | Path) -> Iterator[TextIO]:
    """Open a text file for writing. If the block fails, an existing file stays as it was.

    `-` is standard output, and a name that ends in `.gz` is compressed. Devices and pipes are
    written directly.

    Raises:
        AmtoolError: The output cannot be written, or another run is writing it. A broken pipe, and
            an error about some other file, pass through as they are.
    """
    with _reporting(path):
        if str(path) == STANDARD_STREAM:
            yield sys.stdout
            sys.stdout.flush()
            return
        with ExitStack() as stack:
            binary = stack.enter_context(_open_binary_output(Path(path)))
            line_buffered = not binary.seekable()  # whoever reads a pipe need not wait
            if str(path).lower().endswith(".gz"):
                # With no name and no time in the header, equal text gives equal bytes.
                packed = gzip.GzipFile("", "wb", compresslevel=6, fileobj=binary, mtime=0)
                binary, line_buffered = cast(IO[bytes], stack.enter_context(packed)), False
            text = io.TextIOWrapper(binary, "utf-8", newline="\n", line_buffering=line_buffered)
            yield stack.enter_context(text)


@contextmanager
def claim_output(path: str | Path) -> Iterator[None]:
    """Keep other runs from an output that the block is going to write with `open_output`.

    What killed runs have left in its folder is removed. Streams need no claim.

    Raises:
        AmtoolError: As for `open_output`.
    """
    with ExitStack() as stack:
        with _reporting(path):
            if str(path) != STANDARD_STREAM and not _is_stream(Path(path)):
                draft = stack.enter_context(locks.claim_file(Path(path)))
                locks.clear_leftovers(draft.parent)
        yield


@contextmanager
def _reporting(path: str | Path) -> Iterator[None]:
    """Turn the faults of writing an output into errors that name it."""
    standard = str(path) == STANDARD_STREAM
    where = Location("<stdout>" if standard else str(path))
    try:
        yield
    except BrokenPipeError:
        raise
    except UnicodeEncodeError as error:
        problem = f"cannot write {error.object[error.start]!a} as {error.encoding}"
        raise AmtoolError(problem, where, "remove it from the input") from error
    except OSError as error:
        if error.filename is not None and not _concerns(error, Path(path)):
            raise
        if standard and error.errno == errno.EINVAL and sys.platform == "win32":
            raise BrokenPipeError from error  # which is how Windows reports one
        remedies = {errno.ENOENT: "create its folder", errno.ENOSPC: "make room on the disk"}
        remedy = remedies.get(error.errno or 0, "choose another output")
        raise AmtoolError(f"cannot write it: {_reason(error)}", where, remedy) from error


@contextmanager
def _open_binary_output(path: Path) -> Iterator[IO[bytes]]:
    """Write to a temporary file beside the target, and rename it once the block has succeeded."""
    if _is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    target = Path(os.path.realpath(path))  # a link keeps pointing at the file
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
    with locks.claim_file(path) as draft:
        if draft.exists():  # this very thread is writing it
            raise locks.busy_error(path)
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_stream(path: Path) -> bool:
    """Whether the path is a device, a pipe or an open descriptor, which must not be replaced."""
    return bool(_DESCRIPTORS.fullmatch(str(path))) or (path.exists() and not path.is_file())


def _concerns(error: OSError, output: Path) -> bool:
    """Whether an error is about the output, and not about some file that the caller opened."""
    concerned = Path(str(error.filename))
    return concerned == output or concerned.name.startswith(locks.PREFIX)


def _reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
