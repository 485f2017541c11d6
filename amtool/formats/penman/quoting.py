"""Which concepts and constants of a verbatim bank stand in quotes.

To amtool `box` and `"box"` are one label, but to the `penman` library they are two. So a corpus's
habit is kept in the metadata, for each role whose values it spells otherwise than the writer would.
`/` is the role of concepts, and `"/" "Quantity" aspect` puts those and quantities in quotes, and
leaves the values of `:aspect` bare.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

QUOTING = "quoting"  # the key in the metadata
CONCEPT = "/"
LOOKS_LIKE_A_VARIABLE = re.compile(r"[a-z_][0-9]+")
BARE = re.compile(r"[\w+'.-]+")
_SYMBOL = re.compile(r"[+-]|-?[0-9]+(\.[0-9]+)?")

Habits = Mapping[str, bool]  # whether a role's values are quoted


def is_quoted(role: str, value: str, habits: Habits) -> bool:
    """Tell whether to write a value in quotes. By default, concepts and numbers have none."""
    if not BARE.fullmatch(value) or (role != CONCEPT and LOOKS_LIKE_A_VARIABLE.fullmatch(value)):
        return True
    return habits.get(role, role != CONCEPT and not _SYMBOL.fullmatch(value))


def observe(atoms: Iterable[tuple[str, str]]) -> Habits:
    """Find the habits of a graph, given each role and value as its text spells them."""
    habits = {}
    for role, atom in atoms:
        has_quotes = atom.startswith('"')
        if has_quotes != is_quoted(role, atom[1:-1] if has_quotes else atom, {}):
            habits[role] = has_quotes
    return habits


def spell(habits: Habits) -> str:
    """Write habits as the value of the metadata's key."""
    return " ".join(f'"{role}"' if quoted else role for role, quoted in sorted(habits.items()))


def habits_of(metadata: Mapping[str, Any]) -> Habits:
    """Read the habits in a sentence's metadata. It may have none."""
    return {role.strip('"'): role[0] == '"' for role in str(metadata.get(QUOTING, "")).split()}
