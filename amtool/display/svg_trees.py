"""Words in a row in SVG, with arcs above them and their supertags below."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from markupsafe import Markup

from amtool.display import svg_elements
from amtool.display.figures import Arrow, Strip, Word
from amtool.display.svg_elements import EDGE_SIZE, WORD_SIZE, Drawing, flag
from amtool.display.svg_graphs import draw_diagram

_LEVEL = 22  # the height between two arcs
_PORT = 9  # the room for an arc's end
_WORD_HEIGHT = 26
_GAP = 16
_CORNER = 7


def draw_strip(strip: Strip) -> Drawing:
    arrows = [_without_loop(arrow) for arrow in strip.arrows]
    levels = _levels(arrows)
    ports = _ports(arrows, levels)
    chips = [svg_elements.prose_width(word.form.text, WORD_SIZE) + 12 for word in strip.words]
    for (_, word), offset in ports.items():
        chips[word] = max(chips[word], 2 * abs(offset) + 14)
    columns = [_column(word, chip) for word, chip in zip(strip.words, chips, strict=True)]
    widths = [column.width for column in columns]
    for index, arrow in enumerate(arrows):
        if arrow.source is None:
            room = svg_elements.label_width(arrow.label) + 2 * abs(ports[index, arrow.target])
            widths[arrow.target] = max(widths[arrow.target], room)
    centres = _centres(widths, arrows, ports)
    floor = _LEVEL * max(levels) + svg_elements.EDGE_HEIGHT / 2 + 4 if levels else 0
    ends = [
        [centres[word] + ports[index, word] for word in arrow[:2] if word is not None]
        for index, arrow in enumerate(arrows)
    ]
    parts = list(_arcs(arrows, levels, ends, floor))
    for centre, column in zip(centres, columns, strict=True):
        parts.append(column.at(centre - column.width / 2, floor))
    width = centres[-1] + widths[-1] / 2 if centres else 0
    height = floor + max((column.height for column in columns), default=0)
    return Drawing(width, height, svg_elements.joined(parts))


def _without_loop(arrow: Arrow) -> Arrow:
    is_loop = arrow.source == arrow.target
    return arrow._replace(source=None, label=f"{arrow.label} ↺") if is_loop else arrow


def _extent(arrow: Arrow) -> tuple[int, int]:
    source = arrow.target if arrow.source is None else arrow.source
    return min(source, arrow.target), max(source, arrow.target)


def _levels(arrows: Sequence[Arrow]) -> list[int]:
    """An arc is just above the shorter ones that it overlaps. A root's arrow is above them all.

    >>> _levels([Arrow(2, 0, "a"), Arrow(2, 1, "b"), Arrow(2, 3, "c"), Arrow(None, 2, "root")])
    [2, 1, 1, 3]
    """
    levels, height = [0] * len(arrows), defaultdict[int, int](int)  # over the gap after each word
    extents = list(map(_extent, arrows))
    order = sorted(enumerate(extents), key=lambda item: item[1][1] - item[1][0] or float("inf"))
    for index, (first, last) in order:
        gaps = range(first, last) or range(first - 1, first + 1)
        levels[index] = 1 + max(height[gap] for gap in gaps)
        height.update(dict.fromkeys(gaps, levels[index]))
    return levels


def _ports(arrows: Sequence[Arrow], levels: Sequence[int]) -> dict[tuple[int, int], float]:
    """Each arrow's offset from the middle of its words. Higher arcs stand further in."""
    ends: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    for index, (arrow, level) in enumerate(zip(arrows, levels, strict=True)):
        first, last = _extent(arrow)
        ends[last].append((-(first < last), level, index))
        if first < last:
            ends[first].append((1, -level, index))
    return {
        (index, word): _PORT * (rank - (len(own) - 1) / 2)
        for word, own in ends.items()
        for rank, (_, _, index) in enumerate(sorted(own))
    }


def _centres(
    widths: Sequence[float], arrows: Sequence[Arrow], ports: dict[tuple[int, int], float]
) -> list[float]:
    """Words move apart until each arc is long enough for its label."""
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
    arrows: Sequence[Arrow], levels: Sequence[int], ends: Sequence[Sequence[float]], floor: float
) -> Iterator[Markup]:
    labels = []
    for arrow, level, own in zip(arrows, levels, ends, strict=True):
        start, end, y = own[0], own[-1], floor - 4 - _LEVEL * level
        path, middle = f"M{end:.1f} {y:.1f}", end
        if start != end:
            turn = _CORNER if start < end else -_CORNER
            path = (
                f"M{start:.1f} {floor:.1f}V{y + _CORNER:.1f}q0 {-_CORNER} {turn} {-_CORNER}"
                f"H{end - turn:.1f}q{turn} 0 {turn} {_CORNER}"
            )
            posts = (x for high, xs in zip(levels, ends, strict=True) if high > level for x in xs)
            left, right = sorted(own)
            between = sorted(x for x in posts if left < x < right)
            middle = _clear_spot([left, *between, right], svg_elements.label_width(arrow.label))
        yield svg_elements.edge_line(arrow, f"{path}V{floor - 3:.1f}", end, floor)
        labels.append(svg_elements.edge_label(arrow, middle, y))
    yield from labels


def _clear_spot(posts: Sequence[float], width: float) -> float:
    """Where a label hides no upright of another arc: near the middle, if there is such a place."""
    middle, half = (posts[0] + posts[-1]) / 2, width / 2 + 4
    spots = (min(max(middle, a + half), b - half) for a, b in pairwise(posts) if b - a >= 2 * half)
    return min(spots, key=lambda spot: abs(spot - middle), default=middle)


def _column(word: Word, chip: float) -> Drawing:
    """A word over its frame, or over its type and its supertag."""
    note, diagram = word.note, None
    if word.supertag:
        note = word.form._replace(text=word.supertag.type, differs=word.supertag.differs)
        diagram = draw_diagram(word.supertag.diagram, gap=8)
    width = max(
        chip, svg_elements.label_width(note.text) if note else 0, diagram.width if diagram else 0
    )
    x, y, differs = width / 2, _WORD_HEIGHT / 2, flag("differs", word.form.differs)
    parts, height = [], float(_WORD_HEIGHT)
    if differs or not word.idle:
        classes = "box" + svg_elements.colour_class(word.colour) + differs
        parts.append(svg_elements.rectangle(x, y, chip, _WORD_HEIGHT, 5, classes))
    classes = "word" + flag("idle", word.idle) + differs
    parts.append(svg_elements.text(word.form.text, x, y, WORD_SIZE, classes))
    if note:
        classes = "note" + flag("differs", note.differs)
        parts.append(svg_elements.text(note.text, x, height + 12, EDGE_SIZE, classes))
        height += 20
    if diagram:
        parts.append(diagram.at(x - diagram.width / 2, height + 8))
        height += 8 + diagram.height
    return Drawing(width, height, svg_elements.joined(parts))
