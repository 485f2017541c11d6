from dataclasses import replace
from itertools import permutations
from random import Random

import pytest
from smatchpp import Smatchpp, solvers

from amtool.graphs.graph import Edge, Graph, Node
from amtool.scoring import Counts
from amtool.scoring.smatch import EXACT, QUICK, Budget, smatch
from amtool.scoring.triples import ONLY_CARG


def triples(graph, names):
    found = {("ROOT", ":root", names[top]) for top in graph.tops}
    for name, node in zip(names, graph.nodes, strict=False):
        found.add((name, ":instance", node.label.lower()))
        found |= {(name, ":carg", f'"{v.lower()}"') for k, v in node.properties if k == "carg"}
    return found | {(names[s], f":{label.lower()}", names[t]) for s, t, label in graph.edges}


def brute_force(gold, system):
    names = range(max(len(gold.nodes), len(system.nodes)))
    expected = triples(gold, names)
    best = max(len(expected & triples(system, mapping)) for mapping in permutations(names))
    return Counts(len(expected), len(triples(system, names)), best)


class TripleReader:
    def string2graph(self, graph):
        return sorted(triples(graph, [f"node{index}" for index in range(len(graph.nodes))]))


def smatchpp(gold, system):
    scorer = Smatchpp(graph_reader=TripleReader(), alignmentsolver=solvers.ILP())
    correct, _, expected, found = scorer.process_pair(gold, system)[0]["main"]
    return Counts(int(expected), int(found), int(correct))


@pytest.fixture(scope="module")
def small_cases(random_graph):
    random = Random(1)
    graphs = [random_graph(random, random.randint(1, 6), random.randint(0, 10)) for _ in range(300)]
    pairs = zip(graphs[::2], graphs[1::2], strict=True)
    return [(gold, system, brute_force(gold, system)) for gold, system in pairs]


@pytest.mark.parametrize("budget", [EXACT, Budget(rounds=1)], ids=["as usual", "integer program"])
def test_smatch_is_the_best_of_all_mappings(small_cases, budget):
    for gold, system, expected in small_cases:
        assert smatch(gold, system, budget=budget) == expected


@pytest.mark.parametrize("budget", [QUICK, Budget(rounds=1, difficulty=0)])
def test_a_search_cut_short_brackets_the_best_mapping(small_cases, budget):
    for gold, system, expected in small_cases:
        counts = smatch(gold, system, budget=budget)
        assert counts.correct <= expected.correct <= counts.correct + counts.unproven


def test_smatch_agrees_with_smatchpp_on_random_graphs(random_graph):
    random = Random(2)
    for _ in range(4):
        # With distinct ends only: smatchpp counts a loop in its own way.
        gold, system = (
            replace(graph, edges=tuple(e for e in graph.edges if e.source != e.target))
            for graph in (random_graph(random, 9, 12, "abcd"), random_graph(random, 8, 12, "abcd"))
        )
        assert smatch(gold, system) == smatchpp(gold, system)


def test_smatch_agrees_with_smatchpp_on_a_real_parser(real_pairs):
    for gold, system in real_pairs[::3]:  # smatchpp is slow
        assert smatch(gold, system, properties=ONLY_CARG) == smatchpp(gold, system)


@pytest.mark.parametrize("seed", range(5))
def test_a_dozen_conjuncts_match_in_any_order(conjuncts, shuffled, seed):
    assert smatch(conjuncts, shuffled(Random(seed), conjuncts)) == Counts(76, 76, 76)


def test_a_repeated_edge_counts_once():
    graph = Graph((Node("a"), Node("b")), (Edge(0, 1, "r"), Edge(0, 1, "r")), (0,))
    assert smatch(graph, graph) == Counts(4, 4, 4)


def test_case_is_folded_and_mod_is_the_inverse_of_domain():
    gold = Graph((Node("cat", properties=(("op1", "Tom"),)), Node("shy")), (Edge(0, 1, "mod"),))
    system = Graph(
        (Node("CAT", properties=(("OP1", "tom"),)), Node("Shy")), (Edge(1, 0, "Domain"),)
    )
    assert smatch(gold, system) == Counts(4, 4, 4)


@pytest.mark.parametrize(
    ("gold", "system", "expected"),
    [
        (Graph(), Graph(), Counts()),
        (Graph((Node("a"),), tops=(0,)), Graph(), Counts(2, 0, 0)),
        (Graph(), Graph((Node("a"), Node(None)), (Edge(0, 1, "r"),)), Counts(0, 2, 0)),
    ],
)
def test_an_empty_graph_matches_nothing(gold, system, expected):
    assert smatch(gold, system) == expected
