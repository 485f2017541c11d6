"""JSON as the formats read it: a value of the wrong kind is an error that names its key."""

import json
import re
from typing import Any, TypeVar

import msgspec

from amtool.errors import AmtoolError
from amtool.formats.records import Record
from amtool.util.limits import MAX_DEPTH, NESTING, check_limit, limit_error

T = TypeVar("T")
Object = dict[str, Any]

_KINDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_FIRST_ID = re.compile(r'[^\[]{0,200}?"id"\s*:\s*(?:"([^"\\]+)"|([0-9]{1,18})\b)')


def load(text: str) -> Object:
    """Parse one JSON object. Raise AmtoolError if it is malformed or nested too deeply."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        problem = f"malformed JSON at column {error.colno}: {error.msg.lower().removesuffix(' at')}"
        is_part = text.startswith(("{", "[")) and not text.endswith("}")
        remedy = "give one whole object a line, in no list, or check whether the file is cut short"
        raise AmtoolError(problem, remedy=remedy if is_part else None) from error
    except RecursionError as error:
        raise limit_error(MAX_DEPTH, NESTING) from error
    except ValueError as error:
        raise AmtoolError("the JSON holds too long a number") from error
    fields = required(value, dict, "the line")
    if text.count("[") + text.count("{") > MAX_DEPTH:
        check_limit(_depth(fields), MAX_DEPTH, NESTING)
    unescaped = json.dumps(fields, ensure_ascii=False) if _SURROGATE.search(text) else ""
    if half := re.search("[\ud800-\udfff]", unescaped):
        problem = f"a string holds {half[0]!a}, which is half of a character"
        raise AmtoolError(problem, remedy="add the other half, or remove it")
    return fields


def _depth(fields: Object) -> int:
    depth, level = 0, list[Any]([fields])
    while level:
        inner = (value.values() if type(value) is dict else value for value in level)
        level = [item for values in inner for item in values if type(item) in (dict, list)]
        depth += 1
    return depth


def load_record(record: Record) -> Object:
    """Parse a record's object. An id near its start names it even if the rest is malformed."""
    text = record.lines[0].text
    if id := _FIRST_ID.match(text):
        record.id = id[1] or id[2]
    return load(text)


def dump(value: Object) -> str:
    """Spell one object, on a line that no reader takes for several."""
    text = _by_msgspec(value) or json.dumps(value, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        text = text.replace(separator, f"\\u{ord(separator):04x}")
    return text


def _by_msgspec(value: Object) -> str | None:
    """Spell an object in a quarter of the time of `json`, or return None if only that can.

    msgspec refuses subclasses, such as NumPy's strings, and puts null for NaN and infinity.
    """
    try:
        encoded = msgspec.json.encode(value)
    except TypeError:
        return None
    return None if b"null" in encoded else msgspec.json.format(encoded, indent=0).decode()


def required(value: object, kind: type[T], name: str) -> T:
    """Return `value` if its type is exactly `kind`, or raise an AmtoolError about `name`."""
    if type(value) is kind:
        return value
    found = "missing" if value is None else json.dumps(value, ensure_ascii=False)[:40]
    raise AmtoolError(f"{name} must be {_KINDS[kind]}, but is {found}")


def optional(value: object, kind: type[T], name: str) -> T | None:
    """Check a value as `required` does, but let None pass."""
    return value if value is None or type(value) is kind else required(value, kind, name)


def items(value: object, kind: type[T], name: str) -> list[T]:
    """Check that `value` is a list of items of one `kind`, and return it. Null gives `[]`."""
    found = value if type(value) is list else optional(value, list, name) or []
    for item in found:
        if type(item) is not kind:
            required(item, kind, f"each of {name}")
    return found


def string_pairs(value: object, name: str) -> tuple[tuple[str, str], ...]:
    """Read a list of `[key, value]` lists of strings."""
    pairs = [items(pair, str, name) for pair in items(value, list, name)]
    if any(len(pair) != 2 for pair in pairs):
        raise AmtoolError(f"each of {name} must be [key, value]")
    return tuple((key, item) for key, item in pairs)


def without_nulls(value: Object) -> Object:
    """Copy an object, less the keys whose value is None."""
    return {key: item for key, item in value.items() if item is not None}
