from dataclasses import replace
from random import Random

import networkx as nx
import pytest

from amtool.graphs.graph import Edge, Graph, Node, Span
from amtool.scoring import isomorphic

ADA = Node("named", (Span(0, 3),), (("carg", "Ada"),))
SANG = Node("_sing_v_1", (Span(4, 8),))
GRAPH = Graph((ADA, SANG), (Edge(1, 0, "ARG1"),), (1,))


def as_networkx(graph):
    result = nx.DiGraph()
    for index, node in enumerate(graph.nodes):
        result.add_node(index, facts=(node.label, node.properties, index in graph.tops))
    for source, target, _ in graph.edges:
        labels = {edge.label for edge in graph.edges if edge[:2] == (source, target)}
        result.add_edge(source, target, labels=labels)
    return result


def with_rings(graph, *sizes):
    nodes, edges = list(graph.nodes), list(graph.edges)
    for size in sizes:
        edges += [Edge(len(nodes) + at, len(nodes) + (at + 1) % size, "r") for at in range(size)]
        nodes += [Node("bead")] * size
    return Graph(tuple(nodes), tuple(edges), graph.tops)


def test_isomorphic_agrees_with_networkx(random_graph, shuffled):
    random, verdicts = Random(3), []
    for _ in range(400):
        first = random_graph(random, 6, random.randint(1, 7), labels="a", roles="r")
        moved = first.edges[0]._replace(target=random.randrange(6))
        second = shuffled(random, replace(first, edges=(moved, *first.edges[1:])))
        expected = nx.is_isomorphic(*map(as_networkx, (first, second)), dict.__eq__, dict.__eq__)
        assert isomorphic(first, second) == expected
        verdicts.append(expected)
    assert 50 < sum(verdicts) < 350


@pytest.mark.parametrize(
    "changes",
    [
        {"nodes": (ADA._replace(anchors=(Span(9, 12),)), SANG)},
        {"nodes": (ADA, SANG._replace(properties=(("TENSE", "past"),), name="e2"))},
        {"edges": GRAPH.edges * 2},
    ],
)
def test_anchors_morphosyntax_and_repeated_edges_make_no_difference(changes):
    assert isomorphic(GRAPH, replace(GRAPH, **changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"nodes": (ADA._replace(label="Named"), SANG)},
        {"nodes": (ADA._replace(properties=(("carg", "ada"),)), SANG)},
        {"nodes": (ADA, SANG, Node(None))},
        {"edges": (Edge(0, 1, "ARG1"),)},
        {"edges": (Edge(1, 0, "arg1"),)},
        {"tops": (0,)},
    ],
)
def test_labels_constants_edges_and_tops_all_matter(changes):
    assert not isomorphic(GRAPH, replace(GRAPH, **changes))


def test_a_dozen_conjuncts_do_not_multiply_the_search(conjuncts, shuffled):
    # Every bead has the same neighbourhood, so only a search tells these rings apart.
    first = with_rings(conjuncts, 3, 3, 6)
    assert isomorphic(first, shuffled(Random(4), first))
    assert not isomorphic(first, shuffled(Random(4), with_rings(conjuncts, 6, 6)))
