import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main
from amtool.util.locks import claim_folder
from tests.treebanks import write_two_treebanks


@pytest.fixture
def crossval(tiny_config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    quick = f"--config {tiny_config} --epochs 1 --set min_batches=1 --device cpu"
    return lambda arguments, status=0: run(f"crossval {quick} --folds 2 {arguments}", status)


def run(arguments, status=0):
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_study_prints_the_tables_and_is_not_trained_twice(crossval):
    write_two_treebanks(Path())
    first = crossval("a.tut b.tut --components 3,1")
    titles = [line[:7] for line in first.stdout.splitlines() if line.startswith("Table")]
    assert titles == [f"Table {number}" for number in range(1, 6)]
    assert first.stdout.splitlines()[1].split() == ["1-Comp", "3-Comp"]
    assert "\tRMOD\t" in Path("crossval/components-1/gold.conll").read_text("utf-8")
    assert "-RMOD" not in Path("crossval/components-1/parsed.conll").read_text("utf-8")
    again = crossval("a.tut b.tut --components 1,3")
    assert (again.stdout, again.stderr.count("is done")) == (first.stdout, 4)
    assert "--force" in crossval("a.tut b.tut --components 1 --seed 9", status=1).stderr


@pytest.mark.parametrize(
    ("bank", "suffix", "metric"), [("ud", "conllu", "las"), ("dm", "sdp", "labeled")]
)
def test_the_pooled_score_is_that_of_the_written_files(crossval, fixtures, bank, suffix, metric):
    corpora = f"{fixtures}/{bank}/dev.{suffix} {fixtures}/{bank}/test.{suffix}"
    printed = crossval(f"{corpora} --json -o out").stdout
    assert printed == Path("out/summary.json").read_text("utf-8")
    setting = json.loads(printed)["settings"]["labels-as-given"]
    written = f"out/labels-as-given/gold.{suffix} out/labels-as-given/parsed.{suffix}"
    assert setting["pooled"] == json.loads(run(f"evaluate {written} --json --by-label").stdout)
    assert len(setting["by_fold"][metric]) == 2


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("{}/tut/dev.conll --folds 4", 1, "more folds (4) than sentences (3)"),
        ("{}/tut/train.conll --components 1,2", 1, "its labels lack 2 components"),
        ("{0}/tut/train.conll {0}/ud/dev.conllu", 1, "this graph is ud, but the first one is tut"),
        ("{0}/tut/train.conll {0}/tut/train.conll", 2, "given twice"),
        ("{}/tut/train.conll --components 4", 2, "give 1, 2 or 3"),
    ],
)
def test_bad_input_is_refused_before_any_training(crossval, fixtures, arguments, status, message):
    assert message in crossval(arguments.format(fixtures), status).stderr
    assert not Path("crossval").exists()


@pytest.mark.parametrize("mistake", ["--device gpu", "--spacy xx_none"])
def test_force_deletes_nothing_if_the_run_cannot_start(crossval, fixtures, mistake):
    corpus = fixtures / "ud/train.conllu"
    crossval(f"{corpus}")
    before = sorted(Path("crossval").rglob("*"))
    crossval(f"{corpus} --force {mistake}", status=1)
    assert sorted(Path("crossval").rglob("*")) == before


def test_a_folder_has_one_run_and_the_next_clears_what_a_killed_one_left(crossval, fixtures):
    corpus, folds = fixtures / "ud/dev.conllu", Path("crossval/labels-as-given/folds")
    corpora = f"{corpus} {corpus.with_stem('test')}"
    with claim_folder(Path("crossval")):
        assert "another run is writing here" in crossval(f"{corpora} --force", status=1).stderr
    folds.mkdir(parents=True)
    for name in ".amtool-9.jsonl.part.lock", ".amtool-9.jsonl.part":
        (folds / name).touch()
    crossval(corpora)
    assert not list(Path().rglob(".*"))


def test_dm_in_mrp_has_no_tokens_and_is_written_as_mrp(crossval, fixtures):
    run(f"convert {fixtures}/dm/dev.sdp -o dm.mrp")
    assert "those tags" not in crossval("dm.mrp").stdout
    run("evaluate crossval/labels-as-given/gold.mrp crossval/labels-as-given/parsed.mrp")
