from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring.verdicts import verdicts


def sentence(bank, labels, edges, top=0):
    nodes = tuple(Node(label, (Span(at, at + 1),)) for at, label in enumerate(labels))
    return Sentence(graph=Graph(nodes, tuple(map(Edge._make, edges)), (top,)), graphbank=bank)


GOLD = sentence("amr", ["chase", "cat", "shy"], [(0, 1, "ARG0"), (1, 2, "mod")])


def test_nodes_are_paired_as_smatch_pairs_them():
    same = sentence("amr", ["shy", "cat", "chase"], [(2, 1, "ARG0"), (0, 1, "domain")], top=2)
    assert verdicts(GOLD, same) == (True, [True] * 3, [True] * 2)


def test_a_wrong_label_spoils_its_own_part_and_the_graph():
    parsed = sentence("amr", ["chase", "cat", "sly"], [(0, 1, "ARG1"), (1, 2, "mod")])
    assert verdicts(GOLD, parsed) == (False, [True, True, False], [False, True])


def test_a_graph_that_lacks_a_part_is_wrong():
    parsed = sentence("amr", ["chase", "cat"], [(0, 1, "ARG0")])
    assert verdicts(GOLD, parsed) == (False, [True, True], [True])


def test_words_are_paired_by_their_place():
    gold, parsed = (sentence("dm", "aaa", [(0, target, "ARG1")]) for target in (1, 2))
    assert verdicts(gold, parsed).edges == [False]
