"""The Python functions do what their commands do, quietly, and speak of keywords."""

import ast
import gc
import inspect
import json
import logging
import os
import pickle
import re
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest
import torch
from click.testing import CliRunner

import amtool
from amtool.api.messages import with_keywords
from amtool.cli import main

FLAG = re.compile(r"(?<![\w`'-])(--[a-z][a-z-]+|-[gmo])\b")


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


@pytest.fixture
def system(fixtures, tmp_path):
    path = tmp_path / "system.mrp"
    path.write_text((fixtures / "eds/dev.mrp").read_text("utf-8").replace('"BV"', '"ARG3"'))
    return path


@pytest.mark.parametrize("name", ["train", "evaluate", "diagnose", "crossval", "convert", "import"])
def test_every_flag_is_a_keyword_with_the_same_default(name):
    function = getattr(amtool, "import_release" if name == "import" else name)
    keywords = inspect.signature(function).parameters
    context = click.Context(main)
    for option in main.get_command(context, name).params:
        only_prints = option.name == "as_json" or option.default == "-"
        if isinstance(option, click.Option) and not only_prints:
            default = keywords[option.name].default
            assert not default or default == option.default
    assert pickle.loads(pickle.dumps(function)) is function


def test_training_gives_the_commands_model_and_leaves_the_process_as_it_was(
    fixtures, tiny_config, tmp_path, capfd
):
    def state():
        levels = [logging.getLogger(name).level for name in ("", "pytorch_lightning")]
        handlers = [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)]
        rng = torch.random.get_rng_state().tolist()
        return torch.get_num_threads(), gc.isenabled(), gc.get_freeze_count(), levels, handlers, rng

    flags = ["-g", "eds", "-g", "amr", "--data", fixtures, "--config", tiny_config, "--epochs", 2]
    flags += ["--weight", "amr=2", "--set", "dropout=0.1", "--device", "cpu"]
    said = command("train", *flags, "-o", tmp_path / "theirs").stderr.splitlines()
    gc.unfreeze()
    before, lines = state(), []
    folder = amtool.train(
        ["eds", "amr"],
        data=fixtures,
        config=tiny_config,
        epochs=2,
        weight={"amr": 2},
        settings={"dropout": 0.1},
        device="cpu",
        output=tmp_path / "ours",
        progress=lines.append,
    )
    assert (state(), capfd.readouterr()) == (before, ("", ""))
    assert (lines[:3], len(lines)) == (said[:3], len(said))
    theirs = (tmp_path / "theirs/weights.safetensors").read_bytes()
    assert (folder / "weights.safetensors").read_bytes() == theirs


