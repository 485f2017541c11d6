"""What users' TOML tables have in common: reading one, finding a key, and label patterns."""

import fnmatch
import re
import tomllib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, Location
from amtool.util.files import input_name, read_text

Check = tuple[str, Callable[[Any], object]]  # what a value must be, and the test of that


def read_table(path: str | Path) -> tuple[dict[str, Any], list[str]]:
    """Read a user's TOML file. Return its table, and its lines for `line_of` to search.

    Raises:
        AmtoolError: The file cannot be read, or is not valid TOML.
    """
    name, text = input_name(path), read_text(path)
    lines = text.split("\n")[:-1]
    try:
        return tomllib.loads(text), lines
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"line (\d+)", str(error))
        where = Location(name, int(line[1]) if line else len(lines))
        remedy = 'write lines such as key = "value", with straight quotes'
        raise AmtoolError(f"this is not valid TOML: {error}", where, remedy) from None
    except (RecursionError, ValueError):
        problem = "the TOML is nested too deeply or holds too long a number"
        raise AmtoolError(problem, Location(name), "simplify it") from None


def line_of(key: str, lines: Sequence[str], row: int | None = None) -> int:
    """Find the line of a key, counted from 1, since TOML readers keep no positions.

    With `row`, only that `[[row]]` is searched, counted from 0. If the key is not found, the result
    is the first line of the row, or of the file.

    >>> line_of("a", ["[[rows]]", "a = 1", "[[rows]]", "# a = 2", "'a' = 3"], row=1)
    5
    """
    rows = [at for at, line in enumerate(lines) if re.match(r"\s*\[\[[^\[\],]+\]\]", line)]
    start, end = 0, len(lines)
    if row is not None and row < len(rows):
        start, end = [*rows, end][row : row + 2]
    mention = re.compile(rf"""(?:[^#]*[\s{{\[,.])?(["']?){re.escape(key)}\1\s*[=.\]]""")
    return next((at for at in range(start, end) if mention.match(lines[at])), start) + 1


def is_list_of(kind: type, value: Any) -> bool:
    """Tell whether `value` is a list that is not empty and holds only instances of `kind`."""
    return isinstance(value, list) and bool(value) and all(isinstance(v, kind) for v in value)


PATTERN: Check = (
    "a pattern in quotes, or a list of them",
    lambda value: isinstance(value, str) or is_list_of(str, value),
)


def compile_pattern(globs: str | list[str]) -> re.Pattern[str]:
    """Compile shell-style patterns into one expression that matches any of them, in any case."""
    choices = [globs] if isinstance(globs, str) else globs
    return re.compile("|".join(map(fnmatch.translate, choices)), re.IGNORECASE)
