"""How AMR spells its graphs: variables after concepts, constants as attributes, inverse roles."""

import re
from collections import Counter
from collections.abc import Sequence

from amtool.graphs.graph import Graph

GRAPHBANK = "amr"
_VARIABLE = re.compile(r"[a-z]+[0-9]*")
_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?")
_MODES = ("imperative", "expressive", "interrogative")


def is_inverse(role: str) -> bool:
    """Tell whether a role is inverted. `ARG0-of` is, but `consist-of` is a role of its own."""
    if not role.endswith("-of"):
        return False
    from penman.models.amr import model

    return bool(model.is_role_inverted(f":{role}"))


def inverse(role: str) -> str:
    """Invert a role. `mod` gives `domain`, since `smatch` does not take `:mod-of` for that."""
    return "domain" if role == "mod" else f"{role}-of"


def is_symbol(concept: str | None, role: str, value: str) -> bool:
    """Tell whether a constant is written with no quotes. The words of a name never are."""
    if concept == "name" and role.startswith("op"):
        return False
    is_mode = role == "mode" and value in _MODES
    return is_mode or value in ("-", "+") or bool(_NUMBER.fullmatch(value))


def variables(graph: Graph) -> Sequence[str]:
    """Name the nodes: by their own variables if those will do, or `b`, `b2` for `boy`, `book`."""
    names = [node.name or "" for node in graph.nodes]
    if len(set(names)) == len(names) and all(map(_VARIABLE.fullmatch, names)):
        return names
    names, counts = [], Counter[str]()
    for node in graph.nodes:
        initial = (node.label or "").lower()[:1]
        letter = initial if "a" <= initial <= "z" else "x"
        counts[letter] += 1
        names.append(letter if counts[letter] == 1 else f"{letter}{counts[letter]}")
    return names
