"""The plots of a diagnosis, as SVG documents."""

import io
import warnings
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import NullFormatter, StrMethodFormatter
from matplotlib.transforms import Bbox

from amtool.diagnosis.relations import totals
from amtool.diagnosis.report import Diagnosis
from amtool.diagnosis.skew import Skew
from amtool.diagnosis.slices import Slice
from amtool.display.tables import legible

# Okabe and Ito's colours, which the colour-blind can tell apart.
_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")
_MARKERS = "osD^vP"
_PLAIN, _ALERT = "#8a97a5", "#c2410c"
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#c5ccd3",
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.prop_cycle": cycler(color=_COLOURS, marker=list(_MARKERS)),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#eceff2",
    "legend.frameon": False,
    "lines.markersize": 5,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "amtool",
    "text.parse_math": False,
}
_WIDTH = 9.6  # inches
_NAMED = 12  # the most points of a scatter plot that get their name
# Where a name is tried: its offset from the point, and the side of it that lies there.
_NAME_PLACES = (((5, -2), "left"), ((-5, -2), "right"), ((0, 6), "center"), ((0, -12), "center"))

Series = tuple[str, Sequence[float | None]]


class _Point(NamedTuple):
    label: str
    x: float
    y: float
    flagged: bool


class Plot(NamedTuple):
    caption: str
    svg: str


def plots(diagnosis: Diagnosis, names: Sequence[str]) -> dict[str, Plot]:
    """Draw each plot that the diagnosis has data for, under the name of its section.

    `names` has the systems' names for the legends.
    """
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figures = _figures(diagnosis, names)
        return {key: Plot(caption, _svg(figure)) for key, caption, figure in figures}


def _figures(diagnosis: Diagnosis, names: Sequence[str]) -> Iterator[tuple[str, str, Figure]]:
    caption = "F1 against frequency. The hard relations lie in the shaded corner."
    yield "hard", caption, _relations(diagnosis)
    if slices := [scores for scores, _ in diagnosis.constructions]:
        series = _series(slices, names)
        overall = [total.f1 for total in totals(diagnosis.relations)]
        rows = ["all edges", *(each.name for each in slices)]
        series = [(name, [f1, *rest]) for (name, rest), f1 in zip(series, overall, strict=True)]
        yield "constructions", "F1 on each construction.", _dots(rows, series)
    if diagnosis.edge_lengths or diagnosis.sentence_lengths:
        yield "lengths", "F1 by length, in words.", _lengths(diagnosis, names)
    if diagnosis.skew:
        caption = "Each shared relation's frequency against the reference's. Skewed ones are named."
        yield "skew", caption, _skew(diagnosis.skew)
    if diagnosis.difficulty and diagnosis.hard:
        caption = "F1 on the test set and on the whole treebank."
        yield "difficulty", caption, _difficulty(diagnosis)


def _relations(diagnosis: Diagnosis) -> Figure:
    figure, axes = _scatter("gold edges", "mean F1")
    found = [relation for relation in diagnosis.relations if relation.gold]
    points = [
        _Point(each.label, each.gold, 100 * each.mean_f1, each in diagnosis.hard) for each in found
    ]
    right = 2.5 * max(diagnosis.min_count, *(each.gold for each in found))
    axes.fill_between(
        [diagnosis.min_count, right], -4, 100 * diagnosis.hard_below, color=_ALERT, alpha=0.06, lw=0
    )
    axes.set(xlim=(0.8, right), ylim=(-4, 104))
    _draw_points(figure, points, also_named=[each.label for each in found[:6]])
    return figure


def _skew(skew: Skew) -> Figure:
    figure, axes = _scatter("edges in the reference", "share in the test set ÷ in the reference")
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.axhline(1, color=_PLAIN, linewidth=1)
    shared = (each for each in skew.frequencies if each.ratio)
    _draw_points(
        figure, [_Point(f.label, f.reference, f.ratio or 0, f.significant) for f in shared]
    )
    return figure


def _difficulty(diagnosis: Diagnosis) -> Figure:
    series: list[Series] = [("Test set", [relation.mean_f1 for relation in diagnosis.hard])]
    series += [
        (s.name, [s.relations[r.label].f1 for r in diagnosis.hard]) for s in diagnosis.difficulty
    ]
    return _dots([relation.label for relation in diagnosis.hard], series)


def _lengths(diagnosis: Diagnosis, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(_WIDTH, 2.9), layout="constrained")
    kinds = {"edge length": diagnosis.edge_lengths, "sentence length": diagnosis.sentence_lengths}
    kinds = {title: slices for title, slices in kinds.items() if slices}
    panels = figure.subplots(1, len(kinds), sharey=True, squeeze=False)[0]
    for axes, (title, slices) in zip(panels, kinds.items(), strict=True):
        for _, scores in _series(slices, names):
            axes.plot([each.name for each in slices], _percents(scores))
        axes.set(xlabel=title)
    panels[0].set(ylabel="F1")
    _legend(panels[0], names)
    return figure


def _dots(rows: Sequence[str], series: Sequence[Series]) -> Figure:
    figure = Figure(figsize=(_WIDTH, 0.9 + 0.26 * len(rows)), layout="constrained")
    axes = figure.subplots()
    for _, scores in series:
        axes.plot(_percents(scores), range(len(rows)), linestyle="", alpha=0.85, clip_on=False)
    axes.set_yticks(range(len(rows)), map(legible, rows))
    axes.set(xlabel="F1", xlim=(0, 100), ylim=(len(rows) - 0.5, -0.5))
    _legend(axes, [name for name, _ in series])
    return figure


def _scatter(across: str, up: str) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(_WIDTH, 3.8), layout="constrained")
    axes = figure.subplots()
    axes.set(xscale="log", xlabel=across, ylabel=up)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
    axes.xaxis.set_minor_formatter(NullFormatter())
    return figure, axes


def _draw_points(figure: Figure, points: Sequence[_Point], also_named: Sequence[str] = ()) -> None:
    """Draw each point, and name those that are flagged, unless a name would cover something."""
    [axes] = figure.axes
    across, up = [point.x for point in points], [point.y for point in points]
    axes.scatter(across, up, s=22, color=[_ALERT if point.flagged else _PLAIN for point in points])
    figure.draw_without_rendering()  # settles where everything lies
    centres = axes.transData.transform(list(zip(across, up, strict=True)))
    taken = [Bbox([centre, centre]).padded(2) for centre in centres]
    named = [point for point in points if point.flagged][:_NAMED]
    named += [point for point in points if point.label in also_named and not point.flagged]
    for point in named:
        label, position = legible(point.label), (point.x, point.y)
        for offset, side in _NAME_PLACES:
            name = axes.annotate(
                label, position, offset, textcoords="offset points", ha=side, size=8
            )
            extent = name.get_window_extent()
            if not extent.count_overlaps(taken):
                taken.append(extent)
                break
            name.remove()


def _series(slices: Sequence[Slice], names: Sequence[str]) -> list[Series]:
    return [(name, [each.counts[n].f1 for each in slices]) for n, name in enumerate(names)]


def _percents(fractions: Sequence[float | None]) -> list[float]:
    """A line leaves a gap at a value that is not a number."""
    return [float("nan") if fraction is None else 100 * fraction for fraction in fractions]


def _legend(axes: Axes, names: Sequence[str]) -> None:
    if len(names) > 1:
        titles = list(map(legible, names))
        axes.figure.legend(axes.lines, titles, loc="outside upper center", ncols=4)


def _svg(figure: Figure) -> str:
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata={"Date": None})
    return stream.getvalue()
