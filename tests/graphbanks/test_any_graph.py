"""Random, odd and huge graphs, in every graphbank."""

import json
from dataclasses import replace
from random import Random

import networkx as nx
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from amtool import formats
from amtool.cli import main
from amtool.decomposition import blobs, repair
from amtool.decomposition.budget import MAX_EDGES, MAX_NODES, MAX_TOKENS
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.declarations import BANKS
from amtool.graphs.dependencies import Attachment, tree_graph
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span, Token

# Each bank's subject, its coordination, and other labels.
ROLES = {
    "dm": ["ARG1", "_and_c", "ARG2", "BV", "mwe"],
    "pas": ["verb_ARG1", "coord_ARG2", "coord_ARG1", "aux_ARG1", "aux_ARG2", "prep_MOD"],
    "psd": ["ACT-arg", "CONJ.member", "PAT-arg", "RSTR", "CPR"],
    "sdp": ["a", "b", "c"],
    "eds": ["ARG1", "R-INDEX", "ARG2", "BV", "L-HNDL"],
    "amr": ["ARG0", "op2", "op1", "ARG1", "mod", "time", "name"],
    "graphs": ["agent", "and", "theme", "member"],
}
WORDS = ["cat", "saw", "and", "he", "his", ",", "2", "Ada"]
LABELS = {
    "eds": ["_cat_n_1", "_see_v_1", "_and_c", "named", "udef_q", "compound", "implicit_conj"],
    "amr": ["cat", "see-01", "and", "he", "person", "name", "date-entity"],
    "graphs": ["cat.n", "see.v", "and", "he", "scope", "entity"],
}
CONSTANTS = {
    "eds": [(), (), (("carg", "Ada"),), (("carg", "2"),)],
    "amr": [(), (), (("polarity", "-"),), (("op1", "Ada"),), (("quant", "2"), ("wiki", "-"))],
    "graphs": [(), (), (("when", "now"),), (("name", "Ada"), ("count", "2"))],
}


def worded(bank, words):
    tokens = tuple(Token(word, None, word, "NN") for word in words)
    return Sentence("1", tokens=tokens, graphbank=bank).anchored()


def plain(bank, size, edges, tops=(0,)):
    """A graph with a word for each node. Edges are (source, target, number of the role)."""
    sentence = worded(bank, [f"w{n}" for n in range(size)])
    label = "_{}_n_1" if bank == "eds" else "{}"
    is_anchored = BANKS[bank].kind != "unanchored"
    nodes = (Node(label.format(t.form), (t.span,) * is_anchored) for t in sentence.tokens)
    edges = (Edge(source, target, ROLES[bank][role]) for source, target, role in edges)
    return replace(sentence, graph=Graph(tuple(nodes), tuple(edges), tuple(tops)))


@st.composite
def graphs(draw, bank, words=None):
    sentence = worded(bank, words or draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8)))
    tokens = sentence.tokens
    place = st.integers(0, len(tokens) - 1)
    if bank not in ROLES:
        order = draw(st.permutations(range(len(tokens))))
        heads = {token: draw(st.sampled_from([-1, *order[:at]])) for at, token in enumerate(order)}
        tree = [Attachment(heads[at], draw(st.sampled_from("ab"))) for at in sorted(heads)]
        return replace(sentence, graph=tree_graph(tokens, tree))
    if bank in LABELS:
        nodes = []
        for _ in range(draw(st.integers(1, 8))):
            first, last = sorted((draw(place), draw(place)))
            anchors = (Span(tokens[first].span.start, tokens[last].span.end),) * (bank == "eds")
            label, constants = (draw(st.sampled_from(of[bank])) for of in (LABELS, CONSTANTS))
            nodes.append(Node(label, anchors, constants))
    else:
        nodes = [Node(token.lemma, (token.span,)) for token in tokens]
    node = st.integers(0, len(nodes) - 1)
    edges = draw(st.lists(st.builds(Edge, node, node, st.sampled_from(ROLES[bank])), max_size=12))
    tops = draw(st.lists(node, max_size=2, unique=True))
    return replace(sentence, graph=Graph(tuple(nodes), tuple(edges), tuple(tops)))


def as_networkx(graph, bank):
    """What an exact tree must give back. A word is known by its place, a concept by its label."""
    found = nx.DiGraph()
    for at, node in enumerate(graph.nodes):
        identity = (node.label, set(node.properties)) if bank in LABELS else node.anchors
        found.add_node(at, identity=identity, top=at in graph.tops)
    for source, target, label in graph.edges:
        found.add_edge(source, target, **{label: True})
    return found


def is_same(gold, restored, bank):
    sides = as_networkx(gold, bank), as_networkx(restored, bank)
    return nx.is_isomorphic(*sides, node_match=dict.__eq__, edge_match=dict.__eq__)


