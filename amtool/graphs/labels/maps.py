"""Label maps: TOML files that give each coarse label the labels that it stands for.

In a pattern `*` is any text, and in the coarse label `{1}` is the text of the first `*`. The first
match applies, and a label with none stays as it is.

>>> coarse = LabelMap.of({"obj": ["obj", "iobj"], "{1}": "*:*"})
>>> [coarse(label) for label in ("iobj", "nmod:poss", "det")]
['obj', 'nmod', 'det']
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import as_file, files
from pathlib import Path
from typing import Any

from amtool.errors import AmtoolError, Location
from amtool.util.toml_tables import line_of, read_table

READY_MAPS = ("ud-universal", "psd-functors", "amr-roles")
_REFERENCE = re.compile(r"\{([1-9])\}")
_REMEDY = 'write lines such as obj = ["obj", "iobj"], and put quotes around an odd label'


@dataclass(frozen=True, slots=True)
class LabelMap:
    """A function from a label to its coarse label. `rows` pairs patterns with coarse labels."""

    rows: tuple[tuple[re.Pattern[str], str], ...]

    @staticmethod
    def of(table: Mapping[str, Any]) -> "LabelMap":
        """Build a map from a table that gives each coarse label one pattern or a list of them.

        Raises:
            AmtoolError: If a coarse label is empty, has a space or refers to a missing `*`, or a
                pattern is not a string.
        """
        rows = []
        for coarse, given in table.items():
            if coarse.split() != [coarse]:
                raise AmtoolError(f"the label {coarse!r} is empty or has a space", remedy=_REMEDY)
            for pattern in given if isinstance(given, list) else [given]:
                if not isinstance(pattern, str):
                    raise AmtoolError(f"{coarse} is not given labels in quotes", remedy=_REMEDY)
                if any(int(star) > pattern.count("*") for star in _REFERENCE.findall(coarse)):
                    problem = f"{coarse} refers to a * that {pattern} lacks"
                    raise AmtoolError(problem, remedy="count the stars from 1")
                rows.append((re.compile("(.*?)".join(map(re.escape, pattern.split("*")))), coarse))
        return LabelMap(tuple(rows))

    def __call__(self, label: str) -> str:
        for pattern, coarse in self.rows:
            if match := pattern.fullmatch(label):
                return _filled(coarse, match) or label
        return label


def _filled(coarse: str, match: re.Match[str]) -> str:
    return _REFERENCE.sub(lambda reference: match[int(reference[1])], coarse)


def read_label_map(name: str) -> LabelMap:
    """Read one of the `READY_MAPS`, or else the file at the path `name`.

    Raises:
        AmtoolError: If there is no such map, or it is empty or malformed.
    """
    if name in READY_MAPS:
        with as_file(files(__package__).joinpath(f"{name}.toml")) as path:
            return LabelMap.of(read_table(path)[0])
    if not Path(name).exists():
        remedy = f"give a file, or one of: {', '.join(READY_MAPS)}"
        raise AmtoolError("there is no such label map", Location(name), remedy)
    table, lines = read_table(name)
    rows: list[tuple[re.Pattern[str], str]] = []
    for coarse, given in table.items():
        try:
            rows += LabelMap.of({coarse: given}).rows
        except AmtoolError as error:
            where = Location(name, line_of(coarse, lines))
            raise AmtoolError(error.problem, where, error.remedy) from None
    if not rows:
        raise AmtoolError("the map has no labels", Location(name, 1), _REMEDY)
    return LabelMap(tuple(rows))
