"""The pieces of an SVG drawing, and the room that text takes in it.

The reader's fonts are not known. So labels are set in a monospaced one, and other text is given
the room that it would need in a wide one.
"""

from collections.abc import Iterable
from typing import NamedTuple

from markupsafe import Markup
from rich.cells import cell_len

from amtool.display.figures import Arrow

COLOURS = 8
# Font sizes, as in picture.css.
NODE_SIZE, EDGE_SIZE, WORD_SIZE = 12, 10.5, 15
EDGE_HEIGHT = 14
ARROWHEAD = 6.5


class Drawing(NamedTuple):
    """SVG elements, within a rectangle whose top left corner is at the origin."""

    width: float
    height: float
    svg: Markup

    def at(self, x: float, y: float) -> Markup:
        """Return the elements, moved so that their top left corner is at the point."""
        return element("g", self.svg, transform=f"translate({x:.1f} {y:.1f})")


def element(tag: str, content: str = "", classes: str = "", **attributes: object) -> Markup:
    """Build an SVG element, escaping whatever is not `Markup` already.

    Floats are rounded to one decimal, and empty attributes are left out.
    """
    named = {"class": " ".join(classes.split())} | attributes
    spelled = Markup().join(
        Markup(' {}="{}"').format(name, f"{round(value, 1):g}" if type(value) is float else value)
        for name, value in named.items()
        if value != ""
    )
    form = Markup("<{0}{1}>{2}</{0}>" if content else "<{0}{1}/>")
    return form.format(tag, spelled, content)


def joined(elements: Iterable[Markup]) -> Markup:
    """Join elements, one to a line."""
    return Markup("\n").join(elements)


def code_width(text: str, size: float) -> float:
    """Estimate the width of monospaced text. What is not ASCII may come from a wider font."""
    return size * sum(0.61 if char.isascii() else max(0.8, 0.65 * cell_len(char)) for char in text)


def prose_width(text: str, size: float) -> float:
    """Estimate the width of text in a wide proportional font of this size."""

    def in_ems(char: str) -> float:
        if char in "MWmw@%—…" or cell_len(char) > 1:
            return 1.1
        if char in "fijlrt.,:;!'’ ":
            return 0.4
        return 0.78 if char.isupper() else 0.65

    return size * sum(map(in_ems, text))


def text(content: str, x: float, y: float, size: float, classes: str) -> Markup:
    """Draw text whose middle is at the height `y`."""
    return element("text", content, classes, x=x, y=y + 0.35 * size)


def rectangle(x: float, y: float, width: float, height: float, radius: int, classes: str) -> Markup:
    """Draw a rectangle centred on the point, its corners rounded by `radius`."""
    left, top = x - width / 2, y - height / 2
    return element("rect", "", classes, x=left, y=top, width=width, height=height, rx=radius)


def class_if(name: str, condition: object) -> str:
    """Return a CSS class to append to others, or nothing unless `condition` holds."""
    return f" {name}" if condition else ""


def colour_class(colour: int | None) -> str:
    """Return a colour's CSS class to append to others. Colours repeat after COLOURS."""
    return "" if colour is None else f" c{colour % COLOURS}"


def label_width(label: str) -> float:
    """Estimate the width of an edge's label with its padding."""
    return code_width(label, EDGE_SIZE) + 6 if label else 0.0


def edge_label(arrow: Arrow, x: float, y: float) -> Markup:
    """Draw an edge's label centred on the point, on a backing that hides the line behind it."""
    differs = class_if("differs", arrow.differs)
    backing = rectangle(x, y, label_width(arrow.label), EDGE_HEIGHT, 3, "backing" + differs)
    return backing + text(arrow.label, x, y, EDGE_SIZE, "role" + differs)


def edge_line(arrow: Arrow, path: str, x: float, y: float, *, downward: bool = True) -> Markup:
    """Draw a line along an SVG `path`, and an arrowhead whose tip is at the point."""
    differs = class_if("differs", arrow.differs)
    back = -ARROWHEAD if downward else ARROWHEAD
    line = element("path", "", "line" + differs, d=path)
    tip = element("path", "", "tip" + differs, d=f"M{x:.1f} {y:.1f}l-3.2 {back}h6.4z")
    return line + tip
