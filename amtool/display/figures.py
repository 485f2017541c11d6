"""What a picture shows, as plain values. The terminal, DOT and SVG each lay them out.

All text in them has been made `legible`. `differs` marks what the other side of a comparison
lacks. A `colour` is a number that a word shares with the nodes that its supertag brings.
"""

from itertools import groupby
from typing import Literal, NamedTuple

Side = Literal["gold", "system"]


class Label(NamedTuple):
    text: str
    differs: bool = False


class Arrow(NamedTuple):
    """An edge between two boxes or words. With no `source`, it points at a root or a top."""

    source: int | None
    target: int
    label: str
    differs: bool = False


class Box(NamedTuple):
    """A node: its label and then its constants. A supertag has a root, and slots for sources."""

    lines: tuple[Label, ...]
    kind: Literal["node", "top", "root", "slot"] = "node"
    colour: int | None = None
    words: str = ""


class Diagram(NamedTuple):
    """A graph whose nodes may be put anywhere."""

    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


class Supertag(NamedTuple):
    diagram: Diagram
    notation: str
    type: str
    differs: bool = False


class Word(NamedTuple):
    """`note` is a frame or a part of speech. An `idle` word takes no part."""

    form: Label
    note: Label | None = None
    supertag: Supertag | None = None
    colour: int | None = None
    idle: bool = False


class Strip(NamedTuple):
    """A tree or a graph whose nodes are the words, in their order."""

    words: tuple[Word, ...]
    arrows: tuple[Arrow, ...]
    is_tree: bool


class Panel(NamedTuple):
    name: str
    body: Strip | Diagram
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
        groups = groupby(self.panels, lambda panel: panel.side and panel.name)
        return [list(panels) for _, panels in groups]
