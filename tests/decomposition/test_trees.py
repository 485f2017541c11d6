"""Decomposition knows no graphbank, so these graphs have one node per token and a toy table."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from amtool.algebra import EMPTY, term_type
from amtool.decomposition import repair
from amtool.decomposition.rules import Rules
from amtool.decomposition.trees import assemble, decompose
from amtool.graphs.graph import AlignedGraph, AlignedNode, Edge, Token

RULES = Rules.of(
    {
        "edges": [
            {"label": "ARG1", "owner": "origin", "source": "s"},
            {"label": "ARG*", "owner": "origin", "source": "o"},
            {"label": "op*", "owner": "origin", "source": "op{n}"},
            {"label": "time", "owner": "target", "source": "mod"},
        ],
        "subjects": {"ARG1": 2, "ARG2": 1.5},
    }
)


def graph_of(root, edges):
    """`edges` are "source label target", over words that are tokens in order of mention."""
    triples = [edge.split() for edge in edges]
    words = list(dict.fromkeys([root, *(word for a, _, b in triples for word in (a, b))]))
    graph = AlignedGraph(
        tuple(AlignedNode(word, at, lexical=True) for at, word in enumerate(words)),
        tuple(Edge(words.index(a), words.index(b), label) for a, label, b in triples),
        root=0,
    )
    return graph, [Token(word) for word in words]


def analysis(root, *edges):
    """Each word's (type, label, head), once the tree has been seen to restore the graph."""
    graph, tokens = graph_of(root, edges)
    tree = decompose(graph, tokens, RULES)
    assert triples(assemble(tree, tokens)) == triples(graph)
    return {
        token.form: (str(entry.supertag.type), entry.label, tokens[entry.head].form)
        for token, entry in zip(tokens, tree, strict=True)
    }


def triples(graph):
    return {(graph.nodes[a].label, label, graph.nodes[b].label) for a, b, label in graph.edges}


def test_a_control_verb_takes_the_shared_subject():
    found = analysis("want", "want ARG1 cat", "want ARG2 eat", "eat ARG1 cat", "shy ARG1 cat")
    assert found["want"][0] == "(o(s()))"
    assert found["cat"] == ("()", "APP_s", "want")
    assert found["eat"] == ("(s())", "APP_o", "want")
    assert found["shy"] == ("(s())", "MOD_s", "cat")


def test_object_control_renames_the_subject():
    found = analysis("ask", "ask ARG1 ada", "ask ARG2 tom", "ask ARG3 sing", "sing ARG1 tom")
    assert found["ask"][0] == "(o2(s_UNIFY_o()), s())"


def test_a_conjunction_passes_on_what_its_conjuncts_share():
    found = analysis("and", "and op1 eat", "and op2 nap", "eat ARG1 cat", "nap ARG1 cat")
    assert found["and"][0] == "(op1(s()), op2(s()))"
    assert found["cat"] == ("()", "APP_s", "and")


def test_a_relative_clause_modifies_through_its_open_slot():
    found = analysis("nap", "nap ARG1 mouse", "see ARG1 owl", "see ARG2 mouse")
    assert found["see"] == ("(o(), s())", "MOD_o", "mouse")
    assert found["owl"] == ("()", "APP_s", "see")


def test_a_lone_object_becomes_the_subject():
    assert analysis("eat", "eat ARG2 apple")["apple"] == ("()", "APP_s", "eat")


def test_an_edge_that_its_target_owns_makes_a_modifier():
    assert analysis("sing", "sing time now")["now"] == ("(mod())", "MOD_mod", "sing")


@pytest.mark.parametrize(
    "edges",
    [
        [],
        ["a ARG1 a"],
        ["a ARG1 b", "a ARG2 b"],
        ["a ARG1 b", "b ARG1 a"],
        ["a ARG1 b", "b ARG1 c", "c ARG1 a"],
        [f"a op{n} x{n}" for n in range(1, 31)],
        [f"{'a' * n} op2 {'a' * (n + 1)}" for n in range(1, 6)]
        + [edge for n in range(1, 6) for edge in (f"{'a' * n} op1 v{n}", f"v{n} ARG1 cat")],
    ],
    ids=["no edges", "loop", "parallel", "two-cycle", "cycle", "30 arguments", "nested"],
)
def test_odd_graphs_are_restored(edges):
    assert len(analysis("a", *edges)) >= 1


@st.composite
def connected_graphs(draw):
    size = draw(st.integers(1, 9))
    label = st.sampled_from(["ARG1", "ARG2", "ARG3", "op1", "time"])
    pairs = [(node, draw(st.integers(0, node - 1))) for node in range(1, size)]
    pairs += draw(st.lists(st.tuples(*[st.integers(0, size - 1)] * 2), max_size=6))
    edges = {Edge(*pair[:: draw(st.sampled_from([1, -1]))], draw(label)) for pair in pairs}
    nodes = [AlignedNode(f"n{node}", draw(st.integers(0, size - 1))) for node in range(size)]
    return AlignedGraph(tuple(nodes), tuple(sorted(edges)), draw(st.integers(0, size - 1)))


@given(connected_graphs())
def test_any_graph_gets_a_closed_tree_with_its_root(graph):
    tokens = [Token("word")] * len(graph.nodes)
    tree = decompose(graph, tokens, RULES)
    restored = assemble(tree, tokens)
    assert term_type(tree) == EMPTY
    assert restored.nodes[restored.root].label == graph.nodes[graph.root].label
    assert len(restored.edges) <= len(graph.edges)


def test_a_large_complete_graph_gets_a_tree_from_a_bounded_number_of_trials(monkeypatch):
    trials = []
    attempt = repair._try

    def counted(*args, **kwargs):
        trials.append(1)
        return attempt(*args, **kwargs)

    monkeypatch.setattr(repair, "_try", counted)
    edges = [f"n{a} ARG1 n{b}" for a in range(25) for b in range(25) if a != b]
    graph, tokens = graph_of("n0", edges)
    assert len(assemble(decompose(graph, tokens, RULES), tokens).nodes) == 25
    assert len(trials) < 30