@pytest.mark.parametrize("bank", BANKS)
@settings(max_examples=30)
@given(data=st.data())
def test_any_graph_gets_a_tree_and_an_exact_one_restores_it(bank, tmp_path_factory, data):
    gold = data.draw(graphs(bank))
    sentence, status, reason = Pipeline(bank).decompose(gold)
    assert (status, bool(reason)) in [("exact", False), ("approximate", True)]
    path = tmp_path_factory.getbasetemp() / "any.amconll"
    formats.write([sentence], path, format="amconll")
    (restored,) = map(postprocess, formats.read(path))
    assert status == "approximate" or is_same(gold.graph, restored.graph, bank)


NESTED = [
    edge
    for at in range(1, 11, 2)
    for edge in [(at, at + 1, 1), (at, at + 2, 1), (at + 1, 0, 0)]  # "and", a verb, the subject
]
ODD = {
    "five nested coordinations": (12, [*NESTED, (11, 0, 0)], [1]),
    "thirty arguments": (31, [(0, n, 2) for n in range(1, 31)], [0]),
    "a cycle": (3, [(0, 1, 0), (1, 2, 0), (2, 0, 0)], [0]),
    "a self-loop": (2, [(0, 1, 0), (1, 1, 2)], [0]),
    "two edges between one pair": (2, [(0, 1, 0), (0, 1, 2)], [0]),
    "no top": (2, [(0, 1, 0)], []),
    "no edges": (3, [], [0]),
}


@pytest.mark.parametrize("bank", ROLES)
def test_an_odd_graph_gets_a_tree_and_the_report_says_if_it_is_not_exact(bank, tmp_path):
    corpus = [replace(plain(bank, *shape), id=name) for name, shape in ODD.items()]
    formats.write(corpus, tmp_path / "odd.jsonl", format="jsonl")
    arguments = [tmp_path / "odd.jsonl", "-o", tmp_path / "t.amconll", "--report", tmp_path / "r"]
    assert CliRunner().invoke(main, ["decompose", *map(str, arguments)]).exit_code == 0
    report = json.loads((tmp_path / "r").read_text())
    reasons = {problem["id"]: problem["reason"] for problem in report["problems"]}
    assert report["failed"] == 0
    assert reasons.keys() <= {"a cycle", "two edges between one pair", "no top", "no edges"}
    for gold, tree in zip(corpus, formats.read(tmp_path / "t.amconll"), strict=True):
        assert is_same(gold.graph, postprocess(tree).graph, bank) != bool(reasons.get(gold.id))


@pytest.fixture
def divisions(monkeypatch):
    """Grows by one whenever a graph is divided into blobs, which every trial does."""
    calls, divide = [], blobs._divide
    monkeypatch.setattr(blobs, "_divide", lambda *given: calls.append(1) or divide(*given))
    return calls


@pytest.mark.parametrize("bank", ROLES)
@pytest.mark.parametrize("name", ["five nested coordinations", "thirty arguments"])
def test_coordination_and_many_arguments_need_no_search(bank, name, divisions):
    assert Pipeline(bank).decompose(plain(bank, *ODD[name])).status == "exact"
    assert len(divisions) < 20


@pytest.mark.parametrize("bank", ["dm", "psd", "eds", "amr"])
def test_a_large_tangle_gets_a_tree_from_few_trials(bank, divisions):
    random, size = Random(0), 100
    pairs = {(n - 1, n) for n in range(1, size)}
    pairs |= {(random.randrange(size), random.randrange(size)) for _ in range(900)}
    gold = plain(bank, size, [(*pair, random.randrange(3)) for pair in sorted(pairs)])
    if bank == "eds":  # constructions, which the search for an alignment may move
        whole = Node("compound", (Span(0, len(gold.text)),))
        nodes = (whole if at % 9 == 8 else node for at, node in enumerate(gold.graph.nodes))
        gold = replace(gold, graph=replace(gold.graph, nodes=tuple(nodes)))
    sentence, status, _ = Pipeline(bank).decompose(gold)
    assert (status, len(postprocess(sentence).graph.nodes)) == ("approximate", size)
    assert len(divisions) < 40


def test_a_word_may_have_two_hundred_objects():
    gold = plain("dm", 201, [(0, n, 2) for n in range(1, 201)])
    assert Pipeline("dm").decompose(gold).status == "exact"


@pytest.mark.parametrize("bank", ["dm", "psd", "eds", "amr"])
def test_a_graph_past_a_limit_fails_before_any_search_and_keeps_its_place(bank, monkeypatch):
    monkeypatch.setattr(repair, "divide", None)
    small = plain(bank, 60, [])
    corpus = {
        "1,001 nodes, and the limit for a tree is 1,000": plain(bank, MAX_NODES + 1, []),
        "3,001 edges": plain(bank, 60, [(*divmod(n, 60), 0) for n in range(MAX_EDGES + 1)]),
        "2,001 tokens": replace(worded(bank, ["w"] * (MAX_TOKENS + 1)), graph=small.graph),
    }
    pipeline = Pipeline(bank).fit(corpus.values())
    for expected, gold in corpus.items():
        sentence, status, reason = pipeline.decompose(pipeline.preprocess(gold))
        assert (status, len(sentence.tree)) == ("failed", len(gold.tokens))
        assert expected in reason
