"""The commands on a corpus that amtool has no bank for."""

import json
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from amtool.cli import main
from tests import learned


def run(arguments, status=0):
    result = CliRunner().invoke(main, shlex.split(arguments), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("train.penman").write_text(learned.boxes(120), "utf-8")
    Path("dev.penman").write_text(learned.boxes(10, seed=1), "utf-8")


def test_one_command_trains_a_parser_that_labels_new_words(tiny_config):
    quick = f"--config {tiny_config} --epochs 12 --device cpu"
    log = run(f"train -g graphs --train train.penman --dev dev.penman {quick}").output
    assert "variants" not in log
    run("parse dev.penman -m models/graphs -o out.penman --confidence")
    assert json.loads(run("evaluate dev.penman out.penman --json").stdout)["smatch_mean"] > 0.9
    Path("new.txt").write_text("Bruno sucht die Schafe.\n")
    parsed = run("parse new.txt -m models/graphs --to penman").stdout
    assert '/ "scope"' in parsed
    assert '/ "schaf' in parsed
    run("decompose dev.penman -g graphs --rules models/graphs/task-1.rules.toml")


def test_an_edited_table_changes_the_trees():
    learning = "decompose train.penman -g graphs"
    trees = run(f"{learning} --save-rules rules.toml").stdout
    assert run(f"{learning} --rules rules.toml").stdout == trees
    table = Path("rules.toml").read_text("utf-8")
    Path("rules.toml").write_text(table.replace('source = "s"', 'source = "who"'), "utf-8")
    assert "APP_who" not in trees
    assert "APP_who" in run(f"{learning} --rules rules.toml").stdout


def test_a_saved_aligner_has_the_table_and_takes_no_other():
    learning = "decompose dev.penman -g graphs --aligner saved.json"
    assert run(f"{learning} --save-rules rules.toml").stdout == run(learning).stdout
    for other in "--rules rules.toml", "--random-rules 1":
        assert "has its own rule table" in run(f"{learning} {other}", status=2).output


def test_the_stages_give_the_same_trees_one_by_one():
    run("preprocess train.penman -g graphs -o train.jsonl")
    assert run("decompose train.jsonl").stdout == run("decompose train.penman -g graphs").stdout


ROW = '[[edges]]\nlabel = "{}"\nowner = "{}"\nsource = "s"\n'


@pytest.mark.parametrize(
    ("table", "line", "problem"),
    [
        (ROW.format("agent", "origin") + ROW.format("agent", "target"), 7, "the row at line 3"),
        (ROW.format("a*", "origin") + ROW.format("agent", "target"), 7, "contradicts"),
        (ROW.format("holds", "target") + '[scopes]\nholds = "origin"\n', 3, "[scopes] names"),
        ('references = ["holds"]\n[scopes]\nholds = "origin"\n', 3, "both the scopes and"),
        ('features = ["name"]\nnaming = ["name"]\n', 2, "both the features"),
        ('[words]\nzeit = { a = 1 }\n[pieces]\nzeit = ["when"]\n', 4, "no place for a piece"),
        ('[words]\nx = { a = 1 }\n"hund.n" = ["köter"]\n', 3, "hund.n is wrong in [words]"),
    ],
)
def test_a_table_that_contradicts_itself_is_refused_with_its_line(table, line, problem):
    Path("rules.toml").write_text(table, "utf-8")
    message = run("decompose dev.penman -g graphs --rules rules.toml", status=1).output
    assert f"rules.toml:{line}: " in message
    assert problem in message


def test_only_a_bank_that_learns_takes_or_gives_a_learned_table(fixtures):
    Path("rules.toml").write_text("\nenglish = true\n")
    decompose = f"decompose {fixtures / 'eds' / 'dev.mrp'}"
    assert "rules.toml:2: eds has no use" in run(f"{decompose} --rules rules.toml", status=1).output
    assert "learns no rules" in run(f"{decompose} --save-rules new.toml", status=2).output
    run("decompose dev.penman -g graphs --save-rules dev.penman", status=2)


def test_a_graph_with_no_sentence_is_refused_with_its_line():
    Path("bad.penman").write_text("# ::snt Ja\n(a / ja)\n\n# ::id 2\n(b / nein)\n")
    message = run("decompose bad.penman -g graphs", status=1).output
    assert "bad.penman:4: sentence 2 has no text" in message
    assert "# ::snt" in message


def test_it_trains_from_trees_beside_another_task_and_goes_on_from_a_model(fixtures, tiny_config):
    run("decompose train.penman -g graphs -o train.amconll")
    quick = f"--config {tiny_config} --epochs 1 --device cpu"
    files = "--train graphs=train.amconll --dev graphs=dev.penman"
    run(f"train -g graphs -g eds --data {fixtures} {files} {quick} -o both")
    run(f"train -g graphs --train train.penman --dev dev.penman --init both {quick} -o tuned")
    assert "[pieces]" in Path("tuned/task-1.rules.toml").read_text("utf-8")
    assert run("parse dev.penman -m tuned --to penman").stdout.count("::snt") == 10
