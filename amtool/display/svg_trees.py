"""Words in a row in SVG, with arcs above them and their supertags below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from amtool.display import svg_elements
from amtool.display.figures import ArcDiagram, Arrow, Word
from amtool.display.svg_elements import EDGE_SIZE, WORD_SIZE, Drawing, class_if
from amtool.display.svg_graphs import draw_diagram

_LEVEL = 22  # the height between two arcs
_PORT = 9  # the room for an arc's end
_WORD_HEIGHT = 26
_GAP = 16
_CORNER = 7


def draw_arc_diagram(arcs: ArcDiagram) -> Drawing:
    """Draw the words in a row, far enough apart that no two labels or supertags overlap."""
    arrows = [_without_loop(arrow) for arrow in arcs.arrows]
    levels = _levels(arrows)
    ports = _ports(arrows, levels)
    box_widths = [svg_elements.prose_width(word.form.text, WORD_SIZE) + 12 for word in arcs.words]
    for (_, word), offset in ports.items():
        box_widths[word] = max(box_widths[word], 2 * abs(offset) + 14)
    columns = [
        _column(word, box_width) for word, box_width in zip(arcs.words, box_widths, strict=True)
    ]
    widths = [column.width for column in columns]
    for index, arrow in enumerate(arrows):
        if arrow.source is None:
            room = svg_elements.label_width(arrow.label) + 2 * abs(ports[index, arrow.target])
            widths[arrow.target] = max(widths[arrow.target], room)
    centres = _centres(widths, arrows, ports)
    baseline = _LEVEL * max(levels) + svg_elements.EDGE_HEIGHT / 2 + 4 if levels else 0
    ends = []
    for index, arrow in enumerate(arrows):
        words = [arrow.target] if arrow.source is None else [arrow.source, arrow.target]
        ends.append([centres[word] + ports[index, word] for word in words])
    parts = list(_arcs(arrows, levels, ends, baseline))
    for centre, column in zip(centres, columns, strict=True):
        parts.append(column.at(centre - column.width / 2, baseline))
    width = centres[-1] + widths[-1] / 2 if centres else 0
    height = baseline + max((column.height for column in columns), default=0)
    return Drawing(width, height, svg_elements.joined(parts))


def _without_loop(arrow: Arrow) -> Arrow:
    is_loop = arrow.source == arrow.target
    return arrow._replace(source=None, label=f"{arrow.label} ↺") if is_loop else arrow


def _extent(arrow: Arrow) -> tuple[int, int]:
    source = arrow.target if arrow.source is None else arrow.source
    return min(source, arrow.target), max(source, arrow.target)


def _levels(arrows: Sequence[Arrow]) -> list[int]:
    """Give each arc a level just above the shorter ones that it overlaps. Roots come last.

    >>> _levels([Arrow(2, 0, "a"), Arrow(2, 1, "b"), Arrow(2, 3, "c"), Arrow(None, 2, "root")])
    [2, 1, 1, 3]
    """
    levels, height = [0] * len(arrows), defaultdict[int, int](int)  # over the gap after each word
    extents = list(map(_extent, arrows))
    lengths = [last - first if first < last else float("inf") for first, last in extents]
    for index in sorted(range(len(arrows)), key=lengths.__getitem__):
        first, last = extents[index]
        gaps = range(first, last) or range(first - 1, first + 1)
        levels[index] = 1 + max(height[gap] for gap in gaps)
        height.update(dict.fromkeys(gaps, levels[index]))
    return levels


def _ports(arrows: Sequence[Arrow], levels: Sequence[int]) -> dict[tuple[int, int], float]:
    """Compute each arc's offset from the middle of its words, keyed by (arrow, word).

    From left to right come the arcs that lead left, a root's arrow, and the arcs that lead right.
    Higher arcs stand further in.
    """
    ends: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for index, (arrow, level) in enumerate(zip(arrows, levels, strict=True)):
        first, last = _extent(arrow)
        if first < last:
            ends[last].append((-1, level, index))
            ends[first].append((1, -level, index))
        else:
            ends[last].append((0, level, index))
    ports = {}
    for word, own in ends.items():
        for rank, (_side, _level, index) in enumerate(sorted(own)):
            ports[index, word] = _PORT * (rank - (len(own) - 1) / 2)
    return ports


def _centres(
    widths: Sequence[float], arrows: Sequence[Arrow], ports: dict[tuple[int, int], float]
) -> list[float]:
    """Place the words from left to right, so that each arc is long enough for its label."""
    needs: dict[int, list[tuple[int, float]]] = defaultdict(list)
    for index, arrow in enumerate(arrows):
        first, last = _extent(arrow)
        if first < last:
            length = svg_elements.label_width(arrow.label) + 2 * _CORNER + 4
            needs[last].append((first, length + ports[index, first] - ports[index, last]))
    centres: list[float] = []
    for word, width in enumerate(widths):
        left = centres[-1] + widths[word - 1] / 2 + _GAP if word else 0
        centres.append(max([left + width / 2, *(centres[at] + far for at, far in needs[word])]))
    return centres


def _arcs(
    arrows: Sequence[Arrow], levels: Sequence[int], ends: Sequence[Sequence[float]], baseline: float
) -> Iterator[Markup]:
    labels = []
    for arrow, level, own in zip(arrows, levels, ends, strict=True):
        start, end, y = own[0], own[-1], baseline - 4 - _LEVEL * level
        path, middle = f"M{end:.1f} {y:.1f}", end
        if start != end:
            turn = _CORNER if start < end else -_CORNER
            path = (
                f"M{start:.1f} {baseline:.1f}V{y + _CORNER:.1f}q0 {-_CORNER} {turn} {-_CORNER}"
                f"H{end - turn:.1f}q{turn} 0 {turn} {_CORNER}"
            )
            uprights = (
                x for high, xs in zip(levels, ends, strict=True) if high > level for x in xs
            )
            left, right = sorted(own)
            between = sorted(x for x in uprights if left < x < right)
            middle = _clear_spot([left, *between, right], svg_elements.label_width(arrow.label))
        yield svg_elements.edge_line(arrow, f"{path}V{baseline - 3:.1f}", end, baseline)
        labels.append(svg_elements.edge_label(arrow, middle, y))
    yield from labels


def _clear_spot(uprights: Sequence[float], width: float) -> float:
    """Find the x nearest the middle at which a label hides no upright; failing that, the middle."""
    middle, half = (uprights[0] + uprights[-1]) / 2, width / 2 + 4
    spots = (
        min(max(middle, a + half), b - half) for a, b in pairwise(uprights) if b - a >= 2 * half
    )
    return min(spots, key=lambda spot: abs(spot - middle), default=middle)


def _column(word: Word, box_width: float) -> Drawing:
    """Draw a word over its note, or over its type and its supertag."""
    note, diagram = word.note, None
    if word.supertag:
        note = word.form._replace(text=word.supertag.type, differs=word.supertag.differs)
        diagram = draw_diagram(word.supertag.diagram, gap=8)
    width = max(
        box_width,
        svg_elements.label_width(note.text) if note else 0,
        diagram.width if diagram else 0,
    )
    x, y, differs = width / 2, _WORD_HEIGHT / 2, class_if("differs", word.form.differs)
    parts, height = [], float(_WORD_HEIGHT)
    if differs or not word.idle:
        classes = "box" + svg_elements.colour_class(word.colour) + differs
        parts.append(svg_elements.rectangle(x, y, box_width, _WORD_HEIGHT, 5, classes))
    classes = "word" + class_if("idle", word.idle) + differs
    parts.append(svg_elements.text(word.form.text, x, y, WORD_SIZE, classes))
    if note:
        classes = "note" + class_if("differs", note.differs)
        parts.append(svg_elements.text(note.text, x, height + 12, EDGE_SIZE, classes))
        height += 20
    if diagram:
        parts.append(diagram.at(x - diagram.width / 2, height + 8))
        height += 8 + diagram.height
    return Drawing(width, height, svg_elements.joined(parts))
