"""One writer for each output, among all processes and threads.

A writer holds a lock on a hidden file, and removes that file when it ends. The system releases the
lock of a killed process, so a lock file that can be taken marks what a dead run has left:

    .amtool-graphs.mrp.part       the draft of graphs.mrp, which is renamed once it is whole
    .amtool-graphs.mrp.part.lock  its lock
    .amtool.lock                  inside an output that is a folder
"""

import errno
import hashlib
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.util.folders import remove

PREFIX = ".amtool-"
_LOCK, _DRAFT, _FOLDER_LOCK = ".lock", ".part", ".amtool.lock"
_LONGEST_NAME = 100  # bytes; with our additions, a longer one might pass the file system's limit
_PATIENCE = 0.2  # seconds, since `clear_leftovers` may be holding the lock for a moment


class BusyError(AmtoolError):
    """Another run is writing the output."""


def busy_error(output: Path) -> BusyError:
    """Build the error for an output that another run has claimed."""
    remedy = "wait for it to end, or choose another output"
    return BusyError("another run is writing here", Location(str(output)), remedy)


@contextmanager
def claim_file(path: Path) -> Iterator[Path]:
    """Be the only writer of a file, and yield a free path beside it for its draft.

    A thread may claim a file again, so that a command can claim its output long before it writes.
    The draft is removed when the first claim ends.

    Raises:
        BusyError: Another process or thread has claimed the file.
        OSError: The file's folder is missing, or cannot be written.
    """
    target = Path(os.path.realpath(path))  # all names of a file share its lock
    if not target.parent.is_dir():  # filelock would make it
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(path))
    name = os.fsencode(target.name)
    stem = target.name if len(name) <= _LONGEST_NAME else hashlib.sha256(name).hexdigest()
    draft = target.with_name(PREFIX + stem + _DRAFT)
    lock = draft.with_name(draft.name + _LOCK)
    with _holding(lock, path, _PATIENCE, reentrant=True) as is_first, ExitStack() as stack:
        if is_first:
            remove(draft)
            stack.callback(remove, draft)
        yield draft


@contextmanager
def claim_folder(folder: Path, *, wait: bool = False) -> Iterator[None]:
    """Be the only writer of a folder. A missing one is made, and goes again if it stays empty.

    Raises:
        BusyError: The folder is claimed already, and `wait` is False.
        AmtoolError: It is no folder, or cannot be written.
    """
    with ExitStack() as stack:
        try:
            for missing in reversed([at for at in (folder, *folder.parents) if not at.exists()]):
                stack.callback(_remove_if_empty, missing)
            stack.enter_context(_holding(folder / _FOLDER_LOCK, folder, -1 if wait else 0))
        except OSError as error:
            is_file = isinstance(error, FileExistsError)
            problem = "this is not a folder" if is_file else f"cannot write here: {error.strerror}"
            raise AmtoolError(problem, Location(str(folder)), "choose another output") from None
        clear_leftovers(folder)
        yield


def clear_leftovers(folder: Path) -> None:
    """Remove the locks and drafts that killed runs left in a folder. Those of live runs stay."""
    for lock in folder.glob(f"{PREFIX}*{_DRAFT}{_LOCK}"):
        with suppress(BusyError, OSError), _holding(lock, lock, 0):  # it may be another user's
            remove(lock.with_suffix(""))


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yield a private temporary folder. If this process is killed, the next call removes it."""
    from tempfile import gettempdir

    clear_leftovers(Path(gettempdir()))
    with claim_file(Path(gettempdir(), os.urandom(8).hex())) as folder:
        folder.mkdir(mode=0o700)
        yield folder


@contextmanager
def _holding(
    path: Path, output: Path, timeout: float, *, reentrant: bool = False
) -> Iterator[bool]:
    """Hold the lock file of an output, and yield whether this thread did not hold it already."""
    from filelock import FileLock, Timeout  # late, so that a command that writes no file is quick

    lock = FileLock(path, is_singleton=reentrant)
    try:
        held = lock.acquire(timeout)
    except Timeout:
        raise busy_error(output) from None
    with held:
        is_first = lock.lock_counter == 1
        try:
            yield is_first
        finally:
            # Removed while it is held, or it might be the next writer's by then. Windows refuses
            # that, and there filelock removes it.
            if is_first:
                with suppress(OSError):
                    path.unlink()


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
