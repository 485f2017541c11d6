"""The properties of a supertag's nodes, as the last column of amconll spells them.

    a:PERS=3,NUM=sg;b:SF=prop,TENSE=past

Each node is named by its variable in the supertag. A separator inside a name or a value is
escaped, so splitting the text needs no look at what stands around a separator.
"""

import re
from collections.abc import Mapping
from functools import lru_cache

from amtool.algebra import Properties, variable
from amtool.errors import AmtoolError
from amtool.formats.escapes import escape, unescape

NodeProperties = tuple[tuple[int, Properties], ...]

_SEPARATORS = {ord(mark): f"\\u{ord(mark):04x}" for mark in "|;,="}
_NODE = re.compile(r"([^:]+):((?:[^=,]*=[^=,]*(?:,[^=,]*=[^=,]*)*+)?)")
_SPELLING = "write VARIABLE:NAME=VALUE,NAME=VALUE with ; between nodes"


def decode_properties(text: str, nodes: Mapping[str, int]) -> NodeProperties:
    """Read `text` into (node, its properties), in the order of the nodes.

    `nodes` gives the node of each variable of the row's supertag.
    """
    found: dict[int, Properties] = {}
    for name, properties in _by_variable(text):
        if name not in nodes:
            problem = f"there are properties for {name[:20]!r}, which is no node of the supertag"
            raise AmtoolError(problem, remedy="name a variable of column 7")
        if nodes[name] in found:
            raise AmtoolError(f"the properties of {name[:20]!r} are given twice", remedy=_SPELLING)
        found[nodes[name]] = properties
    return tuple(sorted(found.items()))


# A corpus has few distinct combinations, and its rows then share their tuples.
@lru_cache(maxsize=1 << 12)
def _by_variable(text: str) -> tuple[tuple[str, Properties], ...]:
    found = []
    for part in text.split(";"):
        match = _NODE.fullmatch(part)
        if not match:
            raise AmtoolError(f"the properties {part[:40]!r} are malformed", remedy=_SPELLING)
        pairs = (pair.split("=") for pair in match[2].split(",") if pair)
        found.append((match[1], tuple((unescape(key), unescape(value)) for key, value in pairs)))
    return tuple(found)


@lru_cache(maxsize=1 << 12)
def encode_properties(properties: NodeProperties) -> str:
    """Spell an entry's `properties`: the inverse of `decode_properties`."""
    return ";".join(
        f"{variable(node)}:" + ",".join(f"{_escaped(key)}={_escaped(value)}" for key, value in own)
        for node, own in properties
    )


def _escaped(text: str) -> str:
    return escape(text).translate(_SEPARATORS)
