"""The cells of a table that has no escapes, as in SDP and CoNLL."""

import re

NONE = "_"
_BREAKS = re.compile(r"[\t\r\n\0]")


def columns(row: str) -> list[str]:
    """Split at tabs or, if there are none, at spaces. A no-break space is part of a word."""
    if "\t" not in row:
        return [text for text in row.split(" ") if text]
    cells = row.split("\t")
    return [text.strip(" ") for text in cells] if " " in row else cells


def cell(text: str | None) -> str:
    """Make a cell of any text: tabs and line breaks become spaces, and nothing becomes `_`."""
    if text and not text.isprintable():
        text = _BREAKS.sub(" ", text)
    return (text or "").strip(" ") or NONE


def value(cell: str) -> str | None:
    """Read a cell, in which `_` stands for None."""
    return None if cell == NONE else cell
