from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from amtool import formats
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring import Counts, evaluate, main_score, node_properties, smatch_metric


def node(label, **properties):
    return Node(label, (), tuple(properties.items()))


def counts(gold, system):
    return evaluate([Sentence(graph=gold)], [Sentence(graph=system)], "eds").totals["properties"]


def sang(verb, singer):
    return Graph((verb, singer), (Edge(0, 1, "ARG1"),), (0,))


GOLD = sang(node("sing", SF="prop", TENSE="past"), node("named", carg="Ada", type="x", NUM="sg"))


def test_case_the_constant_and_the_sort_do_not_count():
    system = sang(node("sing", sf="PROP", TENSE="pres"), node("named", NUM="sg", PERS="3"))
    assert counts(GOLD, system) == Counts(gold=3, system=4, correct=2)


def test_a_property_on_another_node_is_wrong():
    system = sang(node("sing", NUM="sg"), node("named", SF="prop", TENSE="past"))
    assert counts(GOLD, system) == Counts(3, 3, 0)


def test_a_node_with_a_wrong_label_is_paired_by_its_edges():
    assert counts(GOLD, sang(node("sing"), node("pron", NUM="sg"))) == Counts(3, 1, 1)


def test_nodes_that_share_no_triple_are_not_paired():
    gold, system = (Graph((node("rain"), node(x, NUM="sg")), (), (0,)) for x in ("cat", "dog"))
    assert counts(gold, system) == Counts(1, 1, 0)


def test_properties_do_not_outvote_the_structure():
    """Crossing the dogs would win three properties and lose two edges."""
    one, many = node("dog", NUM="sg", IND="+", GEND="n"), node("dog", NUM="pl")
    edges = (Edge(0, 1, "ARG1"), Edge(0, 2, "ARG2"))
    gold, system = (Graph((node("chase"), *x), edges, (0,)) for x in ((one, many), (many, one)))
    assert counts(gold, system) == Counts(4, 4, 0)


def test_nodes_that_differ_only_in_properties_are_not_crossed():
    dogs = [node("dog", NUM=number) for number in ("sg", "pl", "du")]
    edges = [Edge(0, at, "ARG") for at in (1, 2, 3)] + [Edge(at + 3, at, "BV") for at in (1, 2, 3)]
    graphs = [
        Graph((node("and"), *order, *[node("udef_q")] * 3), tuple(edges), (0,))
        for order in permutations(dogs)
    ]
    assert {counts(graphs[0], each) for each in graphs} == {Counts(3, 3, 3)}


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_scores_one_against_itself_in_any_order(random_graph, shuffled, seed):
    random = Random(seed)
    graph = random_graph(random, 12, 6, labels="a")
    nodes = (each._replace(properties=(("NUM", random.choice("123")),)) for each in graph.nodes)
    graph = replace(graph, nodes=tuple(nodes))
    assert counts(graph, shuffled(random, graph)) == Counts(12, 12, 12)


def test_gold_with_no_properties_gives_no_score_and_a_system_with_none_scores_zero():
    bare = Sentence(graph=sang(node("sing"), node("named", carg="Ada", type="x")))
    full = Sentence(graph=GOLD)
    assert evaluate([bare], [full], "eds").to_dict()["properties"] is None
    scores = evaluate([full], [bare], "eds").to_dict()["properties"]
    assert scores == {"precision": None, "recall": 0, "f1": 0}
    assert evaluate([bare, full], [full, full], "eds").totals["properties"] == Counts(3, 6, 3)


def test_all_metrics_share_one_search_and_the_main_score_counts_no_property(monkeypatch):
    searched, search = [], smatch_metric.search

    def counted_search(*given):
        searched.append(given)
        return search(*given)

    monkeypatch.setattr(smatch_metric, "search", counted_search)
    corpus = [Sentence(graph=GOLD)] * 3
    evaluate(corpus, corpus, "eds", by_label=True)
    assert len(searched) == 3
    monkeypatch.delattr(node_properties, "count_properties")
    assert main_score(corpus, corpus, "eds") == 1


def test_real_graphs_score_one_against_themselves_in_another_order(data, shuffled):
    gold, random = list(formats.read(data / "corpora/eds/dev.mrp.gz")), Random(0)
    system = [replace(each, graph=shuffled(random, each.graph)) for each in gold]
    assert evaluate(gold, system, "eds").totals["properties"].f1 == 1
