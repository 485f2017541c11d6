"""JSON as the formats read it: a value of the wrong kind is an error that names its key."""

import json
from typing import Any, TypeVar

from amtool.errors import AmtoolError

T = TypeVar("T")
Object = dict[str, Any]

_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


def load(text: str) -> Object:
    """Parse one object."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        cut = text.startswith("{") and not text.endswith("}")
        raise AmtoolError(
            f"malformed JSON at column {error.colno}: {error.msg.lower().removesuffix(' at')}",
            remedy="the file may be cut short; each line must hold a whole object" if cut else None,
        ) from error
    except (RecursionError, ValueError) as error:
        raise AmtoolError("the JSON is nested too deeply or holds too long a number") from error
    return required(value, dict, "the line")


def dump(value: Object) -> str:
    """Spell one object, on a line that no reader takes for several."""
    text = json.dumps(value, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def required(value: object, kind: type[T], name: str) -> T:
    if type(value) is kind:
        return value
    found = "missing" if value is None else json.dumps(value, ensure_ascii=False)[:40]
    raise AmtoolError(f"{name} must be {_KINDS[kind]}, but is {found}")


def optional(value: object, kind: type[T], name: str) -> T | None:
    return None if value is None else required(value, kind, name)


def items(value: object, kind: type[T], name: str) -> list[T]:
    """A list whose items are all of one kind. Null stands for the empty list."""
    found = optional(value, list, name) or []
    for item in found:
        if type(item) is not kind:
            required(item, kind, f"each of {name}")
    return found


def string_pairs(value: object, name: str) -> tuple[tuple[str, str], ...]:
    pairs = [items(pair, str, name) for pair in items(value, list, name)]
    if any(len(pair) != 2 for pair in pairs):
        raise AmtoolError(f"each of {name} must be [key, value]")
    return tuple((key, item) for key, item in pairs)


def without_nulls(value: Object) -> Object:
    return {key: item for key, item in value.items() if item is not None}
