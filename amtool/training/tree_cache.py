"""A corpus's trees, kept on disk so that a later or a resumed run need not decompose it again.

A file's name is a hash of all that its trees depend on: the sentences, the pipeline, amtool's own
code and the versions of its libraries. It is gzipped JSON, with a table of the distinct tokens, one
of the distinct entries, and each sentence as two lists of rows in those.
"""

import gzip
import hashlib
import json
import zlib
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import amtool
from amtool.algebra import Constant, Entry, format_graph, parse_constant, parse_type
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Token
from amtool.inference.outputs import TrainingSentence
from amtool.training.compact import CompressedSentences
from amtool.training.trees import TrainingTrees
from amtool.util.folders import replace_file

MIN_SENTENCES = 500  # fewer are decomposed in a moment
MAX_FILES = 20  # those that were used last
LIBRARIES = ("numpy", "scipy", "spacy", "spacy-lookups-data")

Item = TypeVar("Item", bound=Hashable)


def path_for(folder: Path, pipeline: Pipeline, *parts: CompressedSentences) -> Path | None:
    """Return the file in the cache `folder` for the trees of these sentences.

    It is None if they are not to be kept: for a small corpus, and with a spaCy pipeline, since what
    lies under its name can change.
    """
    if pipeline.spacy or sum(map(len, parts)) < MIN_SENTENCES:
        return None
    facts = [_code_digest(), pipeline.to_dict(), [part.digest for part in parts]]
    name = hashlib.sha256(json.dumps(facts).encode()).hexdigest()[:32]
    return folder / "trees" / f"{name}.json.gz"


def read(path: Path) -> TrainingTrees | None:
    """Read the trees in a file and mark it as used. Return None if it is missing or damaged."""
    try:
        data = json.loads(gzip.decompress(path.read_bytes()))
    except (OSError, EOFError, zlib.error, ValueError):
        return None
    with suppress(OSError):
        path.touch()
    supertags: list[Constant | None] = [None]
    for graph, type_text in data["supertags"]:
        supertags.append(parse_constant(graph, parse_type(type_text))[0])
    frozen = cache(lambda text: _tuples(json.loads(text)))  # equal values become one object
    tokens = [Token(*row) for row in data["tokens"]]
    entries = [
        Entry(supertags[supertag], lexical_label, head, label, frozen(spans), frozen(properties))
        for supertag, lexical_label, head, label, spans, properties in data["entries"]
    ]

    def sentences(rows: Iterable[str]) -> list[TrainingSentence]:
        return [
            TrainingSentence(tuple(tokens[at] for at in words), tuple(entries[at] for at in tree))
            for words, tree in map(json.loads, rows)
        ]

    pipeline = Pipeline.from_dict(data["pipeline"])
    gold, silver = sentences(data["gold"]), sentences(data["silver"])
    return TrainingTrees(pipeline, gold, silver, data["remarks"])


def write(path: Path, trees: TrainingTrees) -> None:
    """Write the trees, and delete all but the MAX_FILES files that were used last.

    Raises:
        OSError: If the cache cannot be written.
    """
    tokens: dict[Token, int] = {}
    entries: dict[Entry, int] = {}

    def rows(sentences: Sequence[TrainingSentence]) -> list[str]:
        # JSON inside JSON, since strings take far less memory than lists of numbers.
        return [json.dumps([_rows(s.tokens, tokens), _rows(s.tree, entries)]) for s in sentences]

    data: dict[str, Any] = {"gold": rows(trees.gold), "silver": rows(trees.silver)}
    supertags: dict[Constant | None, int] = {None: 0}
    data["entries"] = [
        [
            supertags.setdefault(entry.supertag, len(supertags)),
            entry.lexical_label,
            entry.head,
            entry.label,
            json.dumps(entry.spans),
            json.dumps(entry.properties),
        ]
        for entry in entries
    ]
    data["supertags"] = [[format_graph(tag), str(tag.type)] for tag in supertags if tag]
    data |= {"tokens": list(tokens), "pipeline": trees.pipeline.to_dict(), "remarks": trees.remarks}
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # a corpus may be private
    replace_file(path, gzip.compress(json.dumps(data).encode(), compresslevel=3))
    by_age = sorted(path.parent.glob("*.json.gz"), key=lambda file: -file.stat().st_mtime)
    for old in by_age[MAX_FILES:]:
        old.unlink(missing_ok=True)


def _rows(items: Iterable[Item], table: dict[Item, int]) -> list[int]:
    """Return the row of each item in a table, and add those that are new to it."""
    return [table.setdefault(item, len(table)) for item in items]


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


@cache
def _code_digest() -> str:
    package = Path(amtool.__file__).parent
    digest = hashlib.sha256(" ".join(map(version, LIBRARIES)).encode())
    for file in sorted([*package.rglob("*.py"), *package.rglob("*.toml")]):
        digest.update(file.read_bytes())
    return digest.hexdigest()
