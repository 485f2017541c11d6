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


class Plot(NamedTuple):
    caption: str
    svg: str


def plots(diagnosis: Diagnosis, names: Sequence[str]) -> dict[str, Plot]:
    """Each plot that the diagnosis has data for, under the name of its section."""
    with rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figures = _figures(diagnosis, names)
        return {key: Plot(caption, _svg(figure)) for key, caption, figure in figures}


def _figures(d: Diagnosis, names: Sequence[str]) -> Iterator[tuple[str, str, Figure]]:
    caption = "F1 against frequency. The hard relations lie in the shaded corner."
    yield "hard", caption, _relations(d)
    if slices := [scores for scores, _ in d.constructions]:
        series = _series(slices, names)
        overall = [total.f1 for total in totals(d.relations)]
        rows = ["all edges", *(each.name for each in slices)]
        series = [(name, [f1, *rest]) for (name, rest), f1 in zip(series, overall, strict=True)]
        yield "constructions", "F1 on each construction.", _dots(rows, series)
    if d.edge_lengths or d.sentence_lengths:
        yield "lengths", "F1 by length, in words.", _lengths(d, names)
    if d.skew:
        caption = "Each shared relation's frequency against the reference's. Skewed ones are named."
        yield "skew", caption, _skew(d.skew)
    if d.difficulty and d.hard:
        caption = "F1 on the test set and on the whole treebank."
        yield "difficulty", caption, _difficulty(d)


def _relations(d: Diagnosis) -> Figure:
    figure, axes = _scatter("gold edges", "mean F1")
    found = [relation for relation in d.relations if relation.gold]
    points = [(each.label, each.gold, 100 * each.mean_f1, each in d.hard) for each in found]
    right = 2.5 * max(d.min_count, *(each.gold for each in found))
    axes.fill_between([d.min_count, right], -4, 100 * d.hard_below, color=_ALERT, alpha=0.06, lw=0)
    axes.set(xlim=(0.8, right), ylim=(-4, 104))
    _points(figure, points, also_named=[each.label for each in found[:6]])
    return figure


def _skew(skew: Skew) -> Figure:
    figure, axes = _scatter("edges in the reference", "share in the test set ÷ in the reference")
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.axhline(1, color=_PLAIN, linewidth=1)
    shared = (each for each in skew.frequencies if each.ratio)
    _points(figure, [(f.label, f.reference, f.ratio or 0, f.significant) for f in shared])
    return figure


def _difficulty(d: Diagnosis) -> Figure:
    series: list[Series] = [("Test set", [relation.mean_f1 for relation in d.hard])]
    series += [(s.name, [s.relations[r.label].f1 for r in d.hard]) for s in d.difficulty]
    return _dots([relation.label for relation in d.hard], series)


def _lengths(d: Diagnosis, names: Sequence[str]) -> Figure:
    figure = Figure(figsize=(_WIDTH, 2.9), layout="constrained")
    kinds = {"edge length": d.edge_lengths, "sentence length": d.sentence_lengths}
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


def _points(
    figure: Figure, points: Sequence[tuple[str, float, float, bool]], also_named: Sequence[str] = ()
) -> None:
    """Draw each point, and name those that are flagged, unless a name would cover something."""
    [axes] = figure.axes
    _, across, up, flags = zip(*points, strict=True)
    axes.scatter(across, up, s=22, color=[_ALERT if flag else _PLAIN for flag in flags])
    figure.draw_without_rendering()  # settles where everything lies
    centres = axes.transData.transform(list(zip(across, up, strict=True)))
    taken = [Bbox([centre, centre]).padded(2) for centre in centres]
    named = [point for point in points if point[3]][:_NAMED]
    named += [point for point in points if point[0] in also_named and not point[3]]
    for label, x, y, _ in named:
        for offset, side in _NAME_PLACES:
            name = axes.annotate(
                legible(label), (x, y), offset, textcoords="offset points", ha=side, size=8
            )
            if not (extent := name.get_window_extent()).count_overlaps(taken):
                taken.append(extent)
                break
            name.remove()


def _series(slices: Sequence[Slice], names: Sequence[str]) -> list[Series]:
    return [(name, [each.counts[n].f1 for each in slices]) for n, name in enumerate(names)]


def _percents(fractions: Sequence[float | None]) -> list[float]:
    """A line leaves a gap at a value that is not a number."""
    return [float("nan") if fraction is None else 100 * fraction for fraction in fractions]


def _legend(axes: Axes, names: Sequence[str]) -> None:
    if names[1:]:
        titles = list(map(legible, names))
        axes.figure.legend(axes.lines, titles, loc="outside upper center", ncols=4)


def _svg(figure: Figure) -> str:
    stream = io.StringIO()
    figure.savefig(stream, format="svg", metadata={"Date": None})
    return stream.getvalue()
