"""The `# ::key value` comments above a graph.

A value that such a line would not give back, such as a number or a text with a line break, goes
into the JSON object of a last comment, `# ::json`. A key that repeats, as JAMR's `::node` does,
has the list of its values.
"""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from amtool.errors import AmtoolError
from amtool.formats import json_values

ID, TEXT, FRAMEWORK = "id", "snt", "framework"
ANCHORS = "anchors"  # every variable, in the order of the nodes, with its anchors
TOPS = "tops"  # present where the tops are not just the first node
PROPERTIES = "properties"  # a variable's properties, where it has any but a constant
EMPTY = "empty"  # the graph has no nodes, and the one that is written only holds its place
JOINER = "joined-by"  # in a verbatim bank, the role that only holds the components together
OWN_KEYS = frozenset({ID, TEXT, FRAMEWORK, ANCHORS, TOPS, PROPERTIES, EMPTY, JOINER})

_JSON = "json"
_TO_END_OF_LINE = frozenset({TEXT, "tok", PROPERTIES, _JSON})  # these may hold `::`
_SINGLE = OWN_KEYS | _TO_END_OF_LINE  # a second one would make the graph ambiguous
_KEY = re.compile(r"(?<!\S)::([^\s:]\S*)")
_LINE_BREAKS = re.compile(r"[\x00\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def parse(lines: Iterable[str]) -> dict[str, Any]:
    """Read the fields of comment lines. `penman` would cut a sentence short at a `::`."""
    found: dict[str, list[str]] = {}
    for line in lines:
        text = line.lstrip().lstrip("#").lstrip()
        key = _KEY.match(text)
        while key:
            following = None if key[1] in _TO_END_OF_LINE else _KEY.search(text, key.end())
            if key[1] in found and key[1] in _SINGLE:
                raise AmtoolError(f"there are two ::{key[1]} comments for one graph")
            value = text[key.end() : following.start() if following else None].strip()
            found.setdefault(key[1], []).append(value)
            key = following
    fields: dict[str, Any] = {key: own if own[1:] else own[0] for key, own in found.items()}
    if _JSON in fields:
        fields.update(json_values.load(fields.pop(_JSON)))
    return fields


def is_remark(line: str) -> bool:
    """Tell whether a comment line is free text, which `parse` passes over."""
    text = line.lstrip().lstrip("#").lstrip()
    return bool(text) and not _KEY.match(text)


def format(fields: Mapping[str, Any]) -> list[str]:
    """Write the comment lines from which `parse` gives back exactly these fields."""
    lines, exact = [], {}
    for key, value in fields.items():
        is_repeated = isinstance(value, list) and len(value) > 1 and key not in _SINGLE
        values = value if is_repeated else [value]
        flat = [_flat(key, each) for each in values]
        if flat != values or None in flat:
            exact[key] = value
        for text in flat:
            if text is not None:
                gap = "\t" if "\t" in text and key not in _SINGLE else " "  # JAMR's are tables
                lines.append(f"# ::{key}{gap}{text}".rstrip())
    return [*lines, f"# ::{_JSON} {json_values.dump(exact)}"] if exact else lines


def _flat(key: str, value: object) -> str | None:
    """The value as far as a line can hold it, or None if a line would be misread."""
    if not isinstance(value, str) or key == _JSON or not re.fullmatch(r"[\w.-]+", key):
        return None
    flat = _LINE_BREAKS.sub(" ", value).strip()
    return flat if key in _TO_END_OF_LINE or "::" not in flat or not _KEY.search(flat) else None
