"""What the TOML tables that users write have in common: reading one, and its label patterns."""

import fnmatch
import re
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, Location
from amtool.files import input_name, read_lines

Check = tuple[str, Callable[[Any], object]]  # what a value must be, and the test of that


def read_table(path: str | Path) -> tuple[dict[str, Any], list[str]]:
    """A file's table, and its lines, in which to look for a faulty key."""
    lines = [line.text for line in read_lines(path)]
    try:
        return tomllib.loads("\n".join(lines)), lines
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        where = Location(input_name(path), int(line[1]) if line else len(lines))
        raise AmtoolError(f"this is not valid TOML: {error}", where, "mend the line") from None


def is_list_of(kind: type, value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


PATTERN: Check = (
    "a pattern in quotes, or a list of them",
    lambda value: isinstance(value, str) or is_list_of(str, value),
)


def compile_pattern(globs: str | list[str]) -> re.Pattern[str]:
    """Match any of the shell-style patterns, in any case."""
    choices = [globs] if isinstance(globs, str) else globs
    return re.compile("|".join(map(fnmatch.translate, choices)), re.IGNORECASE)
