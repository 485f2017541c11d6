"""The record of a run, in its model folder: `metrics.csv`, and a plot of it."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from pathlib import Path

from amtool.errors import AmtoolError, Location
from amtool.util.folders import replace_file

METRICS, PLOT = "metrics.csv", "learning-curves.svg"
DEV = "dev_"  # starts the column of each task's dev score
UNTAGGED = "untagged_dev_"  # and of its score without the corpus's tags, if that has any

History = Sequence[Mapping[str, float]]  # for each epoch: its number, its loss, the dev scores


def write_metrics(history: History, folder: Path) -> None:
    """Write metrics.csv into the model folder, with one row for each epoch."""
    stream = io.StringIO()
    writer = csv.DictWriter(stream, list(history[-1]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: round(value, 6) for key, value in row.items()} for row in history)
    _write(folder / METRICS, stream)


def write_plot(history: History, best_epoch: int, folder: Path) -> None:
    """Plot the loss and the dev scores by epoch, as an SVG file in the model folder."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 3.5), layout="constrained")
    loss, dev = figure.subplots(1, 2)
    epochs = [row["epoch"] for row in history]
    loss.plot(epochs, [row["loss"] for row in history], marker=".")
    for column, label in _curves(history[-1]).items():
        scores = [100 * row.get(column, math.nan) for row in history]
        dev.plot(epochs, scores, marker=".", label=label.replace("$", r"\$"))
    dev.axvline(best_epoch, color="grey", linestyle=":", label="chosen epoch")
    dev.legend()
    for axes, title in ((loss, "training loss per token"), (dev, "dev score")):
        axes.set(title=title, xlabel="epoch")
        axes.locator_params(axis="x", integer=True, min_n_ticks=1)
    stream = io.StringIO()
    # With a fixed salt and no date, the same history gives the same bytes.
    with rc_context({"svg.hashsalt": "amtool"}):
        figure.savefig(stream, format="svg", metadata={"Date": None})
    _write(folder / PLOT, stream)


def _curves(row: Mapping[str, float]) -> dict[str, str]:
    """Name the curve of each column that holds a dev score."""
    labels = {}
    for task in (column.removeprefix(DEV) for column in row if column.startswith(DEV)):
        labels[DEV + task] = task
        if UNTAGGED + task in row:
            labels[DEV + task] = f"{task}, with the corpus's tags"
            labels[UNTAGGED + task] = f"{task}, without them"
    return labels


def _write(path: Path, stream: io.StringIO) -> None:
    try:
        replace_file(path, stream.getvalue().encode(errors="backslashreplace"))
    except OSError as error:
        problem = f"cannot write it: {error.strerror}"
        raise AmtoolError(problem, Location(str(path)), "make room, and --resume") from None
