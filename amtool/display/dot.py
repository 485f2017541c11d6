"""Pictures in Graphviz's DOT language: a digraph for each sentence, a cluster for each panel."""

from collections.abc import Iterator, Sequence

from amtool.display.figures import ArcDiagram, Box, Diagram, Label, Panel, Picture

_MARK = {"gold": "#0062a3", "system": "#b93a06", "parsed": "#b93a06", None: "black"}
_DEFAULTS = (
    'graph [fontname="Helvetica", labelloc="t", labeljust="l", color="gray70"];',
    'node [fontname="Helvetica", fontsize=11, shape="box", style="rounded", height=0.3];',
    'edge [fontname="Helvetica", fontsize=10];',
)


def to_dot(pictures: Sequence[Picture]) -> str:
    """Return the DOT source of the pictures, one digraph for each."""
    return "\n".join(line for picture in pictures for line in _digraph(picture))


def _digraph(picture: Picture) -> Iterator[str]:
    yield "digraph {"
    yield from (f"  {line}" for line in _DEFAULTS)
    yield f"  label={_quoted(*filter(None, (picture.title, picture.text, *picture.notes)))};"
    for number, panel in enumerate(picture.panels, 1):
        yield f"  subgraph cluster_{number} {{"
        yield from (f"    {line};" for line in _statements(panel, f"p{number}_"))
        yield "  }"
    yield "}"


def _statements(panel: Panel, prefix: str) -> Iterator[str]:
    diagram = panel.body if isinstance(panel.body, Diagram) else _diagram(panel.body)
    mark = f', color="{_MARK[panel.side]}", fontcolor="{_MARK[panel.side]}"'
    sign = "?" if panel.side == "parsed" else "≠"
    yield f"label={_quoted(panel.title)}"
    for index, box in enumerate(diagram.boxes):
        if box.lines:
            lines = (f"{line.text} {sign}" if line.differs else line.text for line in box.lines)
            style = ", penwidth=2.5" if box.kind == "top" else ""
            if any(line.differs for line in box.lines):
                style += mark
            yield f"{prefix}{index} [label={_quoted(*lines)}{style}]"
    for index, arrow in enumerate(diagram.arrows):
        source = f"{prefix}{arrow.source}"
        if arrow.source is None:
            source = f"{prefix}root{index}"
            yield f'{source} [shape="point", style="invis"]'
        style = f'{mark}, style="dashed"' if arrow.differs else ""
        yield f"{source} -> {prefix}{arrow.target} [label={_quoted(arrow.label)}{style}]"


def _diagram(arcs: ArcDiagram) -> Diagram:
    """Turn words into boxes. One that takes no part gets a box with no lines, and is not drawn."""
    joined = {end for arrow in arcs.arrows for end in (arrow.source, arrow.target)}
    boxes = []
    for index, word in enumerate(arcs.words):
        lines = [word.form._replace(text=f"{index + 1} {word.form.text}")]
        lines += [word.note] if word.note else []
        if tag := word.supertag:
            lines += [Label(tag.notation, tag.differs), Label(tag.type)]
        shown = not word.idle or word.form.differs or index in joined
        boxes.append(Box(tuple(lines) if shown else ()))
    return Diagram(tuple(boxes), arcs.arrows)


def _quoted(*lines: str) -> str:
    r"""Graphviz reads escapes such as `\N`, and entities such as `&lt;`, even between quotes."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(line.translate(escapes) for line in lines) + '"'
