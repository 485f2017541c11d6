"""The file that `--text` names, which holds the text of graphs that come without it."""

import re
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.util import files


class TextFile:
    """Lines of `ID<tab>TEXT`, matched by id, or else a sentence a line, matched in order."""

    def __init__(self, path: str | Path, encoding: str) -> None:
        self._name = files.input_name(path)
        self._lines = [line for line in files.read_lines(path, encoding) if line.text]
        self._by_id: dict[str, str] = {}
        if not self._lines:
            raise AmtoolError("the file is empty", Location(self._name, 1), "give the graphs' text")
        if "\t" not in self._lines[0].text.lstrip():
            return
        for number, line, *_ in self._lines:
            id, tab, text = line.partition("\t")
            where = Location(self._name, number)
            if not tab:
                raise AmtoolError("the line has no id", where, "write ID, a tab and the text")
            if self._by_id.setdefault(id.strip(), text) != text:
                raise AmtoolError(f"the id {id} has two texts", where, "remove one")

    def text_of(self, id: str | None, position: int) -> str:
        """Find a graph's text by its `id`, or by its `position` from 0 if the file has no ids.

        Raises AmtoolError if there is none for it.
        """
        if id in self._by_id:
            return self._by_id[id]
        if self._by_id and id is None:
            remedy = f"give it one, or remove the ids from {self._name}"
            raise AmtoolError("the graph has no id to find its text by", remedy=remedy)
        if self._by_id or position >= len(self._lines):
            raise AmtoolError(f"{self._name} has no text for it", remedy="add its line there")
        number, line, *_ = self._lines[position]
        # A later sentence may well start with its own number, but the first is a fair test.
        if position == 0 and re.split(r"[\s,;]", line.lstrip())[0] == id:
            where = Location(self._name, number)
            raise AmtoolError("its text starts with its id", where, "put a tab after each id")
        return line

    def check_count(self, graphs: int) -> None:
        """Raise AmtoolError if text that is matched in order has more lines than there were graphs.

        The two files are then out of step.
        """
        if not self._by_id and graphs < len(self._lines):
            raise AmtoolError(
                f"there are {len(self._lines)} lines of text for {graphs} graphs",
                Location(self._name, self._lines[graphs].number),
                "give a line for each graph, or start each line with an id and a tab",
            )
