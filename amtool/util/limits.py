"""How large an input may be. docs/reference/formats.md states each limit.

They bound the memory and the time that one sentence can take.
"""

from amtool.errors import AmtoolError

MAX_CHARACTERS = 10_000_000  # in a line, and in all the lines of a sentence
MAX_LINES = 100_000  # of a sentence
MAX_NODES = 10_000  # in a graph
MAX_EDGES = 100_000
MAX_TOKENS = 2_000  # in a sentence that is parsed or decomposed, at a cost of their square
MAX_TEXT = 25 * MAX_TOKENS  # characters; a longer sentence is refused before it is tokenised
MAX_DEPTH = 300  # of brackets in PENMAN and JSON, whose libraries read by recursion
MAX_TYPE = 10_000  # characters, since closing a type takes time with the square of its size
MAX_TABLE = 200_000_000  # characters in a file that is read whole
NESTING = "levels of nesting"


def limit_error(limit: int, what: str) -> AmtoolError:
    """Build the error for a sentence that has more than `limit` of `what`, such as "nodes"."""
    problem = f"it has more than {limit:,} {what}, which is the limit"
    return AmtoolError(problem, remedy="split it, or pass over it with --skip-invalid")


def check_limit(count: int, limit: int, what: str) -> None:
    """Raise the error of `limit_error` if `count` is above `limit`."""
    if count > limit:
        raise limit_error(limit, what)
