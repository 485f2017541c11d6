"""The benchmark runs and reckons rightly. No test here depends on a time."""

import json

import pytest
import spacy
import torch
from click.testing import CliRunner

from amtool.cli import main as amtool
from benchmarks.speed import probes
from benchmarks.speed.__main__ import main
from benchmarks.speed.bench import Bench, Usage
from benchmarks.speed.inputs import Inputs, made_up_text
from benchmarks.speed.table import Floor, Row

EDS = "EDS, text to written MRP, against `en_core_web_sm`"
SMALL = {
    "inputs.WARM": 4,
    "loaded.SMATCH_SAMPLE": 1,
    "loaded.TRAINED": 10,
    "loaded.SCORED": 2,
    "loaded.LARGE_SAMPLE": 2,
    "loaded.LARGE_WARM": 1,
    "commands.SHARED_OUT": 4,
    "commands.DECOMPOSED": 10,
    "commands.MANY_WORDS": 40,
    "commands.MAX_TOKENS": 50,
    "commands.LEARNED": 10,
}


@pytest.fixture
def measure(tiny_model, tmp_path, monkeypatch):
    """The benchmark's rows, with its work done in this process so that torch is imported once."""

    def python(bench, flag, module, *arguments, threads=None):
        output, before = "", torch.get_num_threads()
        torch.set_num_threads(1)
        try:
            if module == "amtool":
                result = CliRunner().invoke(amtool, list(map(str, arguments)))
                assert result.exit_code == 0, result.output
                output = result.stdout
            elif flag == "-m":
                output = json.dumps(probes.PROBES[arguments[0]](**json.loads(arguments[1])))
        finally:
            torch.set_num_threads(before)
        return Usage(1.0, 1_000_000, output)

    def run(*arguments, status=0):
        given = ["--model", tiny_model, "--repeats", 1, *arguments]
        result = CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        rows = (line.strip("|").split("|") for line in result.stdout.splitlines() if "| " in line)
        return {name.strip(): [cell.strip() for cell in cells] for name, *cells in rows}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Bench, "python", python)
    for name, size in SMALL.items():
        monkeypatch.setattr(f"benchmarks.speed.{name}", size)
    monkeypatch.setattr("benchmarks.speed.bench.PEER_FOLDER", tmp_path / "none")
    monkeypatch.setattr("benchmarks.speed.bench.find_spec", lambda name: None)
    monkeypatch.setattr("benchmarks.speed.bench.shutil.which", lambda name: None)
    return run


def floors(rows):
    return ", ".join(cells[3] for cells in rows.values() if cells[-1] in ("pass", "miss"))


def test_parsing_is_measured_on_the_fixtures(measure, fixtures, tiny_model, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "peer")
    given = ["--data", fixtures, "--spacy", tmp_path / "peer", "--preset-model", tiny_model]
    rows = measure(*given, "--model", "bundled", "--only", "throughput")
    assert floors(rows) == "≥ 2×, ≥ 1.5×, ≥ 1.5×, ≥ 1.5×, ≤ 1.2×, ≤ 1.15×, ≤ 0.6×, ≤ 0.3×"
    assert {"tokenise", "features", "network", "tree", "types", "evaluate"} <= rows.keys()


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("score", "≥ 93.8 F"),
        ("decoding", "≤ 1×"),
        ("start", "≤ 1.3×, ≤ 0.25×"),
        ("jobs", "≥ 1.8×"),
        ("parse", "≤ 11×, ≤ 1.3×"),
        ("words", "≤ 1.3×"),
        ("limit", ""),
        ("training", ""),
        ("decompose", "≤ 11×, ≤ 1.3×"),
        ("graphs", "≤ 300 s, ≤ 2,000 MB"),
        ("smatch", "≥ 30×"),
    ],
)
def test_each_group_is_measured_on_the_fixtures(measure, fixtures, tiny_model, group, expected):
    rows = measure("--data", fixtures, "--preset-model", tiny_model, "--only", group)
    assert floors(rows) == expected
    assert len(rows) > 1
    assert all(ratio for _, _, ratio, *_ in rows.values())


def test_the_large_model_is_held_against_its_encoder(measure, fixtures, bundled_large):
    assert floors(measure("--data", fixtures, "--only", "large")) == "≥ 0.85×"


def test_a_row_says_what_it_lacks(measure, fixtures, tmp_path):
    rows = measure("--data", tmp_path, "--only", "smatch")
    assert rows.keys() == {"Measure", "Exact Smatch"}
    assert rows["Exact Smatch"][-1].endswith("has no test set of eds")
    rows = measure("--data", fixtures, "--only", "throughput")
    assert "spacy download" in rows[EDS][-1]
    assert "amtool train -g eds" in rows["The default preset on EDS, against the same"][-1]
    assert "does not parse dm" in rows["DM, text to written MRP, against the same"][-1]


def test_a_failure_costs_only_its_own_rows(measure, fixtures, tmp_path, monkeypatch):
    monkeypatch.setitem(probes.PROBES, "slowest", lambda **_: 1 / 0)
    groups = ["--only", "throughput", "--only", "decoding", "--only", "start"]
    rows = measure("--data", fixtures, "--spacy", tmp_path / "none", *groups, status=1)
    assert rows[EDS][-1].startswith("not measured: it failed")
    assert rows["Slowest sentence to decode"][-1].endswith("division by zero")
    assert floors(rows) == "≤ 1.15×, ≤ 0.6×, ≤ 0.3×, ≤ 1.3×, ≤ 0.25×"


@pytest.mark.parametrize("different", [7, 1000])
def test_made_up_text_has_as_many_different_words_as_asked_for(different):
    words = " ".join(made_up_text(1000, different)).replace(".", "").split()
    assert (len(words), len(set(words))) == (1000, different)


def test_the_median_of_the_ratios_is_held_against_the_floor():
    row = Row("owls", "s", [2, 9, 8], [1, 3, 1], Floor(2.5))
    assert row.cells()[1:] == [
        "8.00 s (2.00–9.00)",
        "1.00 s (1.00–3.00)",
        "3.00× (2.00–8.00)",
        "≤ 2.5×",
        "miss",
    ]
    assert row._replace(floor=Floor(2.5, is_least=True)).cells()[-1] == "pass"
    assert row._replace(floor=Floor(5, is_absolute=True)).cells()[-2:] == ["≤ 5 s", "miss"]


def test_a_process_has_its_own_peak_memory_and_the_threads_that_were_asked_for(tmp_path):
    bench = Bench(Inputs(tmp_path, tmp_path), None, tmp_path, (), None, threads=3, repeats=1)
    small = bench.python("-c", "import os; print(os.environ['OMP_NUM_THREADS'])")
    large = bench.python("-c", "data = b'x' * 100_000_000")
    assert small.output.strip() == "3"
    assert small.peak < 50_000_000 < 100_000_000 < large.peak
