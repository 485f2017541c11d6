"""The commands on AMR, chained as users chain them."""

import json
import os
import shutil
import subprocess
import sys

import penman
import pytest
from click.testing import CliRunner

from amtool.cli import main
from amtool.util.limits import MAX_CHARACTERS


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin)


@pytest.fixture(scope="module")
def model(fixtures, tiny_config, tmp_path_factory):
    """Trained on two corpora of one graphbank: only the second has the name Quito."""
    folder = tmp_path_factory.mktemp("amr")
    shutil.copytree(fixtures / "amr", folder / "amr-tales")
    (folder / "amr-news").mkdir()
    (folder / "amr-news/train.txt").write_text(
        '# ::snt Quito\n(c / city :wiki "Quito" :name (n / name :op1 "Quito"))\n\n' * 4
    )
    arguments = ["--data", folder, "--config", tiny_config, "--epochs", 20, "--set", "patience=20"]
    result = run("train", "-g", "amr", *arguments, "--device", "cpu", "-o", folder / "model")
    assert result.exit_code == 0, result.output
    return folder / "model"


def test_a_preprocessed_corpus_gives_the_same_trees(fixtures):
    corpus = fixtures / "amr/train.amr"
    trees = run("decompose", "-", stdin=run("preprocess", corpus).stdout).stdout
    assert trees.count("#id:") == 48
    assert trees == run("decompose", corpus).stdout


def test_the_trees_do_not_depend_on_hashing(fixtures):
    corpus = fixtures / "amr/train.amr"
    command = [sys.executable, "-m", "amtool", "decompose", corpus]
    environment = os.environ | {"PYTHONHASHSEED": "11"}
    other = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert other.stdout == run("decompose", corpus).stdout


def test_an_aligner_is_saved_and_then_reused(fixtures, tmp_path):
    aligner = tmp_path / "aligner.json"
    trees = run("decompose", fixtures / "amr/train.amr", "--aligner", aligner).stdout
    saved = aligner.read_text()
    assert run("decompose", fixtures / "amr/dev.amr", "--aligner", aligner).exit_code == 0
    assert aligner.read_text() == saved
    assert run("decompose", fixtures / "amr/train.amr", "--aligner", aligner).stdout == trees


def test_an_aligner_may_be_longer_than_a_line_of_a_corpus(fixtures, tmp_path):
    aligner = tmp_path / "aligner.json"
    trees = run("decompose", fixtures / "amr/dev.amr", "--aligner", aligner).stdout
    aligner.write_text(" " * MAX_CHARACTERS + aligner.read_text())
    assert run("decompose", fixtures / "amr/dev.amr", "--aligner", aligner).stdout == trees != ""


@pytest.mark.parametrize("content", ["", "{}", "[1]", "text", '{"graphbank": "eds"}'])
def test_a_file_that_is_no_aligner_is_refused_and_left_alone(fixtures, tmp_path, content):
    (tmp_path / "a.json").write_text(content)
    result = run("decompose", fixtures / "amr/dev.amr", "--aligner", tmp_path / "a.json")
    assert (result.exit_code, (tmp_path / "a.json").read_text()) == (1, content)
    assert "a.json: this is not an aligner" in result.stderr


def test_a_folder_with_no_word_lists_is_refused(fixtures, tmp_path):
    result = run("preprocess", fixtures / "amr/dev.amr", "--lexicons", tmp_path)
    assert result.exit_code == 1
    assert "no AMR word lists" in result.stderr


@pytest.mark.parametrize("option", ["--aligner", "--lexicons"])
def test_another_graphbank_refuses_the_options_of_amr(fixtures, tmp_path, option):
    result = run("decompose", fixtures / "eds/dev.mrp", option, tmp_path / "x")
    assert result.exit_code != 0
    assert f"leave out {option}" in result.stderr


def test_a_model_parses_sentences_like_those_it_learned(model, fixtures, tmp_path):
    run("parse", fixtures / "amr/test.amr", "-m", model, "-o", tmp_path / "out.amr")
    scores = run("evaluate", fixtures / "amr/test.amr", tmp_path / "out.amr", "--json").stdout
    assert json.loads(scores)["smatch"]["f1"] > 0.7


def test_the_trees_hold_the_wiki_of_a_name_from_any_pooled_corpus(model):
    trees = run("parse", "-m", model, stdin="Quito\n").stdout
    graph = penman.decode(run("postprocess", stdin=trees).stdout)
    assert [edge.target for edge in graph.attributes(role=":wiki")] == ['"Quito"']


def test_every_line_gets_a_graph(model):
    lines = ['He said " ( / : twice', "?!", "🙂", "http://example.org/a?b=c", "猫が寝る", "_", "42"]
    output = run("parse", "-m", model, "--to", "penman", stdin="\n".join(lines)).stdout
    assert [graph.metadata["snt"] for graph in penman.loads(output)] == lines
