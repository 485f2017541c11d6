"""What the paper used and what it scored."""

import tomllib
from pathlib import Path
from typing import NamedTuple


class Column(NamedTuple):
    corpus: str
    split: str
    metric: str


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

COLUMNS = [Column(*column) for column in _TABLE["columns"]]
ROWS = _TABLE["rows"]
SYSTEMS = [row["system"] for row in ROWS]
SEEDS = 5
CORPORA = list(dict.fromkeys(column.corpus for column in COLUMNS))
TREEBANKS = ["ud-ewt", "ud-gum", "ud-lines", "ud-partut"]
# AMR 2015 is a part of AMR 2017, so a multi-task model learns only the latter, and parses both.
PARSED_AS = {"amr-2015": "amr-2017"}
VECTORS = "glove.6B.200d.txt"
ENCODER = "bert-large-uncased"
