import json

import pytest

import amtool
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring import Counts, Options, evaluate, evaluate_answers


def word(text, *anchors):
    node = Node("w", tuple(Span(*anchor) for anchor in anchors))
    return Sentence("1", text, graph=Graph((node,), tops=(0,)))


@pytest.mark.parametrize(
    ("gold", "system", "is_match"),
    [
        (word("It rained.", (3, 10)), word("It rained.", (3, 9)), True),
        (word("It rained.", (3, 10)), word(None, (3, 9)), True),
        (word(None, (3, 10)), word("It rained.", (2, 9)), True),
        (word("(“Go!”)", (0, 7)), word("(“Go!”)", (2, 4)), True),
        (word("New York", (0, 8)), word("New York", (4, 8), (0, 3)), True),
        (word("Oh, it rained.", (7, 14)), word("Oh , it rained .", (8, 14)), True),
        (word("(old) owl", (6, 9)), word("-LRB- old -RRB- owl", (16, 19)), True),
        (word("(old) owl", (1, 4)), word("-LRB- old -RRB- owl", (16, 19)), False),
        (word("R&D pays", (0, 3)), word("R&amp;D pays", (0, 7)), True),
        (word("café owl", (0, 4)), word("cafe\u0301 owl", (0, 5)), True),
        (word("won't sing", (6, 10)), word("will not sing", (9, 13)), True),
        (word("pick it up", (0, 10)), word("pick it up", (0, 4), (8, 10)), False),
        (word("It rained.", (3, 10)), word("It rained.", (3, 8)), False),
        (word("well-off", (0, 5)), word("well-off", (0, 4)), False),
        (word(None, (3, 10)), word(None, (3, 9)), False),
    ],
)
def test_anchors_are_sets_of_characters_trimmed_of_punctuation(gold, system, is_match):
    found = evaluate_answers([gold], [system], "eds", Options(), mrp=True)
    assert found.totals["edm"] == Counts(2, 2, 2 * is_match)
    assert found.totals["mrp"] == Counts(3, 3, 2 + is_match)


def test_a_note_says_when_there_is_no_text_to_trim_by():
    def notes(text):
        return " ".join(evaluate([word(text, (3, 10))], [word(None, (3, 9))], "eds").notes)

    assert "--text" in notes(None)
    assert "--text" not in notes("It rained.")


def test_a_word_is_the_same_with_its_punctuation_and_two_marks_are_not():
    def graph(*anchors):
        nodes = tuple(Node("w", (Span(*anchor),)) for anchor in anchors)
        return [Sentence(text="Go, Ada!", graph=Graph(nodes, (Edge(0, 1, "r"),)))]

    def labeled(gold, system):
        return evaluate(gold, system, "dm").totals["labeled"].correct

    assert labeled(graph((0, 3), (4, 8)), graph((0, 2), (4, 7))) == 1
    assert labeled(graph((2, 3), (4, 7)), graph((7, 8), (4, 7))) == 0


def test_edm_of_a_real_parser_is_mtools(data):
    found = amtool.evaluate(
        data / "samples/eds.mrp", data / "scoring/eds-pet.mrp", allow_missing=True
    )
    assert 100 * found["edm"]["f1"] == pytest.approx(93.27, abs=0.2)


def test_real_gold_matches_itself_with_punctuation_trimmed(data, tmp_path):
    gold, marks = data / "samples/eds.mrp", ".?!;,:“\"”‘'’()[]{} "
    graphs = list(map(json.loads, gold.read_text("utf-8").splitlines()))
    for graph in graphs:
        for anchor in (anchor for node in graph["nodes"] for anchor in node["anchors"]):
            covered = graph["input"][anchor["from"] : anchor["to"]]
            anchor["from"] += len(covered) - len(covered.lstrip(marks))
            anchor["to"] = anchor["from"] + len(covered.strip(marks))
    (system := tmp_path / "trimmed.mrp").write_text("\n".join(map(json.dumps, graphs)))
    found = amtool.evaluate(gold, system, mrp=True)
    assert found["edm"]["f1"] == found["mrp"]["f1"] == 1
    assert amtool.evaluate(gold, system, edm_compat=True)["edm"]["f1"] < 1
