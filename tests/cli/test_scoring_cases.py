"""Inputs that spoil other scorers, in each command, graphbank and format that can meet them."""

import json
import re
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from click.testing import CliRunner

from amtool import formats
from amtool.cli import main
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span

COMMANDS = ["evaluate", "diagnose"]
ABSTRACT = [("amr", "penman"), ("amr", "mrp"), ("eds", "penman"), ("eds", "mrp"), ("eds", "eds")]
WORDS = [("dm", "sdp"), ("pas", "sdp"), ("psd", "mrp"), ("ud", "conllu"), ("tut", "conll")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, sentences, format):
    formats.write(sentences, path := f"{name}.{format}", format=format)
    return path


def run(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def scores(command, *arguments):
    result = run(command, "--json", *arguments)
    assert result.exit_code == 0, result.stderr
    found = json.loads(result.stdout)
    return found if command == "evaluate" else found["systems"][0]["scores"]


def error(*arguments):
    result = run(*arguments)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    return result.stderr


@pytest.fixture
def corpus(fixtures):
    return lambda bank: list(formats.read(next(fixtures.glob(f"{bank}/train.*"))))[:6]


def conjuncts(bank, order):
    """A dozen red boxes, of which one is small, with the nodes in the given order."""
    labels, edges = ["and"], []
    for box in range(1, 25, 2):
        labels += ["box", "red"]
        edges += [(0, box, f"op{box}"), (box + 1, box, "ARG1")]
    labels.append("small")
    edges += [(25, 23, "ARG1")]
    nodes = (Node(labels[old], (Span(0, 5),) * (bank == "eds")) for old in order)
    edges = (Edge(order.index(a), order.index(b), role) for a, b, role in edges)
    graph = Graph(tuple(nodes), tuple(edges), (order.index(0),))
    return Sentence("1", "boxes", graph=graph, graphbank=bank)


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("bank", "format"), ABSTRACT)
def test_a_dozen_conjuncts_in_another_order_score_one(command, bank, format):
    gold = write("gold", [conjuncts(bank, list(range(26)))], format)
    out = write("out", [conjuncts(bank, Random(0).sample(range(26), 26))], format)
    assert scores(command, gold, out)["smatch"]["f1"] == 1


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("bank", ["amr", "eds", "dm", "pas", "psd"])
def test_a_repeated_edge_scores_one_against_itself(command, bank, corpus):
    path = write("gold", corpus(bank), "mrp")
    graphs = list(map(json.loads, Path(path).read_text().splitlines()))
    lines = (json.dumps(graph | {"edges": graph.get("edges", []) * 2}) for graph in graphs)
    Path(path).write_text("\n".join(lines))
    found = scores(command, path, path)
    assert {metric["f1"] for metric in found.values() if "f1" in str(metric)} == {1}


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("format", ["penman", "mrp", "jsonl"])
def test_a_constant_counts_and_an_alignment_marker_does_not(command, format):
    Path("a.amr").write_text("# ::id 1\n(r / read-01 :ARG1 (p / page :mod 4))")
    Path("b.amr").write_text("# ::id 1\n(r / read-01~e.0 :ARG1~e.1 (p / page~e.1 :mod 9~e.2))")
    gold, out = (write(f"{name}2", formats.read(f"{name}.amr"), format) for name in "ab")
    assert scores(command, gold, out)["smatch"]["f1"] == 4 / 5


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("bank", "format"), ABSTRACT + WORDS)
@pytest.mark.parametrize("fault", ["missing", "malformed"])
def test_a_lost_graph_is_named_or_counted(command, bank, format, fault, corpus):
    sentences = corpus(bank)
    gold = write("gold", sentences, format)
    if fault == "missing":
        out = write("out", sentences[:2] + sentences[3:], format)
    else:
        before = Path(write("out", sentences[:2], format)).read_text()
        rest = Path(out := write("out", sentences, format)).read_text().removeprefix(before)
        # The third graph loses a bracket, or a column.
        Path(out).write_text(before + re.sub(r"(?m)[})]$|^(2\t)[^\t]*\t.*", r"\1", rest, count=1))
    message = error(command, gold, out)
    assert "--allow-missing" in message
    assert fault == "malformed" or f"sentence {sentences[2].id or 3} is not in" in message
    allowed = run(command, gold, out, "--allow-missing")
    assert allowed.exit_code == 0
    assert f"{out}: 1 of 6 graphs missing or malformed" in allowed.stderr


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("bank", "format"), ABSTRACT + WORDS)
def test_a_placeholder_scores_like_a_missing_graph(command, bank, format, corpus):
    sentences = corpus(bank)
    gold = write("gold", sentences, format)
    held = write("held", [*sentences[:2], sentences[2].blank(), *sentences[3:]], format)
    lacking = write("lacking", sentences[:2] + sentences[3:], format)
    found, expected = scores(command, gold, held), scores(command, gold, lacking, "--allow-missing")
    assert (found.pop("missing"), expected.pop("missing")) == (0, 1)
    assert found | {"missing": 0} != scores(command, gold, gold)
    assert found == expected


@pytest.mark.parametrize("command", [*COMMANDS, "show"])
@pytest.mark.parametrize("bank", ["amr", "eds"])
@pytest.mark.parametrize("ids", [[None] * 5, "12345"], ids=["no ids", "line numbers"])
def test_a_shifted_tail_is_refused(command, bank, ids, corpus):
    def numbered(sentences):
        return [replace(each, id=id) for each, id in zip(sentences, ids, strict=True)]

    sentences = corpus(bank)
    gold = write("gold", numbered(sentences[:5]), "penman")
    out = write("out", numbered(sentences[:3] + sentences[4:]), "penman")
    message = error(command, gold, out)
    assert f"this is {sentences[4].text!r}, but {sentences[3].text!r} at gold.penman:" in message


@pytest.mark.parametrize("command", COMMANDS)
def test_a_pair_that_exhausts_the_solver_has_both_bounds(command):
    random = Random(6)
    for name in ("gold", "out"):
        edges = [Edge(n, n + 1, "ARG1") for n in range(39)]
        edges += [Edge(*random.sample(range(40), 2), "ARG1") for _ in range(40)]
        graph = Graph(tuple(Node(random.choice("ab")) for _ in range(40)), tuple(edges), (0,))
        write(name, [Sentence("1", graph=graph, graphbank="amr")], "mrp")
    smatch = scores(command, "gold.mrp", "out.mrp")["smatch"]
    assert smatch["f1"] < smatch["upper_bound"]


@pytest.mark.parametrize("command", COMMANDS)
def test_trees_score_as_their_graphs(command, corpus):
    gold = write("gold", corpus("eds"), "mrp")
    run("decompose", gold, "-o", "trees.amconll")
    assert scores(command, gold, "trees.amconll")["smatch"]["f1"] == 1


@pytest.mark.parametrize("command", [*COMMANDS, "show"])
def test_a_graphbank_that_a_file_contradicts_gets_a_warning(command, corpus):
    gold = write("gold", corpus("eds"), "mrp")
    warning = "gold.mrp:1: warning: the file says that this is eds, and -g makes it amr"
    assert warning in run(command, gold, gold, "-g", "amr").stderr


@pytest.mark.parametrize("command", COMMANDS)
def test_an_output_named_json_holds_json(command, corpus):
    gold = write("gold", corpus("eds"), "mrp")
    run(command, gold, gold, "-o", "scores.JSON")
    assert Path("scores.JSON").read_text() == run(command, gold, gold, "--json").stdout
