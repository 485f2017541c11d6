"""A diagnosis as a report for the terminal."""

import textwrap
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TextIO

import rich.table
from rich import box
from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from amtool.diagnosis.examples import Example
from amtool.diagnosis.report import Diagnosis
from amtool.display.examples import Panel, panels
from amtool.display.findings import Findings
from amtool.display.scores import wide_console
from amtool.display.tables import Cell, Column, Table, column_groups, legible

_TEXT_WIDTH = 96  # the width of notes and sentences


def show_diagnosis(diagnosis: Diagnosis, stream: TextIO) -> None:
    """Write the tables of a diagnosis, and then examples of mistakes on the relations in focus."""
    console = wide_console(stream)
    for part in _parts(Findings(diagnosis)):
        console.print(part)


def _parts(findings: Findings) -> Iterator[RenderableType]:
    diagnosis = findings.diagnosis
    yield Text(legible(findings.subject), "bold")
    tables = [findings.scores()]
    if diagnosis.differences:
        tables.append(findings.differences())
    tables += [findings.hard_relations(), findings.constructions()]
    tables += [table for table in (*findings.lengths(), findings.confusions()) if table.rows]
    if diagnosis.concepts:
        tables.append(findings.concepts(diagnosis.concepts))
    if diagnosis.skew:
        tables += [findings.skew(diagnosis.skew), findings.reweighted(diagnosis.skew)]
    if diagnosis.difficulty:
        tables.append(findings.difficulty())
    for table in [*tables, findings.relations()]:
        yield from _section(table)
    for label, examples in diagnosis.examples.items():
        yield from _section(findings.confusions_of(label), "Mistakes on ")
        for example in examples:
            yield from _example(example, findings.names)


def _section(table: Table, prefix: str = "") -> Iterator[RenderableType]:
    yield Text("\n" + prefix + legible(table.title), "bold")
    yield Text(_wrapped(table.note), "dim")
    shown = table.rows[: table.brief]
    if not shown:
        return
    yield _layout(table.columns, shown)
    if len(shown) < len(table.rows):
        yield Text("… --html and --json have more.", "dim")


def _layout(columns: Sequence[Column], rows: Sequence[Sequence[Cell]]) -> rich.table.Table:
    """Lay a table out. A heading cannot span columns, so those of a group are set as one."""
    layout = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    lines = [[column.title for column in columns], *([cell.text for cell in row] for row in rows)]
    texts = ([legible(text) for text in column] for column in zip(*lines, strict=True))
    bodies = []
    for group, members in column_groups(columns):
        for run in [members] if group else [[member] for member in members]:
            title, *body = _side_by_side(list(islice(texts, len(run))))
            title = f"{legible(group)}\n{title}" if group else title
            layout.add_column(title, justify="right" if run[0].numeric else "left")
            bodies.append(body)
    for row in zip(*bodies, strict=True):
        layout.add_row(*row)
    return layout


def _side_by_side(columns: Sequence[list[str]]) -> list[str]:
    """Join columns into one, row by row. All but the first are aligned to the right."""
    first, *others = columns
    padded = [[text.rjust(max(map(len, column))) for text in column] for column in others]
    return ["  ".join(row) for row in zip(first, *padded, strict=True)]


def _example(example: Example, names: Sequence[str]) -> Iterator[RenderableType]:
    yield "\n" + _wrapped(f"[{example.id}] {example.gold.text or ''}", indent="  ")
    layout = rich.table.Table.grid(padding=(0, 3))
    for panel in panels(example, names):
        verdict = Text(legible(panel.verdict), "red" if panel.wrong else "green")
        layout.add_row(legible(panel.name), legible(_edge(panel)), verdict)
    yield Padding.indent(layout, 4)


def _edge(panel: Panel) -> str:
    return "{} ─{}→ {}".format(*panel.edge) if panel.edge else "no edge"


def _wrapped(text: str, indent: str = "") -> str:
    wrapper = textwrap.TextWrapper(
        _TEXT_WIDTH, indent, indent, break_long_words=False, break_on_hyphens=False
    )
    return wrapper.fill(legible(text))
