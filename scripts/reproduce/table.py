"""The scores so far, beside the paper's, as JSON and as Markdown."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean, stdev
from typing import Any

from amtool.util.files import open_output
from scripts.lay_out_data import DERIVED
from scripts.reproduce import paper
from scripts.reproduce.paper import Column
from scripts.reproduce.plan import Plan
from scripts.reproduce.store import claimed, write_json
from scripts.reproduce.systems import System

Json = dict[str, Any]
DASH = "–"
_METRICS = {"eds": ("smatch", "edm"), "amr": ("smatch",)}
_TITLES = {"labeled": "F", "smatch": "Smatch", "edm": "EDM"}


def write(plan: Plan, failures: Mapping[str, str]) -> str:
    """Write table.json and table.md, and return the latter's text."""
    with claimed(plan.output):  # several processes may share the runs, and each writes the table
        table = summary(plan, failures)
        write_json(table, plan.output / "table.json")
        text = markdown(table)
        with open_output(plan.output / "table.md") as stream:
            stream.write(text)
    return text


def summary(plan: Plan, failures: Mapping[str, str]) -> Json:
    """Each row has a cell for each column: null, or figures as fractions of 1."""
    own = [
        Column(corpus.name, split, metric)
        for corpus in plan.graphbanks
        for split in corpus.scored_splits
        for metric in _METRICS.get(corpus.bank, ("labeled",))
    ]
    columns = list(dict.fromkeys([*paper.COLUMNS, *own]))
    return {
        "smoke": plan.smoke,
        "seeds": plan.seeds,
        "columns": [column._asdict() for column in columns],
        "rows": [_row(plan, system, columns) for system in plan.systems],
        "paper": [_paper_row(row, columns) for row in paper.ROWS],
        "failures": dict(failures),
        "notes": list(_notes(plan, own)),
    }


def _row(plan: Plan, system: System, columns: Sequence[Column]) -> Json:
    done = [(run.seed, run.scores()) for run in plan.runs if run.system is system]
    cells = [_figures(done, column) for column in columns]
    return {"system": system.name, "title": system.title, "cells": cells}


def _figures(runs: Sequence[tuple[int, Mapping[str, Any]]], column: Column) -> Json | None:
    by_seed = {
        seed: score["f1"]
        for seed, scores in runs
        if (score := scores.get(column.corpus, {}).get(column.split, {}).get(column.metric))
    }
    if not (values := list(by_seed.values())):
        return None
    deviation = stdev(values) if len(values) > 1 else None
    return {"mean": fmean(values), "deviation": deviation, "by_seed": by_seed}


def _paper_row(row: Mapping[str, Any], columns: Sequence[Column]) -> Json:
    figures = zip(paper.COLUMNS, row["means"], row["deviations"], strict=True)
    cells = {
        column: {"mean": round(mean / 100, 3), "deviation": round(deviation / 100, 3)}
        for column, mean, deviation in figures
    }
    title = f"The paper: {row['title']}"
    return {"system": row["system"], "title": title, "cells": [*map(cells.get, columns)]}


def _notes(plan: Plan, own: Sequence[Column]) -> Iterator[str]:
    names = {column.corpus for column in own}
    yield (
        "A cell is the mean over the seeds ± their sample standard deviation, and a dash is a "
        "missing corpus or run. F is labelled F with tops, on the in-domain (id) or out-of-domain "
        "(ood) test set. EDM is as with `--edm-compat`, and AMR's Smatch counts `:wiki`."
    )
    for system in plan.systems:
        if lack := plan.lack(system):
            yield f"{system.name} did not run: {lack}."
    if any(run.system.multitask for run in plan.runs):
        tasks = ", ".join(task.name for task in plan.joint_tasks)
        yield f"Our multi-task models learn {tasks}, and are chosen on {plan.joint_select} dev."
    yield "Multi-task scores on amr-2015 come from training on amr-2017, which is larger."
    if plan.spacy:
        yield f"Tags that a corpus lacks come from {plan.spacy.label}, in place of CoreNLP."
    else:
        yield "No tagger takes the place of the paper's CoreNLP; `SPACY=en_core_web_sm` adds one."
    if plan.overrides:
        changes = ", ".join(f"{key} = {value}" for key, value in plan.overrides.items())
        yield f"These settings differ from the presets': {changes}."
    if "eds" in names and not plan.smoke:
        yield "The paper's EDS is from ERG 1214. EDS from a newer grammar is not the same test."
    if DERIVED in names:
        yield f"{DERIVED} is made from the EDS corpus by rule. It is not SemEval's DM."
    for name in dict.fromkeys(column.corpus for column in own if column.split == "dev"):
        yield f"{name} has no test set. Its dev set may also have chosen the epoch, so it flatters."


def markdown(table: Json) -> str:
    columns = [Column(**column) for column in table["columns"]]
    ours = {row["system"]: row for row in table["rows"]}
    rows = []
    for row in table["paper"]:
        rows += [row, ours.pop(row["system"])] if row["system"] in ours else [row]
    lines = [["System", *map(_heading, columns)]]
    for row in (*rows, *ours.values()):
        title = row["title"].replace("|", r"\|")
        lines.append([title, *(_cell(cell, table["seeds"]) for cell in row["cells"])])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    grid = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
    failures = [f"Failed: {run}: {why}" for run, why in table["failures"].items()]
    notes = [f"- {note}" for note in (*failures, *table["notes"])]
    return "\n".join([*_opening(table), "", *grid, "", *notes, ""])


def _opening(table: Json) -> list[str]:
    if not table["smoke"]:
        seeds = f"{table['seeds']} seed{'s' * (table['seeds'] > 1)}"
        return [f"# Table 1 of Lindemann, Groschwitz and Koller (2019), with {seeds}"]
    return [
        "# Smoke run: these are not results",
        "",
        "Tiny networks learned the toy corpora in `fixtures/`, to show that every step works. For",
        "results, get corpora as `docs/guides/corpora.md` says, and run `make reproduce DATA=DIR`.",
    ]


def _heading(column: Column) -> str:
    split = {"test": "id" * (column.metric == "labeled"), "test-ood": "ood", "dev": "dev"}
    return " ".join(filter(None, (column.corpus, split[column.split], _TITLES[column.metric])))


def _cell(cell: Json | None, seeds: int) -> str:
    if cell is None:
        return DASH
    text = f"{100 * cell['mean']:.1f}"
    if cell["deviation"] is not None:
        text += f" ± {100 * cell['deviation']:.1f}"
    if "by_seed" in cell and len(cell["by_seed"]) < seeds:
        text += f" ({len(cell['by_seed'])} of {seeds} seeds)"
    return text
