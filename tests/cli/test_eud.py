"""Enhanced dependencies through every command."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from udtools import Validator

import amtool
from amtool.cli import main
from tests.enhanced import GAPPING, SENTENCES, blanked, column, conllu, corpus


def run(arguments, status=0):
    result = CliRunner().invoke(main, arguments.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def scores(arguments):
    return json.loads(run(f"evaluate --json {arguments}").stdout)


@pytest.fixture(autouse=True)
def beside_a_treebank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.conllu").write_text(corpus(), "utf-8")
    Path("gapping.conllu").write_text(GAPPING, "utf-8")
    Path("basic.conllu").write_text(blanked(corpus(), 9), "utf-8")


@pytest.fixture(scope="module")
def model(tiny_config, tmp_path_factory):
    """It learns the graph and the basic tree of one corpus side by side."""
    data = tmp_path_factory.mktemp("data")
    for name in ("eud-owls", "ud-owls"):
        (data / name).mkdir()
        for split in ("train", "dev"):
            (data / name / f"{split}.conllu").write_text(corpus(), "utf-8")
    settings = f"--config {tiny_config} --epochs 12 --device cpu"
    run(f"train -g eud-owls -g ud-owls --data {data} {settings} -o {data / 'model'}")
    return data / "model"


@pytest.mark.parametrize("name", ["gold.conllu", "gapping.conllu"])
def test_a_file_is_written_as_it_was_read(name):
    assert run(f"convert {name} -g eud --to conllu").stdout == Path(name).read_text("utf-8")


def test_mrp_holds_the_graph_and_gives_back_the_columns():
    run("convert gapping.conllu -g eud -o out.mrp")
    written = json.loads(Path("out.mrp").read_text("utf-8"))
    assert (written["framework"], len(written["nodes"]), written["tops"]) == ("eud", 6, [1])
    assert run("convert out.mrp --to conllu").stdout == GAPPING


def test_our_output_names_its_bank_for_itself_and_for_gold():
    run("decompose gold.conllu -g eud -o trees.amconll")
    run("postprocess trees.amconll -o out.conllu")
    assert scores("gold.conllu out.conllu")["labeled"]["f1"] == 1
    basic = run("evaluate gold.conllu out.conllu -g ud --json")
    assert (json.loads(basic.stdout)["las"], basic.stderr) == (1, "")


def test_the_score_counts_each_dependency_with_its_whole_label():
    Path("a.conllu").write_text(conllu(SENTENCES["a shared object"]), "utf-8")
    other = SENTENCES["a shared object"].replace("|4:obj", "").replace(":and", ":or")
    Path("b.conllu").write_text(conllu(other), "utf-8")
    labeled = scores("a.conllu b.conllu -g eud")["labeled"]
    assert (labeled["precision"], labeled["recall"]) == (5 / 6, 5 / 7)
    assert scores("a.conllu b.conllu -g eud --universal")["labeled"]["precision"] == 1


def test_the_score_says_what_becomes_of_empty_nodes():
    assert "Gold has 1 empty node" in scores("gapping.conllu gapping.conllu -g eud")["notes"][0]


@pytest.mark.parametrize(
    "command",
    [
        "decompose basic.conllu",
        "evaluate basic.conllu gold.conllu",
        "evaluate gold.conllu basic.conllu",
        "train --train basic.conllu --dev basic.conllu -o model",
    ],
)
def test_a_treebank_with_no_deps_is_refused(command):
    message = run(f"{command} -g eud", status=1).stderr
    assert "basic.conllu:3: sentence 1: its DEPS column is empty" in message
    assert "-g ud" in message


@pytest.mark.parametrize("cell", ["9:obj", "obj", "1:", "1:obj|", "-1:obj"])
def test_a_malformed_cell_is_refused_with_its_line(cell):
    Path("bad.conllu").write_text(conllu(f"See/0/root owls/1/obj/{cell}"), "utf-8")
    assert "bad.conllu:4: sentence 1: DEPS has" in run("decompose bad.conllu -g eud", 1).stderr


def test_a_parse_fills_in_the_analysis_and_keeps_the_rest(model):
    Path("words.conllu").write_text(blanked(corpus(), 7, 8, 9), "utf-8")
    parsed = run(f"parse words.conllu -m {model} -g eud --to conllu").stdout
    assert parsed == run(f"parse gold.conllu -m {model} -g eud --to conllu").stdout
    assert parsed == run(f"parse basic.conllu -m {model} -g eud --to conllu").stdout
    assert [column(parsed, n) for n in (2, 4, 10)] == [column(corpus(), n) for n in (2, 4, 10)]
    Path("out.conllu").write_text(parsed, "utf-8")
    assert scores("gold.conllu out.conllu")["labeled"]["f1"] > 0.8
    run(f"parse gold.conllu -m {model} -g eud -o out.jsonl")
    assert "# amtool_graphbank = eud" in run("convert out.jsonl --to conllu").stdout
    assert "coordination" in run("diagnose gold.conllu out.conllu --min-count 1").stdout
    assert "conj:and" in run("show gold.conllu out.conllu -n 1").stdout


def test_parses_of_raw_text_are_valid(model):
    Path("in.txt").write_text("Owls don't nest @ 5 (or 6) oaks.\n?!\nSova spí ve stromě\n", "utf-8")
    run(f"parse in.txt -m {model} -g eud -o out.conllu")
    assert "_" not in column(Path("out.conllu").read_text("utf-8"), 9)
    assert Validator(lang="ud", level=2, output=None).validate_files(["out.conllu"]).passed()


def test_the_api_rates_every_edge(model):
    parser = amtool.load(model, graphbank="eud", confidence=True)
    graph = parser.parse("Owls catch and eat mice").graph
    assert [node.label for node in graph.nodes] == ["Owls", "catch", "and", "eat", "mice"]
    assert len(graph.edges) >= 4 and all(0 < edge.confidence <= 1 for edge in graph.edges)
