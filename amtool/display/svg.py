"""Pictures as one SVG image, or as one HTML page. Neither needs another file or runs a script."""

from collections.abc import Sequence
from textwrap import wrap

from markupsafe import Markup

from amtool.display import svg_elements
from amtool.display.figures import Diagram, Panel, Picture
from amtool.display.pages import page_templates
from amtool.display.svg_elements import Drawing, element
from amtool.display.svg_graphs import draw_diagram
from amtool.display.svg_trees import draw_arc_diagram

_MARGIN = 22
_PANEL_GAP = 40  # between panels
_WIDEST_PAIR = 1100  # panels that together are no wider than this stand side by side
_MIN_LINE_LENGTH = 60  # characters


def to_svg(pictures: Sequence[Picture]) -> str:
    """Draw the pictures one below the other, as one SVG image.

    The image brings its own background, which is dark where the reader's theme is.
    """
    if len(pictures) == 1:  # a title only tells several apart
        pictures = [pictures[0]._replace(title="")]
    whole = _stacked(list(map(_picture, pictures)), _PANEL_GAP)
    style = page_templates().get_template("picture.css").render()
    described = " ".join(picture.text for picture in pictures)
    return str(_image(whole, described, element("style", Markup("\n" + style)), _MARGIN))


def to_html(pictures: Sequence[Picture], title: str) -> str:
    """Draw the pictures as an HTML page, with a section for each and an image for each panel."""

    def image(panel: Panel) -> Markup:
        return _image(_body(panel), panel.title, Markup(), 4)

    page = page_templates().get_template("pictures.html")
    return page.render(pictures=pictures, title=title, image=image)


def _image(drawing: Drawing, description: str, style: Markup, margin: int) -> Markup:
    width, height = round(drawing.width + 2 * margin), round(drawing.height + 2 * margin)
    paper = element("rect", "", "paper", width=width, height=height, rx=8)
    return element(
        "svg",
        svg_elements.joined([style, paper, drawing.at(margin, margin)]),
        "amtool",
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        **{"aria-label": description},
    )


def _picture(picture: Picture) -> Drawing:
    """A tree stands beside its graph, and gold beside system, where there is room."""
    rows = [_row([_panel(panel) for panel in panels]) for panels in picture.rows]
    characters = max([_MIN_LINE_LENGTH, *(int(row.width / 9.5) for row in rows)])
    heading = [_line(line, 15, "sentence") for line in wrap(picture.text, characters)]
    for note in filter(None, (picture.title, *picture.notes)):
        heading += [_line(line, 12, "remark") for line in wrap(note, characters)]
    return _stacked([_stacked(heading, 3), *rows] if heading else rows, 20)


def _panel(panel: Panel) -> Drawing:
    title = [_line(panel.title, 12, "title")] if panel.title else []
    return _on_side(panel, _stacked([*title, _body(panel)], 10))


def _body(panel: Panel) -> Drawing:
    body = panel.body
    drawing = draw_diagram(body) if isinstance(body, Diagram) else draw_arc_diagram(body)
    return _on_side(panel, drawing) if drawing.width else _line("(empty)", 12, "remark")


def _on_side(panel: Panel, drawing: Drawing) -> Drawing:
    """Give the drawing its side as a CSS class, which sets the colour of its differences."""
    return drawing._replace(svg=element("g", drawing.svg, panel.side)) if panel.side else drawing


def _line(text: str, size: int, classes: str) -> Drawing:
    height = 1.3 * size
    return Drawing(
        svg_elements.prose_width(text, size),
        height,
        svg_elements.text(text, 0, height / 2, size, classes),
    )


def _row(drawings: Sequence[Drawing]) -> Drawing:
    width = sum(drawing.width + _PANEL_GAP for drawing in drawings) - _PANEL_GAP
    if width > _WIDEST_PAIR:
        return _stacked(drawings, 24)
    parts, x = [], 0.0
    for drawing in drawings:
        parts.append(drawing.at(x, 0))
        x += drawing.width + _PANEL_GAP
    return Drawing(width, max(drawing.height for drawing in drawings), svg_elements.joined(parts))


def _stacked(drawings: Sequence[Drawing], gap: float) -> Drawing:
    parts, y = [], 0.0
    for drawing in drawings:
        parts.append(drawing.at(0, y))
        y += drawing.height + gap
    width = max((drawing.width for drawing in drawings), default=0)
    return Drawing(width, max(0, y - gap), svg_elements.joined(parts))
