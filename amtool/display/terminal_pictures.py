"""Pictures in the terminal: a tree as a table with its arcs, and a graph as an outline."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import NamedTuple, TextIO

from rich.cells import cell_len
from rich.text import Text

from amtool.display.figures import ArcDiagram, Arrow, Box, Diagram, Label, Panel, Picture
from amtool.display.scores import wide_console

_STYLES = {"gold": "bold blue", "system": "bold red", "parsed": "bold yellow", None: ""}
_SIGNS = {"gold": "- ", "system": "+ ", "parsed": "? ", None: "  "}
_LEFT, _RIGHT, _UP, _DOWN = 1, 2, 4, 8
_LINES = " ───│┘└┴│┐┌┬│┤├┼"  # by the sum of the directions that a cell joins
_NARROWEST = 24  # characters of a supertag on one line

Row = list[Label]  # the pieces of a line


class _Branch(NamedTuple):
    """An edge in an outline, and its far `node`. A node `nests` at only one of its edges."""

    arrow: Arrow | None
    node: int
    nests: bool


def show_pictures(pictures: Sequence[Picture], stream: TextIO, width: int) -> None:
    """Write the pictures as text, wrapping supertags to a terminal of `width` columns.

    A line that holds a difference starts with - or +, and one with a doubt with ?, so that it
    needs no colour.
    """
    console = wide_console(stream)
    for position, picture in enumerate(pictures):
        if position:
            console.print()
        console.print(picture.title, style="dim")
        console.print(picture.text, style="bold", soft_wrap=True)
        for note in picture.notes:
            console.print(note, style="dim", soft_wrap=True)
        for panel in picture.panels:
            console.print()
            console.print(panel.title, style="underline")
            for row in list(_rows(panel, width - 2)) or [[Label("(empty)")]]:
                differs = any(piece.differs for piece in row)
                pieces = [Label(_SIGNS[panel.side if differs else None], differs), *row]
                style = _STYLES[panel.side]
                line = Text.assemble(*((text, style if marked else "") for text, marked in pieces))
                line.rstrip()
                console.print(line, soft_wrap=True)


def _rows(panel: Panel, width: int) -> Iterator[Row]:
    if isinstance(panel.body, Diagram):
        return _outline(panel.body)
    return _table(panel.body, width) if panel.body.is_tree else _outline(_diagram(panel.body))


def _table(tree: ArcDiagram, width: int) -> Iterator[Row]:
    """A row for each word. A supertag that is too long for the terminal goes on below."""
    incoming = {arrow.target: arrow for arrow in tree.arrows}
    has_supertags = any(word.supertag for word in tree.words)
    last = ("type", "supertag") if has_supertags else ("",)
    rows = [[Label(title) for title in ("#", "word", "head", "edge", *last)]]
    for index, word in enumerate(tree.words):
        row = [Label(str(index + 1)), word.form, Label(""), Label("")]
        if arrow := incoming.get(index):
            head = 0 if arrow.source is None else arrow.source + 1
            row[2:] = Label(str(head), arrow.differs), Label(arrow.label, arrow.differs)
        if tag := word.supertag:
            row += [Label(tag.type, tag.differs), Label(tag.notation, tag.differs)]
        rows.append(row + [word.note or Label("")] * (len(rows[0]) - len(row)))
    widths = [max(cell_len(cell.text) for cell in column) + 2 for column in zip(*rows, strict=True)]
    arcs = _arcs(tree)
    arcs.insert(0, [0] * len(arcs[0]) if arcs else [])
    before = len(arcs[0]) + 2 + sum(widths[:-1])
    for index, (cells, (*fixed, long)) in enumerate(zip(arcs, rows, strict=True), -1):
        wrapped = wrap(long.text, max(_NARROWEST, width - before), break_on_hyphens=False)
        first, *rest = wrapped or [""]
        tip = " "
        if index in incoming:
            tip = "●" if incoming[index].source is None else "►"
        padded = (
            cell._replace(text=cell.text + " " * (room - cell_len(cell.text)))
            for cell, room in zip(fixed, widths, strict=False)
        )
        drawn = "".join(_LINES[cell] for cell in cells)
        yield [Label(f"{drawn}{tip} "), *padded, long._replace(text=first)]
        uprights = "".join("│" if cell & _DOWN else " " for cell in cells)
        yield from ([Label(uprights.ljust(before)), long._replace(text=more)] for more in rest)


def _arcs(tree: ArcDiagram) -> list[list[int]]:
    """Draw the arcs as a grid with a row for each word. A cell is the directions that it joins.

    A head has one upright, which joins all its dependents.
    """
    families: dict[int, list[int]] = {}
    for arrow in tree.arrows:
        if arrow.source is not None:
            families.setdefault(arrow.source, [arrow.source]).append(arrow.target)
    order = [arrow.target for arrow in tree.arrows if arrow.source is None]
    for word in order:
        order += families.get(word, [])[1:]
    levels, taken = {}, [0] * len(tree.words)
    rank = {word: at for at, word in enumerate(order)}
    for head in sorted(families, key=lambda word: -rank.get(word, len(rank))):  # deepest first
        first, last = min(families[head]), max(families[head]) + 1
        levels[head] = max(taken[first:last]) + 1
        taken[first:last] = [levels[head]] * (last - first)
    size = max(taken, default=0)
    grid = [[0] * size for _ in tree.words]
    for head, family in families.items():
        column = size - levels[head]
        for word in range(min(family), max(family)):
            grid[word][column] |= _DOWN
            grid[word + 1][column] |= _UP
        for word in family:
            grid[word][column] |= _RIGHT
            for passed in range(column + 1, size):
                grid[word][passed] |= _LEFT | _RIGHT
    return grid


def _diagram(graph: ArcDiagram) -> Diagram:
    """A bilexical graph, without the words that are no nodes."""
    kept = [index for index, word in enumerate(graph.words) if not word.idle]
    number = {word: node for node, word in enumerate(kept)}
    tops = {arrow.target: arrow for arrow in graph.arrows if arrow.source is None}
    boxes = []
    for index in kept:
        word = graph.words[index]
        lines = [word.form]
        if word.note:
            lines.append(word.note)
        if index in tops and tops[index].differs:
            lines.append(Label("(top)", differs=True))
        boxes.append(Box(tuple(lines), "top" if index in tops else "node"))
    arrows = (
        arrow._replace(source=number[arrow.source], target=number[arrow.target])
        for arrow in graph.arrows
        if arrow.source is not None
    )
    return Diagram(tuple(boxes), tuple(arrows))


def _outline(diagram: Diagram) -> Iterator[Row]:
    """List each node once, as near to a top as can be. A further edge to it gives its number."""
    roots, branches = _branches(diagram)
    shared = sorted({each.node for own in branches.values() for each in own if not each.nests})
    numbers = {node: f"#{number}" for number, node in enumerate(shared, 1)}
    for root in roots:
        stack = [("", "", _Branch(None, root, nests=True))]
        while stack:
            indent, fork, (arrow, node, nests) = stack.pop()
            box, row = diagram.boxes[node], [Label(indent + fork)]
            if arrow:
                form = "─{}─► " if arrow.target == node else "◄─{}─ "
                row.append(Label(form.format(arrow.label), arrow.differs))
            if not nests:
                yield [*row, Label(f"{numbers[node]} {box.lines[0].text}")]
                continue
            row += [line._replace(text=f"{line.text} ") for line in box.lines]
            remarks = [numbers[node]] if node in numbers else []
            if box.kind == "top" and Label("(top)", differs=True) not in box.lines:
                remarks.append("(top)")
            if box.words:
                remarks.append(f"⟨{box.words}⟩")
            yield [*row, Label(" ".join(remarks))]
            indent += {"": "", "├": "│   ", "└": "    "}[fork]
            for at, branch in enumerate(reversed(branches[node])):
                stack.append((indent, "├" if at else "└", branch))


def _branches(diagram: Diagram) -> tuple[list[int], dict[int, list[_Branch]]]:
    """Span the graph breadth first, from the tops. Return the roots, and each node's branches.

    An edge is followed backwards only to a node that no edge reaches forwards.
    """
    leaving, entering = defaultdict[int, list[Arrow]](list), defaultdict[int, list[Arrow]](list)
    for arrow in diagram.arrows:
        leaving[arrow.source or 0].append(arrow)
        entering[arrow.target].append(arrow)
    branches: dict[int, list[_Branch]] = {}
    roots, inverted = [], set[int]()
    for root in sorted(range(len(diagram.boxes)), key=lambda at: diagram.boxes[at].kind != "top"):
        if root in branches:
            continue
        roots.append(root)
        branches[root] = []
        forwards, backwards = deque(leaving[root]), deque(entering[root])
        while forwards or backwards:
            is_forward = bool(forwards)
            arrow = (forwards or backwards).popleft()
            source, target = arrow.source or 0, arrow.target
            parent, node = (source, target) if is_forward else (target, source)
            if id(arrow) in inverted or (not is_forward and node in branches):
                continue
            if not is_forward:
                inverted.add(id(arrow))
            branches[parent].append(_Branch(arrow, node, nests=node not in branches))
            if node not in branches:
                branches[node] = []
                forwards += leaving[node]
                backwards += entering[node]
    return roots, branches
