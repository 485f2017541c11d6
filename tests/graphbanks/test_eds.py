from itertools import islice

import pytest

from amtool import formats
from amtool.algebra import format_graph
from amtool.graphbanks.pipeline import Pipeline, postprocess
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span

EDS = Pipeline("eds")


def node(label, start, end, constant=None):
    return Node(label, (Span(start, end),), (("carg", constant),) if constant else ())


def anchored_labels(graph):
    return sorted((node.label, node.anchors, node.properties) for node in graph.nodes)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("An Oslo-based owl", "An Oslo - based owl"),
        ("It sold 1/2 and/or 5% to Owl Inc.", "It sold 1/2 and / or 5 % to Owl Inc ."),
        ("Owl Inc. paid HK$5", "Owl Inc. paid HK$ 5"),
        ("  Ada's\u00a0cat  ", "Ada 's cat"),
    ],
)
def test_text_is_split_where_the_grammar_splits_it(text, words):
    tokens = EDS.tokenize(Sentence(text=text)).tokens
    assert [text[slice(*token.span)] for token in tokens] == words.split()


def test_a_compound_joins_its_modifier_and_keeps_its_span():
    graph = Graph(
        (node("compound", 0, 9), node("_oil_n_1", 0, 3), node("_price_n_1", 4, 9)),
        (Edge(0, 2, "ARG1"), Edge(0, 1, "ARG2")),
        tops=(2,),
    )
    sentence = EDS.decompose(Sentence(text="oil price", graph=graph)).sentence
    oil = sentence.tree[0]
    assert "compound" in format_graph(oil.supertag)
    assert (oil.label, oil.head) == ("MOD_comp", 1)
    assert anchored_labels(postprocess(sentence).graph) == anchored_labels(graph)


def test_an_implicit_conjunction_takes_the_comma():
    graph = Graph(
        (node("_eat_v_1", 0, 3), node("implicit_conj", 3, 8), node("_nap_v_1", 5, 8)),
        (Edge(1, 0, "ARG1"), Edge(1, 2, "ARG2")),
        tops=(1,),
    )
    tree = EDS.decompose(Sentence(text="eat, nap", graph=graph)).sentence.tree
    assert [entry.label for entry in tree] == ["APP_op1", "APP_art-snt1", "APP_op2", "ROOT"]


@pytest.mark.parametrize("tops", [(), (0,), (1,), (0, 1)])
def test_a_disconnected_graph_keeps_its_tops(tops):
    graph = Graph((node("named", 0, 3, "Ada"), node("_owl_n_1", 4, 7)), (), tops)
    outcome = EDS.decompose(Sentence(text="Ada owl", graph=graph))
    assert outcome.status == "exact"
    assert postprocess(outcome.sentence).graph == graph


def test_the_fixtures_come_back_with_their_anchors(fixtures):
    for sentence in formats.read(fixtures / "eds/train.mrp"):
        outcome = EDS.decompose(sentence)
        assert outcome.status == "exact"
        restored = postprocess(outcome.sentence).graph
        assert anchored_labels(restored) == anchored_labels(sentence.graph)


def test_a_tree_of_the_original_parser_gets_spans_from_its_text(tmp_path):
    rows = [
        "1|Owls|_|owl|NNS|O|(n<root> / --LEX-- :lnk (l / SIMPLE))|_$LEMMA$_n_1|()|2|APP_s",
        "2|hoot|_|hoot|VBP|O|(v<root> / --LEX-- :lnk (l / SIMPLE) :ARG1 (x<s>)"
        " :ARG1-of (n / neg :lnk (m / COMPLEX)))|_$LEMMA$_v_1|(s())|0|ROOT",
    ]
    path = tmp_path / "old.amconll"
    path.write_text(
        "#raw:Owls  hoot\n" + "".join(f"{row}|true\n" for row in rows).replace("|", "\t")
    )
    (sentence,) = formats.read(path, graphbank="eds")
    expected = Graph((node("_owl_n_1", 0, 4), node("_hoot_v_1", 6, 10), node("neg", 0, 10)))
    assert anchored_labels(postprocess(sentence).graph) == anchored_labels(expected)


@pytest.mark.parametrize("corpus", ["corpora/eds/dev.mrp.gz", "samples/eds.mrp"])
def test_real_graphs_of_both_grammars_are_restored(data, corpus):
    outcomes = list(map(EDS.decompose, islice(formats.read(data / corpus), 400)))
    assert sum(outcome.status == "exact" for outcome in outcomes) >= 0.99 * len(outcomes)
