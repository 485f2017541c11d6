"""A graph in SVG: boxes in layers, joined by curves.

An edge runs straight down through a layer and bends only between layers, so it crosses no box.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from markupsafe import Markup

from amtool.display import svg_elements
from amtool.display.figures import Box, Diagram, Label
from amtool.display.graph_layout import Layout, lay_out
from amtool.display.svg_elements import NODE_SIZE, Drawing, element, flag

_LINE = 15  # the height of a line in a box
_PORT = 9  # the least room for an edge's end
_WIDEST_GAP = 70


def draw_diagram(diagram: Diagram, *, gap: float = 17) -> Drawing:
    """`gap` is the least room between a layer of nodes and one of edge labels."""
    boxes = list(diagram.boxes)
    arrows = [arrow for arrow in diagram.arrows if arrow.source != arrow.target]
    for source, target, label, differs in diagram.arrows:
        if source == target:
            lines = (*boxes[target].lines, Label(f":{label} ↺", differs))
            boxes[target] = boxes[target]._replace(lines=lines)
    edges = tuple((a.source or 0, a.target, svg_elements.label_width(a.label)) for a in arrows)
    widths, heights = tuple(map(_width, boxes)), [_LINE * len(box.lines) + 7.0 for box in boxes]
    layout = lay_out(widths, edges)
    bands = _bands(layout, heights, gap)
    x, y = layout.centres, [sum(bands[layer]) / 2 for layer in layout.layers]
    ports = _ports(layout, boxes, widths)
    lines_, labels = [], []
    for index, (arrow, chain) in enumerate(zip(arrows, layout.chains, strict=True)):
        upper, lower = chain[0], chain[-1]
        stops = [ports[index, upper], *(x[stop] for stop in chain[1:-1]), ports[index, lower]]
        start, end = y[upper] + heights[upper] / 2, y[lower] - heights[lower] / 2
        downward = lower == arrow.target
        passed = [bands[layout.layers[item]] for item in chain]
        if downward:  # the line ends straight, under its arrowhead
            passed[-1] = (min(passed[-1][0], end - svg_elements.ARROWHEAD), end)
        else:
            passed[0] = (start, max(passed[0][1], start + svg_elements.ARROWHEAD))
        path = _path(stops, passed, start + 2 * (not downward), end - 2 * downward)
        tip = (stops[-1], end) if downward else (stops[0], start)
        lines_.append(svg_elements.edge_line(arrow, path, *tip, downward=downward))
        labels.append(
            svg_elements.edge_label(arrow, x[layout.labels[index]], y[layout.labels[index]])
        )
    nodes = [_box(box, x[at], y[at], widths[at], heights[at]) for at, box in enumerate(boxes)]
    rights = [x[at] + width / 2 for at, width in enumerate(widths)]
    rights += [x[stop] + edge[2] / 2 for stop, edge in zip(layout.labels, edges, strict=True)]
    height = bands[-1][1] if bands else 0
    return Drawing(max([0, *rights, *x]), height, svg_elements.joined([*lines_, *labels, *nodes]))


def _width(box: Box) -> float:
    text = max(svg_elements.code_width(line.text, NODE_SIZE) for line in box.lines)
    return max(22.0, text + (10 if box.kind == "slot" else 14))


def _bands(layout: Layout, heights: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """The top and bottom of each layer. Edges that go far sideways get more room to bend."""
    count = max(layout.layers, default=-1) + 1
    tallest, reach = [float(svg_elements.EDGE_HEIGHT)] * count, [0.0] * count
    for layer, height in zip(layout.layers, heights, strict=False):
        tallest[layer] = max(tallest[layer], height)
    for chain in layout.chains:
        for upper, lower in pairwise(chain):
            sideways = abs(layout.centres[upper] - layout.centres[lower])
            reach[layout.layers[upper]] = max(reach[layout.layers[upper]], sideways)
    bands, top = [], 0.0
    for layer, (height, sideways) in enumerate(zip(tallest, reach, strict=True)):
        bands.append((top, top + height))
        top += (
            height + min(_WIDEST_GAP, max(gap, sideways / 5)) + layer % 2 * svg_elements.ARROWHEAD
        )
    return bands


def _ports(
    layout: Layout, boxes: Sequence[Box], widths: Sequence[float]
) -> dict[tuple[int, int], float]:
    """Where each edge meets each of its boxes: as near as can be to its next stop, but apart."""
    sides: dict[tuple[int, bool], list[tuple[float, int]]] = defaultdict(list)
    for index, chain in enumerate(layout.chains):
        sides[chain[0], False].append((layout.centres[chain[1]], index))
        sides[chain[-1], True].append((layout.centres[chain[-2]], index))
    ports = {}
    for (node, _), ends in sides.items():
        room = widths[node] - (22 if boxes[node].kind == "slot" else 18)
        step = min(_PORT, max(room, _PORT) / max(1, len(ends) - 1))
        room = max(room, step * (len(ends) - 1))
        left, right = layout.centres[node] - room / 2, layout.centres[node] + room / 2
        for rank, (wanted, index) in enumerate(sorted(ends), 1):
            ports[index, node] = max(left, min(wanted, right - step * (len(ends) - rank)))
            left = ports[index, node] + step
    return ports


def _path(
    stops: Sequence[float], bands: Sequence[tuple[float, float]], start: float, end: float
) -> str:
    path = f"M{stops[0]:.1f} {start:.1f}"
    for (a, (_, top)), (b, (bottom, _)) in pairwise(zip(stops, bands, strict=True)):
        if abs(a - b) > 0.05:
            middle = (top + bottom) / 2
            path += f"V{top:.1f}C{a:.1f} {middle:.1f} {b:.1f} {middle:.1f} {b:.1f} {bottom:.1f}"
    return path + f"V{end:.1f}"


def _box(box: Box, x: float, y: float, width: float, height: float) -> Markup:
    differs = box.lines[0].differs
    classes = f"box {box.kind}" + svg_elements.colour_class(box.colour) + flag("differs", differs)
    parts = [svg_elements.rectangle(x, y, width, height, 11 if box.kind == "slot" else 5, classes)]
    for row, line in enumerate(box.lines):
        middle = y + _LINE * (row - (len(box.lines) - 1) / 2)
        if line.differs and not differs:
            parts.append(
                svg_elements.rectangle(x, middle, width - 8, _LINE - 1, 3, "backing differs")
            )
        style = "source" if box.kind == "slot" else "constant" if row else "concept"
        parts.append(
            svg_elements.text(
                line.text, x, middle, NODE_SIZE, style + flag("differs", line.differs)
            )
        )
    tooltip = element("title", box.words) if box.words else Markup()
    return element("g", tooltip + Markup().join(parts))
