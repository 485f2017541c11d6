"""Pictures in the terminal: a tree as a table with its arcs, and a graph as an outline."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from textwrap import wrap
from typing import TextIO

from rich.cells import cell_len
from rich.text import Text

from amtool.display.figures import Arrow, Box, Diagram, Label, Panel, Picture, Strip
from amtool.display.scores import wide_console

_STYLES = {"gold": "bold blue", "system": "bold red", None: ""}
_SIGNS = {"gold": "- ", "system": "+ ", None: "  "}
_LEFT, _RIGHT, _UP, _DOWN = 1, 2, 4, 8
_LINES = " ───│┘└┴│┐┌┬│┤├┼"  # by the sum of the directions that a cell joins
_NARROWEST = 24  # characters of a supertag on one line

Row = list[Label]  # the pieces of a line


def show_pictures(pictures: Sequence[Picture], stream: TextIO, width: int) -> None:
    """A line that holds a difference starts with - or +, so that it needs no colour."""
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
                line = Text.assemble(*((text, _STYLES[panel.side] * on) for text, on in pieces))
                line.rstrip()
                console.print(line, soft_wrap=True)


def _rows(panel: Panel, width: int) -> Iterator[Row]:
    if isinstance(panel.body, Diagram):
        return _outline(panel.body)
    return _table(panel.body, width) if panel.body.is_tree else _outline(_diagram(panel.body))


def _table(tree: Strip, width: int) -> Iterator[Row]:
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
        first, *rest = wrap(long.text, max(_NARROWEST, width - before), break_on_hyphens=False) or [
            ""
        ]
        tip = " " if index not in incoming else "●" if incoming[index].source is None else "►"
        padded = (
            cell._replace(text=cell.text + " " * (room - cell_len(cell.text)))
            for cell, room in zip(fixed, widths, strict=False)
        )
        drawn = "".join(_LINES[cell] for cell in cells)
        yield [Label(f"{drawn}{tip} "), *padded, long._replace(text=first)]
        uprights = "".join("│" if cell & _DOWN else " " for cell in cells)
        yield from ([Label(uprights.ljust(before)), long._replace(text=more)] for more in rest)


def _arcs(tree: Strip) -> list[list[int]]:
    """For each word, the cells to its left. A head's one upright joins all its dependents."""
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


def _diagram(strip: Strip) -> Diagram:
    """A bilexical graph, without the words that are no nodes."""
    kept = [index for index, word in enumerate(strip.words) if not word.idle]
    number = {word: node for node, word in enumerate(kept)}
    tops = {arrow.target: arrow for arrow in strip.arrows if arrow.source is None}
    boxes = []
    for index in kept:
        word = strip.words[index]
        lines = [word.form, *[word.note] * bool(word.note)]
        lines += [Label("(top)", True)] * (index in tops and tops[index].differs)
        boxes.append(Box(tuple(filter(None, lines)), "top" if index in tops else "node"))
    arrows = (
        arrow._replace(source=number[arrow.source], target=number[arrow.target])
        for arrow in strip.arrows
        if arrow.source is not None
    )
    return Diagram(tuple(boxes), tuple(arrows))


def _outline(diagram: Diagram) -> Iterator[Row]:
    """Each node once, as near to a top as can be. A further edge to it gives its number."""
    roots, branches = _branches(diagram)
    shared = sorted({node for own in branches.values() for _, node, nests in own if not nests})
    numbers = {node: f"#{number}" for number, node in enumerate(shared, 1)}
    for root in roots:
        stack: list[tuple[str, str, Arrow | None, int, bool]] = [("", "", None, root, True)]
        while stack:
            indent, fork, arrow, node, nests = stack.pop()
            box, row = diagram.boxes[node], [Label(indent + fork)]
            if arrow:
                form = "─{}─► " if arrow.target == node else "◄─{}─ "
                row.append(Label(form.format(arrow.label), arrow.differs))
            if not nests:
                yield [*row, Label(f"{numbers[node]} {box.lines[0].text}")]
                continue
            row += [line._replace(text=f"{line.text} ") for line in box.lines]
            is_unmarked_top = box.kind == "top" and Label("(top)", True) not in box.lines
            remarks = [
                numbers.get(node),
                is_unmarked_top and "(top)",
                box.words and f"⟨{box.words}⟩",
            ]
            yield [*row, Label(" ".join(str(remark) for remark in remarks if remark))]
            indent += {"": "", "├": "│   ", "└": "    "}[fork]
            for at, branch in enumerate(reversed(branches[node])):
                stack.append((indent, "├" if at else "└", *branch))


def _branches(diagram: Diagram) -> tuple[list[int], dict[int, list[tuple[Arrow, int, bool]]]]:
    """The roots, and under each node its edges, their other ends and whether those nest there.

    An edge is followed backwards only to a node that no edge reaches forwards.
    """
    leaving, entering = defaultdict[int, list[Arrow]](list), defaultdict[int, list[Arrow]](list)
    for arrow in diagram.arrows:
        leaving[arrow.source or 0].append(arrow)
        entering[arrow.target].append(arrow)
    branches: dict[int, list[tuple[Arrow, int, bool]]] = {}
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
            parent, node = (arrow.source or 0, arrow.target)[:: 1 if is_forward else -1]
            if id(arrow) in inverted or (not is_forward and node in branches):
                continue
            if not is_forward:
                inverted.add(id(arrow))
            branches[parent].append((arrow, node, node not in branches))
            if node not in branches:
                branches[node] = []
                forwards += leaving[node]
                backwards += entering[node]
    return roots, branches
