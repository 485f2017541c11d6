"""The bundled models' graphs say what their sentences say."""

import pytest
import spacy

import amtool


@pytest.fixture(scope="module", params=["bundled", "bundled-large"])
def model(request):
    return "bundled" if request.param == "bundled" else request.getfixturevalue("bundled_large")


@pytest.fixture(scope="module")
def eds(model):
    return amtool.load(model)


def labels(parser, text):
    """Each node as `label` or `label(constant)`."""
    nodes = parser.parse(text).graph.nodes
    constants = [dict(node.properties).get("carg") for node in nodes]
    return [f"{n.label}({c})" if c else n.label for n, c in zip(nodes, constants, strict=True)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Swallow 20 mg at night.", {"card(20)", "_milligram_n_1"}),
        ("We counted seventeen sheep.", {"card(17)", "_sheep_n_1"}),
        ("She owns forty-two goats.", {"plus", "card(40)", "card(2)"}),
        ("The shelf is 3 1/4 inches deep.", {"fraction(3 1/4)"}),
        ("Store it at −18 degrees.", {"card(-18)"}),
        ("The fare is €35.", {"_euro_n_cur", "card(35)"}),
        ("The shop opens at 8 am.", {"basic_numbered_hour(8)", "_am_x"}),
        ("He moved to Austin, TX.", {"named(Austin)", "named(Texas)"}),
        ("It expires on 2031-07-14.", {"dofm(2031-07-14)"}),
        ("Read https://example.com/a/b first.", {"named(https://example.com/a/b)"}),
        ("It is snowing.", {"_snow_v_1"}),
    ],
)
def test_a_value_comes_out_as_it_was_written(eds, text, expected):
    assert expected <= set(labels(eds, text))


@pytest.mark.parametrize(
    "text", ["we wont sign", "DON'T SMOKE", "Engine not starting", "The tea isn´t hot."]
)
def test_a_negation_is_kept_however_it_is_typed(eds, text):
    assert labels(eds, text).count("neg") == 1


@pytest.mark.parametrize(
    ("text", "label", "name", "value"),
    [
        ("The owls slept.", "_sleep_v_1", "TENSE", "past"),
        ("The owls will sleep.", "_sleep_v_1", "TENSE", "fut"),
        ("The owls slept.", "_owl_n_1", "NUM", "pl"),
        ("Did the owl sleep?", "_sleep_v_1", "SF", "ques"),
        ("Close the door.", "_close_v_cause", "SF", "comm"),
    ],
)
def test_a_node_has_its_properties(eds, text, label, name, value):
    [node] = [node for node in eds.parse(text).graph.nodes if node.label == label]
    assert dict(node.properties)[name] == value


def test_dm_has_the_lemmas_of_the_word_classes_and_joins_an_amount_to_its_currency(model):
    dm = amtool.load(model, graphbank="dm")
    graph = dm.parse("The men are putting $5 million into taxes.").graph
    words = [node.label for node in graph.nodes]
    assert {"man", "put", "tax"} <= set(words)
    assert ("million", "$") in [(words[edge.source], words[edge.target]) for edge in graph.edges]


def test_the_spacy_component_takes_a_bundled_model_by_name(model):
    nlp = spacy.blank("en")
    nlp.add_pipe("amtool", config={"model": model})
    assert [node.label for node in nlp("The cat sleeps.")[1]._.amtool_nodes] == ["_cat_n_1"]


@pytest.fixture(scope="module")
def amr(model):
    return amtool.load(model, graphbank="amr")


def facts(graph):
    """Each edge as `concept :role concept`, and each attribute as `concept :role value`."""
    concepts = [node.label for node in graph.nodes]
    edges = {f"{concepts[e.source]} :{e.label} {concepts[e.target]}" for e in graph.edges}
    return edges | {f"{n.label} :{k} {v}" for n in graph.nodes for k, v in n.properties}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The girl doesn't want to go.", {"want-01 :polarity -", "go-02 :ARG0 girl"}),
        ("i cant swim", {"possible-01 :polarity -", "possible-01 :ARG1 swim-01"}),
        ("Where did she buy the book?", {"buy-01 :location amr-unknown", "buy-01 :ARG1 book"}),
        ("Is it raining?", {"rain-01 :polarity amr-unknown"}),
        ("Close the door.", {"close-01 :mode imperative", "close-01 :ARG0 you"}),
        ("Ada King left.", {"person :name name", "name :op1 Ada", "name :op2 King"}),
        ("He left in June 1931.", {"date-entity :month 6", "date-entity :year 1931"}),
        ("The box weighs 5 kg.", {"mass-quantity :quant 5", "mass-quantity :unit kilogram"}),
    ],
)
def test_amr_has_rolesets_polarity_questions_commands_names_and_values(amr, text, expected):
    assert expected <= facts(amr.parse(text).graph)
