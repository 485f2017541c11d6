"""Text stays text: any word survives every format that can hold it, with its offsets."""

from dataclasses import replace

import penman
import pytest
from amr import AMR
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from penman import constant

from amtool.algebra import NO_HEAD
from amtool.graphs.bilexical import word_node
from amtool.graphs.dependencies import Attachment, tree_graph
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Token

WORDS = ["_", "#", "ART-ROOT", "--LEX--", "$LEMMA$", '"', "\\", "\\n", "\xa0", "\u2028", "\x85"]
WORDS += ["a\xa0b", "10 000", "(", ")", "1/2", ":", "::id", "~e.1", "👩‍🔧", "e\u0301", "-", "7"]
words = st.lists(st.sampled_from(WORDS), min_size=1, max_size=2).map("".join)
tags = st.none() | words.filter(lambda word: word != "_")
quickly = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=30)


def corpora(sentences):
    return st.lists(sentences, min_size=1, max_size=2)


def spelled(sentence):
    spans = [token.span for token in sentence.tokens or ()]
    return [sentence.text[start:end] for start, end in spans or anchors(sentence)]


def anchors(sentence):
    return [node.anchors[0] for node in sentence.graph.nodes]


@pytest.mark.parametrize(
    "format", ["amconll", "conll", "conllu", "eds", "jsonl", "mrp", "penman", "sdp", "text"]
)
def test_odd_words_and_their_offsets_survive(load, dump, format):
    has_escapes = format not in ("conll", "conllu", "sdp")
    forms = [*WORDS, *["\t"] * has_escapes, "end"]
    sentence = Sentence("1", tokens=tuple(map(Token, forms))).anchored()
    star = [Attachment(NO_HEAD, "root"), *[Attachment(0, "dep")] * (len(forms) - 1)]
    text = dump([replace(sentence, graph=tree_graph(sentence.tokens, star))], format)
    (again,) = load("a", text, format=format)
    if format != "eds":
        assert again.text == " ".join(forms)
    if format != "text":
        assert spelled(replace(again, text=sentence.text)) == forms
    if format in ("eds", "jsonl", "mrp", "penman"):
        assert [node.label for node in again.graph.nodes] == forms


@st.composite
def tokenised(draw):
    rows = draw(st.lists(st.tuples(words, st.none(), tags, tags), min_size=1, max_size=4))
    return Sentence("00000001", tokens=tuple(Token(*row) for row in rows)).anchored()


@st.composite
def bilexical(draw):
    sentence = draw(tokenised())
    index = st.integers(0, len(sentence.tokens) - 1)
    labels = draw(st.dictionaries(st.tuples(index, index), st.sampled_from(["ARG1", "#", ""])))
    graph = Graph(
        tuple(word_node(at, token, "n:x") for at, token in enumerate(sentence.tokens)),
        tuple(Edge(*pair, label) for pair, label in sorted(labels.items())),
        tuple(sorted(draw(st.sets(index)))),
    )
    return replace(sentence, graph=graph, graphbank="dm")


@quickly
@given(corpus=corpora(bilexical()))
def test_any_bilexical_graph_survives_sdp(load, dump, corpus):
    assert load("a.sdp", dump(corpus, "sdp"), graphbank="dm") == corpus


@st.composite
def trees(draw):
    sentence = draw(tokenised())
    order = draw(st.permutations(range(len(sentence.tokens))))
    heads = {word: draw(st.sampled_from([NO_HEAD, *order[:at]])) for at, word in enumerate(order)}
    tree = [Attachment(heads[word], draw(words)) for word in sorted(heads)]
    return replace(sentence, graph=tree_graph(sentence.tokens, tree), graphbank="ud")


@pytest.mark.parametrize("format", ["conll", "conllu"])
@quickly
@given(corpus=corpora(trees()))
def test_any_dependency_tree_survives_conll(load, dump, format, corpus):
    again = load("a", dump(corpus, format), format=format)
    assert [(s.text, s.tokens, s.graph) for s in again] == [
        (s.text, s.tokens, s.graph) for s in corpus
    ]


@quickly
@given(texts=corpora(words.map("a{}a".format)))
def test_any_line_survives_plain_text(load, dump, texts):
    text = dump([Sentence(text=text) for text in texts], "text")
    assert [sentence.text for sentence in load("a", text, format="text")] == texts


@st.composite
def amrs(draw):
    constants = st.lists(st.tuples(st.sampled_from(["op1", "quant", "mode"]), words), max_size=2)
    node = st.builds(Node, words | st.just("name"), st.just(()), constants.map(tuple), st.none())
    nodes = draw(st.lists(node, min_size=1, max_size=4))
    index = st.integers(0, len(nodes) - 1)
    roles = st.sampled_from(["ARG0", "consist-of", "consist", "prep-on-behalf-of", "domain"])
    edges = draw(st.lists(st.builds(Edge, index, index, roles), max_size=5))
    named = tuple(node._replace(name=f"v{at}") for at, node in enumerate(nodes))
    graph = Graph(named, tuple(edges), (draw(index),))
    return Sentence("1", f"a{draw(words)}a", graph=graph, graphbank="amr")


def triples(graph):
    names = [node.name for node in graph.nodes]
    edges = [(names[source], names[target], label) for source, target, label in graph.edges]
    return set(graph.nodes), sorted(edges), [names[top] for top in graph.tops]


@settings(quickly, max_examples=60)
@given(sentence=amrs())
def test_any_amr_survives_penman_and_both_other_readers_take_it(load, dump, sentence):
    text = dump([sentence], "penman")
    (again,) = load("a.amr", text)
    assert (again.text, again.graphbank) == (sentence.text, "amr")
    assert triples(again.graph) == triples(sentence.graph)
    concepts = sorted(node.label for node in sentence.graph.nodes)
    theirs = (triple.target for triple in penman.decode(text).instances())
    assert sorted(constant.evaluate(x) if x[0] == '"' else x for x in theirs) == concepts
    assert len(AMR.parse_AMR_line(AMR.get_amr_line(text.splitlines())).nodes) == len(concepts)
