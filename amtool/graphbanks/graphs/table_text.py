"""Write a learned rule table as TOML, with comments that say what each key means."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from amtool.decomposition.rules import Rules

WIDTH = 100

_OPENING = """The rules that amtool learned from a corpus. Edit them, and give this file to
`decompose` or `train` with --rules. A key or a table that is taken out is learned anew."""
_KEYS = {
    "english": "Whether English lemmas and number words apply, and training adds English variants.",
    "artificial_root": """Whether each tree has a root after its last word. Graphs need one if they
have several pieces, or not one top, or a piece that joins the sentence.""",
    "features": """Properties that no word expresses, as NAME or NAME=VALUE. They are predicted for
each node, apart from its supertag. Any other value is aligned to a word, as a concept is.""",
    "naming": "Properties whose node goes to the word of the value, as a person goes to the name.",
    "references": """Roles that tie a node to another mention of the same thing. No supertag has
them: their origin gets a pointer to their target.""",
    "silent": "Words that mostly have no node. They get one only by its spelling or by [words].",
    "constants": "Not used by this bank.",
    "random_seed": "The owners and sources below are shuffled with this seed.",
}
_TABLES = {
    "scopes": """Roles that tie most nodes to a few others, and the end at which those few are. One
edge of each scope is in a supertag. The other members get a pointer to their scope.""",
    "pieces": """Concepts that often have no word, and the places that they then join, the best
first. "-> ROLE" is the word at the target of such an edge, and "<- ROLE" at its origin. "gap" is a
free token between the piece's dependents, and "sentence" is the artificial root. ":NAME VALUE" is
the value of a property. Nodes with no label, and scopes, are told apart by the edge into them.""",
    "subjects": "Of a word's arguments, that of the heaviest role gets the source s.",
    "words": """The words that express a concept without spelling it, each with the share of its
uses in which it does.""",
}
_EDGES = """Which end owns an edge, and so has it in its supertag, and what that calls the other
end. The first row that matches applies. With none, the origin owns it, and the source is mod."""


def as_toml(rules: Rules) -> str:
    """Spell a table so that `read_rules` gives it back."""
    return "\n".join(_lines(rules.table)) + "\n"


def _lines(table: Mapping[str, Any]) -> Iterator[str]:
    yield _comment(_OPENING)
    for key, comment in _KEYS.items():
        if key in table:
            yield from ("", _comment(comment), _assignment(key, table[key]))
    yield from ("", _comment(_EDGES))
    if not table["edges"]:
        yield "edges = []"
    for row in table["edges"]:
        yield from ("", "[[edges]]", *(_assignment(*pair) for pair in row.items()))
    for key, comment in _TABLES.items():
        if key in table:
            yield from ("", _comment(comment), f"[{key}]")
            yield from (_assignment(*pair) for pair in table[key].items())


def _comment(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="# ", subsequent_indent="# ")


def _assignment(key: str, value: Any) -> str:
    line = f"{_key(key)} = {_value(value)}"
    if len(line) <= WIDTH or not isinstance(value, list):
        return line
    rows = ["   "]
    for item in map(_value, value):
        if len(rows[-1]) + len(item) + 2 > WIDTH:
            rows.append("   ")
        rows[-1] += f" {item},"
    return "\n".join([f"{_key(key)} = [", *rows, "]"])


def _key(key: str) -> str:
    return key if re.fullmatch(r"[\w-]+", key, re.ASCII) else _value(key)


def _value(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_assignment(*pair) for pair in value.items()) + " }"
    # JSON's scalars and lists are TOML's too, but for this one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
