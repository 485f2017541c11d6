"""What a picture shows, as plain values. The terminal, DOT and SVG each lay them out.

All text in them has been made `legible`. `differs` marks what the other side of a comparison
lacks, or what a parser doubts. A `colour` is a number that a word shares with the nodes that its
supertag brings.
"""

from itertools import groupby
from typing import Literal, NamedTuple

Side = Literal["gold", "system", "parsed"]  # a parsed graph has its doubtful parts marked


class Label(NamedTuple):
    """A piece of text, and whether it is marked as a difference."""

    text: str
    differs: bool = False


class Arrow(NamedTuple):
    """An edge between two boxes or words. With no `source`, it points at a root or a top."""

    source: int | None
    target: int
    label: str
    differs: bool = False


class Box(NamedTuple):
    """A node of a graph or of a supertag.

    Attributes:
        lines: Its label, and then its constants.
        kind: "top" is a graph's top, "root" a supertag's root, and "slot" an unlabelled source.
        words: The text that the node stands for, if that is known.
    """

    lines: tuple[Label, ...]
    kind: Literal["node", "top", "root", "slot"] = "node"
    colour: int | None = None
    words: str = ""


class Diagram(NamedTuple):
    """A graph whose nodes may be put anywhere."""

    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


class Supertag(NamedTuple):
    """A graph constant, as a drawing and in PENMAN notation, with its type."""

    diagram: Diagram
    notation: str
    type: str
    differs: bool = False


class Word(NamedTuple):
    """A token, with what is drawn under it.

    `note` is a frame or a part of speech. An `idle` word is ignored by the AM tree, or is no node
    of the graph.
    """

    form: Label
    note: Label | None = None
    supertag: Supertag | None = None
    colour: int | None = None
    idle: bool = False


class ArcDiagram(NamedTuple):
    """A tree or a graph whose nodes are the words, drawn in their order with arcs between them."""

    words: tuple[Word, ...]
    arrows: tuple[Arrow, ...]
    is_tree: bool


class Panel(NamedTuple):
    """One tree or graph of a picture. It has a `side` only if it has marks."""

    name: str
    body: ArcDiagram | Diagram
    side: Side | None = None

    @property
    def title(self) -> str:
        return f"{self.side} {self.name}" if self.side else self.name


class Picture(NamedTuple):
    """One sentence. `notes` are remarks on it, such as its score."""

    title: str
    text: str
    notes: tuple[str, ...]
    panels: tuple[Panel, ...]

    @property
    def rows(self) -> list[list[Panel]]:
        """What belongs side by side: a tree and its graph, or else gold and system."""
        groups = groupby(self.panels, lambda panel: panel.side in ("gold", "system") and panel.name)
        return [list(panels) for _, panels in groups]
