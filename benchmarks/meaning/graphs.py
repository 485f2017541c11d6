"""A sentence with its graph, as plain values that the checks read and a test can write."""

import gzip
import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import amtool

Span = tuple[int, int]

_UNKNOWN = re.compile(r"_(.+)/([a-z$]+)_u_unknown", re.IGNORECASE)
_SURFACE = re.compile(r"_(.+?)_([a-z])(?:_.*)?")


class Node(NamedTuple):
    """A node. `span` runs from its first anchored character to its last; AMR's are empty."""

    label: str
    span: Span
    properties: Mapping[str, str]

    @property
    def constant(self) -> str | None:
        """An EDS node's `carg`."""
        return self.properties.get("carg")

    @property
    def is_lexical(self) -> bool:
        """Whether an EDS node names a word or a value: a surface predicate or a constant."""
        return self.label.startswith("_") or self.constant is not None

    @property
    def stem(self) -> str:
        """What an EDS node spells: its constant, or `cat` of `_cat_n_1`."""
        if self.constant is not None:
            return self.constant
        match = _UNKNOWN.fullmatch(self.label) or _SURFACE.fullmatch(self.label)
        return match[1] if match else self.label.lstrip("_")

    @property
    def word_class(self) -> str:
        """A surface predicate's `n`, `v`, `q` and so on; an unknown word's is its tag's initial."""
        match = _UNKNOWN.fullmatch(self.label) or _SURFACE.fullmatch(self.label)
        return match[2][0].lower() if match else ""


@dataclass(frozen=True)
class Graph:
    """An edge is the index of its source, the index of its target, and its label."""

    text: str
    nodes: tuple[Node, ...]
    edges: tuple[tuple[int, int, str], ...]

    def on(self, span: Span) -> list[int]:
        """Return the indices of the nodes that share a character with `span`."""
        return [index for index, node in enumerate(self.nodes) if overlap(node.span, span)]

    def targets(self, source: int, *labels: str) -> list[int]:
        """Return where the edges from `source` lead: those with one of `labels`, or all."""
        return [b for a, b, label in self.edges if a == source and (not labels or label in labels)]

    def written(self, span: Span) -> str:
        """Return the text of `span`."""
        return self.text[span[0] : span[1]]

    def describe(self) -> str:
        """Return the graph on one line, without the quantifiers that no word spells."""
        return " ".join(
            self._describe(index, node)
            for index, node in enumerate(self.nodes)
            if node.is_lexical or not node.label.endswith("_q")
        )

    def _describe(self, index: int, node: Node) -> str:
        values = [
            value if name in ("carg", "frame") else f"{name}={value}"
            for name, value in node.properties.items()
            if not name.isupper()
        ]
        edges = [f"{label} {b}" for a, b, label in self.edges if a == index]
        shown = f"{index}:{node.label}"
        if values:
            shown += f"({', '.join(values)})"
        if edges:
            shown += f"[{', '.join(edges)}]"
        return shown


def overlap(a: Span, b: Span) -> bool:
    """Return whether two spans share a character."""
    return max(a[0], b[0]) < min(a[1], b[1])


def of_sentence(sentence: amtool.Sentence) -> Graph:
    """Return the graph of a sentence that amtool parsed."""
    nodes = (
        Node(node.label or "", _hull(list(node.anchors)), _properties(node.properties))
        for node in sentence.graph.nodes
    )
    return Graph(sentence.text or "", tuple(nodes), sentence.graph.edges)


def read_mrp(path: Path) -> Iterator[Graph]:
    """Yield the graphs of an MRP file, which may be gzipped, without amtool's help."""
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        for record in map(json.loads, filter(str.strip, lines)):
            index = {node["id"]: at for at, node in enumerate(record["nodes"])}
            nodes = (
                Node(
                    node["label"],
                    _hull([(each["from"], each["to"]) for each in node.get("anchors", ())]),
                    dict(zip(node.get("properties", ()), node.get("values", ()), strict=True)),
                )
                for node in record["nodes"]
            )
            edges = (
                (index[edge["source"]], index[edge["target"]], edge["label"])
                for edge in record.get("edges", ())
            )
            yield Graph(record["input"], tuple(nodes), tuple(edges))


def _hull(anchors: list[Span]) -> Span:
    return (min(anchors)[0], max(end for _, end in anchors)) if anchors else (0, 0)


def _properties(pairs: tuple[tuple[str, str], ...]) -> dict[str, str]:
    # A repeated name keeps all its values, so that a wrong one cannot hide behind a right one.
    joined: dict[str, str] = {}
    for name, value in pairs:
        joined[name] = f"{joined[name]};{value}" if name in joined else value
    return joined
