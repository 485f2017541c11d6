import json
import shutil
import statistics

import pytest
from click.testing import CliRunner

from amtool.training.selection import Selection
from scripts.reproduce import command, runner
from scripts.reproduce.store import claimed, write_json
from tests.cli.test_decompose import run


@pytest.fixture
def bank(fixtures, tmp_path):
    """Copy a toy corpus into the data folder, under any name."""

    def copy(*names):
        for name in names:
            shutil.copytree(fixtures / name.partition("-")[0], tmp_path / "data/corpora" / name)
        return tmp_path / "data/corpora" / names[0]

    return copy


@pytest.fixture
def reproduce(tmp_path):
    def invoke(*arguments, data=tmp_path / "data"):
        given = [*arguments, "-o", tmp_path / "out", "--device", "cpu"]
        given += ["--data", data] if data else []
        return CliRunner().invoke(command.main, list(map(str, given)), catch_exceptions=False)

    return invoke


@pytest.fixture
def runs(monkeypatch):
    """Take training's place: a run scores its seed in tenths. Gives the runs that were started."""
    started = []

    def score(self, run):
        started.append(run)
        if run.select == "pas":
            raise MemoryError("no room")
        scores = {metric: {"f1": run.seed / 10} for metric in ("labeled", "smatch", "edm")}
        found = {c.name: dict.fromkeys(c.scored_splits, scores) for c in run.scored}
        write_json(found, run.scores_file)

    monkeypatch.setattr(runner.Runner, "__call__", score)
    return started


def cells(text, title):
    """The row of the Markdown table whose title starts so, by heading."""
    lines = [[c.strip() for c in line.split("|")[1:-1]] for line in text.splitlines()]
    heading, *rows = filter(None, lines)
    return dict(zip(heading, next(row for row in rows if row[0].startswith(title)), strict=True))


def test_a_dry_run_says_what_is_lacking_and_writes_nothing(bank, reproduce, tmp_path):
    bank("eds", "ud-ewt", "tut")
    (bank("psd") / "dev.sdp").unlink()
    said = reproduce("--dry-run").stdout
    assert "Corpora: eds, dm-derived (made from eds)\n" in said
    assert "paper's: dm, pas, amr-2015, amr-2017, ud-gum, ud-lines, ud-partut;" in said
    assert "Left out: psd: it has no dev file" in said
    assert "paper-glove: will not run: it needs VECTORS=" in said
    assert "paper-bert: 10 to train, 0 done\n" in said
    assert "paper-bert+multitask: 5 to train, 0 done\n" in said
    assert not (tmp_path / "out").exists()


def test_the_table_has_means_dashes_and_the_papers_figures(bank, reproduce, runs, tmp_path):
    folder = bank("dm", "psd")
    shutil.copy(folder / "test.sdp", folder / "test-ood.sdp")
    (bank("amr-bio") / "test.amr").unlink()
    text = reproduce("--presets", "paper-bert", "--seeds", 3, "--encoder", "org/small").stdout
    ours = cells(text, "paper-bert, with org/small in place of bert-large-uncased")
    filled = [heading for heading, cell in ours.items() if cell == "20.0 ± 10.0"]
    assert filled == ["dm id F", "dm ood F", "psd id F", "amr-bio dev Smatch"]
    assert list(ours.values()).count("–") == 7
    theirs = cells(text, "The paper: BERT")
    assert (theirs["psd ood F"], theirs["amr-bio dev Smatch"]) == ("81.5 ± 0.3", "–")
    assert (tmp_path / "out/table.md").read_text() == text
    first, _, missing, *_ = json.loads((tmp_path / "out/table.json").read_text())["rows"][0][
        "cells"
    ]
    assert (first["by_seed"], missing) == ({"1": 0.1, "2": 0.2, "3": 0.3}, None)
    assert first["deviation"] == statistics.stdev([0.1, 0.2, 0.3])


def test_multitask_learns_all_but_amr_2015_and_selects_on_dm(bank, reproduce, runs):
    bank("amr-2015", "amr-2017", "dm", "ud-ewt", "ud-de-gsd")
    text = reproduce("--presets", "fast+multitask", "--seeds", 1).stdout
    (only,) = runs
    assert ([task.name for task in only.tasks], only.select) == (["dm", "amr-2017", "ud-ewt"], "dm")
    assert cells(text, "fast+multitask")["amr-2015 Smatch"] == "10.0"


