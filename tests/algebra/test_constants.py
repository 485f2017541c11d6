import random

import networkx as nx
import pytest

from amtool.algebra import EMPTY, Constant, Type, format_graph, parse_constant, parse_type
from amtool.errors import AlgebraError

ODD_LABELS = ["a", "b1", "-", "3.5", 'say "hi"', "a\\", "x/y:z", "<(", "--LEX--", "", "\t\n", "é"]
ODD_ROLES = ["ARG1", "of", "consist-of", "a b", "50%", "a:b", "x)", "L-INDEX", "é"]


def random_constant(rng, labels, roles, largest):
    """The arguments of `Constant.of`, for a connected graph with loops and parallel edges."""
    size = rng.randint(1, largest)
    pairs = [rng.sample([node, rng.randrange(node)], 2) for node in range(1, size)]
    pairs += [rng.choices(range(size), k=2) for _ in range(rng.randint(0, 2))]
    slots = {s: node for node, s in enumerate(["s", "o"][: size - 1], 1) if rng.random() < 0.3}
    return {
        "labels": [None if n in slots.values() else rng.choice(labels) for n in range(size)],
        "edges": sorted({(a, b, rng.choice(roles)) for a, b in pairs}),
        "slots": slots,
        "root": 0,
        "lexical": rng.choice([None, 0]),
        "type": Type.of(slots),
    }


def renumbered(rng, parts):
    size = len(parts["labels"])
    new = rng.sample(range(size), size)
    edges = [(new[a], new[b], role) for a, b, role in parts["edges"]]
    return {
        "labels": [parts["labels"][new.index(node)] for node in range(size)],
        "edges": rng.sample(edges, len(edges)),
        "slots": {source: new[node] for source, node in parts["slots"].items()},
        "root": new[parts["root"]],
        "lexical": None if parts["lexical"] is None else new[parts["lexical"]],
        "type": parts["type"],
    }


def test_isomorphic_graphs_are_one_constant():
    rng = random.Random(0)
    for _ in range(400):
        parts = random_constant(rng, ["x"], ["r"], largest=8)
        assert Constant.of(**parts)[0] == Constant.of(**renumbered(rng, parts))[0]


def test_like_branches_are_numbered_alike_however_they_are_listed():
    """Two like nodes, each joined to two of four like others: ties at every step."""
    edges = [(0, node, "r") for node in range(1, 7)]
    edges += [(1, 3, "r"), (1, 4, "r"), (2, 5, "r"), (2, 6, "r")]
    edges += [(3, 5, "q"), (5, 3, "q"), (4, 6, "q"), (6, 4, "q")]
    parts = {"labels": ["x"] * 7, "edges": edges, "slots": {}, "root": 0, "lexical": None}
    rng = random.Random(1)
    found = {Constant.of(**renumbered(rng, {**parts, "type": EMPTY}))[0] for _ in range(30)}
    assert len(found) == 1


def test_the_numbering_maps_the_given_graph_onto_the_constant():
    rng = random.Random(2)
    for _ in range(100):
        parts = renumbered(rng, random_constant(rng, "xyz", "qr", largest=6))
        constant, number = Constant.of(**parts)
        given = nx.MultiDiGraph((a, b, role, {}) for a, b, role in parts["edges"])
        assert sorted(nx.relabel_nodes(given, dict(enumerate(number))).edges) == [*constant.edges]
        assert number[parts["root"]] == 0
        assert dict(constant.slots) == {s: number[node] for s, node in parts["slots"].items()}
        for node, label in enumerate(parts["labels"]):
            assert constant.labels[number[node]] == (None if node == parts["lexical"] else label)


def test_a_written_constant_reads_back_the_same_whatever_its_labels():
    rng = random.Random(3)
    for largest in [5] * 300 + [60] * 5:
        constant, _ = Constant.of(**random_constant(rng, ODD_LABELS, ODD_ROLES, largest))
        text = format_graph(constant)
        assert parse_constant(text, constant.type)[0] == constant
        assert not set(text) & set("\t\n")


@pytest.mark.parametrize(
    ("text", "type", "written"),
    [
        ("(n<root> / --LEX--)", "()", "(a<root> / --LEX--)"),
        ("(n<root>/cat :mod-of <s>)", "(s)", "(a<root> / cat  :mod-of (b<s>))"),
        ("(<root> / seem :ARG1 (x<o>))", "(o(s))", "(a<root> / seem  :ARG1 (b<o>))"),
        ("(n<root> / go :polarity -)", "()", "(a<root> / go  :polarity (b / -))"),
        ('(n<root> / name :op1 "n")', "()", "(a<root> / name  :op1 (b / n))"),
        ('(n<root> / "a \\"b\\"")', "()", '(a<root> / "a \\"b\\"")'),
        ("(n<root> / x :of-of (m / y))", "()", "(a<root> / x  :of-of (b / y))"),
        ("(n<root> / x :r (m / y :q n))", "()", "(a<root> / x  :r (b / y  :q a))"),
        ("(n / x :ARG1 (m<root> / y))", "()", "(a<root> / y  :ARG1-of (b / x))"),
    ],
)
def test_the_notation_of_am_tools_is_read(text, type, written):
    assert format_graph(parse_constant(text, parse_type(type))[0]) == written


def test_an_inverted_role_is_an_edge_into_the_node():
    text = "(n<root> / --LEX-- :BV-of (q / the) :ARG1 (x<s>))"
    constant, node = parse_constant(text, parse_type("(s)"))
    assert set(constant.edges) == {(node["q"], 0, "BV"), (0, node["x"], "ARG1")}
    assert (constant.lexical, constant.own_nodes) == (0, (0, node["q"]))


@pytest.mark.parametrize(
    ("text", "type", "problem"),
    [
        ("", "()", "ends too early"),
        ("(a<root> / x", "()", "ends too early"),
        ("(a<root> / x))", "()", "after the last bracket"),
        ("(a<root> / x y)", "()", "expected a role"),
        ('(a<root> / "x)', "()", "expected a label"),
        ("(a / x)", "()", "no node is marked"),
        ("(a<root> / x :r (b<s>) :r (c<s>))", "(s)", "marks two nodes"),
        ("(a<root> / --LEX-- :r (b / --LEX--))", "()", "two nodes are labelled"),
        ("(a<root> / x :r (b<s>))", "()", "does not fit"),
        ("(a<root> / x :r (b<s>))", "(o(s))", "does not fit"),
        pytest.param("(<root> / x" + " :r (" * 2000, "()", "nested", id="deep"),
    ],
)
def test_a_malformed_supertag_is_refused_with_the_reason(text, type, problem):
    with pytest.raises(AlgebraError, match=problem):
        parse_constant(text, parse_type(type))


def test_a_constant_must_be_connected():
    with pytest.raises(AlgebraError, match="not connected"):
        Constant.of(["x", "y"], [], {}, root=0, lexical=None, type=EMPTY)
