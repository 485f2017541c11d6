"""The benchmark runs and reckons rightly. No test here depends on a time."""

import json

import pytest
import spacy
from click.testing import CliRunner

from amtool.cli import main as amtool
from benchmarks.speed import probes
from benchmarks.speed.__main__ import main
from benchmarks.speed.bench import Bench, Usage
from benchmarks.speed.table import Floor, Row


@pytest.fixture
def measure(tiny_model, tmp_path, monkeypatch):
    """The benchmark's rows, with its work done in this process so that torch is imported once."""

    def python(bench, flag, module, *arguments):
        output = ""
        if module == "amtool":
            result = CliRunner().invoke(amtool, list(map(str, arguments)))
            assert result.exit_code == 0, result.output
        elif flag == "-m":
            output = json.dumps(probes.PROBES[arguments[0]](**json.loads(arguments[1])))
        return Usage(1.0, 1_000_000, output)

    def run(*arguments):
        given = ["--model", tiny_model, "--repeats", 1, *arguments]
        result = CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        rows = (line.strip("|").split("|") for line in result.stdout.splitlines() if "| " in line)
        return {name.strip(): [cell.strip() for cell in cells] for name, *cells in rows}

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Bench, "python", python)
    monkeypatch.setattr("benchmarks.speed.rows.SMATCH_SAMPLE", 2)
    monkeypatch.setattr("benchmarks.speed.rows.DECOMPOSED", 20)
    monkeypatch.setattr("benchmarks.speed.bench.PEER_FOLDER", tmp_path / "none")
    monkeypatch.setattr("benchmarks.speed.bench.find_spec", lambda name: None)
    monkeypatch.setattr("benchmarks.speed.bench.shutil.which", lambda name: None)
    return run


def test_every_floor_and_every_stage_is_measured_on_the_fixtures(measure, fixtures, tmp_path):
    spacy.blank("en").to_disk(tmp_path / "peer")
    rows = measure("--data", fixtures, "--spacy", tmp_path / "peer")
    floors = [cells[3] for cells in rows.values() if cells[-1] in ("pass", "miss")]
    expected = "≥ 1.5×, ≤ 2×, ≤ 0.3×, ≥ 30×, ≤ 0.25×, ≤ 2.5×, ≤ 11×, ≤ 1.3×, ≤ 11×, ≤ 1.3×, ≤ 1×"
    assert ", ".join(floors) == expected
    assert {"tokenise", "features", "network", "tree", "types", "evaluate", "write"} <= rows.keys()
    (amr,) = (cells[-1] for name, cells in rows.items() if "amr dev" in name)
    assert amr.startswith("not measured: no model")


def test_a_row_says_what_it_lacks(measure, fixtures, tmp_path):
    rows = measure("--data", tmp_path, "--only", "smatch")
    assert rows.keys() == {"Measure", "Exact Smatch"}
    assert rows["Exact Smatch"][-1].endswith("has no test set of eds")
    rows = measure("--data", fixtures, "--only", "throughput")
    assert "spacy download" in rows["Raw text to graphs, against `en_core_web_sm`"][-1]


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


def test_a_process_has_its_own_peak_memory_and_the_threads_that_were_asked_for(tmp_path):
    bench = Bench(tmp_path, None, (), None, 3, 1, tmp_path)
    small = bench.python("-c", "import os; print(os.environ['OMP_NUM_THREADS'])")
    large = bench.python("-c", "data = b'x' * 100_000_000")
    assert small.output.strip() == "3"
    assert small.peak < 50_000_000 < 100_000_000 < large.peak
