r"""Backslash escapes, which let any string stand in a column or a comment line.

>>> print(escape("a\tb\\ "))
a\tb\\\u0020
"""

import re

QUOTED = r'"(?:\\.|[^"\\])*+"'
_LETTERS = {"\\": "\\", "\t": "t", "\n": "n", "\r": "r"}
_CHARACTERS = {letter: character for character, letter in _LETTERS.items()} | {'"': '"'}
# Controls, whatever some reader takes for a line break, and white space that an editor may trim.
_UNSAFE = re.compile(r"[\\\x00-\x1f\x85\u2028\u2029]|\A\s|\s\Z")
_ESCAPE = re.compile(r'\\(?:u([0-9a-f]{4})|([\\tnr"]))')


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: "\\" + _LETTERS.get(match[0], f"u{ord(match[0]):04x}"), text)


def unescape(text: str) -> str:
    """Undo `escape`. A backslash that starts no escape stands for itself."""
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda m: chr(int(m[1], 16)) if m[1] else _CHARACTERS[m[2]], text)


def quote(text: str, mark: str = '\\"') -> str:
    """Put text in double quotes. `mark` spells a double quote inside them."""
    return '"' + escape(text).replace('"', mark) + '"'


def unquote(text: str) -> str:
    """Undo `quote`. Text that is not in quotes stands for itself."""
    return unescape(text[1:-1]) if re.fullmatch(QUOTED, text) else text
