import json
import re
import shutil
import subprocess
import sys

import pytest
import spacy
from click.testing import CliRunner

from amtool.cli import main
from amtool.model.folder import load


def run(*arguments):
    return CliRunner().invoke(main, [str(argument) for argument in arguments])


@pytest.fixture
def train(tiny_config, tmp_path, monkeypatch):
    """One epoch of a tiny network, in an empty working directory."""
    monkeypatch.chdir(tmp_path)
    quick = ["--config", tiny_config, "--epochs", 1, "--device", "cpu"]
    return lambda *arguments: run("train", *quick, *arguments)


def config(folder):
    return json.loads((folder / "config.json").read_text())


def test_a_log_has_one_plain_line_an_epoch_and_nothing_from_lightning(
    fixtures, tiny_config, tmp_path
):
    arguments = ["train", "-g", "eds", "--data", fixtures, "--config", tiny_config, "--epochs", "2"]
    command = [sys.executable, "-c", "from amtool.cli import main; main()", *arguments]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    epoch = r"epoch \d/2  dev +[\d.]+[* ]  loss [\d.]+  [\d,]+ tokens/s  [\d:]+ left\n"
    opening = r"eds: 48 training sentences, .*\ntraining .*\n"
    assert re.fullmatch(rf"{opening}({epoch}){{2}}wrote models/eds: .*\n", result.stderr)
    assert result.stdout == ""
    assert [path.name for path in tmp_path.glob("*/*")] == ["eds"]


def test_raw_preprocessed_and_decomposed_corpora_train_the_same_model(train, fixtures, tmp_path):
    corpus = fixtures / "eds/dev.mrp"
    run("preprocess", corpus, "-o", "c.jsonl")
    run("decompose", corpus, "-o", "c.amconll")
    models = []
    for number, file in enumerate([corpus, "c.jsonl", "c.amconll"]):
        assert train("--train", file, "--dev", file, "-o", number).exit_code == 0
        folder = tmp_path / str(number)
        # The config's dev score is a quick Smatch, which may depend on the order of the nodes.
        files = ["weights.safetensors", "inputs.json", "task-1.outputs.json"]
        models.append([(folder / name).read_bytes() for name in files])
    assert models[0] == models[1] == models[2]


def test_files_repeat_and_options_reach_the_settings(train, fixtures, tmp_path):
    files = ["--train", fixtures / "eds/train.mrp", "--train", fixtures / "eds/test.mrp"]
    settings = ["--seed", 7, "--set", "lstm_layers=1", "--set", "dev_sentences=3"]
    result = train("-g", "eds", "--data", fixtures, *files, *settings)
    assert result.stderr.startswith("eds: 56 training sentences")
    written = config(tmp_path / "models/eds")
    assert (written["seed"], written["settings"]["network"]["lstm_layers"]) == (7, 1)
    assert written["settings"]["training"]["dev_sentences"] == 3


def test_a_finished_model_is_replaced_only_by_force(train, fixtures, tiny_model, tmp_path):
    folder = shutil.copytree(tiny_model, tmp_path / "models/eds")
    (folder / "NOTES").write_text("mine")
    for flags in ([], ["--resume"]):
        result = train("-g", "eds", "--data", fixtures, *flags)
        assert result.exit_code == 1 and "--force" in result.stderr
    assert config(folder) == config(tiny_model)
    assert train("-g", "eds", "--data", fixtures, "--force").exit_code == 0
    assert config(folder)["epoch"] == 1
    assert (folder / "NOTES").read_text() == "mine"


