import pytest

from amtool import formats
from amtool.graphs.graph import Edge, Graph, Node, Span


@pytest.fixture(scope="session")
def random_graph():
    """Makes graphs with few labels and spans, so that many mappings are nearly as good."""

    def make(random, size, edges, labels="ab", roles=("ARG1", "ARG2")):
        def node():
            start = random.randrange(3)
            constant = (("carg", random.choice("xy")),) if random.random() < 0.2 else ()
            return Node(random.choice(labels), (Span(start, start + 1),), constant)

        def edge():
            return Edge(random.randrange(size), random.randrange(size), random.choice(roles))

        return Graph(
            tuple(node() for _ in range(size)),
            tuple(edge() for _ in range(edges)),
            (random.randrange(size),),
        )

    return make


@pytest.fixture(scope="session")
def shuffled():
    """Makes the same graph in another order, and with no anchors to give the order away."""

    def make(random, graph):
        order = random.sample(range(len(graph.nodes)), len(graph.nodes))
        edges = [Edge(order.index(s), order.index(t), label) for s, t, label in graph.edges]
        return Graph(
            tuple(graph.nodes[old]._replace(anchors=()) for old in order),
            tuple(random.sample(edges, len(edges))),
            tuple(map(order.index, graph.tops)),
        )

    return make


@pytest.fixture(scope="session")
def conjuncts():
    """A dozen times "a red box", of which only the last is small."""
    nodes, edges = [Node("and")], []
    for box in range(1, 37, 3):
        nodes += [Node("box"), Node("a"), Node("red")]
        edges += [Edge(0, box, "op"), Edge(box + 1, box, "BV"), Edge(box + 2, box, "ARG1")]
    return Graph((*nodes, Node("small")), (*edges, Edge(37, 34, "ARG1")), (0,))


@pytest.fixture(scope="session")
def real_pairs(data):
    """Gold EDS graphs, each with a real parser's graph."""
    gold = {sentence.id: sentence.graph for sentence in formats.read(data / "samples/eds.mrp")}
    return [(gold[each.id], each.graph) for each in formats.read(data / "scoring/eds-pet.mrp")]
