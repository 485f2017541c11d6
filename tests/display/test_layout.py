"""Random graphs and arcs, measured in the SVG that comes out."""

import random
import re
from itertools import combinations
from xml.etree import ElementTree

import pytest

from amtool.display.figures import ArcDiagram, Arrow, Box, Diagram, Label, Word
from amtool.display.svg_graphs import draw_diagram
from amtool.display.svg_trees import draw_arc_diagram


def label(rng):
    return "x" * rng.randint(1, 14)


def arrows(rng, size):
    """With loops, cycles, repeats and nodes that have none."""
    count = rng.randint(0, 2 * size)
    return [Arrow(*rng.choices(range(size), k=2), label(rng)) for _ in range(count)]


def rectangles(node, x=0.0, y=0.0):
    dx, dy = map(float, re.findall(r"-?[\d.]+", node.get("transform", "0 0")))
    if node.tag == "rect":
        left, top, width, height = (float(node.get(key)) for key in ("x", "y", "width", "height"))
        yield x + left, y + top, x + left + width, y + top + height
    for child in node:
        yield from rectangles(child, x + dx, y + dy)


def check_apart_and_inside(drawing, count):
    found = list(rectangles(ElementTree.fromstring(f"<g>{drawing.svg}</g>")))
    assert len(found) == count
    for a, b in combinations(found, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    for left, top, right, bottom in found:
        assert min(left, top, drawing.width - right, drawing.height - bottom) > -0.3


@pytest.mark.parametrize("seed", range(25))
def test_no_node_or_label_of_a_graph_covers_another(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 12)
    boxes = [Box((Label(label(rng)),) * rng.randint(1, 3)) for _ in range(size)]
    edges = arrows(rng, size)
    drawing = draw_diagram(Diagram(tuple(boxes), tuple(edges)))
    check_apart_and_inside(drawing, size + sum(edge.source != edge.target for edge in edges))


@pytest.mark.parametrize("seed", range(25))
def test_no_word_or_label_of_an_arc_covers_another(seed):
    rng = random.Random(seed)
    size = rng.randint(1, 12)
    words = tuple(Word(Label(label(rng))) for _ in range(size))
    edges = (*arrows(rng, size), Arrow(None, rng.randrange(size), label(rng)))
    check_apart_and_inside(
        draw_arc_diagram(ArcDiagram(words, edges, is_tree=False)), size + len(edges)
    )


def test_an_edge_that_closes_a_cycle_points_up():
    boxes = (Box((Label("a"),)), Box((Label("b"),)))
    drawing = draw_diagram(Diagram(boxes, (Arrow(0, 1, "down"), Arrow(1, 0, "up"))))
    tips = re.findall(r'class="tip" d="M[\d.]+ ([\d.]+)l\S+ (-?)', drawing.svg)
    (lower, down), (upper, up) = tips
    assert (float(upper) < float(lower), down, up) == (True, "-", "")
