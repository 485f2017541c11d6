from random import Random

import pytest
from delphin import edm as pydelphin
from delphin import eds
from delphin.lnk import Lnk

from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring import Counts
from amtool.scoring.edm import edm
from amtool.scoring.edm_compat import edm_compat


def as_pydelphin(graph):
    nodes = [
        eds.Node(
            f"n{index}",
            node.label.lower(),
            edges={label.upper(): f"n{t}" for s, t, label in graph.edges if s == index},
            carg=dict(node.properties).get("carg", "").lower(),
            lnk=Lnk.charspan(*node.anchors[0]),
        )
        for index, node in enumerate(graph.nodes)
    ]
    return eds.EDS(f"n{graph.tops[0]}", nodes)


def assert_agreement(pairs):
    total = sum((edm(*pair) for pair in pairs), Counts())
    expected = pydelphin.compute(*(map(as_pydelphin, side) for side in zip(*pairs, strict=True)))
    assert (total.precision, total.recall, total.f1) == pytest.approx(tuple(expected), abs=1e-12)


def test_edm_agrees_with_pydelphin_on_random_graphs(random_graph):
    def graph():  # PyDelphin has room for only one edge with each source and label
        made = random_graph(random, 6, 8, labels="abAB")
        edges = {(edge.source, edge.label): edge for edge in made.edges}
        return Graph(made.nodes, tuple(edges.values()), made.tops)

    random = Random(5)
    assert_agreement([(graph(), graph()) for _ in range(50)])


def test_edm_agrees_with_pydelphin_on_a_real_parser(real_pairs):
    assert_agreement(real_pairs)


def sang(name=(0, 3), verb=(4, 9)):
    nodes = Node("named", (Span(*name),), (("carg", "Ada"),)), Node("_sing_v_1", (Span(*verb),))
    return Sentence(graph=Graph(nodes, (Edge(1, 0, "ARG1"),), (1,)))


def compat(gold, system):
    """The counts of a pair that is not the last of its file."""
    return edm_compat([(gold, system), (sang(), sang())])[0]


def test_the_older_scorer_gives_a_free_match_for_each_sentence_and_one_for_the_file():
    pairs = [(sang(), Sentence()), (sang(), sang())]
    assert edm_compat(pairs) == [Counts(6, 1, 1), Counts(7, 7, 7)]


@pytest.mark.parametrize(("start", "end", "correct"), [(4, 8, 6), (4, 10, 6), (4, 7, 3), (5, 9, 3)])
def test_only_the_older_scorer_forgives_an_end_that_is_one_off(start, end, correct):
    system = sang(verb=(start, end))
    assert compat(sang(), system) == Counts(6, 6, correct)
    assert edm(sang().graph, system.graph) == Counts(5, 5, 2)


def test_the_older_scorer_spoils_a_span_that_contains_a_moved_one_as_text():
    gold, system = sang((1, 5), (11, 58)), sang((1, 6), (11, 58))
    assert compat(gold, system) == Counts(6, 6, 3)


def test_the_older_scorer_keeps_case_and_drops_repeats_and_nodes_without_spans():
    cat = Node("cat", (Span(0, 3),))
    gold, system = Graph((cat, cat, Node("dog"))), Graph((cat._replace(label="CAT"),))
    assert compat(Sentence(graph=gold), Sentence(graph=system)) == Counts(2, 2, 1)
    assert edm(gold, system) == Counts(3, 1, 1)
