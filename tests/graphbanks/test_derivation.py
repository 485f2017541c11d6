import pytest

import amtool
from amtool import formats
from amtool.errors import AmtoolError
from amtool.graphbanks.pipeline import Pipeline
from amtool.graphs.graph import Edge, Graph, Node, Sentence, Span
from amtool.scoring import main_score


def derive(text, *nodes):
    """Each node is its predicate, the words that it covers, and its arguments. The last is top."""
    spans = [Span(text.index(words), text.index(words) + len(words)) for _, words, _ in nodes]
    graph = Graph(
        tuple(Node(node[0], (span,)) for node, span in zip(nodes, spans, strict=True)),
        tuple(Edge(at, to, role) for at, node in enumerate(nodes) for role, to in node[2].items()),
        (len(nodes) - 1,),
    )
    return Pipeline("dm").derive(Sentence(text=text, graph=graph, graphbank="eds"))


def triples(sentence):
    word = [sentence.text[slice(*node.anchors[0])] for node in sentence.graph.nodes]
    edges = {f"{word[a]} {label} {word[b]}" for a, b, label in sentence.graph.edges}
    return edges | {f"top {word[top]}" for top in sentence.graph.tops}


def test_a_construction_becomes_an_edge_and_a_covert_quantifier_vanishes():
    sentence = derive(
        "Oil prices rose.",
        ("_oil_n_1", "Oil", {}),
        ("_price_n_of", "prices", {}),
        ("udef_q", "Oil prices", {"BV": 1}),
        ("compound", "Oil prices", {"ARG1": 1, "ARG2": 0}),
        ("_rise_v_1", "rose.", {"ARG1": 1}),
    )
    assert triples(sentence) == {"Oil compound prices", "rose ARG1 prices", "top rose"}
    assert [dict(node.properties)["frame"] for node in sentence.graph.nodes] == [
        "n_1",
        "n_of",
        "v_1",
    ]
    assert (sentence.graphbank, len(sentence.tokens)) == ("dm", 4)


@pytest.mark.parametrize("roles", [("L-INDEX", "R-INDEX"), ("ARG1", "ARG2")])
def test_a_conjunction_of_either_grammar_stands_for_its_left_conjunct(roles):
    sentence = derive(
        "Owls and cats hunt",
        ("_owl_n_1", "Owls", {}),
        ("_cat_n_1", "cats", {}),
        ("_and_c", "and", dict(zip(roles, (0, 1), strict=True))),
        ("_hunt_v_1", "hunt", {"ARG1": 2}),
    )
    assert triples(sentence) == {"Owls _and_c cats", "hunt ARG1 Owls", "top hunt"}


def test_a_nominalisation_stands_for_its_verb_and_negation_is_relabelled():
    sentence = derive(
        "Singing does not help",
        ("_sing_v_1", "Singing", {}),
        ("nominalization", "Singing", {"ARG1": 0}),
        ("_help_v_1", "help", {"ARG1": 1}),
        ("neg", "not", {"ARG1": 2}),
    )
    assert triples(sentence) == {"help ARG1 Singing", "not neg help", "top not"}


def test_the_words_of_one_predicate_are_chained():
    sentence = derive(
        "Hoot at least",
        ("_at+least_x_deg", "at least", {"ARG1": 1}),
        ("_hoot_v_1", "Hoot", {}),
    )
    assert triples(sentence) == {"least mwe at", "least ARG1 Hoot", "top Hoot"}


def test_a_hyphenated_word_is_one_node():
    sentence = derive(
        "well-fed owls",
        ("_well_a_1", "well-", {"ARG1": 1}),
        ("_feed_v_1", "fed", {"ARG2": 2}),
        ("_owl_n_1", "owls", {}),
    )
    assert triples(sentence) == {"well-fed ARG2 owls", "top owls"}


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        (Sentence(text="Oh", graph=Graph(), graphbank="amr"), "give an EDS corpus"),
        (Sentence(graph=Graph(), graphbank="eds"), "with --text for native EDS"),
    ],
)
def test_only_eds_with_its_text_will_do(sentence, message):
    with pytest.raises(AmtoolError, match=message):
        Pipeline("dm").derive(sentence)


def test_derived_graphs_are_close_to_real_dm(data):
    derived = {
        each.id: Pipeline("dm").derive(each) for each in formats.read(data / "samples/eds.mrp")
    }
    gold = list(formats.read(data / "samples/dm.mrp"))
    assert main_score(gold, [derived[each.id] for each in gold], "dm") >= 0.96


def test_a_product_modifies_what_it_counts():
    sentence = derive(
        "$5 million",
        ("card", "5", {}),
        ("card", "million", {}),
        ("times", "million", {"ARG1": 3, "ARG2": 0, "ARG3": 1}),
        ("_dollar_n_1", "$", {}),
    )
    assert triples(sentence) == {"5 times million", "million ARG1 $", "top $"}


def test_a_mixed_fraction_is_the_sum_of_its_two_words():
    fraction = Node("fraction", (Span(0, 5),), (("carg", "2 1/2"),))
    graph = Graph((fraction, Node("_cup_n_1", (Span(6, 10),))), (Edge(0, 1, "ARG1"),), (1,))
    sentence = Pipeline("dm").derive(Sentence(text="2 1/2 cups", graph=graph, graphbank="eds"))
    assert triples(sentence) == {"2 plus 1/2", "1/2 ARG1 cups", "top cups"}
    frames = [dict(node.properties)["frame"] for node in sentence.graph.nodes]
    assert frames == ["card", "fraction", "n_1"]


def test_every_word_of_a_number_is_kept():
    sentence = derive(
        "minus eight degrees",
        ("card", "minus eight", {"ARG1": 1}),
        ("_degree_n_of", "degrees", {}),
    )
    assert triples(sentence) == {"eight mwe minus", "eight ARG1 degrees", "top degrees"}


def test_a_currency_inside_a_number_stays_a_noun():
    sentence = derive("-$80", ("card", "-$80", {"ARG1": 1}), ("_dollar_n_1", "$", {}))
    assert triples(sentence) == {"80 mwe -", "80 ARG1 $", "top $"}


def test_what_modifies_a_covert_quantifier_modifies_its_noun():
    sentence = derive(
        "about half",
        ("_about_x_deg", "about", {"ARG1": 1}),
        ("udef_q", "half", {"BV": 2}),
        ("_half_n_of", "half", {}),
    )
    assert triples(sentence) == {"about ARG1 half", "top half"}


def test_the_words_of_a_parsed_number_keep_their_own_lemmas():
    graph = amtool.load(graphbank="dm").parse("Give two and a half tablets at bedtime.").graph
    assert "half" in [node.label for node in graph.nodes]
