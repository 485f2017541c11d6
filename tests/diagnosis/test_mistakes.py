import pytest

from amtool.diagnosis.arcs import Scheme
from amtool.diagnosis.mistakes import concept_mistakes, mistakes
from amtool.graphs.graph import Edge, Graph, Node, Sentence


def confusions(item, trees=False):
    return [mistake.confusion for mistake in mistakes(item.gold, item.systems[0], trees=trees)]


@pytest.mark.parametrize(
    ("system", "expected"),
    [
        ("a-X-b", []),
        ("a-Y-b", [("X", "label", "Y")]),
        ("b-X-a", [("X", "reversed", None)]),
        ("a-X-c", [("X", "dependent", None)]),
        ("c-X-b", [("X", "head", None)]),
        ("", [("X", "missing", None)]),
        ("c-Y-b", [("X", "missing", None), ("Y", "spurious", None)]),
        ("a-X-b a-Y-b", [("Y", "spurious", None)]),
        ("a-X-c a-Y-b", [("X", "label", "Y"), ("X", "spurious", None)]),
    ],
)
def test_a_gold_edge_is_confused_with_the_wrong_edge_most_like_it(item, system, expected):
    assert confusions(item("a-X-b", system)) == expected


def test_one_wrong_edge_explains_only_one_gold_edge(item):
    found = confusions(item("a-X-b a-X-c", "a-X-d"))
    assert found == [("X", "dependent", None), ("X", "missing", None)]


def test_in_a_tree_the_counterpart_is_the_edge_into_the_same_word(item):
    found = confusions(item("a-X-b c-Y-a", "b-X-a c-Y-b"), trees=True)
    assert found == [("Y", "head_and_label", "X"), ("X", "head_and_label", "Y")]


def test_abstract_nodes_are_paired_by_smatch_whatever_their_order():
    gold = Graph(
        (Node("see-01"), Node("owl"), Node("old")), (Edge(0, 1, "ARG0"), Edge(1, 2, "mod")), (0,)
    )
    system = Graph((Node("Owl"), Node("see-02")), (Edge(1, 0, "arg0"),), (1,))
    [item] = Scheme("amr").items([Sentence(graph=gold)], [[Sentence(graph=system)]])
    assert confusions(item) == [("mod", "missing_node", None)]
    assert list(concept_mistakes(item.gold, *item.systems)) == [("see-01", "see-02"), ("old", None)]


def test_a_domain_that_inverts_golds_mod_is_no_mistake():
    nodes = (Node("owl"), Node("old"))
    gold, system = (
        Graph(nodes, (edge,), (0,)) for edge in (Edge(0, 1, "mod"), Edge(1, 0, "domain"))
    )
    [item] = Scheme("amr").items([Sentence(graph=gold)], [[Sentence(graph=system)]])
    assert confusions(item) == []
