"""`preprocess`, `decompose` and `postprocess`, chained as users chain them."""

import json

import pytest
from click.testing import CliRunner

from amtool.cli import main


def run(*arguments, stdin=None):
    return CliRunner().invoke(main, [str(argument) for argument in arguments], input=stdin)


def mrp(id, text, labels, edges=()):
    nodes = [
        {"id": at, "label": label, "anchors": [{"from": 0, "to": len(text)}] if text else []}
        for at, label in enumerate(labels)
    ]
    edges = [{"source": a, "target": b, "label": "ARG1"} for a, b in edges]
    graph = {"id": id, "framework": "eds", "input": text, "nodes": nodes, "edges": edges}
    return json.dumps(graph | {"tops": [0]}) + "\n"


def test_the_round_trip_scores_one(fixtures, tmp_path):
    corpus = fixtures / "eds/train.mrp"
    trees = run("decompose", corpus).stdout
    run("postprocess", "-", "-o", tmp_path / "out.mrp", stdin=trees)
    scores = json.loads(run("evaluate", corpus, tmp_path / "out.mrp", "--json").stdout)
    assert (scores["sentences"], scores["smatch"]["f1"], scores["edm"]["f1"]) == (48, 1, 1)


def test_a_preprocessed_corpus_gives_the_same_trees(fixtures):
    corpus = fixtures / "eds/dev.mrp"
    trees = run("decompose", "-", stdin=run("preprocess", corpus).stdout).stdout
    assert "APP_s" in trees
    assert trees == run("decompose", corpus).stdout


def test_more_jobs_give_the_same_trees(fixtures, monkeypatch):
    monkeypatch.setattr("amtool.util.workers.CHUNK", 3)
    corpus = fixtures / "eds/train.mrp"
    trees = run("decompose", corpus, "--jobs", 2).stdout
    assert trees.count("#id:") == 48
    assert trees == run("decompose", corpus).stdout


def test_odd_graphs_are_reported_and_stop_nothing(tmp_path):
    corpus = (
        mrp("a", "", ["_x_n_1"]) + mrp("b", "hi", ["_hi_n_1", "stray"]) + mrp("c", "ok", ["ok"])
    )
    result = run("decompose", "-", "--report", tmp_path / "report.json", stdin=corpus)
    report = json.loads((tmp_path / "report.json").read_text())
    assert [report[key] for key in ("graphs", "exact", "approximate", "failed")] == [3, 1, 1, 1]
    assert [(problem["id"], problem["reason"]) for problem in report["problems"]] == [
        ("a", "it has no words"),
        ("b", "the tree loses the node stray"),
    ]
    graphs = run("postprocess", "-", stdin=result.stdout).stdout.splitlines()
    assert [json.loads(graph)["id"] for graph in graphs] == ["a", "b", "c"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "Owls hoot.\n", "a.txt:1: the file holds no graphs"),
        ("a.eds", "{e1:\n e1:_hoot_v_1<0:4>[]\n}\n", "--text"),
        ("a.mrp", mrp("a", "hi", ["x"]) + '{"id": "b", "nod', "a.mrp:2:"),
    ],
)
def test_bad_input_is_one_line_and_keeps_the_old_output(tmp_path, name, content, message):
    (tmp_path / name).write_text(content)
    (tmp_path / "out.amconll").write_text("old")
    result = run("decompose", tmp_path / name, "-o", tmp_path / "out.amconll")
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert (tmp_path / "out.amconll").read_text() == "old"


def test_an_ill_typed_tree_is_named(fixtures):
    trees = run("decompose", fixtures / "eds/dev.mrp").stdout.replace("APP_o", "APP_x", 1)
    result = run("postprocess", "-", stdin=trees)
    assert result.exit_code == 1
    assert "<stdin>:1: sentence dev-1: the tree is ill-typed at token 4" in result.stderr


UNANCHORED = json.dumps({"id": "x", "framework": "dm", "input": "hi", "nodes": [{"id": 0}]}) + "\n"
DEEP = json.loads(mrp("x", "", ["x"] * 1100, [(at, at + 1) for at in range(1099)]))


@pytest.mark.parametrize(
    "corpus", [UNANCHORED, json.dumps(DEEP | {"input": "hi"})], ids=["unanchored", "deep"]
)
def test_a_graph_that_cannot_be_aligned_keeps_its_place_at_every_stage(corpus):
    good = {"id": 0, "label": "hi", "anchors": [{"from": 0, "to": 2}]}
    corpus = corpus.strip() + "\n" + json.dumps(json.loads(corpus) | {"nodes": [good], "edges": []})
    result = run("decompose", "-", stdin=corpus)
    assert (result.exit_code, "1 failed" in result.stderr) == (0, True)
    staged = run("decompose", "-", stdin=run("preprocess", "-", stdin=corpus).stdout)
    assert (staged.stdout, staged.stderr) == (result.stdout, result.stderr)
    graph = json.loads(run("postprocess", "--to", "mrp", stdin=result.stdout).stdout.split("\n")[0])
    assert (graph["id"], graph["nodes"]) == ("x", [])


def test_a_file_of_two_graphbanks_is_refused():
    result = run("decompose", "-", stdin=mrp("a", "hi", ["x"]) + UNANCHORED)
    assert result.exit_code == 1
    assert "<stdin>:2: this graph is dm, but the first one is eds" in result.stderr


def test_the_report_never_replaces_the_corpus(tmp_path):
    (corpus := tmp_path / "a.mrp").write_text(UNANCHORED)
    assert run("decompose", corpus, "--report", corpus).exit_code == 2
    assert corpus.read_text() == UNANCHORED


@pytest.mark.parametrize("command", ["preprocess", "decompose"])
def test_an_output_named_for_another_format_is_refused(fixtures, tmp_path, command):
    result = run(command, fixtures / "eds/dev.mrp", "-o", tmp_path / "out.mrp")
    assert (result.exit_code, "not mrp" in result.stderr) == (2, True)


def test_a_txt_output_gets_graphs_and_a_corpus_names_its_graphbank(fixtures, tmp_path):
    trees = run("decompose", fixtures / "amr/dev.amr").stdout
    run("postprocess", "-g", "amr-bio", "-o", tmp_path / "out.txt", stdin=trees)
    assert (tmp_path / "out.txt").read_text() == run("postprocess", stdin=trees).stdout


def test_a_treebank_takes_no_rules(fixtures, tmp_path):
    (tmp_path / "own.toml").write_text('[[edges]]\nowner = "origin"\nsource = "x"\n')
    for option in (["--rules", tmp_path / "own.toml"], ["--random-rules", 0]):
        result = run("decompose", fixtures / "ud/dev.conllu", *option)
        assert (result.exit_code, "no rule table" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("stage", "flag"), [("preprocess", "--spacy"), ("decompose", "--random-rules")]
)
def test_an_option_for_a_stage_that_is_past_is_refused(fixtures, stage, flag):
    result = run("decompose", "-", flag, 0, stdin=run(stage, fixtures / "eds/dev.mrp").stdout)
    assert (result.exit_code, f"{flag} needs a raw one" in result.stderr) == (2, True)