def run_script(script, folder, *arguments):
    (folder / "script.py").write_text(script)
    command = [sys.executable, "script.py", *map(str, arguments)]
    loopback = {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    done = subprocess.run(
        command, cwd=folder, env=os.environ | loopback, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def test_the_first_call_keeps_the_settings_that_libraries_change_on_import(
    fixtures, tiny_config, tmp_path
):
    script = """
import logging, random, sys, warnings, amtool
logger = logging.getLogger("pytorch_lightning")
logger.setLevel(logging.ERROR)
train = amtool.train
def state():
    return logger.level, logger.propagate, [*logger.handlers], warnings.formatwarning
before = state()
train("eds", data=sys.argv[1], config=sys.argv[2], epochs=1, device="cpu")
print(state() == before)
"""
    assert run_script(script, tmp_path, fixtures, tiny_config) == ["True"]


def test_several_devices_do_not_run_the_callers_script_again(fixtures, tiny_config, tmp_path):
    script = """
import os, sys, amtool
print("start")
lines = []
options = dict(config=sys.argv[2], epochs=1, device="cpu", devices=2, progress=lines.append)
print(amtool.train("eds", data=sys.argv[1], output="model", **options))
print(lines[-1].split(":")[0], "LOCAL_RANK" in os.environ)
"""
    printed = run_script(script, tmp_path, fixtures, tiny_config)
    assert printed == ["start", "model", "wrote model False"]


def test_a_parsed_sentence_converts(tiny_model, tmp_path):
    sentence = amtool.load(tiny_model).parse("The cat sleeps.")
    amtool.convert([sentence], tmp_path / "out.mrp")
    assert str(next(amtool.read(tmp_path / "out.mrp")).graph) == str(sentence.graph)


def test_a_warning_names_keywords_too(fixtures):
    lines, gold = [], fixtures / "dm/dev.sdp"
    amtool.evaluate(gold, gold, graphbank="psd", progress=lines.append)
    assert lines[0].endswith("and graphbank= makes it psd")


def test_a_diagnosis_is_the_commands_json_from_files_or_from_sentences(fixtures, system):
    gold = fixtures / "eds/dev.mrp"
    expected = json.loads(command("diagnose", gold, system, "--json", "--min-count=1").stdout)
    assert amtool.diagnose(gold, system, min_count=1) == expected
    in_memory = amtool.diagnose(list(amtool.read(gold)), amtool.read(system), min_count=1)
    assert in_memory["relations"] == expected["relations"]


def test_two_systems_are_compared(fixtures, system):
    gold = fixtures / "eds/dev.mrp"
    expected = json.loads(command("evaluate", gold, gold, system, "--json").stdout)
    assert amtool.evaluate(gold, [gold, system]) == expected


def test_crossval_returns_its_summary_and_prints_nothing(fixtures, tiny_config, tmp_path, capfd):
    corpus = fixtures / "ud/train.conllu"
    found = amtool.crossval(corpus, folds=2, epochs=1, config=tiny_config, output=tmp_path)
    assert capfd.readouterr() == ("", "")
    flags = ["--folds=2", "--epochs=1", "--config", tiny_config, "-o", tmp_path, "--json"]
    assert found == json.loads(command("crossval", corpus, *flags).stdout)


def test_skipped_sentences_go_to_the_callback(system, tmp_path, capfd):
    system.write_text(system.read_text().rstrip()[:-1])
    lines = []
    amtool.convert(system, tmp_path / "out.jsonl", skip_invalid=True, progress=lines.append)
    assert (lines[1:], capfd.readouterr()) == (["skipped 1 malformed sentence"], ("", ""))
    assert len(list(amtool.read(system, skip_invalid=True))) == 7


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda f: amtool.train(), "give graphbank=NAME, or both train=FILE and dev=FILE"),
        (lambda f: amtool.train(["eds", "dm"]), "name the model folder with output="),
        (lambda f: amtool.train("eds", epochs=0), "epochs"),
        (lambda f: amtool.train("eds", settings={"epoks": 1}), "epoks"),
        (lambda f: amtool.train("eds", preset="quick"), "there is no preset 'quick'"),
        (lambda f: amtool.train("eds", data=f.parent), "give data=DIR"),
        (lambda f: amtool.train("eds", train=f, dev=f, weight={"dm": 2}), "weight= names 'dm'"),
        (lambda f: amtool.train("eds", train=f, dev=f, weight=0), "weight= must be above 0"),
        (lambda f: amtool.train("eds", jobs=0), "jobs= must be a whole number, at least 1"),
        (lambda f: amtool.train("eds", settings=["dropout=0.3"]), "must be a dictionary"),
        (lambda f: amtool.train("eds", random_rules="x"), "random_rules= must be a whole number"),
        (lambda f: amtool.train("eds", train=f, dev=f, spacy="xx_no"), "python -m spacy download"),
        (lambda f: amtool.train("eds", data=f.parent, devices=2), "give data=DIR"),
        (lambda f: amtool.crossval(f, folds=2, device="gpu"), "give device='auto'"),
        (lambda f: amtool.convert([], f, to="mrp", label_map=f), "output= would replace"),
        (lambda f: amtool.evaluate(f, f, no_wiki=True), "no_wiki=True is for amr"),
        (lambda f: amtool.evaluate(f, f, format="sdp"), "give format='mrp'"),
        (lambda f: amtool.evaluate(f, f, format="xml"), "format= is 'xml'"),
        (lambda f: amtool.diagnose(f, f, hard_below=101), "from 0 to 100"),
        (lambda f: amtool.diagnose(f, f, html=f), "html= would replace"),
        (lambda f: amtool.crossval(f, folds=1), "folds= must be a whole number, at least 2"),
        (lambda f: amtool.crossval(f, folds=99), "give fewer folds="),
        (lambda f: amtool.convert(f, f), "output= would replace"),
        (lambda f: amtool.convert(f, f.with_suffix(".out")), "the output's format with to="),
        (lambda f: amtool.import_release(f.with_name("absent")), "absent"),
        (lambda f: list(amtool.decompose(f, jobs=0)), "jobs= must be"),
    ],
)
def test_a_refusal_gives_its_cause_in_keywords(system, call, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(amtool.AmtoolError, match=re.escape(message)) as refusal:
        call(system)
    assert not FLAG.search(re.sub("`.*?`", "", str(refusal.value)))
    assert [path.name for path in tmp_path.iterdir()] == [system.name]


def test_no_message_of_the_library_keeps_a_flag():
    package = Path(amtool.__file__).parent
    below_the_commands = set(package.rglob("*.py")) - set(package.glob("cli/*.py"))
    for path in below_the_commands:
        tree = ast.parse(path.read_text("utf-8"))
        for error in (node for node in ast.walk(tree) if isinstance(node, ast.Raise)):
            for node in ast.walk(error):
                if isinstance(node, ast.Constant) and "`" not in (text := str(node.value)):
                    assert not FLAG.search(with_keywords(text)), path
