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
from amtool.display.svg_elements import NODE_SIZE, Drawing, class_if, element

_LINE = 15  # the height of a line in a box
_PORT = 9  # the least room for an edge's end
_WIDEST_GAP = 70


def draw_diagram(diagram: Diagram, *, gap: float = 17) -> Drawing:
    """Draw a graph in layers. A loop becomes a line of text in its node's box.

    `gap` is the least room between a layer of nodes and one of edge labels.
    """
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
    edge_lines, labels = [], []
    for index, (arrow, chain) in enumerate(zip(arrows, layout.chains, strict=True)):
        upper, lower = chain[0], chain[-1]
        stops = [ports[index, upper], *(x[stop] for stop in chain[1:-1]), ports[index, lower]]
        start, end = y[upper] + heights[upper] / 2, y[lower] - heights[lower] / 2
        downward = lower == arrow.target
        passed = [bands[layout.layers[item]] for item in chain]
        if downward:  # the line ends straight, under its arrowhead
            passed[-1] = (min(passed[-1][0], end - svg_elements.ARROWHEAD), end)
            path, tip = _path(stops, passed, start, end - 2), (stops[-1], end)
        else:
            passed[0] = (start, max(passed[0][1], start + svg_elements.ARROWHEAD))
            path, tip = _path(stops, passed, start + 2, end), (stops[0], start)
        edge_lines.append(svg_elements.edge_line(arrow, path, *tip, downward=downward))
        labels.append(
            svg_elements.edge_label(arrow, x[layout.labels[index]], y[layout.labels[index]])
        )
    nodes = [_box(box, x[at], y[at], widths[at], heights[at]) for at, box in enumerate(boxes)]
    rights = [x[at] + width / 2 for at, width in enumerate(widths)]
    for stop, (_source, _target, label_width) in zip(layout.labels, edges, strict=True):
        rights.append(x[stop] + label_width / 2)
    height = bands[-1][1] if bands else 0
    return Drawing(
        max([0, *rights, *x]), height, svg_elements.joined([*edge_lines, *labels, *nodes])
    )


def _width(box: Box) -> float:
    text = max(svg_elements.code_width(line.text, NODE_SIZE) for line in box.lines)
    return max(22.0, text + (10 if box.kind == "slot" else 14))


def _bands(layout: Layout, heights: Sequence[float], gap: float) -> list[tuple[float, float]]:
    """Compute each layer's top and bottom. Edges that go far sideways get more room to bend."""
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
        arrowhead = svg_elements.ARROWHEAD if layer % 2 else 0  # nodes lie below an odd layer
        top += height + min(_WIDEST_GAP, max(gap, sideways / 5)) + arrowhead
    return bands


def _ports(
    layout: Layout, boxes: Sequence[Box], widths: Sequence[float]
) -> dict[tuple[int, int], float]:
    """Choose the x at which each edge meets each of its two boxes, keyed by (edge, node).

    It is as near as can be to the edge's next stop, while keeping apart from the other edges.
    """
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
    """Build an SVG path from the height `start` to `end`, at the x `stops[i]` within `bands[i]`."""
    path = f"M{stops[0]:.1f} {start:.1f}"
    for (a, (_, top)), (b, (bottom, _)) in pairwise(zip(stops, bands, strict=True)):
        if abs(a - b) > 0.05:
            middle = (top + bottom) / 2
            path += f"V{top:.1f}C{a:.1f} {middle:.1f} {b:.1f} {middle:.1f} {b:.1f} {bottom:.1f}"
    return path + f"V{end:.1f}"


def _box(box: Box, x: float, y: float, width: float, height: float) -> Markup:
    differs = box.lines[0].differs
    classes = (
        f"box {box.kind}" + svg_elements.colour_class(box.colour) + class_if("differs", differs)
    )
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
                line.text, x, middle, NODE_SIZE, style + class_if("differs", line.differs)
            )
        )
    tooltip = element("title", box.words) if box.words else Markup()
    return element("g", tooltip + Markup().join(parts))
