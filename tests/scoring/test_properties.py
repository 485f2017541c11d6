"""What holds of every metric of every graphbank, and of Smatch at any size."""

import tracemalloc
from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from amtool.graphs.declarations import BANKS
from amtool.graphs.graph import Edge, Graph, Node, Sentence
from amtool.scoring import Counts, evaluate
from amtool.scoring import smatch as module
from amtool.scoring.smatch import QUICK, smatch
from tests.graphbanks.test_any_graph import ROLES, graphs


def renamed(sentence, random):
    """A dependency tree's nodes stay in the order of its words."""
    graph, order = sentence.graph, list(range(len(sentence.graph.nodes)))
    if sentence.graphbank in ROLES:
        random.shuffle(order)
    new = {old: at for at, old in enumerate(order)}
    edges = [Edge(new[source], new[target], label) for source, target, label in graph.edges]
    nodes = (graph.nodes[old]._replace(name=f"x{at}") for at, old in enumerate(order))
    tops = tuple(new[top] for top in graph.tops)
    random.shuffle(edges)
    return replace(sentence, graph=Graph(tuple(nodes), tuple(edges), tops))


def all_counts(gold, system):
    bank = gold.graphbank
    found = evaluate([gold], [system], bank, by_label=True, breakdown=bank == "amr")
    return [*found.totals.values(), *found.by_label.values(), *(found.breakdown or {}).values()]


@pytest.mark.parametrize("bank", BANKS)
@settings(max_examples=15)
@given(data=st.data(), seed=st.integers(0, 99))
def test_every_metric_is_one_on_a_renamed_and_shuffled_copy(bank, data, seed):
    gold = data.draw(graphs(bank))
    for counts in all_counts(gold, renamed(gold, Random(seed))):
        assert counts == Counts(counts.gold, counts.gold, counts.gold)


@pytest.mark.parametrize("bank", BANKS)
@settings(max_examples=15)
@given(data=st.data())
def test_no_metric_is_above_one(bank, data):
    gold = data.draw(graphs(bank))
    words = [token.form for token in gold.tokens]
    for counts in all_counts(gold, data.draw(graphs(bank, words))):
        assert 0 <= counts.correct <= counts.correct + counts.unproven
        assert counts.correct + counts.unproven <= min(counts.gold, counts.system)


@settings(max_examples=30)
@given(graphs("amr"), graphs("amr"))
def test_the_bounds_of_a_pair_too_large_to_search_hold_the_exact_score(gold, system):
    exact = smatch(gold.graph, system.graph).correct
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "MAX_SIZE", -1)
        bounds = smatch(gold.graph, system.graph)
    assert bounds.correct <= exact <= bounds.correct + bounds.unproven


def large_graph(random, size, edges):
    nodes = (Node(random.choice("ab")) for _ in range(size))
    ends = ((random.randrange(size), random.randrange(size)) for _ in range(edges))
    return Graph(tuple(nodes), tuple(Edge(*pair, "ARG1") for pair in ends), (0,))


def test_a_chain_of_one_concept_matches_its_copy_even_if_the_search_is_cut_short():
    chain = Graph((Node("a"),) * 60, tuple(Edge(n, n + 1, "ARG1") for n in range(59)), (0,))
    copy = renamed(Sentence(graph=chain, graphbank="amr"), Random(0)).graph
    assert smatch(chain, copy, budget=QUICK) == Counts(120, 120, 120)


def test_a_huge_graph_matches_its_copy_and_gets_bounds_against_another():
    random = Random(0)
    gold, other = (large_graph(random, 1200, 2000) for _ in range(2))
    assert smatch(gold, renamed(Sentence(graph=gold, graphbank="amr"), random).graph).f1 == 1
    tracemalloc.start()
    counts = smatch(gold, other)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert 0.3 < counts.f1 < counts.upper_bound <= 1
    assert peak < 10 << 20
