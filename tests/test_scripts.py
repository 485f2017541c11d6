import shutil

from click.testing import CliRunner

from amtool import formats
from benchmarks import coverage
from scripts import lay_out_data
from tests.cli.test_decompose import run


def test_the_data_folder_gets_the_corpora_and_derived_dm(fixtures, tmp_path):
    shutil.copytree(fixtures / "eds", tmp_path / "my data/corpora/eds")
    (tmp_path / "my data/notes").mkdir()
    for _ in range(2):
        arguments = [str(tmp_path / "my data"), str(tmp_path / "data")]
        assert CliRunner().invoke(lay_out_data.main, arguments).exit_code == 0
    assert sorted(path.name for path in (tmp_path / "data").iterdir()) == ["dm-derived", "eds"]
    derived = list(formats.read(tmp_path / "data/dm-derived/dev.sdp"))
    assert (len(derived), derived[0].graphbank) == (8, "dm")


def test_a_folder_with_no_corpus_is_refused(tmp_path):
    result = CliRunner().invoke(lay_out_data.main, [str(tmp_path), str(tmp_path / "data")])
    assert result.exit_code == 1
    assert "make data DATA=DIR" in result.stderr


def test_learnable_trees_hold_only_what_train_has(fixtures, tmp_path):
    run("decompose", fixtures / "eds/dev.mrp", "-o", tmp_path / "few.amconll")
    run("decompose", fixtures / "eds/train.mrp", "-o", tmp_path / "many.amconll")
    known = coverage.Inventory(formats.read(tmp_path / "few.amconll"))
    gold = list(formats.read(tmp_path / "many.amconll"))
    learnable = [known.learnable(sentence) for sentence in gold]
    entries = [entry for sentence in learnable for entry in sentence.tree if entry.supertag]
    assert {entry.supertag for entry in entries} <= known.supertags.keys()
    assert {entry.lexical_label for entry in entries} - {None} <= known.templates.keys()
    assert 0 < sum(a == b for a, b in zip(gold, learnable, strict=True)) < len(gold)


def test_one_corpus_does_not_pass_for_another_of_its_name(fixtures, tmp_path):
    shutil.copytree(fixtures / "eds", tmp_path / "data/eds")
    result = CliRunner().invoke(lay_out_data.main, [str(fixtures), str(tmp_path / "data")])
    assert "data/eds is another corpus" in result.stderr
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["eds"]
