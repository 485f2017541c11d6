"""The three components of a TUT relation: morphosyntactic, functional and semantic.

`-` separates them, and only the functional one is always there. `+` adds a subtype to a component,
`/` joins a deep and a surface relation, and `*` starts a suffix of the whole.

>>> [reduced("VERB-SUBJ/VERB-INDCOMPL-AGENT", size) for size in (1, 2)]
['SUBJ/INDCOMPL', 'VERB-SUBJ/VERB-INDCOMPL']
"""

import re
from functools import cache

SIZES = (1, 2, 3)
# The functions that may lead a label of several components. Anything else there is a category.
_FUNCTION = re.compile(
    r"(TOP|ARG|RMOD(PRED)?|APPOSITION|(EXTRA)?SUBJ|(EXTRA|IND)?OBJ|(EMPTY|IND|PRED)COMPL"
    r"|AUX|CONTIN|COORD\w*|VISITOR)(\+.*)?"
)


@cache
def reduced(label: str, size: int) -> str:
    """Cut a label down to its function (size 1), its category too (2), or keep it all (3)."""
    return "/".join(_reduced(relation, size) for relation in label.split("/"))


def size_of(label: str) -> int:
    """Return the smallest size at which `reduced` leaves the label whole.

    >>> [size_of(label) for label in ("END", "TOP-VERB", "PREP-RMOD", "APPOSITION-DENOM")]
    [1, 2, 2, 3]
    """
    return next(size for size in SIZES if reduced(label, size) == label)


def _reduced(relation: str, size: int) -> str:
    name, star, suffix = relation.partition("*")
    parts = name.split("-")
    functions = (at for at, part in enumerate(parts) if _FUNCTION.fullmatch(part))
    function = next(functions, min(1, len(parts) - 1))
    if size == 1:
        parts = [parts[function]]
    elif size == 2:
        parts = parts[: 2 if parts[0] == "TOP" else function + 1]  # TOP comes before its category
    return "-".join(parts) + star + suffix
