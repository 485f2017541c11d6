"""Messages name the flags of a command. For a Python caller, they name its keywords instead."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from amtool.errors import AmtoolError
from amtool.formats import FORMATS
from amtool.graphs.declarations import BANKS

Item = TypeVar("Item")

# A keyword is its flag with underscores, but for these.
_RENAMED = {
    "-g": "graphbank",
    "-m": "model",
    "-o": "output",
    "--from": "format",
    "--set": "settings",
}
_SWITCH = re.compile(
    "--(allow-missing|confidence|edm-compat|force|no-.*|resume|skip-invalid|universal"
    "|different-sentences|in-order)"
)
# A command in backticks, or a flag and the word after it.
_MENTION = re.compile(
    r"`[^`]*` | (?<![^\s(]) (?P<flag>-[gmo]|--[a-z][a-z-]*) (?![\w./-])"
    r"(?: [ ] (?P<next>[^\s,;:-][^\s,;:]*) )?",
    re.VERBOSE,
)
_VALUES = {*FORMATS, *BANKS, "auto", "cpu"} - {"text"}


def with_keywords(message: str) -> str:
    """Spell the flags in a message as keywords.

    >>> with_keywords("give --from sdp, -g if it is DM, or --force, as `amtool parse -g dm` does")
    "give format='sdp', graphbank= if it is DM, or force=True, as `amtool parse -g dm` does"
    """
    return _MENTION.sub(_keyword, message)


def _keyword(mention: re.Match[str]) -> str:
    flag, after = mention["flag"], mention["next"]
    if flag is None:
        return mention[0]
    keyword = _RENAMED.get(flag, flag.removeprefix("--").replace("-", "_"))
    if _SWITCH.fullmatch(flag):
        return f"{keyword}=True {after}" if after else f"{keyword}=True"
    if not after:
        return f"{keyword}="
    if after.isupper() or after.isdecimal():
        return f"{keyword}={after}"
    ends_clause = mention.string[mention.end() : mention.end() + 1] in ("", ",", ";")
    is_value = after in _VALUES or not after.isalpha() or ends_clause
    return f"{keyword}={after!r}" if is_value else f"{keyword}= {after}"


@contextmanager
def naming_keywords() -> Iterator[None]:
    """Reword the errors of a block or, as a decorator, of a function."""
    try:
        yield
    except AmtoolError as error:
        error.problem = with_keywords(error.problem)
        error.remedy = error.remedy and with_keywords(error.remedy)
        error.args = error.problem, error.location, error.remedy
        raise


def lazily_naming_keywords(items: Iterable[Item]) -> Iterator[Item]:
    """Pass the items on, and reword the errors that come up while they are made."""
    with naming_keywords():
        yield from items
