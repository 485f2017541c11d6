import pytest

from amtool.diagnosis.arcs import Scheme
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span


def bilexical(edges):
    """A DM sentence from edges such as `a-ARG1-c`, over the words a to l."""
    words = "abcdefghijkl"
    triples = [edge.split("-") for edge in edges.split()]
    nodes = tuple(Node(word, (Span(2 * at, 2 * at + 1),)) for at, word in enumerate(words))
    arcs = tuple(Edge(words.index(a), words.index(b), label) for a, label, b in triples)
    return Sentence(text=" ".join(words), graph=Graph(nodes, arcs))


@pytest.fixture
def item():
    """Make the comparison of a gold DM sentence with each system's, from their edges."""

    def make(gold, *systems):
        return Scheme("dm").items([bilexical(gold)], [[bilexical(each)] for each in systems])[0]

    return make