def test_only_the_same_data_and_options_count_as_done(bank, reproduce, runs, tmp_path):
    folder, vectors = bank("dm"), tmp_path / "vectors.txt"
    vectors.write_text("owl 1 2\n")

    def started(*arguments):
        runs.clear()
        assert reproduce("--presets", "fast", "--seeds", 1, *arguments).exit_code == 0
        return len(runs)

    assert [started(), started(), started("--jobs", 2), started("--seeds", 3)] == [1, 0, 0, 2]
    assert [started("--epochs", 2), started("--set", "epochs=2"), started()] == [1, 0, 0]
    assert [started("--vectors", vectors), started("--vectors", vectors)] == [1, 0]
    vectors.write_text("owl 2 1\n")
    assert [started("--vectors", vectors), started("--spacy", folder.parent)] == [1, 1]
    shutil.copy(folder / "dev.sdp", folder / "test.sdp")
    assert started() == 1


def test_a_failed_run_spares_the_others_and_is_tried_again(bank, reproduce, runs):
    bank("dm", "pas", "psd")
    for _ in range(2):
        result = reproduce("--presets", "fast", "--seeds", 1)
        row = cells(result.stdout, "fast")
        assert (result.exit_code, row["pas id F"], row["psd id F"]) == (1, "–", "10.0")
        assert "Failed: fast on pas, seed 1: MemoryError('no room')" in result.stdout
    assert [run.select for run in runs] == ["dm", "pas", "psd", "pas"]


def test_a_run_that_another_process_holds_is_left_to_it(bank, reproduce, runs):
    bank("dm")
    reproduce("--presets", "fast", "--seeds", 2)
    runs[1].scores_file.unlink()
    with claimed(runs[1].folder):
        text = reproduce("--presets", "fast", "--seeds", 2).stdout
    assert (len(runs), cells(text, "fast")["dm id F"]) == (2, "10.0 (1 of 2 seeds)")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--corpora", "pas"], "cannot use pas; choose from: dm"),
        (["--presets", "quick"], "there is no preset 'quick'"),
        (["--presets", "paper-glove"], "no row can run"),
        (["--presets", "fast", "--encoder", "org/small"], "none of these presets takes --encoder"),
        (["--vectors", "absent.txt"], "absent.txt is neither a path nor"),
        (["--set", "seed=3"], "give --seeds"),
        (["--corpora", "ud-ewt"], "found no corpus of graphs"),
    ],
)
def test_mistakes_are_refused_before_any_work(bank, reproduce, tmp_path, arguments, message):
    bank("dm", "ud-ewt")
    result = reproduce(*arguments)
    assert result.exit_code != 0
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_a_stopped_run_resumes_and_decomposes_once(bank, reproduce, tmp_path, monkeypatch):
    def stop(self, epoch):
        raise KeyboardInterrupt

    bank("eds")
    arguments = ["--presets", "fast", "--corpora", "dm-derived", "--seeds", 2, "--epochs", 2]
    arguments += ["--set", "lstm_size=8", "--set", "min_batches=2"]
    with monkeypatch.context() as patch:
        patch.setattr(Selection, "keep", stop)
        assert "decomposing dm-derived" in reproduce(*arguments).stderr
    result = reproduce(*arguments)
    assert result.exit_code == 0
    assert (result.stderr.count("resuming"), result.stderr.count("decomposing dm")) == (1, 0)
    weights = {file.read_bytes() for file in tmp_path.glob("out/fast/*/*/model/*.safetensors")}
    assert len(weights) == 2

    (gold,) = tmp_path.glob("out/dm-derived-*/test.sdp")
    (parsed,) = tmp_path.glob("out/fast/*/seed-2/dm-derived.test.sdp")
    expected = json.loads(run("evaluate", gold, parsed, "--json").stdout)["labeled"]["f1"]
    table = json.loads((tmp_path / "out/table.json").read_text())
    assert table["rows"][0]["cells"][-1]["by_seed"]["2"] == expected


def test_with_no_data_it_is_a_smoke_run_with_stand_ins(reproduce):
    rows = "paper-glove+multitask,paper-bert"
    result = reproduce("--presets", rows, "--corpora", "psd,ud", "--epochs", 1, data=None)
    assert result.stdout.startswith("# Smoke run")
    assert "make reproduce DATA=DIR" in result.stdout
    for title in ("paper-glove+multitask, with random vectors", "paper-bert, with a tiny random"):
        assert 0 <= float(cells(result.stdout, title)["psd id F"]) <= 100
