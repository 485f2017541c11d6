"""A cross-validation in the tables of Bosco and Lavelli, with a column for each granularity."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, TextIO

from amtool.diagnosis.crossval_scores import Outcome, hard_labels
from amtool.display.scores import percent, span, table, wide_console
from amtool.scoring import Counts, Evaluation

# The hard relations of the paper's Tables 2, 3 and 4.
PAPER_RELATIONS = ("COORD+COMPAR", "PREDCOMPL+OBJ", "INDOBJ")
_PUNCTUATION_METRICS = {"las": "LAS", "uas": "UAS"}

Cell = float | int | tuple[float, float] | None  # a fraction, a count, or a range of fractions


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[tuple[str, Sequence[Cell]]]


def show_crossval(outcomes: Sequence[Outcome], stream: TextIO) -> None:
    """Write the tables of a cross-validation for the terminal."""
    console = wide_console(stream)
    for position, (title, columns, rows) in enumerate(tables(outcomes)):
        console.print(f"\n{title}" if position else title, style="bold")
        console.print(table(["", *columns], ([name, *_texts(cells)] for name, cells in rows)))


def tables(outcomes: Sequence[Outcome]) -> Iterator[Table]:
    """Yield the tables of a cross-validation, with a column for each outcome.

    If the labels were cut to components, as TUT's are, those that the paper has get its numbers.
    """
    as_in_paper = outcomes[0].components is not None

    def numbered(number: int, plain: Table) -> Table:
        return plain._replace(title=f"Table {number}: {plain.title}") if as_in_paper else plain

    yield numbered(1, _scores(outcomes))
    for number, label in enumerate(PAPER_RELATIONS if as_in_paper else (), 2):
        yield numbered(number, _relations(label, [label], outcomes))
    if outcomes[0].no_punct:
        yield numbered(5, _punctuation(outcomes))
    yield _spread(outcomes)
    if hard := hard_labels(outcomes):
        yield _relations("Hard relations", hard, outcomes)


def _columns(outcomes: Sequence[Outcome]) -> list[str]:
    return [f"{each.components}-Comp" if each.components else "All folds" for each in outcomes]


def _scores(outcomes: Sequence[Outcome]) -> Table:
    first = outcomes[0]
    rows: list[tuple[str, Sequence[Cell]]] = [
        (metric.title, [outcome.pooled.totals[metric.key].f1 for outcome in outcomes])
        for metric in first.pooled.shown_metrics
    ]
    title = f"{first.pooled.sentences:,} sentences in {len(first.folds)} folds"
    if first.untagged:
        main = first.pooled.metrics[0]
        scores = [o.untagged.totals[main.key].f1 if o.untagged else None for o in outcomes]
        rows.append((f"{main.title} without those tags", scores))
        title += ", parsed with the corpus's tags"
    rows.append(("Labels", [outcome.labels for outcome in outcomes]))
    return Table(title, _columns(outcomes), rows)


def _relations(title: str, labels: Sequence[str], outcomes: Sequence[Outcome]) -> Table:
    """Tabulate the precision, recall and gold count of these relations.

    The first fold of the first outcome stands in for the paper's test set.
    """
    first = outcomes[0]
    columns = [first.by_relation(first.first_fold), *(o.by_relation(o.pooled) for o in outcomes)]
    rows = []
    for label in labels:
        counts = [column.get(label, Counts()) for column in columns]
        for figure in ("precision", "recall", "gold"):
            name = figure.capitalize() if label == title else f"{label} {figure}"
            rows.append((name, [getattr(each, figure) for each in counts]))
    return Table(title, ["Fold 1", *_columns(outcomes)], rows)


def _punctuation(outcomes: Sequence[Outcome]) -> Table:
    sides: dict[str, list[Evaluation | None]] = {
        "with": [outcome.pooled for outcome in outcomes],
        "without": [outcome.no_punct for outcome in outcomes],
    }
    rows = [
        (f"{title} {side}", [each.totals[key].f1 if each else None for each in evaluations])
        for key, title in _PUNCTUATION_METRICS.items()
        for side, evaluations in sides.items()
    ]
    return Table("With and without punctuation", _columns(outcomes), rows)


def _spread(outcomes: Sequence[Outcome]) -> Table:
    main = outcomes[0].pooled.metrics[0]
    spreads = [outcome.spread(main.key) for outcome in outcomes]
    rows: list[tuple[str, Sequence[Cell]]] = [
        ("Mean of the folds", [each.mean if each else None for each in spreads]),
        ("Standard deviation", [each.sd if each else None for each in spreads]),
        ("Worst and best fold", [(each.min, each.max) if each else None for each in spreads]),
        ("95% interval, pooled", [outcome.pooled.intervals[main.key] for outcome in outcomes]),
    ]
    return Table(f"Spread of {main.title}", _columns(outcomes), rows)


def _texts(cells: Sequence[Cell]) -> Iterable[str]:
    for cell in cells:
        if isinstance(cell, int):
            yield f"{cell:,}"
        else:
            yield span(cell) if isinstance(cell, tuple) else percent(cell)
