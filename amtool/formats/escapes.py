r"""Backslash escapes, which let any string stand in a column or a comment line.

>>> print(escape("a\tb\\ "))
a\tb\\\u0020
"""

import json
import re

QUOTED = r'"(?:\\.|[^"\\])*+"'
_LETTERS = {"\\": "\\", "\t": "t", "\n": "n", "\r": "r"}
# Controls, whatever some reader takes for a line break, and white space that an editor may trim.
_UNSAFE = re.compile(r"[\\\x00-\x1f\x85\u2028\u2029]|\A\s|\s\Z")
# Those of JSON, in which `penman` writes strings. Half of a surrogate pair is no character.
_PAIR = r"(?i:d[89ab][0-9a-f]{2})\\u(?i:d[c-f][0-9a-f]{2})"
_ESCAPE = re.compile(rf'\\(?:[\\tnr"]|u{_PAIR}|u(?i:(?!d[89a-f])[0-9a-f]{{4}}))')


def escape(text: str) -> str:
    """Escape backslashes, control characters, line breaks, and white space at either end."""
    if text.isprintable() and "\\" not in text and text == text.strip():
        return text
    return _UNSAFE.sub(lambda match: "\\" + _LETTERS.get(match[0], f"u{ord(match[0]):04x}"), text)


def unescape(text: str) -> str:
    """Undo `escape`. A backslash that starts no escape stands for itself."""
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: json.loads(f'"{match[0]}"'), text)


def quote(text: str, mark: str = '\\"') -> str:
    """Put text in double quotes. `mark` spells a double quote inside them."""
    return '"' + escape(text).replace('"', mark) + '"'


def unquote(text: str) -> str:
    """Undo `quote`. Text that is not in quotes stands for itself."""
    return unescape(text[1:-1]) if text[:1] == '"' and re.fullmatch(QUOTED, text) else text
