"""The `# ::key value` comments above a graph.

A value that such a line would not give back, such as a number or a text with a line break, goes
into the JSON object of a last comment, `# ::json`.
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
OWN_KEYS = frozenset({ID, TEXT, FRAMEWORK, ANCHORS, TOPS, PROPERTIES, EMPTY})

_JSON = "json"
_TO_END_OF_LINE = frozenset({TEXT, "tok", PROPERTIES, _JSON})  # these may hold `::`
_KEY = re.compile(r"(?<!\S)::([^\s:]\S*)")
_LINE_BREAKS = re.compile(r"[\x00\n\v\f\r\x1c-\x1e\x85\u2028\u2029]")


def parse(lines: Iterable[str]) -> dict[str, Any]:
    """Read the fields of comment lines. `penman` would cut a sentence short at a `::`."""
    fields: dict[str, Any] = {}
    for line in lines:
        text = line.lstrip().lstrip("#").lstrip()
        key = _KEY.match(text)
        while key:
            following = None if key[1] in _TO_END_OF_LINE else _KEY.search(text, key.end())
            if key[1] in fields and key[1] in (ID, TEXT):
                raise AmtoolError(f"there are two ::{key[1]} comments for one graph")
            fields[key[1]] = text[key.end() : following.start() if following else None].strip()
            key = following
    if _JSON in fields:
        fields.update(json_values.load(fields.pop(_JSON)))
    return fields


def format(fields: Mapping[str, Any]) -> list[str]:
    """Write the comment lines from which `parse` gives back exactly these fields."""
    lines, exact = [], {}
    for key, value in fields.items():
        written = None
        if isinstance(value, str) and key != _JSON and re.fullmatch(r"[\w.-]+", key):
            flat = _LINE_BREAKS.sub(" ", value).strip()
            if key in _TO_END_OF_LINE or "::" not in flat or not _KEY.search(flat):
                written = flat
                lines.append(f"# ::{key} {flat}".rstrip())
        if written is None or written != value:
            exact[key] = value
    return [*lines, f"# ::{_JSON} {json_values.dump(exact)}"] if exact else lines