def test_not_even_force_writes_into_a_folder_of_other_things(train, fixtures, tmp_path):
    (tmp_path / "config.json").write_text("{}")
    result = train("-g", "eds", "--data", fixtures, "-o", ".", "--force")
    assert result.exit_code == 1 and "not a model folder" in result.stderr
    assert config(tmp_path) == {}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-g eds", "in data/eds or data/eds-*; put one there (docs/guides/corpora.md"),
        ("-g xyz", "no graphbank called 'xyz'"),
        ("--train none.mrp --dev dev.mrp", "none.mrp"),
        ("--train dev.mrp --dev none.mrp", "none.mrp"),
        ("-g eds --train plain.txt --dev dev.mrp", "plain.txt:1: sentence 1 has no graph"),
        ("--train dev.mrp --dev plain.txt", "plain.txt:1: this dev sentence has neither"),
        ("--train dev.mrp --dev dev.mrp --device cuda:99", "no device cuda:99"),
        ("--train dev.mrp --dev other.mrp --spacy xx_none", "xx_none is not installed"),
        ("--train dev.mrp --dev dev.mrp -o plain.txt/model", "cannot write here"),
    ],
)
def test_bad_input_is_one_line(train, fixtures, tmp_path, arguments, message):
    shutil.copy(fixtures / "eds/dev.mrp", tmp_path)
    shutil.copy(fixtures / "eds/test.mrp", tmp_path / "other.mrp")
    (tmp_path / "plain.txt").write_text("Owls sing.\n")
    result = train(*arguments.split())
    assert result.exit_code == 1
    assert message in result.stderr and result.stderr.count("\n") == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev.mrp", "other.mrp", "plain.txt"]


@pytest.mark.parametrize(
    "arguments", ["", "--train a.mrp", "-g eds -g dm", "-g eds --set droput=0", "-g eds --set seed"]
)
def test_bad_usage_has_status_2(train, arguments):
    assert train(*arguments.split()).exit_code == 2


def test_trees_with_a_failed_graph_among_them_train(train, fixtures, tmp_path):
    odd = {"id": "x", "framework": "dm", "input": "hi", "nodes": [{"id": 0}]}
    graphs = run("convert", fixtures / "dm/dev.sdp", "--to", "mrp").stdout
    (tmp_path / "c.mrp").write_text(graphs + json.dumps(odd))
    run("decompose", "c.mrp", "-o", "c.amconll")
    files = ["--train", "c.amconll", "--dev", "c.amconll"]
    assert train(*files, "--random-rules", 0).exit_code == 2
    result = train(*files)
    assert (result.exit_code, "1 left out for having no tree" in result.stderr) == (0, True)


def test_a_dev_set_of_another_graphbank_is_refused(train, fixtures):
    result = train("--train", fixtures / "dm/dev.sdp", "--dev", fixtures / "psd/dev.sdp")
    assert (result.exit_code, "this graph is psd" in result.stderr) == (1, True)


def test_an_option_must_be_of_use_to_some_task(train, fixtures):
    both = ["--data", fixtures, "-g", "ud", "-g", "dm", "-o", "both"]
    assert "leave out --lexicons" in train(*both, "--lexicons", "lists").stderr
    assert "no rule table" in train("--data", fixtures, "-g", "ud", "--random-rules", 0).stderr
    assert train(*both, "--random-rules", 0).exit_code == 0
    assert train(*both, "--init", "both", "-o", "again").exit_code == 0


def test_new_rules_keep_the_tagger_of_the_old_model(train, fixtures, tmp_path):
    spacy.blank("en").to_disk("tagger")
    task = ["--data", fixtures, "-g", "dm"]
    train(*task, "--spacy", "tagger", "-o", "old")
    train(*task, "--init", "old", "--random-rules", 0, "-o", "new")
    pipeline = load(tmp_path / "new").tasks[0].pipeline
    assert pipeline.spacy == str(tmp_path.resolve() / "tagger")
    assert pipeline.graphbank.rules.table["random_seed"] == 0


def test_init_keeps_the_word_lists_of_the_old_model(train, fixtures, tmp_path):
    (tmp_path / "frames.txt").write_text("hoot-07  ARG0: owl\n")
    task = ["-g", "amr", "--train", fixtures / "amr/dev.amr", "--dev", fixtures / "amr/dev.amr"]
    train(*task, "--lexicons", ".", "-o", "old")
    train(*task, "--init", "old", "-o", "new")
    assert load(tmp_path / "new").tasks[0].pipeline.graphbank.lexicons.frames == {"hoot": "hoot-07"}
