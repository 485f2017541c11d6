"""The one family of errors that amtool raises on purpose.

The command line catches `AmtoolError` and shows it as one line: where, what, and what to do.
"""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Location:
    """A file, and a line of it (counted from 1) where one is known."""

    path: str
    line: int | None = None

    def __str__(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"


class AmtoolError(Exception):
    """A fault that the user can mend. `problem` and `remedy` are clauses with no full stop.

    >>> print(AmtoolError("the file is empty", Location("a.mrp", 1), "give a corpus"))
    a.mrp:1: the file is empty; give a corpus
    """

    def __init__(
        self, problem: str, location: Location | None = None, remedy: str | None = None
    ) -> None:
        super().__init__(problem, location, remedy)
        self.problem = problem
        self.location = location
        self.remedy = remedy

    def __str__(self) -> str:
        where = f"{self.location}: " if self.location else ""
        remedy = f"; {self.remedy}" if self.remedy else ""
        return where + self.problem + remedy


class UsageError(AmtoolError, ValueError):
    """Options that are out of range or do not go together. A command then ends with status 2."""


class TerminatedError(AmtoolError):
    """A job was stopped by SIGTERM. A command then ends with status 143."""


class AlgebraError(AmtoolError):
    """A malformed type or constant, or a tree that is not well-typed."""


def missing_pipeline(name: str) -> AmtoolError:
    """The error for a spaCy pipeline that is not installed."""
    remedy = f"install it with `python -m spacy download {name}`"
    return AmtoolError(f"the spaCy pipeline {name} is not installed", remedy=remedy)


def describe(error: BaseException) -> str:
    """An error's message. One of the operating system's gets the form of an `AmtoolError`'s."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror.lower()}"
    return str(error)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + "s" * (number != 1)
