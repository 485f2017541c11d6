"""What a rule table may hold."""

import math
import re
from collections.abc import Mapping
from typing import Any

from amtool.errors import AmtoolError
from amtool.toml_tables import PATTERN, Check, is_list_of


class RuleError(AmtoolError):
    """A fault at `key`: in row `row` of the edges, from 0, or else at the top of the table."""

    key: str = ""
    row: int | None = None


def _is_source(value: Any) -> bool:
    name = isinstance(value, str) and re.fullmatch(r"[A-Za-z][A-Za-z0-9]*(\{n\})?", value)
    return bool(name) and value.removesuffix("{n}") != "root"


def _are_weights(value: Any) -> bool:
    return isinstance(value, dict) and all(
        type(weight) in (int, float) and 0 < weight < math.inf for weight in value.values()
    )


_TABLE: dict[str, Check] = {
    "edges": ("a list of [[edges]] rows", lambda value: is_list_of(dict, value)),
    "subjects": ("a table of numbers above 0", _are_weights),
    "constants": ("a list of edge labels", lambda value: is_list_of(str, value)),
    "random_seed": ("a whole number", lambda value: type(value) is int),
}
_ROW: dict[str, Check] = {
    "label": PATTERN,
    "origin": PATTERN,
    "target": PATTERN,
    "owner": ('"origin" or "target"', lambda value: value in ("origin", "target")),
    "source": ("a name of letters and digits other than root, perhaps ending in {n}", _is_source),
    "raising": ("true or false", lambda value: isinstance(value, bool)),
}


def check_table(table: Mapping[str, Any]) -> None:
    _check(table, _TABLE, required=["edges"], row=None)
    for number, row in enumerate(table["edges"]):
        _check(row, _ROW, required=["owner", "source"], row=number)


def _check(
    values: Mapping[str, Any], checks: Mapping[str, Check], required: list[str], row: int | None
) -> None:
    for key in [*values, *required]:
        if key not in checks:
            error = RuleError(f"there is no key {key!r} here", remedy=f"use {', '.join(checks)}")
        elif key not in values:
            error = RuleError(f"{key} is missing", remedy=f"give {checks[key][0]}")
        elif not checks[key][1](values[key]):
            error = RuleError(f"{key} is wrong", remedy=f"give {checks[key][0]}")
        else:
            continue
        error.key, error.row = key, row
        raise error
