import csv
import doctest
import pickle
import runpy
import sys

import pytest

import amtool
from tests.test_docs import ROOT, blocks, prose

GUIDE = "docs/guides/documents.md"


@pytest.fixture(scope="module")
def parsers():
    return {bank: amtool.load(graphbank=bank, confidence=True) for bank in ("eds", "dm", "amr")}


def test_the_guide_prints_what_it_shows():
    test = doctest.DocTestParser().get_doctest("".join(blocks(GUIDE, "python")[:-1]), {}, "", "", 0)
    failed, attempted = doctest.DocTestRunner().run(test)
    assert (failed, attempted > 10) == (0, True)


def test_the_recipe_gives_the_table_of_the_guide(tmp_path, monkeypatch):
    lines = [line for line in prose(ROOT / GUIDE).splitlines() if line.startswith("| ")]
    header, *shown = ([cell.strip() for cell in line.split("|")[1:-1]] for line in lines)
    first, second, *others = (row[0] for row in shown)
    (tmp_path / "a.md").write_text(f"- {first}\n- {second}\n")
    (tmp_path / "b.txt").write_text(" ".join(others).replace(" by ", "\nby "))
    (tmp_path / "recipe.py").write_text(blocks(GUIDE, "python")[-1])
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), str(tmp_path / "table.csv")])
    runpy.run_path(str(tmp_path / "recipe.py"))
    with (tmp_path / "table.csv").open(newline="") as table:
        found = [[row[column] for column in header[1:]] for row in csv.DictReader(table)]
    assert found == [row[1:] for row in shown]


@pytest.mark.parametrize("bank", ["eds", "dm", "amr"])
@pytest.mark.parametrize(
    ("text", "is_negated"),
    [
        ("She smokes.", False),
        ("She doesn't smoke.", True),
        ("She can't smoke.", True),
        ("She never smokes.", True),
        ("She no longer smokes.", True),
        ("She doesn't want to smoke.", False),
    ],
)
def test_negation_is_found_in_every_bank(parsers, bank, text, is_negated):
    graph = parsers[bank].parse(text).graph
    [verb] = graph.find("*smoke*")
    assert graph.is_negated(verb) == graph.is_negated(verb.index) == is_negated


@pytest.mark.parametrize("bank", ["pas", "psd"])
def test_negation_is_found_in_gold_graphs(fixtures, bank):
    for sentence in amtool.read(fixtures / bank / "train.sdp"):
        graph = sentence.graph
        assert any(map(graph.is_negated, graph.nodes)) == ("not" in sentence.text.split())


def test_negation_is_found_in_a_treebank(tmp_path):
    rows = ["1 Never never ADV _ _ 2 advmod _ _", "2 run run VERB _ _ 0 root _ _"]
    (tmp_path / "a.conllu").write_text("\n".join(rows).replace(" ", "\t"))
    [sentence] = amtool.read(tmp_path / "a.conllu")
    assert [sentence.graph.is_negated(node) for node in (0, 1)] == [False, True]


@pytest.mark.parametrize(("bank", "role"), [("eds", "ARG1"), ("dm", "ARG1"), ("amr", "ARG0")])
def test_an_argument_has_its_words_and_a_phrase_keeps_its_negator(parsers, bank, role):
    graph = parsers[bank].parse("Ada King didn't buy bikes.").graph
    [buy] = graph.find("*buy*")
    [buyer] = graph.arguments(buy)[role]
    assert (graph.words(buy), graph.phrase(buyer)) == ("buy", "Ada King")
    assert graph.phrase(buy) == "Ada King didn't buy bikes"
    assert buy in graph.predicates(buyer)[role]


def test_an_edge_with_a_confidence_is_still_a_triple(parsers):
    graph = pickle.loads(pickle.dumps(parsers["eds"])).parse("Cats sleep.").graph
    edge = pickle.loads(pickle.dumps(graph.edges[0]))
    source, target, label = edge
    assert edge == (source, target, label)
    assert edge.confidence == graph.to_networkx().edges[source, target, 0]["confidence"] > 0.5
    plain = amtool.load().parse("Cats sleep.").graph
    assert plain == graph
    assert (plain.confidence, plain.nodes[0].confidence, plain.edges[0].confidence) == (None,) * 3


def test_an_empty_text_has_an_empty_graph(parsers):
    assert parsers["eds"].parse("").graph.confidence == 0


@pytest.mark.parametrize(
    "item", [("r1", "It broke."), ["r1", "It broke."], (1, "Hi"), ("r1", "Great")]
)
def test_an_id_and_a_text_are_not_taken_for_two_words(parsers, item):
    with pytest.raises(amtool.AmtoolError, match="parse_documents"):
        list(parsers["eds"].parse_many([item]))


def test_two_words_are_still_a_sentence(parsers):
    found = parsers["eds"].parse_many([("Cats", "sleep"), ["Visit", "New York"]])
    assert [len(sentence.tokens) for sentence in found] == [2, 2]


@pytest.mark.parametrize(
    ("documents", "error", "message"),
    [
        ([("a", "Hi."), ("a", "Ho.")], amtool.AmtoolError, "item 2: the id a is also"),
        ({"a": " "}, amtool.AmtoolError, "item 1: record a: its text is empty"),
        (["ab"], TypeError, "item 1 is no pair"),
    ],
)
def test_bad_documents_are_refused(parsers, documents, error, message):
    with pytest.raises(error, match=message):
        list(parsers["eds"].parse_documents(documents))


def test_read_takes_several_documents(tmp_path):
    (tmp_path / "a.csv").write_text("body\nA well-known cook .")
    (tmp_path / "b.jsonl").write_text('{"body": "Hi"}')
    files = sorted(tmp_path.iterdir())
    first, second = amtool.read(files, text_field="body", pretokenized=True)
    assert [token.form for token in first.tokens] == ["A", "well-known", "cook", "."]
    assert second.document == (f"{files[1]}:1", 0, 2)
